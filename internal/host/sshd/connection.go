package sshd

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"slices"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/ssh"
	"github.com/charmbracelet/wish"
	gossh "golang.org/x/crypto/ssh"

	"github.com/signoff/signoff/tui"
)

// Why a connection ends. The person is shown these words.
var (
	errStopping   = errors.New("the server is stopping; connect again once it is back")
	errKeyGone    = errors.New("your key is no longer yours in the settings; ask an admin")
	errFull       = errors.New("too many people are connected; try again soon, or ask an admin to raise max_connections")
	errIdle       = errors.New("closed because nothing was typed for a while; connect again to go on")
	errCommand    = errors.New("this server only shows the inbox; connect again without a command")
	errNoTerminal = errors.New("the inbox needs a terminal; run ssh in one, or add -t")
	errLeft       = errors.New("the client left")
)

// An agent may hold many keys, and the client offers them one by one.
const maxKeysOffered = 32

// A connection is one client, and carries at most one session.
type connection struct {
	server *server
	conn   net.Conn
	log    *slog.Logger
	ctx    context.Context
	end    context.CancelCauseFunc

	hasSession   atomic.Bool
	sizes        <-chan tui.Size // nil without a pty; set before the session starts
	sessions     chan ssh.Session
	finished     chan struct{}
	unknownKeys  []string // the fingerprints of keys that were turned down
	handshakeErr error    // why the handshake failed
}

func newConnection(ctx context.Context, s *server, conn net.Conn) *connection {
	c := &connection{
		server: s, conn: conn, log: s.Log.With("from", conn.RemoteAddr().String()),
		sessions: make(chan ssh.Session), finished: make(chan struct{}),
	}
	c.ctx, c.end = context.WithCancelCause(ctx)
	return c
}

func (c *connection) is(other *connection) bool { return c == other }

// run returns once the connection is closed and its inbox has finished.
func (c *connection) run() {
	defer c.server.removeConnection(c)
	defer c.conn.Close()
	server, err := c.newSSHServer()
	if err != nil {
		c.log.Error("ssh cannot serve", "error", err)
		return
	}
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		defer c.end(errLeft)
		server.HandleConn(c.conn)
	}()

	select {
	case session := <-c.sessions:
		// A client that has stopped reading would block the last message for ever.
		go func() {
			<-c.ctx.Done()
			select {
			case <-time.After(c.server.disconnect):
				_ = c.conn.Close()
			case <-closed:
			}
		}()
		c.serveSession(session)
		c.end(errLeft)
	case <-time.After(c.server.handshake):
		_ = c.conn.Close()
	case <-c.ctx.Done():
		_ = c.conn.Close()
	}
	close(c.finished)
	<-closed
	if len(c.unknownKeys) > 0 && c.handshakeErr != nil {
		c.log.Warn("ssh key unknown", "fingerprints", c.unknownKeys)
	} else if c.handshakeErr != nil {
		c.log.Debug("ssh handshake failed", "error", c.handshakeErr)
	}
}

// newSSHServer returns a server for this connection alone. Whatever it has no
// handler for is refused: passwords, subsystems and all forwarding.
func (c *connection) newSSHServer() (*ssh.Server, error) {
	return wish.NewServer(ssh.EmulatePty(), wish.WithVersion("signoff"), wish.WithPublicKeyAuth(c.acceptsKey), func(s *ssh.Server) error {
		s.AddHostKey(c.server.hostKey)
		s.ServerConfigCallback = func(ssh.Context) *gossh.ServerConfig { return &gossh.ServerConfig{MaxAuthTries: maxKeysOffered} }
		s.ConnectionFailedCallback = func(_ net.Conn, err error) { c.handshakeErr = err }
		s.ChannelHandlers = map[string]ssh.ChannelHandler{"session": c.openChannel}
		s.RequestHandlers = map[string]ssh.RequestHandler{}
		s.SubsystemHandlers = map[string]ssh.SubsystemHandler{}
		emulate := s.PtyHandler
		s.PtyHandler = func(ctx ssh.Context, session ssh.Session, pty ssh.Pty) (func() error, error) {
			_, windows, _ := session.Pty()
			c.sizes = latestSizes(windows)
			return emulate(ctx, session, pty)
		}
		s.Handler = func(session ssh.Session) {
			select {
			case c.sessions <- session:
				<-c.finished
			case <-c.finished:
			}
		}
		return nil
	})
}

// acceptsKey is also asked about keys that the client only offers, without proof
// that it has them, so it must not note who is connecting.
func (c *connection) acceptsKey(_ ssh.Context, key ssh.PublicKey) bool {
	_, known := c.server.Settings().KeyOwner(key.Marshal())
	fingerprint := gossh.FingerprintSHA256(key)
	if !known && !slices.Contains(c.unknownKeys, fingerprint) {
		c.unknownKeys = append(c.unknownKeys, fingerprint)
	}
	return known
}

// openChannel takes one session, so that the limit on connections is one on
// inboxes. A client that shares connections makes a new one when refused.
func (c *connection) openChannel(s *ssh.Server, conn *gossh.ServerConn, request gossh.NewChannel, ctx ssh.Context) {
	if c.hasSession.Swap(true) {
		_ = request.Reject(gossh.ResourceShortage, "each inbox needs its own connection")
		return
	}
	defer c.end(errLeft)
	ssh.DefaultSessionHandler(s, conn, request, ctx)
}

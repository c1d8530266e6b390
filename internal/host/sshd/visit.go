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

// Why a visit ends, in words for the visitor.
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

// A visit is one connection, which carries at most one session.
type visit struct {
	server *server
	conn   net.Conn
	log    *slog.Logger
	ctx    context.Context
	end    context.CancelCauseFunc

	hasSession atomic.Bool
	sizes      <-chan tui.Size // nil without a pty; set before the session starts
	sessions   chan ssh.Session
	finished   chan struct{}
	unknown    []string // the fingerprints of keys that were turned down
	fault      error    // why the handshake failed
}

func newVisit(ctx context.Context, s *server, conn net.Conn) *visit {
	v := &visit{
		server: s, conn: conn, log: s.Log.With("from", conn.RemoteAddr().String()),
		sessions: make(chan ssh.Session), finished: make(chan struct{}),
	}
	v.ctx, v.end = context.WithCancelCause(ctx)
	return v
}

func (v *visit) is(other *visit) bool { return v == other }

// run returns once the connection is closed and its inbox has finished.
func (v *visit) run() {
	defer v.server.leave(v)
	defer v.conn.Close()
	protocol, err := v.protocol()
	if err != nil {
		v.log.Error("ssh cannot serve", "error", err)
		return
	}
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		defer v.end(errLeft)
		protocol.HandleConn(v.conn)
	}()

	select {
	case session := <-v.sessions:
		// A client that has stopped reading would block the farewell for ever.
		go func() {
			<-v.ctx.Done()
			select {
			case <-time.After(v.server.farewell):
				_ = v.conn.Close()
			case <-closed:
			}
		}()
		v.attend(session)
		v.end(errLeft)
	case <-time.After(v.server.handshake):
		_ = v.conn.Close()
	case <-v.ctx.Done():
		_ = v.conn.Close()
	}
	close(v.finished)
	<-closed
	if len(v.unknown) > 0 && v.fault != nil {
		v.log.Warn("ssh key unknown", "fingerprints", v.unknown)
	} else if v.fault != nil {
		v.log.Debug("ssh handshake failed", "error", v.fault)
	}
}

// protocol returns a server for this connection alone. Whatever it has no
// handler for is refused: passwords, subsystems and all forwarding.
func (v *visit) protocol() (*ssh.Server, error) {
	return wish.NewServer(ssh.EmulatePty(), wish.WithVersion("signoff"), wish.WithPublicKeyAuth(v.accepts), func(s *ssh.Server) error {
		s.AddHostKey(v.server.hostKey)
		s.ServerConfigCallback = func(ssh.Context) *gossh.ServerConfig { return &gossh.ServerConfig{MaxAuthTries: maxKeysOffered} }
		s.ConnectionFailedCallback = func(_ net.Conn, err error) { v.fault = err }
		s.ChannelHandlers = map[string]ssh.ChannelHandler{"session": v.channel}
		s.RequestHandlers = map[string]ssh.RequestHandler{}
		s.SubsystemHandlers = map[string]ssh.SubsystemHandler{}
		emulate := s.PtyHandler
		s.PtyHandler = func(ctx ssh.Context, session ssh.Session, pty ssh.Pty) (func() error, error) {
			_, windows, _ := session.Pty()
			v.sizes = latestSizes(windows)
			return emulate(ctx, session, pty)
		}
		s.Handler = func(session ssh.Session) {
			select {
			case v.sessions <- session:
				<-v.finished
			case <-v.finished:
			}
		}
		return nil
	})
}

// accepts is also asked about keys that the client only offers, without proof
// that it has them, so it must not note who is connecting.
func (v *visit) accepts(_ ssh.Context, key ssh.PublicKey) bool {
	_, known := v.server.Settings().KeyOwner(key.Marshal())
	if fingerprint := gossh.FingerprintSHA256(key); !known && !slices.Contains(v.unknown, fingerprint) {
		v.unknown = append(v.unknown, fingerprint)
	}
	return known
}

// channel takes one session, so that the limit on connections is one on
// inboxes. A client that shares connections makes a new one when refused.
func (v *visit) channel(s *ssh.Server, conn *gossh.ServerConn, request gossh.NewChannel, ctx ssh.Context) {
	if v.hasSession.Swap(true) {
		_ = request.Reject(gossh.ResourceShortage, "each inbox needs its own connection")
		return
	}
	defer v.end(errLeft)
	ssh.DefaultSessionHandler(s, conn, request, ctx)
}

package sshd

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/charmbracelet/ssh"
	"github.com/charmbracelet/wish"
	gossh "golang.org/x/crypto/ssh"

	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/termsafe"
	"github.com/signoff/signoff/tui"
)

// serveSession shows the inbox. If the server ends the session, it tells the person why.
func (c *connection) serveSession(session ssh.Session) {
	// The session's key is the one whose signature was verified.
	key := session.PublicKey()
	person, err := c.server.admit(c, key.Marshal())
	log := c.log.With("person", person)
	switch {
	case err != nil:
	case session.RawCommand() != "":
		err = errCommand
	case c.sizes == nil:
		err = errNoTerminal
	default:
		log.Info("ssh inbox opened", "fingerprint", gossh.FingerprintSHA256(key))
		err = c.showInbox(session, person)
	}
	c.server.removeConnection(c)
	c.end(errLeft)
	if err == nil || errors.Is(err, errLeft) {
		log.Info("ssh inbox closed")
		_ = session.Exit(0)
		return
	}
	log.Info("ssh session ended", "told", err.Error())
	wish.Errorln(session, "signoff:", termsafe.Line(err.Error()))
	_ = session.Exit(1)
}

func (c *connection) showInbox(session ssh.Session, person string) error {
	keys := &keyboard{connection: c, from: session}
	keys.idle = time.AfterFunc(keys.idleTimeout(), func() { c.end(errIdle) })
	defer keys.idle.Stop()
	zone := homeZone(c.server.Settings(), person)
	err := tui.Run(c.ctx, c.server.Desk(person), tui.Options{
		Input: keys, Output: session, Env: session.Environ(), Sizes: c.sizes,
		Now: func() time.Time { return time.Now().In(zone) },
	})
	if cause := context.Cause(c.ctx); cause != nil {
		if err != nil {
			c.log.Warn("ssh inbox failed", "person", person, "error", err)
		}
		return cause
	}
	return err
}

// homeZone is the zone of the regions that person approves for, if they agree,
// and else the site's.
func homeZone(s *site.Settings, person string) *time.Location {
	var home *time.Location
	for _, r := range s.Regions {
		if !slices.Contains(s.Members(r.Approvers), person) {
			continue
		}
		if home != nil && home.String() != s.Zone(r.Name).String() {
			return s.Zone("")
		}
		home = s.Zone(r.Name)
	}
	if home == nil {
		return s.Zone("")
	}
	return home
}

// A keyboard reads what a person types. Only typing resets the idle timer, since
// the screen redraws and clients send keep-alives with nobody there.
type keyboard struct {
	connection *connection
	from       io.Reader
	idle       *time.Timer
}

func (k *keyboard) idleTimeout() time.Duration { return k.connection.server.Settings().SSH.IdleTimeout }

// Read drops what is typed once the connection has ended.
func (k *keyboard) Read(p []byte) (int, error) {
	n, err := k.from.Read(p)
	if k.connection.ctx.Err() != nil {
		return 0, io.EOF
	}
	if n > 0 {
		k.idle.Reset(k.idleTimeout())
	}
	return n, err
}

// A frame's memory grows with the size that a client claims.
const maxWidth, maxHeight = 1000, 500

// latestSizes holds a client's latest size until the screens take it. It drains
// windows, on which the session blocks, until that closes.
func latestSizes(windows <-chan ssh.Window) <-chan tui.Size {
	sizes := make(chan tui.Size, 1)
	go func() {
		for w := range windows {
			select {
			case <-sizes:
			default:
			}
			sizes <- tui.Size{Width: min(w.Width, maxWidth), Height: min(w.Height, maxHeight)}
		}
	}()
	return sizes
}

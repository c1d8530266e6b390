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

// attend shows the inbox, and says why if it is not the person who ends it.
func (v *visit) attend(session ssh.Session) {
	// The session's key is the one whose signature was verified.
	key := session.PublicKey()
	person, err := v.server.seat(v, key.Marshal())
	log := v.log.With("person", person)
	switch {
	case err != nil:
	case session.RawCommand() != "":
		err = errCommand
	case v.sizes == nil:
		err = errNoTerminal
	default:
		log.Info("ssh inbox opened", "fingerprint", gossh.FingerprintSHA256(key))
		err = v.showInbox(session, person)
	}
	v.server.leave(v)
	v.end(errLeft)
	if err == nil || errors.Is(err, errLeft) {
		log.Info("ssh inbox closed")
		_ = session.Exit(0)
		return
	}
	log.Info("ssh session ended", "told", err.Error())
	wish.Errorln(session, "signoff:", termsafe.Line(err.Error()))
	_ = session.Exit(1)
}

func (v *visit) showInbox(session ssh.Session, person string) error {
	keys := &keyboard{visit: v, from: session}
	keys.idle = time.AfterFunc(keys.patience(), func() { v.end(errIdle) })
	defer keys.idle.Stop()
	zone := homeZone(v.server.Settings(), person)
	err := tui.Run(v.ctx, v.server.Desk(person), tui.Options{
		Input: keys, Output: session, Env: session.Environ(), Sizes: v.sizes,
		Now: func() time.Time { return time.Now().In(zone) },
	})
	if cause := context.Cause(v.ctx); cause != nil {
		if err != nil {
			v.log.Warn("ssh inbox failed", "person", person, "error", err)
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

// keyboard is what a person types. Only that counts against being idle, as
// the screen redraws and clients send keep-alives with nobody there.
type keyboard struct {
	visit *visit
	from  io.Reader
	idle  *time.Timer
}

func (k *keyboard) patience() time.Duration { return k.visit.server.Settings().SSH.IdleTimeout }

// Read drops what is typed once the visit has ended.
func (k *keyboard) Read(p []byte) (int, error) {
	n, err := k.from.Read(p)
	if k.visit.ctx.Err() != nil {
		return 0, io.EOF
	}
	if n > 0 {
		k.idle.Reset(k.patience())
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

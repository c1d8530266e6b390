// Package flowtest gives the tests of a flow package what that package stands
// on: a real store, a queue and settings, in a temporary folder.
package flowtest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
)

// settings has no agents and no mail, so that a test can append its own.
const settings = `language: en
time_zone: UTC
layout: {master: 'en/{page}.{ext}', region: '{region}/{page}.{ext}'}
regions:
  fr: {approvers: approvers-fr, time_zone: Europe/Paris}
  de: {approvers: de1}
  ja: {approvers: ja1}
groups: {approvers-fr: [fr1, fr2], admins: [ops]}
people:
  maya: {name: Maya Okafor, email: maya@example.com}
  fr1: {email: fr1@example.com}
  de1: {email: de1@example.com}
`

// A Site has no workflows, and nothing runs its queue.
type Site struct {
	testing.TB
	Root     string
	DB       *store.DB
	Queue    *queue.Queue
	Setup    *setup.Loader
	Copies   *rollout.Copies
	Notifier *notify.Notifier
}

// Open returns a site with some more settings. Its store is checked and closed when the test ends.
func Open(t testing.TB, more string) *Site {
	s := &Site{TB: t, Root: t.TempDir()}
	s.Check(os.WriteFile(filepath.Join(s.Root, site.File), []byte(settings+more), 0o644))
	db, err := store.Open(filepath.Join(t.TempDir(), "state.db"), queue.Schema(), engine.Schema(), ledger.Schema())
	s.Check(err)
	s.DB, s.Queue = db, queue.New(db)
	t.Cleanup(func() {
		s.Queue.Close()
		s.Check(db.Check())
		s.Check(db.Close())
	})
	s.Setup = setup.NewLoader(s.Root, db, engine.New(db, s.Queue, engine.Options{}))
	_, err = s.Setup.Reload()
	s.Check(err)
	s.Copies = rollout.New(s.Queue, s.Setup)
	s.Notifier = notify.New(db, s.Queue, s.Setup)
	s.Notifier.DefineMailLane(emptyReviews{})
	return s
}

// Check ends the test if there is an error.
func (s *Site) Check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// Update runs fn in a transaction, on another goroutine: fn must not end the test.
func (s *Site) Update(fn func(*store.Tx)) {
	s.Helper()
	s.Check(s.DB.Update(func(tx *store.Tx) error { fn(tx); return nil }))
}

type emptyReviews struct{}

func (emptyReviews) LayOut(*store.Tx, ledger.Card) (desk.Review, error) { return desk.Review{}, nil }

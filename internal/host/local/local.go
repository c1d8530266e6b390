// Package local is the desk on an open store, with who may do what. It must
// not know how a request reached it.
package local

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/board"
	"github.com/signoff/signoff/internal/flow/branch"
	"github.com/signoff/signoff/internal/flow/campaign"
	"github.com/signoff/signoff/internal/flow/gate"
	"github.com/signoff/signoff/internal/flow/intake"
	"github.com/signoff/signoff/internal/flow/jobs"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/flow/schedule"
	"github.com/signoff/signoff/internal/flow/status"
	"github.com/signoff/signoff/internal/flow/withdraw"
	"github.com/signoff/signoff/internal/flow/wording"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/throttle"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lists"
)

// A Site is all that its desks work with.
type Site struct {
	intake.Parts
	Intake     *intake.Intake
	Branches   *branch.Keeper
	Campaigner *campaign.Campaigner
	Runner     *jobs.Runner
	Scheduler  *schedule.Scheduler
	Wording    *wording.Service
	Gate       *gate.Gate
	Withdrawer *withdraw.Withdrawer
	Throttle   *throttle.Gate

	shown     unsavedShown
	presences presences
	census    board.Census
	searches  ledger.Searches
}

// A Desk acts for one caller.
type Desk struct {
	*Site
	desk.Caller
}

// Desk returns a caller's desk.
func (s *Site) Desk(caller desk.Caller) *Desk { return &Desk{s, caller} }

func (s *Site) settings() *site.Settings { return s.Setup.Settings() }

func (s *Site) view(tx *store.Tx) status.View {
	return status.View{Tx: tx, Settings: s.settings(), Engine: s.Engine, Notifier: s.Notifier}
}

// read answers from one snapshot of the store.
func read[T any](d *Desk, answer func(*store.Tx) (T, error)) (out T, err error) {
	defer d.withholdError(&err)
	err = d.DB.View(func(tx *store.Tx) (err error) {
		out, err = answer(tx)
		return err
	})
	return out, err
}

// receipts has the answer to each recent request that may be sent again, by the request's id.
const (
	receipts    store.Bucket = "desk.receipts"
	receiptLife              = 24 * time.Hour
)

// findReceipt returns the stored answer to the request, and whether there is one.
func findReceipt[T any](ctx context.Context, tx *store.Tx) (out T, done bool) {
	name := desk.RequestID(ctx)
	done = name != "" && json.Unmarshal(receipts.Get(tx, store.Key(name)), &out) == nil
	return out, done
}

// writeOnce makes a change in one transaction. A repeated request changes nothing, and gets the first answer.
func writeOnce[T any](ctx context.Context, d *Desk, change func(*store.Tx) (T, error)) (T, error) {
	var out T
	err := d.DB.Update(func(tx *store.Tx) (err error) {
		var done bool
		out, done = findReceipt[T](ctx, tx)
		if done {
			return nil
		}
		out, err = change(tx)
		if err != nil || desk.RequestID(ctx) == "" {
			return err
		}
		expired := tx.Now().Add(-receiptLife).UTC().Format(time.RFC3339)
		for name := range receipts.Scan(tx, nil) {
			if string(name) > expired {
				break
			}
			receipts.Delete(tx, name)
		}
		answer, err := json.Marshal(out)
		receipts.Put(tx, store.Key(desk.RequestID(ctx)), answer)
		return err
	})
	return out, err
}

// runFollowUps runs the tasks of the topics that are due, and those that these cause, and returns when none is left.
func (d *Desk) runFollowUps(ctx context.Context, topics []string) error {
	if len(topics) == 0 {
		return nil
	}
	topics, err := read(d, func(tx *store.Tx) ([]string, error) { return ledger.WithSets(tx, topics), nil })
	if err != nil {
		return err
	}
	// A tool has no page, and its steps are bulk work even after a decision.
	isTool := func(topic string) bool { return topic == "" || strings.HasPrefix(topic, schedule.KeyPrefix) }
	if tools := lists.Filter(topics, isTool); len(tools) > 0 {
		topics = slices.DeleteFunc(topics, isTool)
		if throttled, err := d.measureThrottle(ctx); throttled == "" {
			if err = cmp.Or(err, d.Queue.Drain(ctx, tools...)); err != nil {
				return err
			}
		}
	}
	if err := d.Queue.Expedite(ctx, append(topics, publish.CampaignTopic, publish.FileTopic, ledger.RecordTopic, ledger.FollowLane)...); err != nil {
		return err
	}
	if d.settings().HasFollowers() && !d.Intake.Health().Watching { // nobody else would write the copies that have just followed
		followers, err := read(d, func(tx *store.Tx) ([]string, error) { return ledger.Followers(tx, d.settings(), topics), nil })
		if err == nil {
			err = d.Queue.Expedite(ctx, append(followers, ledger.RecordTopic)...)
		}
		if err != nil {
			return err
		}
	}
	// With nobody running the site, webhooks get a moment. A dead server must not keep the person waiting.
	if len(d.settings().Webhooks) > 0 && !d.Intake.Health().Watching {
		briefly, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		_ = d.Queue.Drain(briefly, notify.WebhookTopic) // what is left stays queued
	}
	return nil
}

// sitePath turns a page's name, as people type it, into its path from the site's root.
func (s *Site) sitePath(name string) string {
	rel, err := filepath.Rel(s.Root, name)
	if err == nil && filepath.IsLocal(rel) {
		name = rel
	}
	if file, isNode := s.settings().FileNamed(name); isNode && !ledger.IsSetPath(name) {
		return file
	}
	return path.Join("/", strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"))
}

// pageOrFolder is sitePath where a folder stands for all in it. So does an AEM page's node, but not its address or its file.
func (s *Site) pageOrFolder(name string) string {
	file := s.sitePath(name)
	if path.Base(file) == docview.FileName && path.Ext(name) == "" {
		return path.Dir(file)
	}
	return file
}

// findPage returns the page at a path, if the caller may know of it.
func (d *Desk) findPage(tx *store.Tx, name string) (ledger.Page, error) {
	name = d.sitePath(name)
	p, ok := ledger.PageAt(tx, name)
	if !ok {
		p, ok = ledger.PageAt(tx, name+site.Original)
	}
	if !ok {
		p, ok = ledger.SetOn(tx, name)
	}
	_, family := ledger.Locate(d.settings(), name)
	switch {
	case ok && d.canRead(tx, p):
		return p, nil
	case d.Remote:
		return ledger.Page{}, fmt.Errorf("%s is not one of your pages", name)
	case family == "":
		return p, fmt.Errorf(`%s is not a page of this site; give its path from the site's root, as "signoff pages" does`, name)
	}
	return p, fmt.Errorf(`signoff has not seen %s; check the path, or run "signoff sync" if the page is new`, name)
}

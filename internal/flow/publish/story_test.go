package publish_test

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/approval"
	"github.com/signoff/signoff/internal/flow/campaign"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/test/flowtest"
)

// A rig is a running publisher on a fake clock, which starts at midnight UTC on 1 January 2000.
// Pages are named like "fr/sale", and "en/sale" is their master.
type rig struct {
	*flowtest.Site
	publisher *publish.Publisher
	campaigns *campaign.Campaigner
	pages     map[string]ledger.PageID
	saves     map[string]int
}

// A step does or asserts one thing.
type step func(*rig)

type story struct {
	name, settings string
	steps          []step
}

// play runs each story on a site of its own. The queue comes to rest after each step.
func play(t *testing.T, stories []story) {
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := newRig(t, s.settings)
				for _, do := range s.steps {
					do(r)
					synctest.Wait()
				}
				verified, err := r.publisher.Verify()
				if err != nil || len(verified.Findings) > 0 {
					t.Errorf("the agents differ from the ledger: %v %v", verified.Findings, err)
				}
			})
		})
	}
}

func newRig(t *testing.T, settings string) *rig {
	s := flowtest.Open(t, settings)
	r := &rig{Site: s, pages: map[string]ledger.PageID{}, saves: map[string]int{}}
	r.publisher = publish.New(s.Root, s.DB, s.Queue, s.Setup, s.Copies, s.Notifier)
	r.campaigns = campaign.New(s.Queue, s.Setup, r.publisher, s.Notifier)
	s.Queue.Define(queue.Lane{Name: publish.AppointmentLane, Handle: func(_ context.Context, batch []queue.Task) (queue.Record, error) {
		return func(tx *store.Tx) error {
			r.publisher.ApplyDue(tx, ledger.PageOf(batch[0].Payload))
			return nil
		}, nil
	}})
	go func() { _ = s.Queue.Run(t.Context()) }()
	return r
}

// on runs fn in a transaction, with a page and its newest revision.
func (r *rig) on(name string, fn func(*store.Tx, ledger.Page, ledger.Revision) error) error {
	return r.DB.Update(func(tx *store.Tx) error {
		p, _ := ledger.GetPage(tx, r.pages[name])
		return fn(tx, p, ledger.GetRevision(tx, p.Head))
	})
}

func onPage(name string, fn func(*rig, *store.Tx, ledger.Page, ledger.Revision) error) step {
	return func(r *rig) {
		r.Check(r.on(name, func(tx *store.Tx, p ledger.Page, head ledger.Revision) error { return fn(r, tx, p, head) }))
	}
}

func all(steps ...step) step {
	return func(r *rig) {
		for _, do := range steps {
			do(r)
			synctest.Wait()
		}
	}
}

// save makes a page's next revision, whose text is its number. Each detail is
// a line of front matter, or a file that it shows: "hero=red", or "hero=" for an absent one.
func save(name string, details ...string) step {
	return onPage(name, func(r *rig, tx *store.Tx, p ledger.Page, _ ledger.Revision) error {
		if p.ID == 0 {
			region, page, _ := strings.Cut(name, "/")
			p = ledger.Page{ID: ledger.NewPageID(tx), Path: "/" + name + ".md", Family: page + ".md", Region: strings.TrimPrefix(region, "en")}
			ledger.PutPage(tx, p)
			r.pages[name] = p.ID
		}
		rev := ledger.Revision{Page: p.ID, Path: p.Path, Previous: p.Head, Title: name, Author: "maya"}
		if !p.IsMaster() {
			rev.Master = ledger.GetMaster(tx, p.Family).Head
		}
		front := "title: A page\n"
		for _, detail := range details {
			file, content, isFile := strings.Cut(detail, "=")
			switch {
			case !isFile:
				front += detail + "\n"
			case content == "":
				rev.Absent = append(rev.Absent, "/"+file)
			default:
				rev.Assets = append(rev.Assets, ledger.Asset{Path: "/" + file, Hash: ledger.PutBytes(tx, []byte(content))})
			}
		}
		r.saves[name]++
		text := fmt.Appendf(nil, "---\n%s---\n%d", front, r.saves[name])
		parsed, err := r.Copies.Parse(p.Path, text)
		if err != nil {
			return err
		}
		rev.Hash, rev.Dated = ledger.PutBytes(tx, text), parsed.PublishAt()+parsed.UnpublishAt() != ""
		ledger.PutRevision(tx, &rev)
		p.Head, p.Campaign = rev.ID, parsed.Campaign()
		ledger.PutPage(tx, p)
		for _, member := range ledger.GetFamily(tx, p.Family) {
			r.publisher.ApplyDue(tx, member.ID)
		}
		return nil
	})
}

func reviewed(rev ledger.Revision) approval.Ground {
	return approval.Earlier(ledger.Release{Revision: rev.ID, Basis: ledger.Reviewed, By: []string{"fr1"}})
}

// release releases a page's newest revision, at the times that are planned for it.
func release(name string) step {
	return onPage(name, func(r *rig, tx *store.Tx, p ledger.Page, head ledger.Revision) error {
		when, err := r.publisher.Planned(tx, p, head)
		if err != nil {
			return err
		}
		ground := reviewed(head)
		if p.IsMaster() {
			ground = approval.ForMaster(head, "ops")
		}
		return r.publisher.Release(tx, p.ID, head.ID, ground, when)
	})
}

func approve(name string, details ...string) step { return all(save(name, details...), release(name)) }

// reject adds a rejection to the revision of a page that was released last.
func reject(name string) step {
	return onPage(name, func(_ *rig, tx *store.Tx, p ledger.Page, _ ledger.Revision) error {
		rev := ledger.GetRevision(tx, ledger.GetLive(tx, p.ID).Approved)
		rev.Verdicts = append(rev.Verdicts, ledger.Verdict{Step: "legal/review", Actor: "legal", Rejected: true})
		ledger.PutRevision(tx, &rev)
		return nil
	})
}

// change edits a page's record, as a scan would, and logs the event.
func change(name string, event ledger.Event, edit func(*ledger.Page)) step {
	return onPage(name, func(r *rig, tx *store.Tx, p ledger.Page, head ledger.Revision) error {
		edit(&p)
		ledger.PutPage(tx, p)
		ledger.Log(tx, head.About(event))
		r.publisher.ApplyDue(tx, p.ID)
		return nil
	})
}

func rename(name, path string) step {
	return change(name, ledger.Moved, func(p *ledger.Page) { p.Path = path })
}

func takeDown(name string) step {
	return onPage(name, func(r *rig, tx *store.Tx, p ledger.Page, _ ledger.Revision) error {
		r.publisher.TakeDown(tx, p.ID, publish.Removal{Basis: ledger.Unreviewed, By: []string{"ops"}})
		return nil
	})
}

// at lets time pass until a day of January 2000 and a time in UTC, such as "2 09:00".
func at(clock string) step {
	return func(*rig) { time.Sleep(time.Until(january(clock))) }
}

func january(clock string) time.Time {
	when, err := time.Parse("2006-01 2 15:04", "2000-01 "+clock)
	if err != nil {
		panic(err)
	}
	return when
}

// live asserts all that the default agent has, as "de/sale=1 hero=red".
func live(want string) step { return liveIn("published", want) }

func liveIn(folder, want string) step {
	return func(r *rig) {
		var got []string
		files := os.DirFS(filepath.Join(r.Root, folder))
		// A folder that is not there holds nothing.
		_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				data, err := fs.ReadFile(files, name)
				r.Check(err)
				lines := strings.Split(string(data), "\n")
				got = append(got, strings.TrimSuffix(name, ".md")+"="+lines[len(lines)-1])
			}
			return err
		})
		if strings.Join(got, " ") != want {
			r.Fatalf("at %s, %s has %q, want %q", time.Now().UTC().Format("2 15:04"), folder, strings.Join(got, " "), want)
		}
	}
}

// told asserts that each of some people has exactly one notice with a text.
func told(text string, people ...string) step {
	return func(r *rig) {
		for _, person := range people {
			var notices []desk.Notice
			r.Update(func(tx *store.Tx) { notices = slices.Collect(ledger.Notices(tx, person)) })
			matching := slices.DeleteFunc(slices.Clone(notices), func(n desk.Notice) bool { return !strings.Contains(n.Text, text) })
			if len(matching) != 1 {
				r.Errorf("%s was told %v, want %q once", person, notices, text)
			}
		}
	}
}

// wantError asserts that an error has a text or, if that is empty, that there is none.
func (r *rig) wantError(err error, want string) {
	r.Helper()
	if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
		r.Fatalf("got the error %v, want %s", err, cmp.Or(want, "none"))
	}
}

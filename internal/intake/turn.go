package intake

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/merge"
	"github.com/signoff/signoff/internal/page"
	"github.com/signoff/signoff/watcher"
)

// A turn brings one page level with its file and its master.
type turn struct {
	*pass
	lead
	tx   *store.Tx
	p    ledger.Page // stored by put
	file *file       // nil if the pass has not looked

	movedFrom string   // the page's address before the turn, if it has another now
	carryTo   string   // the address that its file is yet to be taken to
	saved     bool     // a person saved it
	started   []string // the models that the turn has started
}

// A lead is what the master's turn means for its copies.
type lead struct {
	master       ledger.Page
	masterHead   ledger.Revision
	changed      bool // the master has new bytes
	returned     bool // after it had been deleted
	formerMaster string
}

// family gives a turn to a master, and then to each of its copies.
func (ps *pass) family(tx *store.Tx, name string) {
	pages, former := ledger.GetFamily(tx, name), ledger.Family{}
	if from, moved := ps.moves[name]; moved {
		former = ledger.GetFamily(tx, from)
	}
	was := cmp.Or(former.Master().ID, pages.Master().ID)
	before, _ := ledger.GetPage(tx, was)

	l := lead{formerMaster: former.Master().Path}
	l.master = ps.turn(tx, l, name, "", pages, former)
	l.masterHead = ledger.GetRevision(tx, l.master.Head)
	l.changed, l.returned = l.masterHead.Hash != ledger.GetRevision(tx, before.Head).Hash, before.Gone && !l.master.Gone
	campaigns := map[string]bool{before.Campaign: true, l.master.Campaign: true}
	for _, region := range ps.settings.Regions {
		campaigns[ps.turn(tx, l, name, region.Name, pages, former).Campaign] = true
	}
	for id := range campaigns {
		ps.Publisher.Recount(tx, id)
	}
}

// turn returns the page as it leaves it. A turn that fails leaves only its cause.
func (ps *pass) turn(tx *store.Tx, l lead, family, region string, pages, former ledger.Family) ledger.Page {
	t := &turn{pass: ps, lead: l, tx: tx, p: pages[region]}
	report := ps.report
	err := tx.Try(func() error {
		t.seat(family, region, former[region])
		return t.run()
	})
	if err != nil {
		ps.report = report
		t = &turn{pass: ps, lead: l, tx: tx, p: pages[region]}
		if t.p.ID == 0 {
			t.seat(family, region, ledger.Page{})
		}
		t.fail(ledger.Rolling, fmt.Errorf("%s: %w", t.p.Path[1:], err))
		t.put()
	}
	return t.p
}

// seat finds the page's file among those at its place.
func (t *turn) seat(family, region string, former ledger.Page) {
	slots := t.touched[family]
	files := t.present(slots[region])
	if t.p.ID == 0 {
		t.p = ledger.Page{Family: family, Region: region, Gone: true}
		if len(files) > 0 {
			t.p.Path = files[0].path
		} else if place, in := Locate(t.settings, t.master.Path); in != "" {
			t.p.Path = t.settings.CopyPath(place, region)
		}
	}
	if slots == nil {
		return
	}
	if t.inherit(former, files); t.file != nil {
		return
	}
	own := slices.IndexFunc(files, func(f *file) bool { return f.path == t.p.Path })
	switch {
	case len(files) == 0:
		t.file = &file{path: t.p.Path}
	case len(files) > 1:
		t.file = unreadable(t.p.Path, fmt.Errorf("%s:1: %s is the same page; keep one of them", files[0].path[1:], files[1].path[1:]))
		for _, twin := range files {
			if twin.path != t.p.Path { // so that its going is noticed
				ledger.PutFile(t.tx, twin.path, ledger.File{Present: true})
			}
		}
	case own < 0: // it has another extension now
		t.movedFrom, t.p.Path = t.p.Path, files[0].path
		fallthrough
	default:
		t.file = files[0]
	}
	for _, name := range t.placesOf(region) {
		if record, ok := ledger.GetFile(t.tx, name); ok && record.Page == 0 && len(files) < 2 {
			ledger.DeleteFile(t.tx, name)
		}
	}
}

// placesOf returns the paths at which a twin of the page may have been.
func (t *turn) placesOf(region string) []string {
	if t.p.Unreadable() == "" {
		return nil
	}
	return slices.DeleteFunc(t.places(t.p.Path), func(name string) bool {
		place, _ := Locate(t.settings, name)
		return place.Region != region
	})
}

func (t *turn) run() (err error) {
	switch {
	case t.p.Path == "": // no master, and no copy here
		return nil
	case t.adopt != nil:
		err = t.adoptPage()
	case t.file == nil:
	case t.p.IsMaster():
		err = t.followFile()
	default:
		err = t.followMaster()
	}
	if err == nil && t.p.ID != 0 && t.adopt == nil {
		err = t.settle()
	}
	if t.p.ID != 0 {
		t.put()
		t.topics = append(t.topics, t.p.ID.Key())
	}
	return err
}

func (t *turn) put() { ledger.PutPage(t.tx, &t.p) }

// withEngine stores the page for what the engine's steps and events do to it, and takes it back.
func (t *turn) withEngine(call func() error) error {
	t.put()
	err := call()
	t.p, _ = ledger.GetPage(t.tx, t.p.ID)
	return err
}

func (t *turn) head() ledger.Revision { return ledger.GetRevision(t.tx, t.p.Head) }

func (t *turn) log(event ledger.Event, comment string) {
	entry := t.head().About(event)
	entry.Page, entry.Path, entry.Comment = t.p.ID, t.p.Path, comment
	ledger.Log(t.tx, entry)
}

// fail stops the page, and withdraws its items until the cause is gone.
func (t *turn) fail(stage ledger.Stage, cause error) {
	if !t.p.SetFault(stage, ledger.Fault{Cause: cause.Error()}) {
		return
	}
	t.put()
	if stage != ledger.Launching {
		// If even this fails, the fault is still on record.
		_ = t.tx.Try(func() error { return t.interrupt(cause.Error()) })
	}
	t.Notifier.Failure(t.tx, t.p, cause.Error())
}

// absorb takes in what the file holds, and returns it if a person saved a page there.
func (t *turn) absorb() (*page.Page, error) {
	f := t.file
	t.p.SetFault(ledger.Rolling, ledger.Fault{})
	if t.p.Ours(f.hash) {
		return nil, nil
	}
	t.report.Changed = append(t.report.Changed, t.p.Path)
	if f.hash == "" {
		return nil, t.deleted()
	}
	parsed, err := t.parse(f)
	if err != nil {
		t.fail(ledger.Reading, err)
		t.p.Disk, t.p.Unwritten, t.p.Gone = f.hash, nil, false
		return nil, nil
	}
	if err := t.interrupt("the page changed"); err != nil {
		return nil, err
	}
	wasGone := t.p.Gone
	t.p.SetFault(ledger.Reading, ledger.Fault{})
	t.p.Disk, t.p.Unwritten, t.p.Gone = f.hash, nil, false
	if wasGone {
		t.comeBack()
	}
	if t.head().Hash == f.hash {
		t.p.Base = t.p.Head
		return nil, nil
	}
	t.saved = true
	return parsed, nil
}

func (t *turn) parse(f *file) (*page.Page, error) {
	if f.fault != nil {
		return nil, f.fault
	}
	parsed, err := t.Copies.Parse(f.path, f.data)
	if err == nil {
		_, _, err = t.Copies.Dates(t.p.Region, parsed)
	}
	return parsed, err
}

func (t *turn) deleted() error {
	if err := t.interrupt("the page was deleted"); err != nil {
		return err
	}
	t.p.Disk, t.p.Unwritten, t.p.Gone = "", nil, true
	t.p.SetFault(ledger.Reading, ledger.Fault{})
	t.p.SetFault(ledger.Writing, ledger.Fault{})
	t.log(ledger.Removed, "")
	if t.p.Head != 0 && t.p.Retired == "" {
		t.p.Owed.Events |= watcher.Removed
	}
	return nil
}

// save returns the revision that the file's bytes become.
func (t *turn) save() ledger.Revision {
	rev := ledger.Revision{Cause: ledger.Saved, Actor: cmp.Or(t.file.account(), "someone")}
	if c := t.commits[t.file.path]; c.Hash != "" {
		rev.Commit.Author = fmt.Sprintf("%s <%s>", c.Author, c.Email)
		if !c.Dirty {
			person, _ := t.settings.FindPerson(rev.Commit.Author)
			rev.Commit.Hash, rev.Actor = c.Hash, cmp.Or(person, c.Author)
		}
	}
	return rev
}

// revise makes next the head, with its assets as they are now, and owes the launchers the events.
func (t *turn) revise(next merge.Copy, rev ledger.Revision, events watcher.EventMask) (err error) {
	if rev.Assets, t.p.Wants, err = t.pin(next.Page); err != nil {
		return err
	}
	entry := ledger.Entry{}
	if rev.Cause == ledger.Moved {
		entry.Comment = "from " + t.movedFrom
	} else if rev.Actor != "" && rev.Actor == t.By.Person {
		entry.Account = t.By.Account
	}
	t.Copies.Revise(t.tx, &t.p, next, rev, entry)
	t.p.Owed.Events |= events
	return nil
}

// difference returns the events of a save.
func (t *turn) difference(now *page.Page) watcher.EventMask {
	if t.p.Head == 0 {
		return watcher.Added
	}
	events := watcher.Changed
	if was, err := t.Copies.Page(t.tx, t.head()); err == nil {
		before, after := was.All(), now.All()
		for key := range after {
			if _, had := before[key]; !had {
				events |= watcher.PropertyAdded
			}
		}
		for key := range before {
			if _, has := after[key]; !has {
				events |= watcher.PropertyRemoved
			}
		}
	}
	return events
}

// restate makes a revision of the same words where the page's address or assets have changed.
func (t *turn) restate() error {
	if t.p.Gone || t.p.Head == 0 || t.p.Unreadable() != "" {
		return nil
	}
	head := t.head()
	current, err := t.Copies.Base(t.tx, t.p, head)
	if err != nil {
		return err
	}
	assets, wants, err := t.pin(current.Page)
	if err != nil {
		return err
	}
	if t.movedFrom != "" {
		t.p.Owed.Events |= watcher.Moved | watcher.Added
	}
	rev := ledger.Revision{Master: head.Master, Commit: head.Commit, Cause: ledger.Moved}
	switch t.p.Wants = wants; {
	case head.Path != t.p.Path:
		t.movedFrom = head.Path
		err = t.interrupt("the page moved")
	case !slices.Equal(assets, head.Assets):
		rev.Cause = ledger.AssetChanged
		t.p.Owed.Events |= watcher.Changed
		err = t.interrupt("a file that the page shows changed")
	default:
		return nil
	}
	if err != nil {
		return err
	}
	t.report.Changed = append(slices.DeleteFunc(t.report.Changed, func(path string) bool { return path == t.p.Path }), t.p.Path)
	return t.revise(current, rev, 0)
}

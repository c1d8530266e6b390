package intake

import (
	"fmt"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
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

// family gives a turn to a master, and then to each of its copies. followed is
// the master's revision that the copies last had a turn with.
func (ps *pass) family(tx *store.Tx, name string, followed ledger.Revision) {
	pages, former := ledger.GetFamily(tx, name), ledger.Family{}
	if from, moved := ps.moves[name]; moved {
		former = ledger.GetFamily(tx, from)
	}
	before, _ := ledger.GetPage(tx, followed.Page)

	l := lead{formerMaster: former.Master().Path}
	l.master = ps.turn(tx, l, name, "", pages, former)
	l.masterHead = ledger.GetRevision(tx, l.master.Head)
	l.changed, l.returned = l.masterHead.Hash != followed.Hash, before.Gone && !l.master.Gone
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
// It tells the admins, and also those who are named.
func (t *turn) fail(stage ledger.Stage, cause error, also ...string) {
	t.put()
	if !ledger.SetFault(t.tx, t.p.ID, stage, ledger.Fault{Cause: cause.Error()}) {
		return
	}
	if stage != ledger.Launching {
		// If even this fails, the fault is still on record.
		_ = t.tx.Try(func() error { return t.interrupt(cause.Error()) })
	}
	t.Notifier.Failure(t.tx, t.p, cause.Error(), also...)
}

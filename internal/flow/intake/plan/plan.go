// Package plan works out what the files on disk mean for a master and its
// copies. A plan follows from files and records alone: making one writes
// nothing, so many are made at once, away from the store's writer.
package plan

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/flow/launch"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// A State is the records of one page that may change between planning and applying.
type State struct {
	Page   ledger.Page
	Live   ledger.Live
	Faults ledger.Faults
	Busy   bool // it has a live instance, or is in a set
}

// An Input is all that is known of one family: a master and its copies.
// Its maps are by region, with the master under "".
type Input struct {
	Family string
	States map[string]State
	// Files has the files at the family's addresses. It is nil if the disk was not looked at.
	Files map[string][]*File

	// FormerStates and FormerFiles are those of the family that the master has moved from, if it has.
	FormerStates map[string]State
	FormerFiles  map[string][]*File
	// Donors has the heads of the family whose master was moved onto this one's address, if one was.
	Donors map[string]ledger.RevisionID
}

// A Request says what is wanted of a plan, beyond taking in the files.
type Request struct {
	By           desk.Caller
	Adopt        bool                                           // take in only what is new, as it is
	ToReview     bool                                           // what is adopted is to be reviewed first
	Unupgraded   bool                                           // a dry run has left the revisions of an upgraded store as they were
	Fill         func(copyPath, masterPath, region string) bool // which missing copies to make; may be nil
	CatchUp      func(copyPath, masterPath, region string) bool // which stale copies to bring up to date; may be nil
	Pulled       map[string]ledger.Pulled                       // by path, the commits that would wait after a dry run's pull
	Reconfigured bool                                           // the settings have changed, and may have mended a page
	Recorded     record.Entries                                 // what earlier stores approved; only for an adoption
	Inherited    map[string]bool                                // the regions' plain files that wait for an adoption, and start no review
	Tracking     map[string]ledger.Tracking                     // of the plain files that were looked at
	Quiet        map[string]bool                                // the plain files that are no news to the launchers
}

// A Planner makes plans from one snapshot of the store.
type Planner struct {
	Request
	Records  *store.Tx // only read
	Settings *site.Settings
	Copies   *rollout.Copies
	Assets   Assets
	// Suggest adds the wording of adopted pages to a copy that is about to be reviewed.
	Suggest func(*store.Tx, ledger.Page, merge.Copy) merge.Copy
}

// A Page is what is to become of one page.
type Page struct {
	Was    State
	Page   ledger.Page // as it is to be stored
	Drafts []rollout.Draft
	Launch launch.Change
	// CanStart is set unless a fault of the page or its master keeps its workflows waiting.
	CanStart bool

	// The page's faults from now on. Each is empty if there is none.
	Unreadable, Failure string
	// Refused has who saved a file that is no page, for a revision that is never stored.
	Refused *ledger.Revision

	// AdoptedPairs is the wording of a copy that is being adopted.
	AdoptedPairs []merge.Pair

	// AsItIs is the file of a page that cannot be read at its adoption, and stays on the site all the same.
	AsItIs *File
	// Streamed is the file whose bytes a draft has only a stand-in for.
	Streamed *File
	// Carried is the content of a file that is no page, and is to be written at the page's new address.
	Carried []byte
	// Restated are versions of an AEM page that differ from a revision only in bookkeeping, which the next revision keeps.
	Restated []*page.Page
	// HasNewReach is set if an AEM page now lets rollouts reach other pages below it.
	HasNewReach bool
	// ReplanAt, unless it is zero, is when the embargo ends on a page that this one includes.
	ReplanAt time.Time

	Events   []Event
	Assets   []*File         // that were looked for
	Unseen   []ledger.Asset  // the master's new files, with no hash: they must not go live before this page is approved with them
	Twins    []string        // other files that claim to be this page
	NotTwins []string        // paths that did so, and no longer do
	Pulled   []ledger.Pulled // what is left of the commits that waited for it
	Evicts   ledger.PageID   // a deleted page whose address this one takes

	Changed []string    // the paths to report as changed
	Rolled  *merge.Copy // what a rollout makes of a copy
	Skipped []string    // lines for the report
	Slips   []string    // lines for the report and the author
}

// An Event is an entry for the page's history.
type Event struct {
	Event   ledger.Event
	Comment string
	By      desk.Caller
}

// Revises reports whether the plan changes what the page's reviewers are deciding on.
func (p Page) Revises() bool { return p.Launch.Interrupt != "" || len(p.Drafts) > 0 }

// Family plans a master and then each of its copies. It leaves out a page that is neither there nor wanted.
func (pl Planner) Family(in Input) []Page {
	f := pl.newFamily(in)
	if ledger.IsPlainFamily(in.Family) {
		return f.planPlain()
	}
	return f.planCopies(f.planPage("", (*pagePlanner).takeIn))
}

// A family is the planning of one master and its copies.
type family struct {
	Planner
	Input
	drafts []rollout.Draft // of all its pages so far, in the order of their ids
	// draftRegions has the region of each of the drafts.
	draftRegions []string
	planned      map[string]Page // the copies so far, by region
	olderMasters []*page.Page    // that its stale copies were made from

	// followed is the master as its copies last saw it, and master is it as planned.
	followed State
	master   Page
}

func (pl Planner) newFamily(in Input) *family {
	f := &family{Planner: pl, Input: in, followed: in.States[""], planned: map[string]Page{}}
	if in.FormerStates != nil {
		f.followed = in.FormerStates[""]
	}
	return f
}

func (f *family) planCopies(master *pagePlanner) (plans []Page) {
	f.master = master.Page
	planners := []*pagePlanner{master}
	for _, region := range f.Settings.ParentsFirst() {
		if !master.p.IsPlain() {
			pp := f.planPage(region.Name, (*pagePlanner).takeIn)
			planners = append(planners, pp)
			if f.Settings.IsFollowed(region.Name) {
				f.planned[region.Name] = pp.Page
			}
		}
	}
	plans = slices.Grow(plans, len(planners))
	for _, p := range planners {
		if p.exists() {
			plans = append(plans, p.Page)
		}
	}
	return plans
}

// A pagePlanner makes the plan of one page.
type pagePlanner struct {
	Page
	f *family
	p *ledger.Page // the plan's own

	parent parent

	file      *File           // nil if the disk was not looked at
	movedFrom string          // the page's address before, if it has another now
	carryTo   string          // the address that its file is yet to be taken to
	pins      map[string]bool // see hasPinned
}

// planPage finds a region's page and its file, and plans it. If that fails, the plan has only the cause.
func (f *family) planPage(region string, plan func(*pagePlanner) error) *pagePlanner {
	pp := f.newPage(region)
	pp.findFile(f.FormerStates[region])
	if pp.p.Path == "" { // there is no master, and no copy here
		return pp
	}
	err := plan(pp)
	if err == nil {
		pp.Unseen = pp.findUnseen()
		pp.CanStart = pp.Unreadable == "" && pp.Failure == "" && !pp.waitsForMaster()
		return pp
	}
	pp = f.newPage(region)
	if pp.p.ID == 0 {
		pp.findFile(State{})
	}
	pp.Failure = fmt.Sprintf("%s: %v", pp.p.Path[1:], err)
	if pp.Failure != pp.Was.Faults[ledger.Rolling].Cause {
		pp.interrupt(pp.Failure)
	}
	return pp
}

func (f *family) newPage(region string) *pagePlanner {
	pp := &pagePlanner{f: f}
	pp.p = &pp.Page.Page
	pp.startFrom(f.States[region])
	if pp.p.ID == 0 {
		*pp.p = ledger.Page{Family: f.Input.Family, Region: region, Gone: true}
	}
	pp.parent = f.findParent(region, pp.p.Path)
	return pp
}

func (pp *pagePlanner) startFrom(s State) {
	pp.Was, *pp.p = s, s.Page
	pp.Unreadable, pp.Failure = s.Faults[ledger.Reading].Cause, s.Faults[ledger.Rolling].Cause
}

// exists reports whether the ledger has the page, or is to have it. One that a scope
// leaves out is recorded though it was never made, so that it is made when the scope takes it in.
func (pp *pagePlanner) exists() bool {
	return pp.p.ID != 0 || pp.p.Head != 0 || pp.p.Awaited || pp.Unreadable != "" || pp.Failure != "" || isOutOfScope(*pp.p) && !pp.f.master.Page.Gone
}

func isOutOfScope(p ledger.Page) bool { return strings.HasSuffix(p.Retired, ledger.OutOfScope) }

func (pp *pagePlanner) takeIn() error {
	switch {
	case pp.file == nil:
		return nil
	case pp.f.Adopt:
		err := pp.adopt()
		pp.keepOnSite()
		if len(pp.Drafts) > 0 && !pp.p.IsMaster() {
			pp.AdoptedPairs = merge.AdoptedPairs(pp.Drafts[0].Copy)
		}
		return err
	case pp.p.IsMaster():
		return pp.planMaster()
	}
	return pp.planCopy()
}

package links

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/check"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
)

// An Outlook is what would lead nowhere if a revision went live now.
type Outlook struct {
	// Needs are the pages that it must wait for.
	Needs []ledger.Need
	// Absent are those of the Needs that are not on their way, and that the build can do without. Each has a finding.
	Absent []string
	// Stranded are the lines of pointers that find nothing, as in the master, and would fail the build.
	Stranded []int
	// Findings are what no other page's approval would mend. They do not depend on the order of approvals.
	Findings []desk.Check
}

// find adds a finding. Its line is 0 if the pointer is in another page.
func (o *Outlook) find(line int, level desk.Level, format string, args ...any) {
	const most = 100 // of each level
	if lists.Count(o.Findings, func(f desk.Check) bool { return f.Level == level }) < most {
		o.Findings = append(o.Findings, desk.Check{Check: check.Link, Level: level, Message: fmt.Sprintf(format, args...), Line: line})
	}
}

func (o *Outlook) need(n ledger.Need) {
	i := slices.IndexFunc(o.Needs, func(other ledger.Need) bool { return other.Path == n.Path })
	if i < 0 {
		o.Needs = append(o.Needs, n)
		return
	}
	o.Needs[i].Since, o.Needs[i].Fatal = max(o.Needs[i].Since, n.Since), o.Needs[i].Fatal || n.Fatal
	o.Needs[i].Above = o.Needs[i].Above || n.Above
}

// Assess returns the outlook of a revision. What the page has live
// already is no worse for a new revision, and is passed over.
func (v *View) Assess(p ledger.Page, rev ledger.Revision) Outlook {
	if p.IsMaster() {
		return v.findOutlookOfMaster(p, rev)
	}
	type question struct {
		revision ledger.RevisionID
		edition  int
		settings *site.Settings
		withGone bool
	}
	// An approval asks twice: for its checks, and for what its release must wait for.
	o := store.Memo(v.tx, question{rev.ID, ledger.Edition(v.tx), v.Settings, v.withGone}, func() Outlook { return v.findOutlook(p, rev) })
	return Outlook{slices.Clone(o.Needs), slices.Clone(o.Absent), slices.Clone(o.Stranded), slices.Clone(o.Findings)}
}

func (v *View) findOutlook(p ledger.Page, rev ledger.Revision) Outlook {
	a := assessment{View: v, rev: rev, own: v.read(p, rev.ID)}
	if a.own.Page == nil {
		return Outlook{}
	}
	was := v.live(p)
	seen := map[pointerKey]bool{}
	for _, pointer := range was.pointers() {
		seen[keyOf(pointer)] = was.Path == a.own.Path && (pointer.Path != "" || !was.hasID(pointer.Fragment))
	}
	for _, pointer := range a.own.pointers() {
		if !seen[keyOf(pointer)] {
			seen[keyOf(pointer)] = true
			a.assess(pointer)
		}
	}
	a.assessDeletedIncludes(ledger.GetLive(v.tx, p.ID))
	if was.Page != nil {
		a.assessReferrers(was)
	} else if v.IsNodePage(a.own.Path) {
		a.assessParentPage()
	} else if v.Generator.Links.MixesFolders {
		a.assessUntranslated()
	}
	return a.Outlook
}

type pointerKey struct {
	form           page.PointerForm
	path, fragment string
}

func keyOf(p page.Pointer) pointerKey { return pointerKey{p.Form, p.Path, p.Fragment} }

type assessment struct {
	*View
	Outlook
	rev ledger.Revision
	own version

	master  version
	sources map[pointerKey]page.Pointer // the master's, by how the copy writes each; nil until needed
}

// source returns the master's pointer that one of the copy's comes from.
func (a *assessment) source(p page.Pointer) (page.Pointer, bool) {
	if a.sources == nil {
		rev := ledger.GetRevision(a.tx, a.rev.Master)
		a.sources, a.master = map[pointerKey]page.Pointer{}, a.read(a.page(rev.Page), rev.ID)
		link := a.Link(a.own.Region)
		for _, source := range a.master.pointers() {
			local := a.Relocate(a.master.Path, a.own.Region, source)
			if link != nil && local.Form == page.LinkPointer {
				local.Path = link(local.Path)
			}
			a.sources[keyOf(source)], a.sources[keyOf(local)] = source, source
		}
	}
	source, ok := a.sources[keyOf(p)]
	return source, ok
}

// mastersTarget returns the page that the master's pointer leads to. isOwn is set if the master has no such pointer.
func (a *assessment) mastersTarget(p page.Pointer) (to entry, found, isOwn bool) {
	source, ok := a.source(p)
	if ok {
		to, found = a.follow(a.View, a.master.entry, source)
	}
	return to, found, !ok
}

func (a *assessment) assess(p page.Pointer) {
	to, found := a.follow(a.View, a.own.entry, p)
	switch {
	case !found:
		a.assessLost(p)
	case to.ID == a.own.ID:
		if !a.own.hasID(p.Fragment) {
			a.assessLostID(p, a.own)
		}
	case to.Region != "":
		a.assessPage(p, a.page(to.ID))
	}
}

// assessPage is for a pointer to another regional page.
func (a *assessment) assessPage(p page.Pointer, target ledger.Page) {
	isLive := ledger.LiveAt(a.tx, target.Path) == target.ID
	need := ledger.Need{Path: target.Path, Line: p.Line, Fatal: a.isFatal(p)}
	if !isLive && !a.fallsBack(p) {
		if why := a.whyNotComing(target); why != "" {
			if _, found, isOwn := a.mastersTarget(p); found || isOwn || need.Fatal { // else it is no worse than in the master
				a.refuse(p, target.Path, why)
			}
			return
		}
		a.need(need)
	}
	if p.Fragment == "" || isLive && a.live(target).hasID(p.Fragment) {
		return
	}
	switch head := a.read(target, target.Head); {
	case !head.hasID(p.Fragment):
		a.assessLostID(p, head)
	case isLive || a.fallsBack(p) && !a.masterHasID(target, p.Fragment):
		need.Since, need.Fatal = ledger.GetRevision(a.tx, target.Head).CountsAs(), false
		a.need(need)
	}
}

func (v *View) masterHasID(p ledger.Page, id string) bool {
	master := ledger.GetMaster(v.tx, p.Family)
	return v.read(master, master.Head).hasID(id)
}

// whyNotComing is "" for a page whose newest revision is on its way to the live site, however slowly.
func (v *View) whyNotComing(p ledger.Page) string {
	l := ledger.GetLive(v.tx, p.ID)
	switch {
	case p.Retired != "":
		return p.Retired
	case p.Gone:
		return "its file was deleted"
	case !l.IsUp() && l.Approved == ledger.GetRevision(v.tx, p.Head).CountsAs():
		return "it was taken down"
	}
	return ""
}

// refuse stops the approver at a pointer to a page that will not come by itself.
// If they go on, a page that would fail the build still waits.
func (a *assessment) refuse(p page.Pointer, target, why string) {
	a.need(ledger.Need{Path: target, Line: p.Line, Fatal: a.isFatal(p)})
	effect := "would fail the site's build"
	if !a.isFatal(p) {
		effect, a.Absent = "would lead nowhere", append(a.Absent, target)
	}
	a.find(p.Line, desk.Block, "%s %s, since the region does not have %s (%s); change or remove the link, or bring that page in", p, effect, target[1:], why)
}

// assessLost is for a pointer that leads to no page.
func (a *assessment) assessLost(p page.Pointer) {
	if !a.isFatal(p) && a.meansWhatMasterDoes(a.own.entry, p) { // so it is no worse than in the master, which need not be read
		return
	}
	disk := a.newFiles(a.rev.Assets)
	if p.Form == page.AssetPointer && disk.hasFile(a.own.entry, p) {
		return
	}
	to, found, isOwn := a.mastersTarget(p)
	source, _ := a.source(p)
	switch {
	case !found && !a.isFatal(p) && (isOwn || !disk.hasFile(a.master.entry, source)): // it is no worse than in the master
	case found && a.fallsBack(p), disk.hasFile(a.own.entry, p):
	case found && (to.Region == "" || to.Region == a.master.Region):
		family := ledger.GetFamily(a.tx, a.page(to.ID).Family)
		counterpart, master := family[a.own.Region], ledger.GetRevision(a.tx, family.Master().Head)
		if a.exists(counterpart) {
			a.find(p.Line, desk.Block, "%s would lead nowhere; the region's page is %s", p, a.read(counterpart, counterpart.Head).describe(p))
			return
		}
		place, _ := a.Locate(to.Path)
		name, why := a.CopyPath(place, a.own.Region), ledger.Refusal(a.Settings, master, to.Path, a.own.Region)
		if why == "" && to.Region != "" && !counterpart.Awaited && counterpart.Head == 0 { // it comes when the parent approves it
			a.need(ledger.Need{Path: name, Line: p.Line, Fatal: a.isFatal(p)})
			return
		}
		if a.isUntranslatedNode(p, counterpart) {
			a.find(p.Line, desk.Warn, "%s leads nowhere until the region has that page (%s)", p, cmp.Or(why, `"signoff rollout" makes it`))
			return
		}
		a.refuse(p, name, cmp.Or(why, `"signoff rollout" makes it`))
	case isOwn && a.isFatal(p) && !isAddress(p):
		a.find(p.Line, desk.Block, "%s is not found, which would fail the site's build; correct or remove it", p)
	case !isOwn && len(a.rev.Withheld) == 0 && disk.hasFile(a.master.entry, source):
		level := desk.Warn
		if a.isFatal(p) {
			level = desk.Block
		}
		a.find(p.Line, level, "%s is found from the master, but not from this page; correct its path", p)
	case a.isFatal(p):
		a.Stranded = append(a.Stranded, p.Line)
	}
}

// describe names a page in the way that a pointer does.
func (ver version) describe(like page.Pointer) string {
	if isAddress(like) && ver.Address != "" {
		return ver.Address
	}
	return ver.Path[1:]
}

// assessLostID is for a pointer to a page that lacks its fragment.
func (a *assessment) assessLostID(p page.Pointer, target version) {
	to, found, isOwn := a.mastersTarget(p)
	master := a.master
	if found && to.ID != master.ID {
		master = a.read(a.page(to.ID), a.page(to.ID).Head)
	}
	if found && master.hasID(p.Fragment) || isOwn && target.Page != nil && !hasUnseenIDs(target.Page) && !isStockID(p.Fragment) {
		a.find(p.Line, desk.Warn, "%s leads to no heading of %s; give the link that heading's id, or the heading this one", p, target.Path[1:])
	}
}

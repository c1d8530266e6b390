package links

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
)

// A Referrer is a live page with a pointer that a change to another page would leave leading nowhere.
type Referrer struct {
	Page    ledger.Page
	Pointer page.Pointer
	Fatal   bool
}

func (r Referrer) String() string {
	effect := "would lead nowhere"
	if r.Fatal {
		effect = "would fail the site's build"
	}
	return fmt.Sprintf("%s is live, and its link to %s on line %d %s", r.Page.Path[1:], r.Pointer, r.Pointer.Line, effect)
}

// Referrers returns the regional pages that rely on a page's being live.
func (v *View) Referrers(p ledger.Page) []Referrer { return v.referrers(v.live(p), version{}) }

// Mentioning returns the other pages of its region that may have a pointer to a page.
func (v *View) Mentioning(p ledger.Page) []ledger.Page {
	return v.mentioning(p.Region, v.read(p, p.Head))
}

func (v *View) mentioning(region string, to version) (found []ledger.Page) {
	if to.Page == nil {
		return nil
	}
	// A pointer with no name, such as ../, leads to a page from below it.
	folder, name := path.Split(to.Path)
	if stem, _, _ := strings.Cut(name, "."); strings.EqualFold(stem, ledger.LastName(to.Path)) {
		folder += stem + "/"
	}
	seen := map[ledger.PageID]bool{to.ID: true}
	for _, name := range v.copies.LastNames(to.Path, to.Page) {
		for id := range ledger.Mentioning(v.tx, region, name) {
			if seen[id] {
				continue
			}
			if other := v.page(id); name != "" || strings.HasPrefix(other.Path, folder) {
				seen[id], found = true, append(found, other)
			}
		}
	}
	return found
}

func (v *View) referrers(was, now version) (found []Referrer) {
	var others []ledger.Page
	for _, region := range v.Regions {
		if was.Region == "" || was.Region == region.Name {
			others = append(others, v.mentioning(region.Name, was)...)
		}
	}
	for _, other := range others {
		if pointer, ok := v.brokenIn(v.live(other), was, now); ok {
			_, keepsPage := v.follow(alone(now.entry), v.live(other).entry, pointer)
			found = append(found, Referrer{other, pointer, v.isFatal(pointer) && !keepsPage})
		}
	}
	return found
}

// brokenIn returns the gravest pointer of from that finds a page as it was, and not as it is now.
func (v *View) brokenIn(from, was, now version) (broken page.Pointer, found bool) {
	for _, p := range from.pointers() {
		if _, led := v.follow(alone(was.entry), from.entry, p); !led || p.Path == "" {
			continue
		}
		_, leads := v.follow(alone(now.entry), from.entry, p)
		getsMaster := now.Page == nil && was.Region != "" && v.fallsBack(p) && !v.masterIsGone(was)
		isLost := !leads && !getsMaster
		if was.Region == "" { // the region's own page of that name may come first
			to, found := v.follow(v, from.entry, p)
			isLost = isLost && (!found || to.ID == was.ID)
		}
		if isLost && v.isFatal(p) {
			return p, true
		}
		if !found && (isLost || leads && was.hasID(p.Fragment) && !now.hasID(p.Fragment)) {
			broken, found = p, true
		}
	}
	return broken, found
}

func (v *View) masterIsGone(of version) bool {
	master := ledger.GetMaster(v.tx, v.page(of.ID).Family)
	return master.ID == 0 || master.Gone
}

// assessReferrers is for a live page that moves, or loses a heading. It goes
// live together with the revisions of other pages that follow that change.
func (a *assessment) assessReferrers(was version) {
	isLost := func(id string) bool { return !a.own.hasID(id) }
	if was.Path == a.own.Path && was.Address == a.own.Address && !slices.ContainsFunc(was.ids(), isLost) {
		return
	}
	for _, r := range a.referrers(was, a.own) {
		head := ledger.GetRevision(a.tx, r.Page.Head).CountsAs()
		_, staysBroken := a.brokenIn(a.read(r.Page, r.Page.Head), was, a.own)
		if !staysBroken && a.whyNotComing(r.Page) == "" {
			a.need(ledger.Need{Path: r.Page.Path, Since: head, Fatal: r.Fatal, Back: true})
			continue
		}
		level := desk.Warn
		if r.Fatal {
			level = desk.Block
		}
		a.find(0, level, "%s; have that page changed first", r)
	}
}

// assessUntranslated is for a page's first translation, where that hides its
// master from the masters that the region is still served.
func (a *assessment) assessUntranslated() {
	master := ledger.GetMaster(a.tx, a.page(a.own.ID).Family)
	target := a.read(master, master.Head)
	for _, other := range a.mentioning("", target) {
		if !a.exists(other) || ledger.GetRevision(a.tx, other.Head).Draft {
			continue
		}
		from := a.read(other, other.Head)
		hides := slices.ContainsFunc(from.pointers(), func(p page.Pointer) bool {
			_, leads := a.follow(alone(target.entry), from.entry, p)
			return leads && p.Form == page.LinkPointer && !a.fallsBack(p)
		})
		theirs := ledger.GetFamily(a.tx, other.Family)[a.own.Region]
		if !hides || ledger.GetLive(a.tx, theirs.ID).IsLive() {
			continue
		}
		name := a.copyOf(other.Path, a.own.Region)
		if a.exists(theirs) {
			name = theirs.Path
		}
		a.need(ledger.Need{Path: name, Fatal: true, Back: true})
		if !a.exists(theirs) || a.whyNotComing(theirs) != "" {
			a.find(0, desk.Block, "%s is not translated, and its link to this page's master would fail the site's build; have it translated, or its link written with no ./ or ../", other.Path[1:])
		}
	}
}

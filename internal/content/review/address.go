package review

import (
	"slices"
	"time"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/site"
)

const checkAddress = "address"

// A Clash is an address of the copy that another page has too.
type Clash struct{ Address, Page string }

// A build is what the generator would make of a copy, as far as no other page but its master bears on that.
type build struct {
	timing     generator.Timing
	clashes    []Clash
	borrowings []site.Borrowing
}

func (pc *pairedCopy) foreseeBuild(s *site.Settings) build {
	if pc.Master == nil {
		return build{timing: pc.Page.Timing()}
	}
	return build{pc.Page.Timing(), pc.clashesWithMaster(s), s.Borrowings(pc.Master, pc.Page)}
}

// checkAsBuilt adds what the generator would make of the page's own keys.
func (pc *pairedCopy) checkAsBuilt(b Background, s *site.Settings) {
	level := desk.Warn
	if s.Generator == generator.Hugo { // its older versions take the last value, and its newer ones fail
		level = desk.Block
	}
	for _, r := range pc.Page.Repeats() {
		pc.pairAt(r.Start).add(merge.CheckMarkup, level, "%s", r.Message())
	}
	if t := pc.built.timing; !b.Made.IsZero() && t.From.IsZero() && t.Date.After(b.Made) {
		pc.whole.add(checkAddress, desk.Warn, `the page is dated %s, and some generators leave it out until then; it goes live on approval unless it has "publishAt", or the settings name the "generator"`, t.Date.Format(time.DateOnly))
	}
	if pc.built.timing.Draft && pc.Master != nil && !pc.Master.Draft() {
		pc.whole.add(checkAddress, desk.Warn, "this copy is a draft, and its master is not; once it is approved, the region's site lacks the page")
	}
	pc.checkCanonical()
	seen := map[string]bool{}
	for _, clash := range slices.Concat(pc.built.clashes, b.Clashes) {
		if !seen[clash.Address] {
			pc.claimOf(s, clash.Address).add(checkAddress, desk.Block, "%s is also the address of %s, and the site can serve only one page there; give this page its own", clash.Address, clash.Page)
		}
		seen[clash.Address] = true
	}
}

func (pc *pairedCopy) clashesWithMaster(s *site.Settings) (clashes []Clash) {
	taken := map[string]bool{}
	for _, address := range s.Occupied(pc.Master) {
		taken[address] = true
	}
	for _, address := range s.Occupied(pc.Page) {
		if taken[address] {
			clashes = append(clashes, Clash{address, "its master"})
		}
	}
	return clashes
}

func (pc *pairedCopy) checkCanonical() {
	for _, c := range pc.built.borrowings {
		if c.Certain {
			pc.pairAt(c.Start).add(checkAddress, desk.Block, "%s names the master, %s, so search engines and shared links would pass this page over; name its own address", c.Key, c.URL)
		} else {
			pc.pairAt(c.Start).add(checkAddress, desk.Warn, "%s is the master's, %s; if that is a page of this site, name the region's", c.Key, c.URL)
		}
	}
}

// claimOf returns the pair of the key that gives the page one of its addresses, or else that of the whole page.
func (pc *pairedCopy) claimOf(s *site.Settings, address string) *pair {
	kind := page.Redirect
	if slices.Index(s.Occupied(pc.Page), address) == 0 {
		kind = page.ServedAt
	}
	for _, c := range pc.Page.Claims() {
		if c.Kind == kind {
			return pc.pairAt(c.Start)
		}
	}
	return &pc.whole
}

func (pc *pairedCopy) pairAt(offset int) *pair {
	return pc.findPair(func(target *piece) bool { return target.Start <= offset && offset < target.End })
}

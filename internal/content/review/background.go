package review

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/site"
)

// The checks that rest on a Background.
const (
	checkInherited = "inherited"
	checkAsset     = "asset"
)

// A Background is what a review needs to know that the copy itself does not tell.
type Background struct {
	// Links are the findings that rest on the pages and files that the copy points to, or that point to it.
	Links []desk.Check
	// Predecessor is the copy as it was at the address MovedFrom. It is nil unless the copy has moved since its last approval.
	Predecessor *page.Page
	MovedFrom   string
	// MasterChanged says that the master is not the predecessor's, so this may be another page altogether.
	MasterChanged bool
	// Withheld says why each file that the page names, and that exists, does not go live with it.
	Withheld []string
	// SharedProse are the files that the copy includes, and that are its master's too.
	SharedProse []*page.Page
	Clashes     []Clash
	// Opinion returns what a second opinion has found in a passage, or "". It may be nil.
	Opinion func(Passage) string
	// Made is when the revision was made.
	Made time.Time
	// Accepted are findings to leave out.
	Accepted []desk.Check
}

// applyBackground adds the findings of b, and marks the region's own pieces that came from another address.
func (pc *pairedCopy) applyBackground(b Background, s *site.Settings, region string) {
	pc.checkAsBuilt(b, s)
	pc.addOpinions(b.Opinion)
	for _, cause := range b.Withheld {
		pc.whole.add(checkAsset, desk.Warn, "%s", cause)
	}
	if b.Predecessor == nil {
		return
	}
	before := map[string]bool{}
	for _, p := range piecesOf(b.Predecessor) {
		before[p.signature()] = true
	}
	for _, p := range pc.pairs {
		p.inherited = p.target != nil && before[p.target.signature()] && pc.isRegionsOwn(p, s.Link(region))
		if p.inherited && b.MasterChanged && !pc.Lineage.Unaligned {
			p.add(checkInherited, desk.Warn, "the region wrote this for %s; check that it holds for this page too", b.MovedFrom)
		}
	}
	if b.MasterChanged && pc.Lineage.Unaligned {
		pc.whole.add(checkInherited, desk.Warn, "this text was written for %s; check that it holds for this page too", b.MovedFrom)
	}
}

// isRegionsOwn reports whether a pair's target is more than a translation or a
// copy of the master's piece. link points an address into the region, and may be nil.
func (pc *pairedCopy) isRegionsOwn(p *pair, link func(string) string) bool {
	if p.target.isProse() {
		o := pc.origin(p)
		return o.From == merge.Local || o.Wording == merge.Person || o.KeptBy != "" || o.Loose
	}
	own := p.target.literal()
	if p.target.Kind == page.Property && own == pc.Page.Language() {
		return false
	}
	if p.source == nil {
		return true
	}
	isInPiece := func(c page.Claim) bool { return c.Start >= p.source.Start && c.End <= p.source.End }
	if slices.ContainsFunc(pc.Master.Claims(), isInPiece) { // an address goes with its page
		return false
	}
	var replacements []string
	for _, r := range pc.Master.References() {
		if link != nil && r.Start >= p.source.Start && r.End <= p.source.End {
			replacements = append(replacements, r.URL, cmp.Or(link(r.URL), r.URL))
		}
	}
	return own != p.source.literal() && own != strings.NewReplacer(replacements...).Replace(p.source.literal())
}

package review

import (
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/site"
)

// A shownCopy is a copy that was laid out, with its wording inspected. Nothing may change it.
type shownCopy struct {
	Inspection
	copy merge.Copy
}

// lastShown spares the checks of a page that is on a screen, which asks for it again whenever anything happens on the site.
var lastShown = page.Memo(func(*page.Page) *atomic.Pointer[shownCopy] { return new(atomic.Pointer[shownCopy]) })

// inspectForShowing returns a copy's pairs, guessed if need be, with the findings of its wording. The caller may change them.
func inspectForShowing(c merge.Copy, s *site.Settings, region string) *pairedCopy {
	last := lastShown(c.Page)
	shown := last.Load()
	if shown != nil && shown.settings == s && shown.region == region && isSameCopy(shown.copy, c) {
		pc := shown.paired.clone()
		pc.built = pc.foreseeBuild(s) // which rests on the sections above the page too
		return pc
	}
	pc := pairCopy(c, true)
	pc.inspectWording(s, region)
	last.Store(&shownCopy{Inspection{pc.clone(), s, region}, c})
	return pc
}

func isSameCopy(a, b merge.Copy) bool {
	return a.Page == b.Page && a.Master == b.Master && reflect.DeepEqual(a.Lineage, b.Lineage)
}

// clone shares the pieces, and not the pairs.
func (pc pairedCopy) clone() *pairedCopy {
	pc.whole, pc.pairs = pc.whole.clone(), slices.Clone(pc.pairs)
	for i, p := range pc.pairs {
		pc.pairs[i] = new(p.clone())
	}
	return &pc
}

func (p pair) clone() pair {
	p.checks, p.flags = slices.Clone(p.checks), slices.Clone(p.flags)
	return p
}

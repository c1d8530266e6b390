package merge

import (
	"slices"

	"github.com/signoff/signoff/internal/content/page"
)

// A formerSegment was translated by a machine, and is no longer cut as a segment. It is known by its prints.
type formerSegment struct{ own, source string }

func (o Origin) isMachines() bool {
	return o.Wording == Machine || o.Wording == Agency || o.Wording == Memory || o.Wording == Pseudo
}

func (r *repair) formerSegments() (former []formerSegment) {
	printOf := func(all string, i int) string { return all[i*printSize : (i+1)*printSize] }
	for old, o := range r.old.Segments {
		if o.isMachines() && o.KeptBy == "" && o.From != Local && r.own.to[old] == none && r.sources.to[o.From] == none {
			former = append(former, formerSegment{printOf(r.old.Prints, old), printOf(r.old.MasterPrints, o.From)})
		}
	}
	return former
}

// Untranslate gives a restored copy the master's text back where a machine translated what
// is now known to be code or data. A person's wording stays. It reports whether the page changed.
func Untranslate(c Copy, t Target) (Copy, bool) {
	if len(c.former) == 0 {
		return c, false
	}
	master, own := c.Master.AllAsProse(), c.Page.AllAsProse()
	local, err := t.localise(master, master.Source)
	if err != nil {
		return c, false
	}
	sources, sourceOf := map[string]int{}, map[string]string{}
	for j, hash := range onePrint().FindAllString(prints(master), -1) {
		sources[hash] = j
	}
	for _, f := range c.former {
		sourceOf[f.own] = f.source
	}
	isSegment := map[[2]int]bool{}
	for _, s := range c.Page.Segments {
		isSegment[[2]int{s.Start, s.End}] = true
	}
	var src []byte
	at := 0
	for i, hash := range onePrint().FindAllString(prints(own), -1) {
		s := own.Segments[i]
		if j, ok := sources[sourceOf[hash]]; ok && !isSegment[[2]int{s.Start, s.End}] {
			src = append(append(src, own.Source[at:s.Start]...), local.Source[local.Segments[j].Start:local.Segments[j].End]...)
			at = s.End
		}
	}
	src = append(src, own.Source[at:]...)
	p, err := page.Parse(c.Page.Name, src, c.Page.Options())
	if err != nil || slices.Equal(src, c.Page.Source) {
		return c, false
	}
	if next := Restore(c.Master, p, c.Lineage); !next.Lineage.Unaligned {
		return next, true
	}
	return c, false
}

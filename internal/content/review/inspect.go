package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/signoff/signoff/internal/content/check"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
)

// An inspection runs the checks, and adds each finding to its pair.
type inspection struct {
	*pairedCopy
	*check.Checker
	// checkedWithNeighbour pairs have one side only, and were checked as part of a neighbour.
	checkedWithNeighbour map[*pair]bool
}

// inspectWording runs the checks that need only the copy and the settings.
func (pc *pairedCopy) inspectWording(s *site.Settings, region string) {
	pc.addFlags(s)
	pc.flagPseudo(s, region)
	pageLanguage := pc.language(s, region)
	pc.formsLanguage = pageLanguage
	in := inspection{pairedCopy: pc, checkedWithNeighbour: map[*pair]bool{}, Checker: check.New(check.Rules{
		Source: language.Make(pc.sourceLanguage(s)), Target: language.Make(pageLanguage), Region: region,
		Keep: s.Glossary.Keep, Terms: s.Glossary.For(pageLanguage), Link: s.Link(region), Moved: relocations(pc.Master, s, region),
	})}
	switch {
	case pc.Master == nil:
	case pc.Lineage.Unaligned:
		in.checkWholePage()
	default:
		in.checkSegments()
		in.checkMessages()
		in.checkTogether()
		in.checkLiterals()
		in.checkUnpaired()
	}
	in.checkLocalLanguage()
	pc.findStrayMDX()
	pc.findKeptProse(s, pageLanguage)
	pc.built = pc.foreseeBuild(s)
}

// finishInspection adds the checks that rest on the background, and gives all their levels.
func (pc *pairedCopy) finishInspection(b Background, s *site.Settings, region string) {
	pc.findUntranslatedIncludes(b.SharedProse, s, pc.formsLanguage)
	pc.applyBackground(b, s, region)
	pc.placeByLine(b.Links)

	pc.whole.applyLevels(s, 0)
	line := 0
	for _, p := range pc.pairs {
		if p.target != nil {
			line = p.target.Line
		}
		p.applyLevels(s, max(line, 1)) // a piece that the page lacks belongs after the last that it has
	}
	pc.fingerprint(region, b.Accepted)
}

func (p *pair) add(name string, level desk.Level, format string, args ...any) {
	p.checks = append(p.checks, desk.Check{Check: name, Level: level, Message: fmt.Sprintf(format, args...)})
}

// applyLevels gives the pair's checks their line, and the levels that the settings say.
func (p *pair) applyLevels(s *site.Settings, line int) {
	off := func(name string) bool { return s.Checks[name] == site.Off }
	p.flags = slices.DeleteFunc(p.flags, off)
	p.checks = slices.DeleteFunc(p.checks, func(c desk.Check) bool { return off(c.Check) })
	for i, c := range p.checks {
		p.checks[i].Level, p.checks[i].Line = cmp.Or(desk.Level(s.Checks[c.Check]), c.Level), line
	}
}

func (pc *pairedCopy) addFlags(s *site.Settings) {
	bySegment := make(map[int]*pair, len(pc.pairs))
	bySegment[merge.WholePage] = &pc.whole
	for _, p := range pc.pairs {
		if p.target.isProse() {
			bySegment[p.target.Segment] = p
		}
	}
	for _, f := range merge.Flags(pc.Copy) {
		if pc.Master != nil && s.HasFollowers() {
			f.Message = strings.Replace(f.Message, "the master", cmp.Or(s.RegionAt(pc.Master.Name).Name, "the master"), 1)
		}
		p := bySegment[f.Segment]
		p.add(f.Check, desk.Block, "%s", f.Message)
		p.flags = append(p.flags, f.Check)
	}
	for i, o := range pc.Lineage.Segments {
		if o.Replaced {
			bySegment[i].add(merge.CheckReplaced, desk.Warn, "this replaces all of the wording that the page had, whose sentences could not be paired with the master's; compare the two")
		}
	}
}

// language returns the language that the page should be in. A page that says
// it is in another than its region's gets one warning, and is checked in that language.
func (pc *pairedCopy) language(s *site.Settings, region string) string {
	own := pc.Page.Language()
	r, ok := s.Region(region)
	if !ok {
		return cmp.Or(own, s.Language)
	}
	if own == "" {
		return r.Language
	}
	said, _, _ := language.Make(own).Raw()
	expected, _, _ := language.Make(r.Language).Raw()
	if language.Make(own) == language.Und || said == expected {
		return r.Language
	}
	on := pc.findPair(func(target *piece) bool { return target.Kind == page.Property && target.Value == own })
	on.add(check.Language, desk.Warn, "the page says that it is in %s, but this region's language is %s", own, r.Language)
	if site.SameLanguage(own, pc.sourceLanguage(s)) { // a property left as the master has it
		return r.Language
	}
	return own
}

// sourceLanguage returns the language of the master, or of the parent's page that stands in its place.
func (pc *pairedCopy) sourceLanguage(s *site.Settings) string {
	if pc.Master == nil {
		return s.Language
	}
	return s.SourceLanguage(pc.Master.Name)
}

// findPair returns the first pair whose target passes a test, or else that of the whole page.
func (pc *pairedCopy) findPair(test func(target *piece) bool) *pair {
	if i := slices.IndexFunc(pc.pairs, func(p *pair) bool { return p.target != nil && test(p.target) }); i >= 0 {
		return pc.pairs[i]
	}
	return &pc.whole
}

// isTranslated reports whether a pair's target is somebody's attempt at a translation.
func (pc *pairedCopy) isTranslated(p *pair) bool {
	return p.target.isProse() && pc.origin(p).Wording != merge.Pending && pc.origin(p).Wording != merge.Pseudo
}

// checkLocalLanguage checks the segments that have no source to be checked against.
func (in inspection) checkLocalLanguage() {
	for _, p := range in.pairs {
		if in.isTranslated(p) && in.origin(p).From == merge.Local && !in.checkedWithNeighbour[p] {
			p.checks = append(p.checks, in.Language(check.Text{}, checkable(p.target))...)
		}
	}
}

// checkWholePage checks a page whose pairs are not known.
func (in inspection) checkWholePage() {
	source, target := in.wholeText(in.Master, in.sources), in.wholeText(in.Page, in.targets)
	// A wrong price is shown on the row that has it, if there is one.
	on := &in.whole
	if _, added := in.Prices(source, target); len(added) > 0 {
		on = in.findPair(func(target *piece) bool {
			_, own := in.Prices(check.Text{}, checkable(target))
			return slices.Contains(own, added[0])
		})
	}
	on.checks = append(on.checks, in.Numbers(source, target)...)
	// A page that is the region's own may have other hashtags, models and phone numbers.
	promoCodes := lists.Filter(in.Codes(source, target), func(c desk.Check) bool { return c.Level == desk.Block })
	in.whole.checks = slices.Concat(in.whole.checks, promoCodes, in.Links(source, target), in.Glossary(source, target), in.Length(source, target))
}

// wholeText is a page's prose and links. What is not prose counts only where
// it holds a price: a region may change dates and ids.
func (in inspection) wholeText(p *page.Page, pieces []*piece) check.Text {
	text := checkable(lists.Filter(pieces, func(p *piece) bool { return p.isProse() || in.hasPrice(p) })...)
	text.Links = lists.Map(p.References(), func(r page.Reference) string { return r.URL })
	return text
}

// flagPseudo blocks pseudo-translated text unless the region's translator is the pseudo one.
func (pc *pairedCopy) flagPseudo(s *site.Settings, region string) {
	r, ok := s.Region(region)
	if !ok || s.Translators[r.Translator].Type == site.Pseudo {
		return
	}
	for _, p := range pc.pairs {
		if p.target.isProse() && pc.origin(p).HasPseudo() {
			p.add(merge.CheckUntranslated, desk.Block, `this is pseudo text from a dry run; edit it, or have it translated with "signoff reset"`)
		}
	}
}

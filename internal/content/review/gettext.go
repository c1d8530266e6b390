package review

import (
	"slices"

	"github.com/signoff/signoff/internal/content/check"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/gettext"
	"github.com/signoff/signoff/internal/text/lists"
)

// checkNumberedForms is checkForms for a catalogue, whose header says which forms it has.
func (in inspection) checkNumberedForms(forms []*pair) {
	if count := len(in.Page.Gettext().Categories); len(forms) != count {
		forms[0].add(check.Plural, desk.Warn, "the header's Plural-Forms has %d forms, and this message has words in %d", count, len(forms))
	}
}

// checkPrintf blocks what printf would misread in a message that gettext flags as a format. A plural form may leave its number out.
func (in inspection) checkPrintf(p *pair) {
	if !in.Master.Gettext().IsPrintf(p.source.Segment) || slices.ContainsFunc(p.checks, func(c desk.Check) bool { return c.Check == check.Markup }) {
		return
	}
	want, have := gettext.Directives(in.Master.Raw(p.source.Segment)), gettext.Directives(in.Page.Raw(p.target.Segment))
	lost := lists.Filter(want, func(d string) bool { return !slices.Contains(have, d) })
	if plural := in.pluralOf(p); plural != nil {
		lost = nil
		for _, segment := range plural.Segments {
			want = append(want, gettext.Directives(in.Master.Raw(segment))...)
		}
	}
	switch {
	case slices.ContainsFunc(have, func(d string) bool { return !slices.Contains(want, d) }):
		p.add(check.Markup, desk.Block, "this has a %% that the master lacks, which printf would take for a variable; write %%%% for a percent sign")
	case len(lost) > 0:
		p.add(check.Markup, desk.Block, "%s", check.Difference(lost, nil))
	}
}

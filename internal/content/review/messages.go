package review

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/check"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/message"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/cldr"
	"github.com/signoff/signoff/internal/text/lists"
)

// isMessage reports whether a pair is one of a site's strings, beside the very one that it translates.
func (pc *pairedCopy) isMessage(p *pair) bool {
	return p.source.isProse() && p.target.isProse() && pc.Master.IsMessage(p.source.Segment) &&
		!pc.origin(p).Loose && pc.origin(p).Wording != merge.Copied
}

func (pc *pairedCopy) translation(p *pair) *message.Translation {
	return pc.Master.Compare(p.source.Segment, pc.Category(p.target.Segment), pc.formsLanguage, pc.Page.Raw(p.target.Segment))
}

// pluralOf returns the master's message that a pair's source is a form of, or nil.
func (pc *pairedCopy) pluralOf(p *pair) *page.Plural {
	if !p.source.isProse() {
		return nil
	}
	return pc.Master.PluralOf(p.source.Segment)
}

// dropUnusedForms drops the master's forms that the copy's language does without. They are no part that the page lacks.
func (pc *pairedCopy) dropUnusedForms() {
	if len(pc.Master.Plurals()) == 0 {
		return
	}
	has := map[*page.Plural]bool{}
	for _, p := range pc.pairs {
		if p.target != nil {
			has[pc.pluralOf(p)] = true
		}
	}
	pc.pairs = slices.DeleteFunc(pc.pairs, func(p *pair) bool { return p.target == nil && pc.pluralOf(p) != nil && has[pc.pluralOf(p)] })
}

// checkMessages checks each of a site's strings, and the forms of each plural together.
func (in inspection) checkMessages() {
	forms := map[*page.Plural][]*pair{}
	machineCases := map[*page.Plural][]message.Case{}
	for _, p := range lists.Filter(in.pairs, in.isMessage) {
		plural := in.pluralOf(p)
		forms[plural] = append(forms[plural], p)
		if !in.isTranslated(p) {
			continue
		}
		t := in.translation(p)
		p.checks = append(p.checks, in.Message(t)...)
		in.checkPrintf(p)
		p.addDoubts(message.OldPlural(p.target.Key, in.formsLanguage))
		switch {
		case in.origin(p).Wording != merge.Machine && in.origin(p).Wording != merge.Agency:
			p.addDoubts(t.Unseen())
		case plural != nil:
			machineCases[plural] = append(machineCases[plural], t.Cases...)
		default:
			p.addDoubts(append(message.Doubts(t.Cases, in.formsLanguage), t.Caveats()...))
		}
	}
	for _, plural := range in.Master.Plurals() {
		if own := forms[plural]; own != nil {
			in.checkForms(plural, own)
			own[0].addDoubts(message.Doubts(machineCases[plural], in.formsLanguage))
		}
	}
}

func (p *pair) addDoubts(doubts []string) {
	for _, doubt := range doubts {
		p.add(check.Plural, desk.Warn, "%s", doubt)
	}
}

// checkForms reports the keys that a plural lacks. Without one, a library shows
// the master's language or fails, so that blocks unless few numbers take it.
func (in inspection) checkForms(plural *page.Plural, forms []*pair) {
	if in.Page.Gettext() != nil {
		in.checkNumberedForms(forms)
		return
	}
	has := lists.Map(forms, func(p *pair) string { return in.Category(p.target.Segment) })
	if slices.Contains(has, "") { // one wording for all numbers
		return
	}
	// Within a table, "other" stands in for a form that is only for millions. i18next shows the master's language.
	isSuffix := strings.HasSuffix(strings.ToLower(forms[0].target.Key), "_"+has[0])
	missing := lists.Filter(plural.Forms(in.formsLanguage), func(f message.Form) bool {
		return !slices.Contains(has, f.Selector) && (!f.IsRare() || isSuffix || f.Selector == "other")
	})
	level := desk.Warn
	if len(plural.Branches) > 1 && slices.ContainsFunc(missing, func(f message.Form) bool { return f.IsEssential(in.formsLanguage) }) {
		level = desk.Block
	}
	forms[0].checks = append(forms[0].checks, check.MissingForms(missing, level)...)
	rank := func(category string) int { return slices.Index(cldr.Categories, cldr.Category(category)) }
	for _, f := range missing {
		if slices.Contains(in.Page.Categories(plural.ID), f.Selector) { // its key has no words, and a row of its own
			continue
		}
		below := slices.IndexFunc(has, func(category string) bool { return rank(category) > rank(f.Selector) })
		if below < 0 {
			below = len(forms) - 1
		}
		forms[below].lacks = append(forms[below].lacks, lack{f, plural.Source(f)})
	}
}

// A lack is a form that a copy has no key for, and the master's segment that it translates.
type lack struct {
	message.Form
	source int
}

// lackRow returns an empty row, in which a person can word a form that belongs above another's row.
func (pc *pairedCopy) lackRow(l lack, below desk.Row) desk.Row {
	stem, _ := message.SplitKey(below.Label)
	row := emptyRow(below.Kind, stem+l.Selector, below.Depth)
	row.Source, row.Changed = styled(pc.Master.Segments[l.source].Text), below.Changed
	row.Form, row.Lack = l.Describe(), &desk.Lack{Category: l.Selector, Segment: below.Segment}
	return row
}

// withFormRows names the form of each row that is one, and puts a row for each form below a value that has several.
func (pc *pairedCopy) withFormRows(rows []desk.Row) []desk.Row {
	messages := map[int]*pair{}
	for _, p := range lists.Filter(pc.pairs, pc.isMessage) {
		messages[p.target.Segment] = p
	}
	if len(messages) == 0 || pc.Lineage.Unaligned {
		return rows
	}
	var all []desk.Row
	for _, row := range rows {
		p := messages[row.Segment]
		if p == nil {
			all = append(all, row)
			continue
		}
		for _, l := range p.lacks {
			all = append(all, pc.lackRow(l, row))
		}
		all = append(all, row)
		t := pc.translation(p)
		if len(t.Cases) == 1 {
			all[len(all)-1].Form = t.Cases[0].Label()
			continue
		}
		for _, c := range t.Cases {
			form := emptyRow(row.Kind, row.Label, row.Depth)
			form.Form, form.Line, form.Segment, form.Editable, form.Changed = c.Label(), row.Line, row.Segment, row.Editable, row.Changed
			form.Source, form.Target = append(form.Source, styled(page.CaseText(c.Text))...), append(form.Target, styled(page.CaseText(c.Target))...)
			form.Origin, form.By, form.Part = row.Origin, row.By, &desk.Part{Start: c.Start, End: c.End}
			all = append(all, form)
		}
	}
	return all
}

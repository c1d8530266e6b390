package tui

import (
	"context"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
	"github.com/signoff/signoff/internal/text/search"
)

// findings lists the segments that a search found, as they were then.
type findings struct {
	ui    *session
	query desk.FindQuery
	found []desk.Found
	at    cursor[int]
}

// askFind asks what to look for in the regions' pages.
func (ui *session) askFind() {
	questions := []question{textQuestion("text", "Text", "or nothing, for live pages that break the glossary", false), textQuestion("region", "Region", "all of yours", false)}
	ui.ask("Find in the pages", "find", questions, func(d *dialog, answers map[string]string) {
		q := desk.FindQuery{Text: answers["text"], Region: answers["region"], Glossary: answers["text"] == ""}
		submit(ui, d, "Searching", find(q), func(found []desk.Found) { ui.showFindings(q, found) })
	})
}

func find(q desk.FindQuery) func(context.Context, Desk) ([]desk.Found, error) {
	return func(ctx context.Context, d Desk) ([]desk.Found, error) { return d.Find(ctx, q) }
}

func (ui *session) showFindings(q desk.FindQuery, found []desk.Found) {
	switch {
	case len(found) > 0:
		ui.send(openScreen{&findings{ui: ui, query: q, found: found}})
	case q.Glossary:
		ui.tell("No live page breaks the glossary.")
	default:
		ui.warn("No page has “" + q.Text + "”.")
	}
}

func (ui *session) findGlossaryBreaches() {
	q := desk.FindQuery{Glossary: true}
	attempt(ui, "Searching", "Could not search: ", find(q), func(found []desk.Found) { ui.showFindings(q, found) })
}

func (s *findings) load() {}

func (s *findings) ready() bool { return true }

func (s *findings) move(by int) { s.at.index = clamp(s.at.index+by, 0, len(s.found)-1) }

func (s *findings) open() { s.ui.send(openPage{desk.Ref(s.found[s.at.index].Page)}) }

// askReplace asks what is to replace the text in the cursor's region or, for a term, what stands in its place.
func (s *findings) askReplace() {
	if s.ui.overview.Auditor {
		s.ui.refuse("Nothing can be replaced", readOnly)
		return
	}
	at := s.found[s.at.index]
	term := nth(at.Terms, 0)
	old, replacement := textQuestion("old", "Replace", "whole words", true), textQuestion("new", "With", "", true)
	old.Value, replacement.Value = s.query.Text, term.Target
	if s.query.Glossary {
		old.Value, old.usual, old.Options = "", nth(term.Suspects, 0), term.Suspects
	}
	s.ui.ask("Replace in every page of "+at.Region, "show the changes", []question{old, replacement}, func(d *dialog, answers map[string]string) {
		s.ui.preview(d, desk.Replacement{Region: at.Region, Old: answers["old"], New: answers["new"], Term: term.Source})
	})
}

func (s *findings) bindings() []binding {
	return []binding{keyReplace.to(s.askReplace).onlyIf(!s.ui.overview.Auditor), keyOpen.to(s.open).as("read the page"), keyBack.sends(goBack{})}
}

func (s *findings) marked(text string) line {
	return highlight(put(normal, text), search.Find(put(normal, text).String(), search.Fold(s.query.Text)), accent|bold|underline)
}

func lacking(f desk.Found) line {
	return put(caution, labelled("lacks ", strings.Join(mapped(f.Terms, func(t desk.Term) string { return "“" + t.Target + "”" }), ", ")))
}

func (s *findings) draw(w, h int) []line {
	at := s.found[s.at.index]
	pages := len(slices.Compact(mapped(s.found, func(f desk.Found) string { return f.Page })))
	what := "“" + s.query.Text + "”"
	if s.query.Glossary {
		what = "Live pages that break the glossary"
	}
	title := dotted(put(bold, what), put(muted, plural.Count(len(s.found), "place")+" on "+plural.Count(pages, "page")))
	detail := slices.Concat(dotted(say(normal, at.Page), put(muted, nonZero("line %d", at.Line)), lacking(at)).wrap(w),
		s.marked(at.Source).shownIf(at.Source != "").in(italic).wrap(min(w, 120)), s.marked(at.Text).wrap(min(w, 120)))
	list := func(w, h int) (lines []line) {
		for i, to := s.at.window(len(s.found), h); i < to; i++ {
			f := s.found[i]
			name := join(gap(1), put(muted, f.Region), put(bold, f.Title)).fit(clamp(w/3, 12, 40))
			lines = append(lines, entry(cat(name, gap(1), join(gap(1), lacking(f), s.marked(s.around(f.Text)))), i == s.at.index, w, func() { s.clicked(i) }))
		}
		return lines
	}
	rows := min(len(s.found), max((h-1)*3/5, 1))
	return append([]line{title}, panes(w, h-1, false, 0, rows, list, func(w, h int) []line { return atMost(detail, h, w) })...)
}

// around starts a text a few words before its first match.
func (s *findings) around(text string) string {
	const lead = 16
	matches := search.Find(text, search.Fold(s.query.Text))
	if len(matches) == 0 {
		return text
	}
	before := []rune(text[:matches[0][0]])
	if len(before) <= lead {
		return text
	}
	return "…" + string(before[len(before)-lead:]) + text[matches[0][0]:]
}

func (s *findings) clicked(i int) {
	if i == s.at.index {
		s.open()
	}
	s.at.index = i
}

package tui

import (
	"context"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

// offerTranslator lets a rejection's dialog be addressed to a translator, unless that is "". what names the pages.
func offerTranslator(d *dialog, what, translator string, chosen *bool) {
	if translator == "" {
		return
	}
	toAuthor := d.title
	d.bindings = slices.Insert(d.bindings, 1, keyRecipient.to(func() {
		*chosen = !*chosen
		d.title, d.bindings[1] = toAuthor, d.bindings[1].as(keyRecipient.hint)
		if *chosen {
			d.title, d.bindings[1] = put(normal, "Send "+what+" back to "+translator+": say why"), d.bindings[1].as("to author")
		}
	}))
}

// owedList is what agencies have not returned.
type owedList struct {
	ui    *session
	owed  feed[struct{}, []desk.Owed]
	pager pager
}

func (s *owedList) load() {
	s.owed.want(s.ui, struct{}{}, func(ctx context.Context, d Desk) ([]desk.Owed, error) { return d.Owed(ctx, "") }, nil)
}

func (s *owedList) ready() bool { return s.owed.answered || s.owed.settled() }
func (s *owedList) move(by int) { s.pager.scroll(by) }

func (s *owedList) bindings() []binding {
	return []binding{keyBack.sends(goBack{}), keyDown.to(func() { s.move(1) }).pair("↑↓", "scroll").onlyIf(s.pager.more)}
}

func (s *owedList) draw(w, h int) []line {
	all, title := s.owed.value, put(bold, "With agencies")
	switch {
	case !s.owed.answered:
		return append([]line{title, nil}, loadingPane(w, h-2, "what is owed", s.owed.err)...)
	case len(all) == 0:
		return append([]line{title, nil}, emptyPane(w, h-2, put(bold, "No agency owes anything"))...)
	}
	overdue := len(filter(all, func(o desk.Owed) bool { return o.Overdue }))
	title = cat(title, put(muted, "  "+plural.Count(len(all), "page")), put(bad, nonZero(", %d overdue", overdue)))
	return append([]line{title, nil}, s.pager.page(w, h-2, len(all), func(i int) []line {
		o, hue := all[i], caution
		if o.Overdue {
			hue = bad
		}
		since, due := strings.TrimSpace(s.ui.date(o.Since)), strings.TrimSpace(s.ui.date(o.Due))
		facts := o.Translator + " has had " + plural.Count(o.Words, "word") + " since " + since + ", due " + due
		return slices.Concat(
			hang(put(bold, o.Region+" "), cat(put(normal, mention(o.Title, o.Page)), put(hue, labelled("  ", o.State()))), w),
			hang(gap(2), put(normal, facts), w), hang(gap(2), put(muted, strings.Join(o.Files, ", ")), w))
	})...)
}

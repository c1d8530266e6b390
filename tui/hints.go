package tui

import (
	"context"
	"slices"
	"strings"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/signoff/signoff/internal/desk"
)

func fetchHints(page string, row *desk.Row) func(context.Context, Desk) (desk.Hints, error) {
	q := desk.HintQuery{Page: page, Segment: row.Segment}
	return func(ctx context.Context, d Desk) (desk.Hints, error) { return d.Hints(ctx, q) }
}

// addHints shows below an edit what the memory and the glossary have for its row, once the desk has answered.
// was is the row's own text. If the desk does not answer, the edit goes on without them.
func (ui *session) addHints(d *dialog, page string, row *desk.Row, was string) {
	ctx, at, fetch := ui.ctx, ui.desk, fetchHints(page, row)
	ui.background(ctx, func() reply {
		limited, done := context.WithTimeout(ctx, requestTimeout)
		defer done()
		hints, _ := fetch(limited, at)
		return news(func() { d.offer(hints, was) })
	})
}

// A hint is a line below an edit, with what its key does.
type hint struct {
	draw func(w int) []line
	take func()
}

func (d *dialog) offer(all desk.Hints, was string) {
	var hints []hint
	for _, m := range all.Matches {
		hints = append(hints, hint{func(w int) []line { return drawMatch(m, w) }, d.field.taking(was, m.Editable)})
	}
	for _, t := range all.Terms {
		hints = append(hints, hint{func(w int) []line {
			return []line{cat(put(muted, "term ").right(5), put(normal, t.Source+" → "), put(bold, t.Target), put(caution, "  missing").shownIf(t.Missing && !strings.Contains(strings.ToLower(d.field.text()), strings.ToLower(t.Target)))).cut(w)}
		}, func() { d.insertWord(t.Target) }})
	}
	hints = hints[:min(len(hints), len(keyTake.names))]
	for i, h := range hints {
		d.bindings = append(d.bindings, key{names: names(keyTake.names[i], "f"+itoa(i+1))}.to(h.take))
	}
	above := d.below
	d.below = func(w int) (lines []line) {
		if above != nil {
			lines = above(w)
		}
		for i, h := range hints {
			lead := cat(gap(2), put(accent|bold, keyTake.names[i]), gap(1)).onClick(h.take)
			lines = append(lines, indent(lead, h.draw(w-lead.width()))...)
		}
		return lines
	}
}

func drawMatch(m desk.Match, w int) []line {
	lead, wording := put(good, itoa(m.Percent)+"% ").right(5), cat(styled(m.Wording, normal), put(muted, " · "+m.By))
	if len(m.Source) == 0 {
		return atMost(hang(lead, wording, w), 2, w)
	}
	return append(atMost(hang(put(caution, lead.String()), wording, w), 2, w), atMost(hang(gap(5), cat(put(muted, "its source, and this: "), styled(m.Source, muted)), w), 2, w)...)
}

// taking returns what changes the field as was would change into wanted, and keeps what has been typed
// elsewhere in it if it can. Called again at once, it brings back what stood there.
func (f *field) taking(was, wanted string) func() {
	var before, after string
	return func() {
		if after != "" && f.text() == after {
			f.set(before)
			after = ""
			return
		}
		start, end := 0, 0
		for start < min(len(was), len(wanted)) && was[start] == wanted[start] {
			start++
		}
		for end < min(len(was), len(wanted))-start && was[len(was)-1-end] == wanted[len(wanted)-1-end] {
			end++
		}
		before, after = f.text(), wanted
		if rest, ok := strings.CutPrefix(before, was[:len(was)-end]); ok && end > 0 {
			after = wanted[:len(wanted)-end] + rest
		} else if rest, ok := strings.CutSuffix(before, was[start:]); ok && start > 0 {
			after = rest + wanted[start:]
		}
		f.set(after)
	}
}

// insertWord types a word at the cursor, with a space between it and a neighbour of a script that has them.
func (d *dialog) insertWord(word string) {
	text, at := []rune(d.field.text()), d.field.input.Position()
	needsSpace := func(c rune) bool {
		return unicode.IsLetter(c) && !unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Common)
	}
	if needsSpace(nth(text, at-1)) {
		word = " " + word
	}
	if needsSpace(nth(text, at)) {
		word += " "
	}
	d.typed(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(word)})
}

func lacksTerm(b block) bool {
	return isSegment(b) && slices.ContainsFunc(b.row.Checks, func(c desk.Check) bool { return c.Check == "glossary" })
}

// applyTerm settles the glossary's finding on the cursor's row or, if that has none, on the next that has.
func (r *review) applyTerm() {
	if !r.mayType() {
		return
	}
	if !slices.ContainsFunc(r.blocks, lacksTerm) {
		r.ui.refuse("Nothing to apply", "No segment of this page lacks a term of the glossary.")
		return
	}
	if !lacksTerm(r.block()) {
		r.jump(r.at, lacksTerm, "")
	}
	it, row := r.itemToEdit(), r.block().row
	attempt(r.ui, "Reading the glossary", "Could not read the glossary: ", fetchHints(it.Page, row), func(hints desk.Hints) {
		if missing := filter(hints.Terms, func(t desk.Term) bool { return t.Missing }); len(missing) > 0 {
			r.askSuspect(it, row, missing[0])
		} else {
			r.ui.refuse("Nothing to apply", "This finding is not about this segment alone. Press "+keyEdit.label+" to edit it.")
		}
	})
}

// askSuspect asks which words stand where a term belongs, and where to replace them.
func (r *review) askSuspect(it desk.Item, row *desk.Row, t desk.Term) {
	f, picked := newField(nth(t.Suspects, 0), "the words to replace"), 0
	d := &dialog{title: put(normal, "Put “"+t.Target+"” in place of which words?"), field: f, edits: true}
	d.below = func(w int) []line {
		return atMost(hang(gap(2), dotted(mapped(t.Suspects, func(words string) line {
			if words == f.text() {
				return put(accent|bold, words)
			}
			return put(muted, words)
		})...), w), 2, w)
	}
	pick := func(by int) func() {
		return func() {
			picked = (picked + by + len(t.Suspects)) % max(len(t.Suspects), 1)
			f.set(nth(t.Suspects, picked))
		}
	}
	applyTo := func(segment int) func() {
		return func() {
			r.save(it, desk.Edit{Kind: desk.ApplyTerm, Segment: segment, Term: t.Source, Text: f.text()}, "Put in “"+t.Target+"”.", func(err error) {
				if err != nil {
					d.fault = "Not changed: " + err.Error() + "."
				} else {
					r.ui.closeDialog()
				}
			})
		}
	}
	d.bindings = []binding{
		keyAccept.to(applyTo(row.Segment)).as("here"), keyOnPage.to(applyTo(desk.NoSegment)),
		keyInRegion.to(func() {
			r.ui.preview(d, desk.Replacement{Region: it.Region, Old: f.text(), New: t.Target, Term: t.Source})
		}),
		keyBelow.to(pick(1)).pair("↑↓", "other words"), keyAbove.to(pick(-1)), keyCancel.to(r.ui.closeDialog),
	}
	r.ui.dialog, r.needsScroll = d, true
}

// wordingKeys are for the words of the page and of its region.
func (r *review) wordingKeys() []binding {
	return []binding{
		keyTerm.to(func() {
			r.enterCurrent()
			r.applyTerm()
		}).onlyIf(r.decidable() && r.onTop && slices.ContainsFunc(r.item().Checks, func(c desk.Check) bool { return c.Check == "glossary" })),
		keySpread.to(func() {
			if r.onTop && r.loaded() && !r.decidable() {
				r.ui.offerFix(r.item().Page)
			} else {
				r.ui.offerFix(r.decisions.corrected)
			}
		}).quiet(),
	}
}

package tui

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"
)

// A dialog is a question at the foot of the screen. While it is open it takes
// every key, and the page stays in view above it.
type dialog struct {
	title    line
	body     func(w, h int) []line // above the field; what exceeds h is cut
	field    *field
	edits    bool // its field changes the page, which colleagues are told
	below    func(w int) []line
	fault    string // why the last answer was not taken
	changed  func() // is called after the field's text has changed
	shelve   func() // keeps what was typed, as the dialog closes
	bindings []binding
	keys     func() []binding // replaces bindings, for keys that change while the dialog is open
}

func (d *dialog) typed(k tea.KeyMsg) {
	before := d.field.text()
	d.field.typed(k)
	if d.field.text() != before {
		d.fault = ""
		if d.changed != nil {
			d.changed()
		}
	}
}

// draw returns at most h lines; the field gets its share first.
func (d *dialog) draw(w, h int) []line {
	var body, input, below []line
	h--
	if d.field != nil {
		input = indent(put(accent|bold, "› "), d.field.draw(w-2, h/2))
	}
	fault := atMost(faultLines(d.fault, w), max(h-len(input), 1), w)
	h -= len(input) + len(fault)
	if d.body != nil {
		body = atMost(d.body(w, h), max(h, 1), w)
	}
	if d.below != nil {
		below = d.below(w)
		below = below[:clamp(h-len(body), 0, len(below))]
	}
	return slices.Concat([]line{titled(d.title.in(bold), nil, w)}, body, input, fault, below)
}

// takeLines lets the field have several lines, and returns the keys for that.
func (d *dialog) takeLines() []binding {
	d.field.lines = true
	return []binding{
		keyNewLine.to(func() { d.typed(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{'\n'}}) }),
		keyAbove.to(func() { d.field.moveByLine(-1) }), keyBelow.to(func() { d.field.moveByLine(1) }),
	}
}

func (ui *session) closeDialog() {
	if ui.dialog != nil && ui.dialog.shelve != nil {
		ui.dialog.shelve()
	}
	ui.dialog = nil
}

// closing returns an answer that first closes the dialog.
func (ui *session) closing(run func()) func() {
	return func() {
		ui.closeDialog()
		run()
	}
}

// refuse says why a key that leads to typing cannot be used. It waits to be
// dismissed, so that the words that may follow are not taken for commands.
func (ui *session) refuse(title, why string) {
	ui.dialog = &dialog{
		title:    put(caution, title),
		body:     func(w, _ int) []line { return say(normal, why).wrap(w) },
		bindings: []binding{keyAccept.to(ui.closeDialog).as("close"), keyCancel.to(ui.closeDialog).quiet()},
	}
}

// askToConfirm asks before something that cannot be undone. The dialog is still open when yes is called.
func (ui *session) askToConfirm(title, consequence, verb string, yes func(*dialog)) {
	d := &dialog{title: put(caution, title), body: func(w, _ int) []line { return put(normal, consequence).wrap(w) }}
	d.bindings = []binding{keyYes.to(func() { yes(d) }).irreversible().as(verb), keyCancel.to(ui.closeDialog).as("leave it"), keyNo.to(ui.closeDialog).quiet()}
	ui.dialog = d
}

// choose offers a list, with the cursor at start.
func (ui *session) choose(title string, choices []line, start int, chosen func(int)) {
	c := cursor[int]{index: start}
	step := func(by int) func() {
		return func() { c.index = (c.index + by + len(choices)) % len(choices) }
	}
	ui.dialog = &dialog{
		title: put(normal, title),
		body: func(w, h int) (lines []line) {
			for i, to := c.window(len(choices), h); i < to; i++ {
				l := entry(cat(gap(1), choices[i]), i == c.index, w, ui.closing(func() { chosen(i) }))
				lines = append(lines, l.each(func(s *span) { s.wheel = func(by int) { step(by)() } }))
			}
			return lines
		},
		bindings: []binding{
			keyDown.to(step(1)).pair("↑↓", "move"), keyUp.to(step(-1)),
			keyFirst.to(func() { c.index = 0 }), keyLast.to(func() { c.index = len(choices) - 1 }),
			keyAccept.to(ui.closing(func() { chosen(c.index) })).as("choose"), keyCancel.to(ui.closeDialog),
		},
	}
}

// submit makes the change that a dialog asked about. A refusal is shown in the
// dialog, and what was typed after the answer is dropped.
func submit[T any](ui *session, d *dialog, doing string, change func(context.Context, Desk) (T, error), done func(T)) {
	write(ui, doing, change, func(result T, err error) {
		if err != nil {
			d.fault = err.Error()
			ui.send(dropKeys{})
			return
		}
		ui.closeDialog()
		done(result)
	})
}

package tui

import (
	"strings"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/text/cells"

	cursors "github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"

	tea "github.com/charmbracelet/bubbletea"
)

// A field is text being typed. Bubbles edits it; it is drawn here, wrapped and
// measured like all other text.
type field struct {
	input       textinput.Model
	placeholder string
	lines       bool // it takes line breaks, typed or pasted
	width       int  // as last drawn
}

// standIns are 32 code points that no text may hold. They carry a segment's
// line breaks and tabs through textinput, which would make spaces of them.
const standIns = 0xfdd0

const lineBreak = string(rune(standIns + '\n'))

func newField(text, placeholder string) *field {
	f := &field{input: textinput.New(), placeholder: placeholder}
	f.input.KeyMap.Paste.SetEnabled(false) // the clipboard would be the server's
	f.input.Cursor.SetMode(cursors.CursorHide)
	f.input.Focus()
	f.set(text)
	return f
}

func (f *field) set(text string) {
	f.input.SetValue(shiftControls(text, 0, standIns))
	f.input.CursorEnd()
}

func (f *field) text() string { return shiftControls(f.input.Value(), standIns, 0) }

// shiftControls moves the 32 code points that begin at from to those that begin at to.
func shiftControls(text string, from, to rune) string {
	return strings.Map(func(r rune) rune {
		if r >= from && r < from+' ' {
			return r - from + to
		}
		return r
	}, text)
}

func (f *field) typed(k tea.KeyMsg) {
	if f.lines && k.Type == tea.KeyRunes {
		text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(k.Runes))
		k.Runes = []rune(strings.NewReplacer("\n", lineBreak, "\t", string(rune(standIns+'\t'))).Replace(text))
	}
	f.input, _ = f.input.Update(k)
}

// layout returns the text as shown, with a cell for the cursor at the end of each typed line,
// where its lines end, and the cursor's offset.
func (f *field) layout() (text string, ends []int, at int) {
	const controlPictures = 0x2400
	for typed := range strings.SplitSeq(f.input.Value(), lineBreak) {
		shown := put(normal, shiftControls(typed, standIns, controlPictures)).String() + " "
		for _, end := range cells.Breaks(shown, max(f.width-1, 1)) {
			ends = append(ends, len(text)+end)
		}
		text += shown
	}
	runes := []rune(text)
	return text, ends, len(string(runes[:min(f.input.Position(), len(runes)-1)]))
}

// moveByLine moves the cursor up or down a line.
func (f *field) moveByLine(by int) {
	text, ends, at := f.layout()
	row := 0
	for ends[row] <= at {
		row++
	}
	if to := row + by; to >= 0 && to < len(ends) {
		column := cells.Width(text[nth(ends, row-1):at])
		start := nth(ends, to-1)
		offset := start + len(cells.Prefix(text[start:ends[to]], column))
		lastInLine := utf8.RuneCountInString(text[:ends[to]]) - 1
		f.input.SetCursor(min(utf8.RuneCountInString(text[:offset]), lastInLine))
	}
}

// draw returns at most h lines, the cursor's among them.
func (f *field) draw(w, h int) []line {
	f.width = w
	if f.input.Value() == "" {
		return []line{cat(put(reverse, " "), put(muted, f.placeholder))}
	}
	text, ends, at := f.layout()
	var lines []line
	row := 0
	for i, end := range ends {
		start := nth(ends, i-1)
		if at < start || at >= end {
			lines = append(lines, put(normal, strings.TrimRight(text[start:end], " ")))
			continue
		}
		from, to := start, start // the character under the cursor
		for to <= at {
			from, to = to, to+len(cells.First(text[to:end]))
		}
		row = i
		lines = append(lines, cat(put(normal, text[start:from]), put(reverse, text[from:to]),
			put(normal, strings.TrimRight(text[to:end], " "))))
	}
	top := max(row-max(h, 1)+1, 0)
	return lines[top:min(top+max(h, 1), len(lines))]
}

package main

import (
	"fmt"
	"html"
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"
)

// Sizes are in pixels.
const (
	cellWidth, cellHeight, baseline, margin = 9, 21, 15, 14
	paper, ink                              = "#16181d", "#e4e6eb"
)

// A stretch is cells of one line that are drawn together.
type stretch struct {
	x, cells int
	text     string
	style    uv.Style
}

// drawRows returns the SVG of each row, whose baseline is at 0.
func drawRows(screen *vt.Emulator) []string {
	drawn := make([]string, screen.Height())
	for y := range drawn {
		var bars, text strings.Builder
		all := stretches(screen, y)
		for i := 0; i < len(all); {
			first := all[i]
			back, cells := first.background(), 0
			for ; i < len(all) && all[i].background() == back; i++ {
				cells += all[i].cells
				text.WriteString(all[i].draw())
			}
			if back != paper {
				fmt.Fprintf(&bars, `<path d="M%d %dh%dv%dh-%[3]dz" fill="%[5]s"/>`, first.x*cellWidth, -baseline, cells*cellWidth, cellHeight, back)
			}
		}
		drawn[y] = bars.String() + text.String()
	}
	return drawn
}

// stretches splits a line into phrases, gaps and rules, each of which is then
// placed by its column. The reader's font therefore cannot bend the columns.
func stretches(screen *vt.Emulator, y int) (all []stretch) {
	kind := func(text string) int { return strings.IndexRune(" ─│", []rune(strings.TrimSpace(text) + " ")[0]) }
	continues := func(s stretch, c *uv.Cell) bool { return s.style.Equal(&c.Style) && kind(s.text) == kind(c.Content) }
	for x := 0; x < screen.Width(); {
		c := screen.CellAt(x, y)
		cells, last := max(c.Width, 1), len(all)-1
		if last > 0 && all[last].text == " " && kind(c.Content) < 0 && continues(all[last-1], c) { // one space stays within a phrase
			all[last-1].text += " "
			all[last-1].cells++
			all, last = all[:last], last-1
		}
		if last >= 0 && continues(all[last], c) {
			all[last].text += c.Content
			all[last].cells += cells
		} else {
			all = append(all, stretch{x, cells, c.Content, c.Style})
		}
		x += cells
	}
	return all
}

func (s stretch) background() string {
	_, back := s.colours()
	return back
}

func (s stretch) colours() (front, back string) {
	hex := func(c color.Color, usual string) string {
		if c == nil {
			return usual
		}
		r, g, b, _ := c.RGBA()
		return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
	}
	front, back = hex(s.style.Fg, ink), hex(s.style.Bg, paper)
	if s.style.Attrs&uv.AttrReverse != 0 {
		return back, front
	}
	return front, back
}

// draw sets rules as lines, since a font's would not meet across rows.
func (s stretch) draw() string {
	x, y := s.x*cellWidth, -baseline
	front, _ := s.colours()
	switch {
	case strings.TrimSpace(s.text) == "":
		return ""
	case strings.HasPrefix(s.text, "─"):
		return fmt.Sprintf(`<path d="M%d %d.5h%d" stroke="%s"/>`, x, y+cellHeight/2, s.cells*cellWidth, front)
	case s.text == "│":
		return fmt.Sprintf(`<path d="M%d.5 %dv%d" stroke="%s"/>`, x+cellWidth/2, y, cellHeight, front)
	}
	var face string
	if front != ink {
		face = ` fill="` + front + `"`
	}
	if s.style.Attrs&uv.AttrBold != 0 {
		face += ` font-weight="bold"`
	}
	if s.style.Attrs&uv.AttrItalic != 0 {
		face += ` font-style="italic"`
	}
	if s.style.Underline != uv.UnderlineNone {
		face += ` text-decoration="underline"`
	}
	return fmt.Sprintf(`<text x="%d" textLength="%d"%s>%s</text>`, x, s.cells*cellWidth, face, html.EscapeString(s.text))
}

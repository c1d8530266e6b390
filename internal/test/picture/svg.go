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

const description = "The signoff inbox: nine French pages wait for review, and a check shows that one offers 20% where its master says 30%."

// A stretch is cells of one line that are drawn together.
type stretch struct {
	x, cells int
	text     string
	style    uv.Style
}

func svg(screen *vt.Emulator) string {
	var b strings.Builder
	w, h := screen.Width()*cellWidth+2*margin, screen.Height()*cellHeight+2*margin
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" font-size="15" `+
		`font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace">`+"\n", w, h)
	fmt.Fprintf(&b, "<title>%s</title>\n"+`<rect width="%d" height="%d" rx="10" fill="%s"/>`+"\n", description, w, h, paper)
	for y := range screen.Height() {
		all := stretches(screen, y)
		for _, s := range all {
			if _, back := s.colours(); back != paper {
				fmt.Fprintf(&b, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s" shape-rendering="crispEdges"/>`,
					margin+s.x*cellWidth, margin+y*cellHeight, s.cells*cellWidth, cellHeight, back)
			}
		}
		for _, s := range all {
			b.WriteString(s.draw(margin+s.x*cellWidth, margin+y*cellHeight))
		}
		b.WriteByte('\n')
	}
	return b.String() + "</svg>\n"
}

// stretches splits a line into words, gaps and rules, each of which is then
// placed by its column. The reader's font therefore cannot bend the columns.
func stretches(screen *vt.Emulator, y int) (all []stretch) {
	kind := func(text string) int { return strings.IndexRune(" ─│", []rune(strings.TrimSpace(text) + " ")[0]) }
	for x := 0; x < screen.Width(); {
		c := screen.CellAt(x, y)
		cells := max(c.Width, 1)
		if last := len(all) - 1; last >= 0 && all[last].style.Equal(&c.Style) && kind(all[last].text) == kind(c.Content) {
			all[last].text += c.Content
			all[last].cells += cells
		} else {
			all = append(all, stretch{x, cells, c.Content, c.Style})
		}
		x += cells
	}
	return all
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
func (s stretch) draw(x, y int) string {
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
	if s.style.Attrs&uv.AttrBold != 0 {
		face += ` font-weight="bold"`
	}
	if s.style.Attrs&uv.AttrItalic != 0 {
		face += ` font-style="italic"`
	}
	if s.style.Underline != uv.UnderlineNone {
		face += ` text-decoration="underline"`
	}
	return fmt.Sprintf(`<text x="%d" y="%d" textLength="%d" fill="%s"%s>%s</text>`, x, y+baseline, s.cells*cellWidth, front, face, html.EscapeString(s.text))
}

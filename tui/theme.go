package tui

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// An ink is one hue and any attributes.
type ink uint16

const (
	normal ink = iota
	muted
	accent
	good
	caution
	bad
	hues = 0xf
)

const (
	bold ink = 1 << (iota + 4)
	italic
	underline
	strike
	reverse
	selected // the cursor's bar, which overrides the hue
)

// palette holds mid tones, which can be read on light and dark backgrounds
// alike. The terminal is therefore never asked which it has, and cannot stall
// the inbox by not answering.
var palette = map[ink]lipgloss.CompleteColor{
	muted:   {ANSI256: "244"},
	accent:  {ANSI256: "32", ANSI: "6"},
	good:    {ANSI256: "29", ANSI: "2"},
	caution: {ANSI256: "166", ANSI: "5"},
	bad:     {ANSI256: "167", ANSI: "1"},
}

// A theme turns inks into one terminal's escape sequences.
type theme struct {
	renderer *lipgloss.Renderer
	colour   bool
	opening  map[ink]string
	canvas   bytes.Buffer // kept for its room
}

func newTheme(out io.Writer, env []string) *theme {
	profile := colorprofile.Env(env)
	t := &theme{renderer: lipgloss.NewRenderer(out), opening: map[ink]string{}}
	t.colour = profile >= colorprofile.ANSI && !noColor(env)
	// Without colour, bold and reverse are all the more needed.
	t.renderer.SetColorProfile(termenv.ANSI)
	if profile >= colorprofile.ANSI256 {
		t.renderer.SetColorProfile(termenv.ANSI256)
	}
	return t
}

// noColor follows no-color.org, for which any value counts.
func noColor(env []string) bool {
	return slices.ContainsFunc(env, func(entry string) bool { return strings.HasPrefix(entry, "NO_COLOR=") && entry != "NO_COLOR=" })
}

// open returns the sequence that starts an ink. Text is not passed through
// lipgloss, which underlines rune by rune and so separates letters from their marks.
func (t *theme) open(i ink) string {
	sequence, ok := t.opening[i]
	if !ok {
		sequence, _, _ = strings.Cut(t.style(i).Render("x"), "x")
		t.opening[i] = sequence
	}
	return sequence
}

func (t *theme) style(i ink) lipgloss.Style {
	s := t.renderer.NewStyle().Bold(i&bold != 0).Italic(i&italic != 0).
		Underline(i&underline != 0).Strikethrough(i&strike != 0).Reverse(i&reverse != 0)
	switch hue := i & hues; {
	case i&selected != 0 && t.colour:
		return s.Foreground(lipgloss.CompleteColor{ANSI256: "231", ANSI: "15"}).
			Background(lipgloss.CompleteColor{ANSI256: "25", ANSI: "4"})
	case i&selected != 0:
		return s.Reverse(true)
	case hue == normal || !t.colour:
		return s
	default:
		return s.Foreground(palette[hue])
	}
}

// paint writes a frame.
func (t *theme) paint(frame []line) string {
	t.canvas.Reset()
	for i, l := range frame {
		if i > 0 {
			t.canvas.WriteByte('\n')
		}
		t.paintLine(l)
	}
	return t.canvas.String()
}

// paintLine adds a line to the canvas. Terminals disagree on the width of Indic scripts
// and emoji, so after such text the cursor is put at the next column by number.
func (t *theme) paintLine(l line) {
	b := &t.canvas
	x, columnUnsure := 0, false
	for _, s := range l {
		open := ""
		if s.ink != normal && s.text != "" {
			open = t.open(s.ink)
		}
		b.WriteString(open)
		b.WriteString(strings.ReplaceAll(s.text, "\n", " "))
		if open != "" {
			b.WriteString("\x1b[m")
		}
		x += s.width
		columnUnsure = columnUnsure || s.unsure
		if columnUnsure && s.edge {
			b.WriteString("\x1b[K\x1b[" + itoa(x+1) + "G")
			columnUnsure = false
		}
	}
}

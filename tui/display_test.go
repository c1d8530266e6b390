package tui

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/test/testenv"
	"github.com/signoff/signoff/internal/text/cells"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/signoff/signoff/internal/desk"
)

var ourSequences = regexp.MustCompile(`\x1b\[[0-9;]*[mKG]`)

// hostileDesk has a control sequence in every text that a person could write.
func hostileDesk() *memoryDesk {
	const evil = "x\x1b]0;owned\a\x1b[2J\u009b2J\u202e\r\n\ty"
	r := page("evil", evil, checked(row(desk.Paragraph, evil, evil), evil, desk.Block, evil))
	r.Item.Page, r.Item.Campaign, r.Item.Region, r.Item.Step, r.Item.Language = evil, evil, evil, evil, evil
	r.Rejection = &desk.Rejection{By: evil, Reason: evil, Quote: evil}
	r = routed(r, evil, []string{evil + "!"}, evil, evil+"!", evil+"?")
	r.Item.Note, r.Item.Assignee, r.Item.CanBack = evil, evil, true
	r.Item.Form = []desk.FormField{{Name: evil, Kind: desk.ChoiceField, Options: []string{evil}}, {Name: "b", Kind: desk.PeopleField, Value: evil}}
	d := busyDesk()
	d.models[0].Name, d.models[0].Nodes[2].Detail, d.models[0].Transitions[2].Label, d.absence = evil, evil, evil, &desk.Absence{Deputy: evil}
	*d.reviews["1"] = r
	d.reviews["1"].Item.ID = "1"
	for _, more := range append(manyScripts(), arabic()) {
		d.add(more)
	}
	d.person, d.admin, d.problems, d.reasons = evil, true, []string{evil}, []string{evil}
	d.notices[0].Text, d.history[0].Comment, d.instances[0].Metadata[evil], d.campaigns[1].Grid.Rows[0].Title = evil, evil, evil, evil
	return d
}

func TestAnyKeysAtAnySizeGiveAWholeAndHarmlessFrame(t *testing.T) {
	testenv.Slow(t)
	keys := []tea.KeyMsg{
		{Type: tea.KeyEnter}, {Type: tea.KeyEsc}, {Type: tea.KeyEsc}, {Type: tea.KeyTab}, {Type: tea.KeyUp}, {Type: tea.KeyDown}, {Type: tea.KeyLeft},
		{Type: tea.KeyRight}, {Type: tea.KeyPgDown}, {Type: tea.KeyPgUp}, {Type: tea.KeyCtrlD}, {Type: tea.KeyCtrlU}, {Type: tea.KeySpace, Runes: []rune{' '}},
	}
	for _, r := range "jkgG11234/*oaarueEncwvVKTPHmy?夏3nDBWARXS" {
		keys = append(keys, tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
	}
	rapid.Check(t, func(t *rapid.T) {
		d := hostileDesk()
		b := newBench(t, d, 80, 24)
		defer b.cancel()
		stir := reply(func() bool { // as when the site changes, and the person's overview does not
			b.epoch++
			return false
		})
		for range 60 {
			switch rapid.IntRange(0, 9).Draw(t, "event") {
			case 0:
				b.run(tea.WindowSizeMsg{Width: rapid.IntRange(1, 250).Draw(t, "width"), Height: rapid.IntRange(1, 70).Draw(t, "height")})
			case 1:
				button := rapid.SampledFrom([]tea.MouseButton{tea.MouseButtonLeft, tea.MouseButtonWheelDown, tea.MouseButtonWheelUp}).Draw(t, "button")
				b.run(tea.MouseMsg{X: rapid.IntRange(0, b.width).Draw(t, "x"), Y: rapid.IntRange(0, b.height).Draw(t, "y"), Button: button})
				b.quitting = false
			case 2:
				if id := b.inbox.id; id != "" && d.reviews[id].Ended == nil {
					d.supersede(id, "Autre.")
				}
				b.run(stir)
			case 3:
				b.run(stir)
			default:
				b.run(rapid.SampledFrom(keys).Draw(t, "key"))
			}
			lines := strings.Split(ourSequences.ReplaceAllString(b.View(), ""), "\n")
			if len(lines) != b.height {
				t.Fatalf("%d lines on a screen of %d", len(lines), b.height)
			}
			for _, l := range lines {
				if cells.Width(l) > b.width || strings.ContainsAny(l, "\x1b\a\r\t\u009b\u202e") {
					t.Fatalf("on a screen %d wide: %q", b.width, l)
				}
			}
		}
	})
}

func TestWrappingLosesNothingAndFits(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"word", " ", "  ", "\n", "-", "30 %", "夏のセール", "。", "स्लीपिंग", "ব্যাগে", "e\u0301", "👍🏽", "https://example.com/a/b", "ไม่มีช่องว่าง"})
	solid := strings.NewReplacer(" ", "", "\n", "")
	rapid.Check(t, func(t *rapid.T) {
		var paragraph line
		for i, piece := range rapid.SliceOf(pieces).Draw(t, "text") {
			paragraph = append(paragraph, put(ink(i%3), piece)...)
		}
		w, got := rapid.IntRange(6, 40).Draw(t, "width"), ""
		for _, l := range paragraph.wrap(w) {
			got += l.String()
			if l.width() > w || strings.Contains(l.String(), "\n") {
				t.Fatalf("%q does not fit %d cells", l, w)
			}
		}
		if solid.Replace(got) != solid.Replace(paragraph.String()) {
			t.Fatalf("%q became %q", paragraph, got)
		}
	})
}

// The emulator gives a cluster one width; tmux, in the pty test, adds up its code points.
func TestAnAddressIsNotBrokenAtItsSlashes(t *testing.T) {
	got := mapped(put(normal, "Our stores (/fr/stores/) today").wrap(16), line.String)
	if want := []string{"Our stores", "(/fr/stores/)", "today"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestColumnsAreStraightInEveryScript(t *testing.T) {
	use(t, newDesk(manyScripts()...), func(term *terminal) {
		term.resize(140, 24)
		for range manyScripts() {
			for y := 2; y < 21; y++ {
				if cell := term.display.CellAt(43, y); cell == nil || cell.Content != "│" {
					t.Fatalf("the divider is out of line %d:\n%s", y, term.screen())
				}
			}
			term.press("j")
		}
	})
}

func TestRightToLeftTextHasItsOwnLines(t *testing.T) {
	use(t, newDesk(arabic()), func(term *terminal) {
		term.resize(200, 50)
		for _, key := range []string{"", enter} {
			term.press(key)
			term.shows("الخيام")
			for l := range strings.Lines(term.screen()) {
				if strings.Contains(l, "الخيام") && strings.ContainsAny(l, "│aeiou") {
					t.Errorf("a line is shared: %s", l)
				}
			}
		}
	})
}

func TestANarrowScreenStillSaysWhoYouAre(t *testing.T) {
	use(t, busyDesk(), func(term *terminal) {
		for w := 40; w < 80; w += 3 {
			term.resize(w, 15)
			if tabs, _, _ := strings.Cut(term.screen(), "\n"); !strings.HasSuffix(tabs, " fr1") {
				t.Errorf("at %d columns: %q", w, tabs)
			}
		}
	})
}

func TestNoColor(t *testing.T) {
	colour := regexp.MustCompile(`\x1b\[([0-9]+;)*(3|4|9|10)[0-8][;m]`)
	for env, want := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=yes": false, "TERM=dumb": false} {
		useWith(t, busyDesk(), Options{Env: []string{env}}, func(term *terminal) {
			term.press("jj", enter, "2", "3", "4")
			if got := colour.MatchString(term.output.String()); got != want {
				t.Errorf("with %s, colour is %v", env, got)
			}
		})
	}
}

// WCAG asks for a contrast of 3 to 1 between the parts of an interface; this leaves a margin.
func TestEveryHueCanBeReadOnLightAndDark(t *testing.T) {
	for hue, colour := range palette {
		n, _ := strconv.Atoi(colour.ANSI256)
		r, g, b, _ := ansi.IndexedColor(n).RGBA()
		linear := func(v uint32) float64 { return math.Pow((float64(v)/0xffff+0.055)/1.055, 2.4) }
		luminance := 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b) + 0.05
		const white, charcoal = 1.05, 0.063 // #ffffff and #1e1e1e
		if onLight, onDark := white/luminance, luminance/charcoal; min(onLight, onDark) < 3.5 {
			t.Errorf("hue %d has contrast %.1f on light and %.1f on dark", hue, onLight, onDark)
		}
	}
}

func TestEveryStatusHasItsOwnMark(t *testing.T) {
	marks := map[string]desk.Status{}
	for _, status := range desk.Statuses() {
		mark := lookOf(status).mark
		if other, taken := marks[mark]; taken {
			t.Errorf("%s and %s are both %s", status, other, mark)
		}
		marks[mark] = status
	}
}

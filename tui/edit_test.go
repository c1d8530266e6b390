package tui

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
)

const backspace = "\x7f"

func TestEditAndApproveAtOnce(t *testing.T) {
	pages := clean(2)
	pages[0].Rows[2].Editable = "Deux\nlignes\tici."
	d := newDesk(pages...)
	use(t, d, func(term *terminal) {
		term.press(enter + "Ge" + backspace + " et là." + enter + "a")
		if want := []desk.Edit{{Item: "1", Kind: desk.EditSegment, Segment: 2, Text: "Deux\nlignes\tici et là."}}; !reflect.DeepEqual(d.edits, want) {
			t.Errorf("edits are %+v, want %+v", d.edits, want)
		}
		term.decided(d, "approve 3")
	})
}

func TestCodeIsEditedLineByLine(t *testing.T) {
	pages := clean(1)
	code := desk.Text{{Text: "make\nmake test", Code: true}}
	pages[0].Rows = append(pages[0].Rows, desk.Row{Kind: desk.Verbatim, Line: 9, Segment: desk.NoSegment, Start: 70, Source: code, Target: code, Editable: code.String()})
	d := newDesk(pages...)
	use(t, d, func(term *terminal) {
		const up, ctrlN = "\x1b[A", "\x0e"
		term.press(enter+"Ge", up, " all"+ctrlN+"ls"+enter)
		if want := []desk.Edit{{Item: "1", Kind: desk.EditRow, Segment: desk.NoSegment, Start: 70, Text: "make all\nls\nmake test"}}; !reflect.DeepEqual(d.edits, want) {
			t.Errorf("edits are %+v, want %+v", d.edits, want)
		}
	})
}

func TestAnEditDoesNotLoseThePlaceInTheList(t *testing.T) {
	d := newDesk(clean(400)...)
	use(t, d, func(term *terminal) {
		term.press("j", "e!"+enter, "e!"+enter)
		term.shows("400 of 400")
		term.press("a")
		term.shows("Texte 3.", "2 of 399")
		term.press("a")
		term.decided(d, "approve 402, approve 3")
	})
}

func TestAPageEditedOutOfTheFilterIsStillTheOneApproved(t *testing.T) {
	d := newDesk(wrongPrice(), warned())
	use(t, d, func(term *terminal) {
		term.press("/is:flagged" + enter + "e!" + enter + "a")
		term.decided(d, "approve 3")
		term.shows("Renvoyez-le.")
	})
}

func TestEditingStartsAtTheWrongNumber(t *testing.T) {
	d := newDesk(wrongPrice())
	use(t, d, func(term *terminal) {
		term.press("e" + backspace + backspace + "30" + enter)
		if got := d.edits[0].Text; !strings.HasPrefix(got, "Économisez 30 % sur") {
			t.Errorf("saved %q", got)
		}
	})
}

func TestTheFieldsCursorMovesByLines(t *testing.T) {
	d := newDesk(wrongPrice())
	use(t, d, func(term *terminal) {
		term.press("e", down, up, "|", down, "|", enter)
		if got, want := d.edits[0].Text, "Économise|z 20 % sur toutes les tentes et tous les sacs de couchage jusqu'à dimanche.|"; got != want {
			t.Errorf("saved %q, want %q", got, want)
		}
	})
}

func TestMovingByWordsKeepsTheEdit(t *testing.T) {
	const altLeft = "\x1b[1;3D"
	use(t, newDesk(clean(1)...), func(term *terminal) {
		term.press("e bis", altLeft, "ter ")
		term.shows("› Page 1 ter bis")
	})
}

func TestARefusedEditKeepsItsText(t *testing.T) {
	d := newDesk(clean(1)...)
	use(t, d, func(term *terminal) {
		term.press("e, mot à mot")
		d.change(func() { d.supersede("1", "Autre.") })
		term.press("", enter+"a")
		term.shows("› Page 1, mot à mot", "Not saved: the page changed")
		term.decided(d, "")
		term.press(esc, "e", "\x12", enter)
		if len(d.edits) != 1 || d.edits[0].Item != "2" || d.edits[0].Text != "Page 1, mot à mot" {
			t.Errorf("edits are %+v", d.edits)
		}
	})
}

func TestOneKeySettlesASegment(t *testing.T) {
	for keys, want := range map[string]desk.Edit{
		"K":  {Item: "1", Kind: desk.KeepWording, Segment: 4},
		"T":  {Item: "1", Kind: desk.TakeProposal, Segment: 4},
		"PP": {Item: "1", Kind: desk.TakePrevious, Segment: 2},
		"cP": {Item: "1", Kind: desk.TakePrevious, Segment: 2},
	} {
		d := newDesk(secondReview())
		use(t, d, func(term *terminal) {
			term.press(enter + keys + "a")
			if !reflect.DeepEqual(d.edits, []desk.Edit{want}) {
				t.Errorf("%s made the edits %+v, want %+v", keys, d.edits, want)
			}
			term.decided(d, "approve 2")
		})
	}
}

func TestWithoutAnEditor(t *testing.T) {
	use(t, newDesk(clean(1)...), func(term *terminal) {
		term.press("E")
		term.shows("There is no editor here")
	})
}

// The editor itself needs a real terminal, and runs in the pty test.
func TestTheEditorsCopyIsKeptUntilItsTextIsSaved(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	d := newDesk(clean(1)...)
	b := newBench(t, d, 80, 24)
	it, raw := b.review.item(), b.review.page.value.Raw
	edit := func(it desk.Item) string {
		file, err := copyOf(it.Page, raw+"Ajout.\n")
		if err != nil || filepath.Base(file) != "page1.md" {
			t.Fatalf("copied to %s: %v", file, err)
		}
		b.run(news(func() { b.review.edited(it, raw, file, nil) }))
		return file
	}
	if _, err := os.Stat(edit(it)); len(d.edits) != 1 || d.edits[0].Text != raw+"Ajout.\n" || err == nil {
		t.Errorf("edits are %+v, and the copy's absence is %v", d.edits, err)
	}
	kept, err := os.ReadFile(edit(it))
	if string(kept) != raw+"Ajout.\n" || b.dialog == nil {
		t.Errorf("after a refusal the copy holds %q (%v), and the dialog is %v", kept, err, b.dialog)
	}
}

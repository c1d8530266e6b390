package tui

import (
	"reflect"
	"testing"

	"github.com/signoff/signoff/internal/desk"
)

func TestOnePluralFormIsEditedWithinItsMessage(t *testing.T) {
	pages := clean(1)
	row := &pages[0].Rows[2]
	row.Kind, row.Label, row.Form = desk.Field, "hats", "few (2, 3, 4, 22…)"
	row.Editable, row.Part = "{n, plural, few {# hat} other {# hats}}", &desk.Part{Start: 17, End: 22}
	d := newDesk(pages...)
	use(t, d, func(term *terminal) {
		term.press(enter + "G")
		term.shows("hats few (2, 3, 4, 22…): ")
		term.press("e!")
		term.shows("Edit the form few (2, 3, 4, 22…)", "› # hat!")
		term.press(enter)
		want := []desk.Edit{{Item: "1", Kind: desk.EditSegment, Segment: 2, Text: "{n, plural, few {# hat!} other {# hats}}"}}
		if !reflect.DeepEqual(d.edits, want) {
			t.Errorf("edits are %+v, want %+v", d.edits, want)
		}
	})
}

func TestALackingPluralFormIsAdded(t *testing.T) {
	pages := clean(1)
	row := &pages[0].Rows[2]
	row.Segment, row.Editable, row.Target = desk.NoSegment, "", nil
	row.Form, row.Lack = "few (2, 3, 4, 22…)", &desk.Lack{Category: "few", Segment: 1}
	d := newDesk(pages...)
	use(t, d, func(term *terminal) {
		term.press(enter+"G", "e2 hats")
		term.shows("Add the form few (2, 3, 4, 22…)")
		term.press(enter)
		if want := []desk.Edit{{Item: "1", Kind: desk.AddForm, Segment: 1, Form: "few", Text: "2 hats"}}; !reflect.DeepEqual(d.edits, want) {
			t.Errorf("edits are %+v, want %+v", d.edits, want)
		}
	})
}

package review

import (
	"slices"
	"testing"
)

func TestAnInspectionServesOnlyItsOwnCopyAndSettings(t *testing.T) {
	c, s := translated(t), settings(t, "")
	inspection := Inspect(c, s, "fr")
	flagged := c
	flagged.Lineage.Segments = slices.Clone(c.Lineage.Segments)
	flagged.Lineage.Segments[0].Damage = "a tag is missing"
	got := []bool{inspection.IsOf(c, s, "fr"), inspection.IsOf(flagged, s, "fr"), inspection.IsOf(c, settings(t, ""), "fr"), inspection.IsOf(c, s, "de")}
	if want := []bool{true, false, false, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

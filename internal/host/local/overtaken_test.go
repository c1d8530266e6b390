package local_test

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
)

func TestAnEditorIsToldOfAConflictOnce(t *testing.T) {
	t.Parallel()
	f := newShop(t, 1, "Fill your cart.\n\nBook now.")
	f.retype(fr(0), "chariot", "panier")
	for _, step := range []struct {
		master string
		want   int
	}{
		{"Fill your cart.\n\nBook now, please.", 0},
		{"Fill your cart today.\n\nBook now, please.", 1},
		{"Fill your cart tomorrow.\n\nBook now.", 1},
	} {
		f.addMaster(0, step.master)
		f.sync()
		got := f.notices(desk.NoticeConflict)
		if len(got) != step.want || len(got) > 0 && (got[0].Page != "/"+fr(0) || strings.Contains(got[0].Text, "other page")) {
			t.Fatalf("after %q the notices are %+v, want %d", step.master, got, step.want)
		}
	}
}

func TestPreviousWordingIsShownOnlyOnceItWasReviewed(t *testing.T) {
	t.Parallel()
	f := newShop(t, 2, "Fill your cart with № hats.")
	f.accept(fr(1))
	for i, want := range []string{"", "Remplissez votre chariot with 1 hats."} {
		f.addMaster(i, "Fill your cart with № boots.")
		f.sync()
		if _, row := f.row(fr(i), "boots"); row.Previous.String() != want {
			t.Errorf("%s had %q, want %q", fr(i), row.Previous.String(), want)
		}
	}
}

func TestATermHasALimit(t *testing.T) {
	t.Parallel()
	f := newShop(t, 1, "Fill your cart.")
	got := f.Run("replace", "chariot", "panier", "--region", "fr", "--yes", "--term", strings.Repeat("a", desk.MaxPhrase+1))
	if !strings.Contains(got.Err, "the term may have 1000 characters") {
		t.Errorf("got %+v", got)
	}
}

package review

import (
	"reflect"
	"testing"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/desk"
)

func TestAPageShownAgainHasTheFindingsOfNow(t *testing.T) {
	wrong, s := edited(t, translated(t), "30 %", "20 %"), settings(t, "")
	findings := func(rows []desk.Row) (all []desk.Check) {
		for _, row := range rows {
			all = append(all, row.Checks...)
		}
		return all
	}
	first := Rows(wrong, Background{}, nil, s, "fr")
	raised := findings(first)
	if len(raised) != 1 {
		t.Fatalf("at first: %q", said(raised))
	}
	if got := findings(Rows(wrong, Background{Accepted: raised, Withheld: []string{"a key"}}, nil, s, "fr")); len(got) != 1 || got[0].Message != "a key" {
		t.Errorf("with another background: %q", said(got))
	}
	if again := Rows(wrong, Background{}, nil, s, "fr"); !reflect.DeepEqual(again, first) {
		t.Errorf("as at first: %q", said(findings(again)))
	}
	if got := findings(Rows(wrong, Background{}, nil, settings(t, "checks: {number: off}"), "fr")); len(got) > 0 {
		t.Errorf("with other settings: %q", said(got))
	}
	Rows(wrong, Background{}, nil, s, "fr")
	if got := findings(Rows(merge.Unaligned(nil, wrong.Page), Background{}, nil, s, "fr")); len(got) > 0 {
		t.Errorf("with no master: %q", said(got))
	}
}

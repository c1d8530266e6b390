package local_test

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
)

func TestWhichItemAPathMeans(t *testing.T) {
	f, ctx := newFixture(t, settings), t.Context()
	f.start("- {id: legal, title: Legal, assign: lead}")
	must(f.local("fr2").SetAbsence(ctx, desk.Absence{Deputy: "lead"}))
	f.Write("content/en/done.md", sale)
	f.sync()
	f.approve("fr1", "content/fr/done.md")
	for name, c := range map[string]struct {
		person, path string
		assignee     string // of the item that is meant
		refusal      desk.Refusal
		message      string
	}{
		"the caller's, of two":            {person: "fr1", path: french, assignee: "approvers-fr"},
		"a deputy's own comes first":      {person: "lead", path: french, assignee: "lead"},
		"the only one, whoever has it":    {person: "ops", path: german, assignee: "approvers-de"},
		"with a leading slash":            {person: "de1", path: "/" + german, assignee: "approvers-de"},
		"with backslashes and spaces":     {person: "de1", path: ` content\de\sale.md `, assignee: "approvers-de"},
		"by its name on disk":             {person: "de1", path: f.Path(german), assignee: "approvers-de"},
		"two, for an admin who has none":  {person: "ops", path: french, refusal: desk.Invalid, message: "it has 2 open items"},
		"two, for somebody who has none":  {person: "de1", path: french, refusal: desk.Forbidden, message: "no item on it is de1's"},
		"a page that is decided":          {person: "fr2", path: "content/fr/done.md", refusal: desk.Decided, message: "fr1 has already approved it"},
		"a master":                        {person: "fr1", path: master, refusal: desk.Invalid, message: "name one of its copies"},
		"a page that was never seen":      {person: "fr1", path: "content/fr/new.md", refusal: desk.Invalid, message: "signoff has not seen"},
		"a file outside the layout":       {person: "fr1", path: "signoff.yaml", refusal: desk.Invalid, message: "is not a page of this site"},
		"a number is an id, never a path": {person: "fr1", path: "999", refusal: desk.Invalid, message: "there is no item 999"},
	} {
		if c.refusal == "" {
			item := must(f.local(c.person).Review(ctx, desk.Ref(c.path))).Item
			if item.ID == "" || item.Assignee != c.assignee {
				t.Errorf("%s: got %+v; want the item of %s", name, item, c.assignee)
			}
			continue
		}
		out := f.decide(c.person, c.path, desk.Decision{Route: desk.RouteApprove})
		if out.Refusal != c.refusal || !strings.Contains(out.Message, c.message) {
			t.Errorf("%s: got %+v; want %s, %q", name, out, c.refusal, c.message)
		}
	}
}

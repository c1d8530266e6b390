package local_test

import (
	"os"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
)

// show puts a page before a person, as the inbox does, or with saveNow as the show command does.
func (f fixture) show(person, ref string, saveNow bool) {
	d := f.local(person)
	review := must(d.Review(f.Context(), desk.Ref(ref)))
	must(d.MarkShown(f.Context(), desk.Showing{Pages: []desk.Shown{review.Shown()}, SaveNow: saveNow}))
}

// wantUnseen checks that fr1 cannot decide a page by its path in any way, until they are shown it.
func (f fixture) wantUnseen(page string) {
	f.Helper()
	for _, decision := range []desk.Decision{{Route: "approve"}, {Route: "approve", Force: true}, {Route: "reject", Comment: "No"}} {
		out := f.decide("fr1", page, decision)
		if out.Refusal != desk.OutOfDate || out.Next != f.item(page).ID || !strings.Contains(out.Message, `read it with "signoff show `) {
			f.Fatalf("%+v: got %+v", decision, out)
		}
	}
	f.show("fr1", page, false)
}

func changeMaster(old, replacement string) func(fixture) {
	return func(f fixture) {
		f.Replace(master, old, replacement)
		f.sync()
	}
}

func TestADecisionByPathMeansWhatWasShown(t *testing.T) {
	const moved = "content/fr/offer.md"
	var (
		show              = func(f fixture) { f.show("fr1", french, true) }
		showInInbox       = func(f fixture) { f.show("fr1", french, false) }
		showByID          = func(f fixture) { f.show("fr1", string(f.item(french).ID), true) }
		fetch             = func(f fixture) { must(f.local("fr1").Review(f.Context(), french)) }
		approve           = func(f fixture) { f.approve("fr1", french) }
		showColleague     = func(f fixture) { f.show("fr2", french, true) }
		colleagueApproves = func(f fixture) { f.approve("fr2", french) }
		edit              = changeMaster("boots", "tents")
		move              = func(f fixture) {
			if err := os.Rename(f.Path(master), f.Path("content/en/offer.md")); err != nil {
				f.Fatal(err)
			}
			f.sync()
		}
	)
	type steps = []func(fixture)
	for name, c := range map[string]struct {
		steps   steps
		page    string
		refused bool
	}{
		"nothing shown":                     {steps{edit}, french, false},
		"fetched, but not shown":            {steps{fetch, edit}, french, false},
		"unchanged":                         {steps{show}, french, false},
		"edited":                            {steps{show, edit}, french, true},
		"shown by id":                       {steps{showByID, edit}, french, true},
		"shown in the inbox":                {steps{showInInbox, edit}, french, true},
		"shown again in the inbox":          {steps{show, edit, showInInbox}, french, false},
		"now a take-down":                   {steps{approve, edit, show, changeMaster("title:", "draft: true\ntitle:")}, french, true},
		"decided":                           {steps{show, approve, edit}, french, false},
		"decided by a colleague":            {steps{show, colleagueApproves, edit}, french, true},
		"shown to a colleague":              {steps{showColleague, edit}, french, false},
		"the new item shown to a colleague": {steps{show, edit, showColleague}, french, true},
		"shown with no item":                {steps{colleagueApproves, show, edit}, french, true},
		"shown after deciding":              {steps{approve, show, edit}, french, false},
		"edited and put back":               {steps{show, edit, changeMaster("tents", "boots")}, french, false},
		"moved":                             {steps{show, move}, moved, true},
		"moved, with nothing shown":         {steps{move}, moved, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, settings)
			for _, step := range c.steps {
				step(f)
			}
			if c.refused {
				f.wantUnseen(c.page)
			}
			f.approve("fr1", c.page)
		})
	}
}

func TestAPageThatWasShownWhileItWasTranslatedMustBeShownAgain(t *testing.T) {
	manual := strings.NewReplacer("type: pseudo", "type: manual", "approvers: approvers-fr", "approvers: approvers-fr, translators: [zoe]")
	f := newFixture(t, manual.Replace(settings))
	f.show("fr1", french, true)
	translation := strings.NewReplacer("Sale", "Soldes", "Save 30% on boots", "30% de remise sur les bottes").Replace(f.Read(french))
	must(f.local("zoe").Edit(t.Context(), desk.Edit{Item: f.item(french).ID, Kind: desk.EditPage, Text: translation}))
	f.wantUnseen(french)
	f.approve("fr1", french)
}

func TestEachOfSeveralRefsIsJudgedAlone(t *testing.T) {
	f := newFixture(t, settings)
	cases := []struct {
		name                 string
		shown, changed, byID bool
		want                 desk.Refusal
	}{
		{name: "same", shown: true},
		{name: "changed", shown: true, changed: true, want: desk.OutOfDate},
		{name: "unread", changed: true},
		{name: "by-id", shown: true, changed: true, byID: true},
	}
	decision := desk.Decision{Route: desk.RouteApprove}
	for _, c := range cases {
		source, page := "content/en/"+c.name+".md", "content/fr/"+c.name+".md"
		f.Write(source, sale)
		f.sync()
		if c.shown {
			f.show("fr1", page, true)
		}
		if c.changed {
			f.Replace(source, "boots", "tents")
			f.sync()
		}
		ref := desk.Ref(page)
		if c.byID {
			ref = desk.Ref(f.item(page).ID)
		}
		decision.Items = append(decision.Items, ref)
	}
	outcomes := must(f.local("fr1").Decide(t.Context(), decision))
	for i, c := range cases {
		if outcomes[i].Refusal != c.want || (outcomes[i].Status == desk.Live) != (c.want == "") {
			t.Errorf("%s: got %+v; want the refusal %q", c.name, outcomes[i], c.want)
		}
	}
}

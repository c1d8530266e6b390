package local_test

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
)

// editRow replaces old in the row of the French page that has it, as a person over SSH.
func (f fixture) editRow(person, old, typed string) error {
	f.Helper()
	review := must(f.local("ops").Review(f.Context(), french))
	for _, row := range review.Rows {
		if row.Segment == desk.NoSegment && strings.Contains(row.Editable, old) {
			edit := desk.Edit{Item: review.Item.ID, Kind: desk.EditRow, Start: row.Start, Text: strings.Replace(row.Editable, old, typed, 1)}
			return errorOf(f.remote(person).Edit(f.Context(), edit))
		}
	}
	f.Fatalf("no row has %q", old)
	return nil
}

func TestAnEditedRowIsAPersonsSave(t *testing.T) {
	f := newFixture(t, settings)
	f.Replace(master, "summer\n---\n", "summer\nshop: london\n---\n\n```sh\nmake\n```\n")
	f.sync()
	for old, typed := range map[string]string{"london": "paris", "make": "make fr"} {
		if err := f.editRow("fr1", old, typed); err != nil {
			t.Fatal(err)
		}
	}
	if err := f.editRow("fr1", "paris", "[paris"); !says(err, "would be broken") {
		t.Errorf("broken YAML: %v", err)
	}
	if err := f.editRow("de1", "paris", "berlin"); err == nil {
		t.Error("another region's approver edited the page")
	}
	f.Replace(master, "boots", "hats")
	f.sync()
	f.approve("fr1", french)
	f.sync()
	if live := f.Read("published/" + french); !strings.Contains(live, "shop: paris") || !strings.Contains(live, "make fr") {
		t.Errorf("the edits did not outlast a rollout:\n%s", live)
	}
}

func TestAnEditedRowGivesAnApproverNoNewRight(t *testing.T) {
	f := newFixture(t, settings)
	f.Write("workflows/models/legal.yaml", "steps:\n  - {id: legal, assign: lead, routes: {approve: {to: publish, when: page.prize}, reject: end}}\n  - {id: publish, run: publish}\n")
	f.Write("workflows/launchers/legal.yaml", "workflow: legal\non: [added, changed]\nwhere: {regulated: 'yes'}\n")
	if problems := f.Run("check"); problems.Code != 0 {
		t.Fatalf("%+v", problems)
	}
	for typed, want := range map[string]string{
		"campaignId: none":                          "a page's campaign",
		"campaignId: summer\npublishAt: 2040-01-01": "whether and when",
		"campaignId: summer\nurl: /de/sale/":        "a page's address",
		"campaignId: summer\naliases: [/sale/]":     "a page's address",
		"campaignId: summer\nregulated: yes":        "regulated, which decides",
		"campaignId: summer\nprize: yes":            "prize, which decides",
	} {
		if err := f.editRow("fr1", "campaignId: summer", typed); !says(err, "only an admin may change "+want) {
			t.Errorf("%q: got %v", typed, err)
		}
	}
	if err := f.editRow("fr1", "maya", "de1"); !says(err, "a page's author") {
		t.Errorf("another author: %v", err)
	}
	if err := f.editRow("fr1", "summer", "summer\nslug: soldes"); err != nil {
		t.Errorf("a slug: %v", err)
	}
	if err := f.editRow("ops", "summer", "winter"); err != nil {
		t.Errorf("an admin: %v", err)
	}
}

package approval

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
)

func TestAGroundAdmitsOneRevision(t *testing.T) {
	master, french := ledger.Page{ID: 1}, ledger.Page{ID: 1, Region: "fr"}
	rev := ledger.Revision{ID: 7, Page: 1}
	rejected := ledger.Revision{ID: 7, Page: 1, Verdicts: []ledger.Verdict{rejects(1, "fr1")}}
	reviewed := Earlier(ledger.Release{Revision: 7, Basis: ledger.Reviewed})
	for name, tc := range map[string]struct {
		ground  Ground
		page    ledger.Page
		rev     ledger.Revision
		refusal string
	}{
		"its own":                  {reviewed, french, rev, ""},
		"no ground":                {Ground{}, french, rev, "nobody has approved"},
		"no revision":              {Ground{}, french, ledger.Revision{}, "nobody has approved"},
		"a later revision":         {reviewed, french, ledger.Revision{ID: 8, Page: 1}, "nobody has approved"},
		"another page's":           {reviewed, ledger.Page{ID: 2, Region: "de"}, rev, "nobody has approved"},
		"rejected since":           {reviewed, french, rejected, "fr1 rejected"},
		"a master as it is":        {ForMaster(rev, "ops"), master, rev, ""},
		"a regional page as it is": {ForMaster(rev, "ops"), french, rev, "has not approved"},
		"a basis that is none":     {Earlier(ledger.Release{Revision: 7, Basis: "trust me"}), french, rev, "has not approved"},
	} {
		err := tc.ground.Admits(tc.page, tc.rev)
		if (err != nil) != (tc.refusal != "") || err != nil && !strings.Contains(err.Error(), tc.refusal) {
			t.Errorf("%s: %v; want %q", name, err, tc.refusal)
		}
	}
}

func TestAdopt(t *testing.T) {
	for find, want := range map[Find]bool{
		{First: true}: true,
		{First: true, Published: SameAsPublished}: true,
		{First: true, Published: NotAsPublished}:  false,
		{}:                                        false,
		{Published: SameAsPublished}:              true,
		{Published: NotAsPublished}:               false,
		{Forced: true, Published: NotAsPublished}: true,
		{Forced: true, Written: true}:             false,
	} {
		if _, got := Adopt(ledger.Revision{ID: 7}, find, "ops"); got != want {
			t.Errorf("%+v is accepted: %v; want %v", find, got, want)
		}
	}
}

func TestTheRecordApprovesTextWithItsFiles(t *testing.T) {
	const text = "Soldes\n\n![](hero.png)\n"
	hero := []ledger.Asset{{Path: "/hero.png", Hash: "one"}}
	for name, tc := range map[string]struct {
		text   string
		assets []ledger.Asset
		files  map[string]disk.Hash
		want   bool
	}{
		"the same":           {text, hero, map[string]disk.Hash{"/hero.png": "one", "/gone.png": ""}, true},
		"other line endings": {strings.ReplaceAll(text, "\n", "\r\n"), nil, nil, true},
		"other words":        {text + "Vite", nil, nil, false},
		"another picture":    {text, hero, map[string]disk.Hash{"/hero.png": "two"}, false},
		"a picture added":    {text, hero, map[string]disk.Hash{"/hero.png": ""}, false},
		"a picture deleted":  {text, nil, map[string]disk.Hash{"/hero.png": "one"}, false},
	} {
		approved := record.Release{Revision: disk.Sum([]byte(text)), Files: tc.files}
		if _, got := Recorded(ledger.Revision{ID: 7, Assets: tc.assets}, []byte(tc.text), approved); got != tc.want {
			t.Errorf("%s: approved is %v", name, got)
		}
	}
}

func TestWhoSpeaksForARegion(t *testing.T) {
	settings, err := site.Parse([]byte(`language: en
layout: {master: "en/{page}.{ext}", region: "{region}/{page}.{ext}"}
regions: {fr: {approvers: [fr1, bob]}, de: {approvers: [de1, bob]}}
groups: {admins: [ops], marketing-approvers-default: [lead]}
`))
	if err != nil {
		t.Fatal(err)
	}
	french, german := []string{"fr1", "bob"}, []string{"de1", "bob"}
	for name, tc := range map[string]struct {
		language string
		decider  Decider
		want     bool
	}{
		"its approver":                    {"", Decider{Person: "fr1"}, true},
		"the escalation group":            {"de", Decider{Person: "lead"}, true},
		"an admin":                        {"", Decider{Person: "ops"}, true},
		"a deputy":                        {"", Decider{Person: "maya", StandsFor: []string{"fr1"}}, true},
		"another region's deputy":         {"", Decider{Person: "maya", StandsFor: []string{"de1"}}, false},
		"a delegate at the region's step": {"fr", Decider{Person: "maya", Asked: french, HandedOn: true, AtRegionStep: true}, true},
		"a delegate in an added review":   {"", Decider{Person: "maya", Asked: []string{"fr1"}, HandedOn: true}, true},
		"a stranger's delegate":           {"", Decider{Person: "maya", Asked: []string{"fr1", "de1"}, HandedOn: true}, false},
		"a stranger who shares an item":   {"", Decider{Person: "de1", Asked: []string{"fr1", "de1"}}, false},
		"the approver of its language":    {"de", Decider{Person: "de1", Asked: german, AtRegionStep: true}, false},
		"an approver of both":             {"de", Decider{Person: "bob", Asked: german, AtRegionStep: true}, true},
	} {
		if got := SpeaksForRegion(settings, "fr", tc.language, tc.decider); got != tc.want {
			t.Errorf("%s speaks for fr: %v", name, got)
		}
	}
}

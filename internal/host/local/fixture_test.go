package local_test

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/cli"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/host"
	"github.com/signoff/signoff/internal/test/sitetest"
)

const (
	master = "content/en/sale.md"
	french = "content/fr/sale.md"
	german = "content/de/sale.md"
	sale   = "---\ntitle: Sale\nauthor: maya\ncampaignId: summer\n---\n\nSave 30% on boots.\n"
)

// settings adds the auditor eve to those of sitetest.
var settings = strings.Replace(sitetest.Settings, "groups:\n", "groups:\n  auditors: [eve]\n", 1)

// A fixture is a site that is open but not running, so that no timer fires.
type fixture struct {
	*sitetest.Site
	open *host.Site
}

// newFixture returns a site on which maya's sale is in review in fr and in de.
func newFixture(t *testing.T, settings string) fixture {
	t.Helper()
	f := openFixture(t, sitetest.New(t, settings))
	f.Write(master, sale)
	f.sync()
	return f
}

func openFixture(t *testing.T, s *sitetest.Site) fixture {
	t.Helper()
	open, err := host.Open(t.Context(), s.Dir, host.Options{Version: cli.Version()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := open.Close(); err != nil {
			t.Error(err)
		}
	})
	return fixture{s, open}
}

func (f fixture) local(person string) desk.Desk { return f.open.Desk(desk.Caller{Person: person}) }

func (f fixture) remote(person string) desk.Desk {
	return f.open.Desk(desk.Caller{Person: person, Account: "ssh", Remote: true})
}

// must returns the value of a call that is part of a test's set-up.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// errorOf returns only the error of a call.
func errorOf[T any](_ T, err error) error { return err }

// says reports whether err contains want or, if want is empty, is nil.
func says(err error, want string) bool {
	if err == nil {
		return want == ""
	}
	return want != "" && strings.Contains(err.Error(), want)
}

func (f fixture) sync() { must(f.local("ops").Sync(f.Context(), desk.SyncRequest{})) }

// item returns the page's only open item.
func (f fixture) item(page string) desk.Item {
	return must(f.local("ops").Review(f.Context(), desk.Ref(page))).Item
}

func (f fixture) decide(person, ref string, decision desk.Decision) desk.Outcome {
	decision.Items = []desk.Ref{desk.Ref(ref)}
	return must(f.local(person).Decide(f.Context(), decision))[0]
}

func (f fixture) approve(person, ref string) {
	f.Helper()
	out := f.decide(person, ref, desk.Decision{Route: desk.RouteApprove})
	if out.Refusal != "" {
		f.Fatalf("%s approves %s: %s", person, ref, out.Message)
	}
}

// start runs a model with the given steps on the French page, as maya.
func (f fixture) start(steps string) desk.Instance {
	f.Write("workflows/models/added.yaml", "steps:\n"+steps)
	return must(f.local("maya").Start(f.Context(), desk.StartRequest{Model: "added", Page: french}))
}

// events returns the entries of one kind in the history of a page, or of the site.
func (f fixture) events(page, event string) (found []desk.Entry) {
	for _, e := range must(f.local("ops").History(f.Context(), desk.HistoryQuery{Page: page})) {
		if e.Event == event {
			found = append(found, e)
		}
	}
	return found
}

package local_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// findRemedy returns the first remedy of a kind that an admin is offered over SSH.
func findRemedy(f fixture, page string, kind desk.RemedyKind) desk.RemedyRequest {
	f.Helper()
	problems := must(f.remote("ops").Problems(f.Context(), page))
	for _, p := range problems {
		if i := slices.IndexFunc(p.Remedies, func(r desk.Remedy) bool { return r.Kind == kind }); i >= 0 {
			return desk.RemedyRequest{Remedy: p.Remedies[i], About: page, To: "now"}
		}
	}
	f.Fatalf("%s is not offered: %+v", kind, problems)
	return desk.RemedyRequest{}
}

// remedy applies one as an admin over SSH, after seeing that others cannot, and that a dry run changes nothing.
func (f fixture) remedy(page string, kind desk.RemedyKind) {
	f.Helper()
	r, before := findRemedy(f, page, kind), f.Must("history")
	for _, person := range []string{"fr1", "lead", "eve"} {
		if err := errorOf(f.remote(person).Remedy(f.Context(), r)); !says(err, "only an admin") {
			f.Fatalf("%s applies %s: %v", person, kind, err)
		}
	}
	r.DryRun = true
	would, err := f.remote("ops").Remedy(f.Context(), r)
	if err != nil || would.Text == "" || f.Must("history") != before {
		f.Fatalf("a dry run of %s: %+v, %v", kind, would, err)
	}
	r.DryRun = false
	done, err := f.remote("ops").Remedy(f.Context(), r)
	if err != nil {
		f.Fatalf("%s: %v", kind, err)
	}
	f.Logf("%s: %s => %s", kind, would.Text, done.Text)
}

func (f fixture) wantStatus(page string, want desk.Status) {
	f.Helper()
	if why := must(f.local("ops").Why(f.Context(), page)); why.Status != want {
		f.Fatalf("%s is %s (%s), want %s", page, why.Status, why.Detail, want)
	}
}

func TestAHeldBurstIsLetIn(t *testing.T) {
	f := newFixture(t, settings+"limits: {reviews: 1}\n")
	r := findRemedy(f, "", desk.LetBurstIn)
	f.remedy("", desk.LetBurstIn)
	f.wantStatus(french, desk.InReview)
	if err := errorOf(f.remote("ops").Remedy(f.Context(), r)); !says(err, "no longer applies") {
		t.Errorf("letting it in again: %v", err)
	}
}

func TestRemediesForAPage(t *testing.T) {
	f := newFixture(t, settings)
	unreviewed := desk.RemedyRequest{Remedy: desk.Remedy{Kind: desk.PublishPage, Page: "/" + french}, About: french}
	if err := errorOf(f.remote("ops").Remedy(f.Context(), unreviewed)); err == nil {
		t.Fatal("a page in review was published")
	}
	f.approve("fr1", french)
	f.remedy(french, desk.UnpublishPage)
	f.wantStatus(french, desk.Unpublished)
	f.remedy(french, desk.PublishPage)
	f.wantStatus(french, desk.Live)

	f.remedy(french, desk.UnpublishPage)
	f.remedy(french, desk.RollBackPage)
	f.wantStatus(french, desk.Live)

	approved := f.Read("published/" + french)
	f.Write("published/"+french, "Defaced.")
	f.remedy("", desk.VerifyAndRepair)
	if f.Read("published/"+french) != approved {
		t.Error("the live file was not repaired")
	}

	must(f.local("ops").Control(f.Context(), desk.ControlRequest{Instance: f.item(german).Instance, Control: desk.Pause}))
	f.remedy(german, desk.ResumeWorkflow)
	f.remedy(german, desk.AbortWorkflow)
	f.wantStatus(german, desk.Unreviewed)
	findRemedy(f, german, desk.StartReview)
	f.remedy(german, desk.ExplainLaunchers)
	f.remedy(german, desk.ResetCopy)
	f.wantStatus(german, desk.InReview)

	f.Must("delete", german, "--yes")
	f.remedy(german, desk.RestoreFile)
	f.Read(german)
	f.Must("runner", "pause")
	f.remedy("", desk.ResumeRunner)
}

func TestAnApprovedPageIsPublishedPastALink(t *testing.T) {
	f := newFixture(t, settings)
	f.Write("content/en/news.md", "---\ntitle: News\n---\n\nSee the [sale](sale.md).\n")
	f.sync()
	f.approve("fr1", "content/fr/news.md")
	f.wantStatus("content/fr/news.md", desk.Scheduled)
	f.remedy("content/fr/news.md", desk.PublishPage)
	f.wantStatus("content/fr/news.md", desk.Live)
	f.wantStatus(french, desk.InReview)
}

func TestFailuresWithOneCauseAreRetriedTogether(t *testing.T) {
	f := newFixture(t, settings+"runner: {retries: 0}\n")
	f.Write("workflows/models/added.yaml", "steps:\n  - {id: probe, command: [test, -e, mended]}\n")
	for _, page := range []string{french, german} {
		must(f.local("maya").Start(f.Context(), desk.StartRequest{Model: "added", Page: page}))
		f.wantStatus(page, desk.Failed)
	}
	f.Write("mended", "")
	f.remedy("", desk.RetryWorkflow)
	f.wantStatus(french, desk.InReview)
	f.wantStatus(german, desk.InReview)
}

func TestPagesAreAdoptedAndMissingOnesMade(t *testing.T) {
	for kind, want := range map[desk.RemedyKind]desk.Status{desk.AdoptPages: desk.Live, desk.AdoptToReview: desk.InReview} {
		s := sitetest.New(t, settings)
		s.Write(french, strings.Replace(sale, "Save 30% on boots", "30% sur les bottes", 1))
		s.Write(master, sale)
		f := openFixture(t, s)
		f.remedy("", kind)
		f.wantStatus(french, want)
		f.remedy(german, desk.MakeMissing)
		f.wantStatus(german, desk.InReview)
	}
}

func TestSuspendedAppointmentsKeepTheirTime(t *testing.T) {
	s := sitetest.New(t, settings)
	s.Write(master, strings.Replace(sale, "author:", "publishAt: 2099-01-01\nauthor:", 1))
	s.Must("sync")
	s.Must("approve", french, "--as", "fr1")
	s.Must("approve", german, "--as", "de1")
	db := must(store.Open(s.Path(".signoff/state.db"), queue.Schema(), engine.Schema(), ledger.Schema()))
	err := db.Update(func(tx *store.Tx) error { // as a restore leaves them
		for _, live := range slices.Collect(ledger.Lives(tx)) {
			if live.Next != nil {
				live.Next.Suspended = ledger.StoreRestored
				ledger.PutLive(tx, live)
			}
		}
		return nil
	})
	if err := errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}
	f := openFixture(t, s)
	f.remedy(german, desk.CancelAppointment)
	f.remedy("", desk.KeepAppointment)
	if all := must(f.local("ops").Scheduled(f.Context())); len(all) != 1 || all[0].Suspended != "" || all[0].At.Year() != 2099 {
		t.Fatalf("the appointments are %+v", all)
	}
	f.remedy(french, desk.MoveAppointment)
	f.wantStatus(french, desk.Live)
}

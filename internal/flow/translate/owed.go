package translate

import (
	"cmp"
	"slices"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
)

// Owed lists the pages that wait for an agency, of those that wanted accepts. The first is due first.
func (s *Service) Owed(tx *store.Tx, wanted func(ledger.Page) bool) ([]desk.Owed, error) {
	all, seen, settings := []desk.Owed{}, map[ledger.PageID]bool{}, s.Setup.Settings()
	for in := range s.Engine.InState(tx, engine.Running) {
		if !Awaited(in) {
			continue
		}
		p, _ := ledger.GetPage(tx, ledger.PageOf(in.Subject))
		region, _ := settings.Region(p.Region)
		if seen[p.ID] || settings.Translators[region.Translator].Type != site.XLIFF || !wanted(p) {
			continue
		}
		seen[p.ID] = true
		j, err := s.loadJob(tx, p.ID)
		if err != nil {
			return nil, err
		}
		submitted, _ := time.Parse(time.RFC3339, in.Metadata[submittedKey]) // advance wrote it
		launch, _ := s.Publisher.Planned(tx, j.page, j.head)                // a page whose dates are wrong has that named in review
		if owed := j.describeOwed(tx, submitted, launch.From); owed.Units > 0 {
			all = append(all, owed)
		}
	}
	slices.SortFunc(all, func(a, b desk.Owed) int { return cmp.Or(a.Due.Compare(b.Due), cmp.Compare(a.Page, b.Page)) })
	return all, nil
}

// describeOwed counts what the agency has of a job. submitted stands for the time of an order from format 1.
func (j job) describeOwed(tx *store.Tx, submitted, launch time.Time) desk.Owed {
	owed := desk.Owed{Translator: j.translator.Name, Page: j.page.Path, Title: j.head.Title, Region: j.page.Region, Files: []string{}}
	for _, source := range j.missing {
		if ordered.Get(tx, j.answerKey(source)) == nil {
			continue
		}
		o, recorded := orders.Get(tx, j.orderKey(source))
		if recorded {
			owed.Files = lists.Distinct(append(owed.Files, o.File))
		} else {
			o = order{Sent: submitted, Due: submitted.Add(j.turnaround())}
		}
		if owed.Units == 0 || o.Sent.Before(owed.Since) {
			owed.Since = o.Sent
		}
		if owed.Units == 0 || o.Due.Before(owed.Due) {
			owed.Due = o.Due
		}
		owed.Units, owed.Words = owed.Units+1, owed.Words+countWords(source)
		owed.AfterLaunch = owed.AfterLaunch || launch.After(tx.Now()) && o.Due.After(launch)
		owed.Rework = owed.Rework || len(j.objections(tx, source)) > 0
	}
	owed.Overdue = tx.Now().After(owed.Due)
	return owed
}

package local

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/opinion"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

// Overview implements [desk.Reports].
func (d *Desk) Overview(ctx context.Context, seen desk.Version) (desk.Overview, error) {
	for {
		committed, health := d.DB.Changed(), d.Intake.Health()
		var snoozeEnds <-chan time.Time
		out, err := read(d, func(tx *store.Tx) (desk.Overview, error) {
			out := desk.Overview{
				Person: d.Person, Name: d.settings().People[d.Person].Name, Admin: d.isAdmin(), Auditor: d.mayAct() != nil,
				Watching: health.Watching, Problems: append(append([]string{}, d.listProblems(tx)...), health.Problems...),
			}
			snoozed := ledger.GetSnoozed(tx, d.Person)
			if len(snoozed) > 0 { // a timer stands still while the machine sleeps, so it is never long
				snoozeEnds = time.After(min(snoozed.NextEnd().Sub(tx.Now()), time.Minute))
			}
			out.Version = desk.Version(fmt.Sprintf("%d %d %t %.8s", tx.Version(), len(snoozed), out.Watching, disk.Sum([]byte(strings.Join(out.Problems, "\n")))))
			if out.Version != seen {
				d.fillOverview(tx, &out)
			}
			return out, nil
		})
		if err != nil || out.Version != seen {
			return out, err
		}
		select {
		case <-committed:
		case <-snoozeEnds:
		case <-health.Changed:
		case <-ctx.Done():
			return out, ctx.Err()
		}
	}
}

func (d *Desk) fillOverview(tx *store.Tx, out *desk.Overview) {
	out.Open, out.Snoozed = ledger.CountInbox(tx, d.viewer(tx))
	out.Unread, out.Queued = ledger.Unread(tx, d.Person), d.Queue.Due(tx)
	out.Returned = len(d.findReturned(tx))
	out.Lead, out.NoCampaigns = d.isLead(tx), !ledger.HasCampaigns(tx)
	out.Known, out.Reasons = d.settings().Knows(d.Person), ledger.Reasons(tx, d.Person)
	out.People, out.Groups = slices.Sorted(maps.Keys(d.settings().People)), slices.Sorted(maps.Keys(d.settings().Groups))
	for _, a := range ledger.Absences(tx) {
		if a.Person == d.Person {
			out.Absence = &a
		}
	}
	if d.canReadAll() {
		out.Site = d.Root
		return
	}
	out.Problems = slices.DeleteFunc(out.Problems, opinion.IsHold)
	if len(out.Problems) > 0 { // they may quote the settings
		out.Problems = []string{"the site needs an admin's attention, so new pages may be late"}
	}
}

// listProblems lists what stops the site or a part of it, beyond single pages.
func (s *Site) listProblems(tx *store.Tx) []string {
	problems := slices.Clone(s.Setup.Current().Problems)
	if held := ledger.GetSite(tx).Hold; held != "" {
		problems = append(problems, held)
	}
	for held := range s.Queue.Holds(tx) {
		if !slices.Contains(problems, held.Cause) {
			problems = append(problems, held.Cause)
		}
	}
	if err := s.Queue.Fault(); err != nil {
		problems = append(problems, err.Error())
	}
	return slices.Concat(problems, s.Translator.Problems(), s.Notifier.Problems(tx), s.Publisher.FileProblems(tx), s.Scheduler.Problems(tx))
}

// listFailures lists all that is failing, with one line for pages that share a cause.
func (s *Site) listFailures(tx *store.Tx) []string {
	held := ledger.GetSite(tx).Hold
	lines := slices.DeleteFunc(append([]string{}, s.listProblems(tx)...), func(problem string) bool { return problem == held || opinion.IsHold(problem) })
	lines = append(lines, listPageFaults(tx, "")...)
	for c := range ledger.OpenCards(tx, 0) {
		if c.Item.Kind == desk.FailureItem {
			lines = append(lines, fmt.Sprintf("instance %s of %s: %s", c.Item.Instance, c.Item.Title, c.Item.Note))
		}
	}
	return lines
}

// listPageFaults has a line for the pages that share a cause. It leaves out those that have failed at one stage, if that is given.
func listPageFaults(tx *store.Tx, exceptFailed ledger.Stage) (lines []string) {
	var causes []string
	pages := map[string][]string{}
	for p := range ledger.Faulty(tx) {
		if p.Family != "" && (!p.IsPlain() || !page.Supported(p.Path) || p.Head != 0) { // a broken page may be ignored for that very reason
			faults := ledger.GetFaults(tx, p.ID)
			cause := faults.Gravest().Cause
			if failure := faults[exceptFailed]; failure.Cause == cause && !failure.Retrying {
				continue
			}
			pages[cause] = append(pages[cause], p.Path)
			if len(pages[cause]) == 1 {
				causes = append(causes, cause)
			}
		}
	}
	for _, cause := range causes {
		paths := pages[cause]
		switch {
		case len(paths) > 1:
			lines = append(lines, fmt.Sprintf("%s and %d more: %s", paths[0][1:], len(paths)-1, cause))
		case strings.HasPrefix(cause, paths[0][1:]):
			lines = append(lines, cause)
		default:
			lines = append(lines, paths[0][1:]+": "+cause)
		}
	}
	return lines
}

// Notices implements [desk.Reports].
func (d *Desk) Notices(_ context.Context, q desk.NoticeQuery) ([]desk.Notice, error) {
	return read(d, func(tx *store.Tx) ([]desk.Notice, error) {
		notices := []desk.Notice{}
		for n := range ledger.Notices(tx, d.Person) {
			notices = append(notices, n)
			if len(notices) == q.Limit {
				break
			}
		}
		return notices, nil
	})
}

// MarkRead implements [desk.Reports].
func (d *Desk) MarkRead(ctx context.Context, ids []desk.NoticeID) (int, error) {
	return writeOnce(ctx, d, func(tx *store.Tx) (int, error) {
		for _, id := range ids {
			ledger.MarkRead(tx, d.Person, id)
		}
		return ledger.Unread(tx, d.Person), nil
	})
}

// Campaigns implements [desk.Reports].
func (d *Desk) Campaigns(_ context.Context, q desk.CampaignQuery) ([]desk.Campaign, error) {
	return read(d, func(tx *store.Tx) ([]desk.Campaign, error) {
		ids := []string{q.ID}
		if q.ID == "" {
			ids = slices.Collect(ledger.Campaigns(tx))
		}
		campaigns := []desk.Campaign{}
		for _, id := range ids {
			c := d.view(tx).Campaign(id, q.Grid || !d.canReadAll())
			if c.Pages > 0 && d.withholdFromCampaign(tx, &c, q.Grid) {
				campaigns = append(campaigns, c)
			}
		}
		if q.ID != "" && len(campaigns) == 0 && !d.canReadAll() {
			return nil, fmt.Errorf("none of your pages is in the campaign %q", q.ID)
		}
		if q.ID != "" && len(campaigns) == 0 {
			return nil, unknownCampaign(tx, q.ID)
		}
		return campaigns, nil
	})
}

func unknownCampaign(tx *store.Tx, id string) error {
	known := slices.DeleteFunc(slices.Collect(ledger.Campaigns(tx)), func(other string) bool { return other == id })
	if near := yamlfile.Nearest(id, known); near != "" {
		return fmt.Errorf("no page is in the campaign %q; did you mean %q?", id, near)
	}
	return fmt.Errorf(`no page is in the campaign %q; "signoff campaigns" lists them`, id)
}

func (d *Desk) checkRegion(name string) error {
	known := d.settings().RegionNames()
	if name == "" || slices.Contains(known, name) {
		return nil
	}
	return fmt.Errorf("there is no region %q; %s", name, yamlfile.Suggest(name, known))
}

// Pages implements [desk.Reports].
func (d *Desk) Pages(_ context.Context, q desk.PageQuery) ([]desk.Page, error) {
	if err := d.checkRegion(q.Region); err != nil {
		return nil, err
	}
	return read(d, func(tx *store.Tx) ([]desk.Page, error) {
		if q.Campaign != "" && d.canReadAll() && !slices.Contains(slices.Collect(ledger.Campaigns(tx)), q.Campaign) {
			return nil, unknownCampaign(tx, q.Campaign)
		}
		pages, view := []desk.Page{}, d.view(tx)
		for _, family := range slices.AppendSeq(slices.Collect(ledger.Families(tx)), ledger.PlainFamilies(tx)) {
			for _, c := range view.Family(family) {
				if q.Region != "" && c.Page.Region != q.Region || !d.canRead(tx, c.Page) {
					continue
				}
				p := view.Page(c)
				if (q.Status == "" || p.Status == q.Status) && (q.Campaign == "" || p.Campaign == q.Campaign) {
					p.Detail = d.withholdFaults(tx, p.Page, p.Detail)
					pages = append(pages, p)
				}
			}
		}
		return pages, nil
	})
}

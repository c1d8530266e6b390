package local

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/intake"
	"github.com/signoff/signoff/internal/flow/wording"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lists"
)

// IsBeingEdited implements [wording.Screens].
func (s *Site) IsBeingEdited(page ledger.PageID, except string, now time.Time) bool {
	for person, editing := range s.presences.at(page, now) {
		if editing && person != except {
			return true
		}
	}
	return false
}

// Find implements [desk.Wording].
func (d *Desk) Find(ctx context.Context, q desk.FindQuery) (_ []desk.Found, err error) {
	defer d.withholdError(&err)
	if !q.Glossary || q.Text != "" {
		err = desk.CheckPhrase("the text to find", q.Text)
	}
	if err = errors.Join(err, d.checkRegion(q.Region)); err != nil {
		return nil, err
	}
	all := []desk.Found{}
	for _, region := range d.settings().RegionNames() {
		if q.Region != "" && q.Region != region {
			continue
		}
		found, err := d.Wording.Find(ctx, desk.FindQuery{Text: q.Text, Region: region, Glossary: q.Glossary}, d.canRead)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// Hints implements [desk.Wording].
func (d *Desk) Hints(_ context.Context, q desk.HintQuery) (desk.Hints, error) {
	return read(d, func(tx *store.Tx) (desk.Hints, error) {
		p, err := d.findPage(tx, q.Page)
		if err != nil {
			return desk.Hints{}, err
		}
		return d.Wording.Hints(tx, p, q.Segment)
	})
}

// canReword reports whether the caller may change a page's words with no item of theirs on it. It is still reviewed.
func (d *Desk) canReword(tx *store.Tx, p ledger.Page) bool {
	return d.isAdmin() || d.isInvolvedIn(tx, p)
}

// Replace implements [desk.Wording].
func (d *Desk) Replace(ctx context.Context, r desk.Replacement) (_ []desk.Reworded, err error) {
	defer d.withholdError(&err)
	if err := d.mayAct(); err != nil {
		return nil, err
	}
	rewrite, err := read(d, func(tx *store.Tx) (wording.Rewrite, error) { return d.findRewrite(tx, r) })
	if err != nil {
		return nil, err
	}
	except := lists.Map(r.Except, d.sitePath)
	pages, err := d.Wording.Preview(ctx, rewrite, func(tx *store.Tx, p ledger.Page) bool {
		_, previewed := r.Previewed[p.Path]
		return (previewed || r.Previewed == nil) && !slices.ContainsFunc(except, func(name string) bool { return isWithin(p.Path, name) }) && d.canRead(tx, p)
	})
	if err != nil {
		return nil, err
	}
	pages = withPreviewed(pages, r.Previewed)
	if !r.DryRun {
		if err := d.reword(ctx, rewrite, pages); err != nil {
			return nil, err
		}
	}
	return read(d, func(tx *store.Tx) ([]desk.Reworded, error) {
		for i := range pages {
			if p, err := d.findPage(tx, pages[i].Page); err == nil {
				pages[i].Status = d.describePage(tx, p).Status
			}
			if r.DryRun {
				_, pages[i].Skipped = d.findReworded(tx, pages[i])
			}
			pages[i].Skipped = d.withholdFaults(tx, pages[i].Page, pages[i].Skipped)
		}
		return pages, nil
	})
}

func isWithin(path, pageOrFolder string) bool {
	return path == pageOrFolder || strings.HasPrefix(path, strings.TrimSuffix(pageOrFolder, "/")+"/")
}

func (d *Desk) findRewrite(tx *store.Tx, r desk.Replacement) (wording.Rewrite, error) {
	rewrite, err := d.Wording.Swapping(r)
	switch {
	case r.From != "":
		var from ledger.Page
		if from, err = d.findPage(tx, r.From); err == nil {
			rewrite, err = d.Wording.Spreading(tx, from)
		}
	case r.Region == "":
		err = errors.New("name the region whose wording is to change")
	case err == nil:
		err = d.checkRegion(r.Region)
	}
	if err != nil || len(r.Except) == 0 {
		return rewrite, err
	}
	pages := slices.Collect(ledger.InRegion(tx, rewrite.Region))
	for _, name := range lists.Map(r.Except, d.sitePath) { // a slip must not change the page that was to be spared
		if !slices.ContainsFunc(pages, func(p ledger.Page) bool { return isWithin(p.Path, name) && d.canRead(tx, p) }) {
			return rewrite, fmt.Errorf(`%s is no page or folder of %s; give its path from the site's root, as "signoff pages" does`, name, rewrite.Region)
		}
	}
	return rewrite, nil
}

// withPreviewed gives pages the revisions that the person saw, and adds those that no longer have the words.
func withPreviewed(pages []desk.Reworded, previewed map[string]string) []desk.Reworded {
	rest := maps.Clone(previewed)
	for i, p := range pages {
		if revision, ok := rest[p.Page]; ok {
			pages[i].Revision = revision
			delete(rest, p.Page)
		}
	}
	for path, revision := range rest {
		pages = append(pages, desk.Reworded{Page: path, Title: path, Revision: revision, Changes: []desk.Rewording{}, Left: []int{}, Skipped: wording.ChangedSincePreview})
	}
	slices.SortFunc(pages, func(a, b desk.Reworded) int { return strings.Compare(a.Page, b.Page) })
	return append([]desk.Reworded{}, pages...)
}

// findReworded returns a previewed page, and why the caller cannot change it now, if they cannot.
func (d *Desk) findReworded(tx *store.Tx, previewed desk.Reworded) (p ledger.Page, refusal string) {
	p, _ = ledger.PageAt(tx, previewed.Page)
	switch {
	case previewed.Skipped != "":
		return p, previewed.Skipped
	case !d.canReword(tx, p):
		return p, d.Person + " may not edit it; ask its region's approvers, or an admin"
	}
	return p, d.Wording.WhyNot(tx, p, previewed.Revision, d.Person)
}

// reword changes the pages, and says of each that it does not change why.
func (d *Desk) reword(ctx context.Context, rewrite wording.Rewrite, pages []desk.Reworded) error {
	var topics []string
	for first := 0; first < len(pages); first += wording.PagesAtOnce {
		batch := pages[first:min(first+wording.PagesAtOnce, len(pages))]
		changing := lists.Filter(batch, func(p desk.Reworded) bool { return p.Skipped == "" })
		looked, err := d.Intake.Look(ctx, lists.Map(changing, func(p desk.Reworded) string { return p.Page })...)
		if err != nil {
			return err
		}
		err = d.Intake.Edit(ctx, d.Caller, func(editor intake.Editor) error {
			refusals, err := writeOnce(withBatchID(ctx, first), d, func(tx *store.Tx) (map[string]string, error) {
				refusals := map[string]string{}
				for _, previewed := range batch {
					p, refusal := d.findReworded(tx, previewed)
					if refusal == "" {
						if err := tx.Try(func() error { return rewrite.Apply(tx, editor, p) }); err != nil {
							refusal = err.Error()
						}
					}
					refusals[previewed.Page] = refusal
				}
				return refusals, nil
			})
			for i := range batch {
				if refusal, tried := refusals[batch[i].Page]; tried {
					batch[i].Skipped = refusal
				}
			}
			topics = append(append(topics, looked...), editor.Topics()...)
			return err
		})
		if err != nil {
			return err
		}
	}
	if err := d.runFollowUps(ctx, topics); err != nil {
		return fmt.Errorf(`this is recorded, and what follows from it waits for "signoff sync" or a running signoff: %w`, err)
	}
	return nil
}

// awaitFixes lets the corrections of the pages that a request has approved reach the others.
func (d *Desk) awaitFixes(ctx context.Context, targets []target, wait func(context.Context, []string) error) error {
	hasAny, err := read(d, func(tx *store.Tx) (bool, error) {
		return slices.ContainsFunc(targets, func(t target) bool {
			_, corrected := ledger.GetSpread(tx, t.card.Revision)
			return corrected
		}), nil
	})
	if err != nil || !hasAny {
		return err
	}
	return wait(ctx, []string{ledger.FixLane})
}

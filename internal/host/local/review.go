package local

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/review"
	"github.com/signoff/signoff/internal/content/worddiff"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/intake"
	"github.com/signoff/signoff/internal/ledger"
)

// Inbox implements [desk.Reviews].
func (d *Desk) Inbox(_ context.Context, q desk.InboxQuery) (desk.Inbox, error) {
	if q.All && !d.canReadAll() {
		return desk.Inbox{}, d.mustBeAdmin("see everyone's items")
	}
	return read(d, func(tx *store.Tx) (desk.Inbox, error) {
		var names, regions []string
		if !q.All {
			names = d.assigneeNames(tx)
		}
		for _, r := range d.settings().Regions {
			regions = append(regions, r.Name)
		}
		inbox := ledger.Inbox(tx, names, regions, q)
		for i := range inbox.Items {
			d.offerPeople(inbox.Items[i].Form)
			d.withholdFromItem(&inbox.Items[i])
		}
		return inbox, nil
	})
}

// offerPeople gives a form's fields of people their choices.
func (d *Desk) offerPeople(form []desk.FormField) {
	s := d.settings()
	for i := range form {
		if form[i].Kind == desk.PeopleField {
			form[i].Options = append(slices.Sorted(maps.Keys(s.People)), slices.Sorted(maps.Keys(s.Groups))...)
		}
	}
}

// Review implements [desk.Reviews].
func (d *Desk) Review(_ context.Context, ref desk.Ref) (desk.Review, error) {
	return read(d, func(tx *store.Tx) (desk.Review, error) {
		c, refused := d.findCard(tx, ref)
		if refused == nil {
			refused = d.explainEnded(tx, c)
		} else if c.Page == 0 {
			return desk.Review{}, refused
		}
		out, err := d.Lay(tx, c)
		if err != nil {
			return desk.Review{}, err
		}
		if refused != nil {
			refused.Message = d.withholdFaults(tx, out.Item.Page, refused.Message)
			out.Ended = (*desk.End)(refused)
		}
		d.offerPeople(out.Item.Form)
		d.withholdFromItem(&out.Item)
		return out, nil
	})
}

// Lay lays out a card's revision or, for a card that only names a page, its newest.
func (s *Site) Lay(tx *store.Tx, c ledger.Card) (desk.Review, error) {
	settings := s.settings()
	p, _ := ledger.GetPage(tx, c.Page)
	live := ledger.GetLive(tx, p.ID)
	rejections := ledger.GetRejections(tx, live)
	out := desk.Review{Item: c.Item, SourceLanguage: settings.Language, RightToLeft: page.RightToLeft(c.Item.Language), Round: live.Approvals + rejections.Count + 1, Rows: []desk.Row{}}
	if c.ID == 0 {
		c.Revision = p.Head
	}
	rev := ledger.GetRevision(tx, c.Revision)
	if rev.ID == 0 {
		if c.ID == 0 {
			return out, fmt.Errorf("%s has nothing to show: it is missing, or has never been readable", p.Path)
		}
		return out, nil
	}
	out.RevisionID = uint64(rev.ID)
	shown, err := s.Copies.Load(tx, rev)
	if err != nil {
		return out, err
	}
	out.Raw = string(shown.Page.Source)
	if shown.Master != nil {
		out.Master, out.RawMaster, out.Unaligned = ledger.GetRevision(tx, rev.Master).Path, string(shown.Master.Source), shown.Lineage.Unaligned
	}
	if v, ok := ledger.GetRevision(tx, rejections.Last).Rejection(); ok {
		out.Rejection = &desk.Rejection{By: v.Actor, Time: v.Time, Reason: v.Comment, Quote: v.Quote}
	}
	for _, a := range s.view(tx).Appointments(p) {
		if a.Action == desk.Publish {
			out.Appointment = &a
		}
	}
	out.Waits = s.view(tx).ExplainWaits(p)
	var approved *merge.Copy
	var baseline ledger.Revision // that the diffs are against
	if before := ledger.GetRevision(tx, live.Approved); before.ID != 0 && before.ID < rev.Standing() && !c.Item.TakeDown {
		if loaded, err := s.Copies.Load(tx, before); err == nil {
			approved, baseline, out.Compared = &loaded, before, true
		}
	}
	background, err := s.noteMove(tx, rev, &out)
	if err != nil {
		return out, err
	}
	out.Rows = append(out.Rows, review.Rows(shown, background, approved, settings, p.Region)...)
	if out.Rejection != nil && !out.Compared && rejections.Last < rev.Standing() && !c.Item.TakeDown {
		baseline = ledger.GetRevision(tx, rejections.Last)
		if rejected, err := s.Copies.Load(tx, baseline); err == nil {
			out.Rows = worddiff.Rows(review.Rows(rejected, review.Background{}, nil, settings, p.Region), out.Rows)
		}
	}
	out.Rows = append(out.Rows, assetRows(tx, rev, baseline)...)
	for i := range out.Rows {
		if c.Item.TakeDown || p.IsMaster() { // nobody is asked about a translation
			out.Rows[i].Checks = []desk.Check{}
		}
	}
	if c.ID == 0 && !p.IsMaster() {
		out.Item.Checks = review.Checks(shown, background, settings, p.Region)
	}
	return out, nil
}

// assetRows compares a revision's files with those of an earlier revision, unless that is the zero one.
func assetRows(tx *store.Tx, rev, earlier ledger.Revision) []desk.Row {
	files := describeAssets(tx, rev.Assets)
	if earlier.ID == 0 {
		return review.AssetRows(files)
	}
	return review.CompareAssets(describeAssets(tx, earlier.Assets), files)
}

func changedRow(label, was, now string) desk.Row {
	return desk.Row{
		Kind: desk.Property, Label: label, Segment: desk.NoSegment, Target: desk.Text{{Text: now}}, Checks: []desk.Check{}, Changed: true,
		TargetDiff: desk.Text{{Text: was, Change: desk.Removed}, {Text: " "}, {Text: now, Change: desk.Added}},
	}
}

// Edit implements [desk.Reviews].
func (d *Desk) Edit(ctx context.Context, edit desk.Edit) (_ desk.Item, err error) {
	defer d.withholdError(&err)
	var outcomes []desk.Outcome
	err = d.Intake.Edit(ctx, d.Caller, func(editor intake.Editor) (err error) {
		outcomes, err = d.applyToItems(ctx, []desk.Ref{desk.Ref(edit.Item)}, func(tx *store.Tx, c ledger.Card) error {
			// An edit lets held decisions take effect first, and those may end this item.
			for _, other := range slices.Collect(ledger.OpenCards(tx, c.Page)) {
				if other.Held && other.ID != c.ID && c.Page != 0 {
					if err := d.Engine.Confirm(tx, other.ID); err != nil {
						return err
					}
				}
			}
			c, _ = ledger.GetCard(tx, c.ID)
			if r := d.mayActOn(tx, c); r != nil {
				return r
			}
			if c.Item.TakeDown || c.Item.Kind == desk.FailureItem || c.Item.Paused || c.Page == 0 {
				return errors.New("this item does not ask about the page's words just now, so it cannot change them")
			}
			if d.onlyPassesOn(tx, c) || c.Item.CanBack {
				c.Instance = 0 // the editor is not made a reviewer at a step that is not theirs
			}
			return editor.Change(tx, c, edit)
		})
		return err
	})
	if err != nil {
		return desk.Item{}, err
	}
	if outcomes[0].Refusal != "" {
		return desk.Item{}, errors.New(outcomes[0].Message)
	}
	return read(d, func(tx *store.Tx) (desk.Item, error) {
		old, _ := d.findCard(tx, desk.Ref(edit.Item))
		next := desk.Item{}
		for c := range ledger.OpenCards(tx, old.Page) {
			if c.Instance == old.Instance && (next.ID == "" || d.isAssigned(tx, c)) {
				next = c.Item
			}
		}
		d.withholdFromItem(&next)
		return next, nil
	})
}

// onlyPassesOn reports whether a card is of a human step that cannot approve its page.
func (d *Desk) onlyPassesOn(tx *store.Tx, c ledger.Card) bool {
	item, _ := d.Engine.Item(tx, c.ID)
	return c.Item.Kind == desk.ReviewItem && !slices.ContainsFunc(item.Routes, func(route string) bool {
		return !slices.Contains(item.Rejects, route) && d.Cards.Interpret(tx, c, item, route).Suffices
	})
}

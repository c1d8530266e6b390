package inbox

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/review"
	"github.com/signoff/signoff/internal/content/worddiff"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/status"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lists"
)

// LayOut lays out a card's revision or, for a card that only names a page, its newest.
func (cards *Cards) LayOut(tx *store.Tx, c ledger.Card) (desk.Review, error) {
	if c.ID != 0 && c.Listed() {
		if err := cards.RecheckLinks(tx, &c); err != nil {
			return desk.Review{}, err
		}
	}
	settings := cards.Setup.Settings()
	p, _ := ledger.GetPage(tx, c.Page)
	live := ledger.GetLive(tx, p.ID)
	rejections := ledger.GetRejections(tx, live)
	out := desk.Review{Item: c.Item, Plain: p.IsPlain(), SourceLanguage: settings.Language, RightToLeft: page.RightToLeft(c.Item.Language), Round: live.Approvals + rejections.Count + 1, Rows: []desk.Row{}}
	if !c.Ended.IsZero() {
		out.Round = max(out.Round-decisionsSince(tx, c, p.Head, live), 1)
	}
	if c.ID == 0 {
		c.Revision = cmp.Or(c.Revision, p.Head)
	}
	rev := ledger.GetRevision(tx, c.Revision)
	if rev.ID == 0 {
		if c.ID == 0 {
			return out, fmt.Errorf("%s has nothing to show: it is missing, or has never been readable", p.Path)
		}
		return out, nil
	}
	out.RevisionID, out.Opaque = uint64(rev.ID), rev.Opaque
	shown, err := cards.Copies.Load(tx, rev)
	if err != nil {
		return out, err
	}
	if rev.MadeFrom != "" && c.ID == 0 { // a review is against the master that the wording is of
		master, err := cards.Copies.Page(tx, ledger.GetRevision(tx, rev.Master))
		if err != nil {
			return out, err
		}
		shown = merge.Behind(shown, master)
	}
	if !rev.Opaque || page.IsShownAsText(shown.Page.Source) {
		out.Raw = string(shown.Page.Source)
	}
	if shown.Master != nil {
		out.Master, out.RawMaster, out.Unaligned = ledger.GetRevision(tx, rev.Master).Path, string(shown.Master.Source), shown.Lineage.Unaligned
	}
	if v, ok := ledger.GetRevision(tx, rejections.Last).Rejection(); ok {
		out.Rejection = &desk.Rejection{By: v.Actor, Time: v.Time, Reason: v.Comment, Quote: v.Quote}
	}
	if p.IsSet() {
		out.Raw = string(shown.Page.Source)
		err := cards.layOutSet(tx, c, rev, &out)
		return out, err
	}
	view := status.View{Tx: tx, Settings: settings, Engine: cards.Engine, Notifier: cards.Notifier}
	for _, a := range view.Appointments(p) {
		if a.Action == desk.Publish {
			out.Appointment = &a
		}
	}
	out.Waits = view.ExplainWaits(p)
	if c.Item.Kind == desk.ReviewItem && !c.Item.TakeDown && live.Approved != rev.CountsAs() {
		out.Waits = strings.TrimSpace(out.Waits + " " + cards.foreseeWait(tx, rev))
	}
	var approved *merge.Copy
	var baseline ledger.Revision // that the diffs are against
	if before := ledger.GetRevision(tx, live.Approved); before.ID != 0 && before.ID < rev.CountsAs() && !c.Item.TakeDown {
		if loaded, err := cards.Copies.Load(tx, withSourceOf(tx, before, rev)); err == nil {
			approved, baseline, out.Compared = &loaded, before, true
		}
	}
	background, err := cards.noteMove(tx, rev, &out)
	if err != nil {
		return out, err
	}
	if c.ID == 0 && !p.IsMaster() {
		ledger.SetChecks(tx, &out.Item, review.Checks(shown, background, settings, p.Region))
	}
	background.Accepted = out.Item.Accepted
	out.Rows = append(out.Rows, review.Rows(shown, background, approved, settings, p.Region)...)
	if live.Approved == 0 && out.Round == 1 && out.Rejection == nil {
		hideUnreviewedWording(out.Rows, shown)
	}
	if out.Rejection != nil && !out.Compared && rejections.Last < rev.CountsAs() && !c.Item.TakeDown {
		baseline = ledger.GetRevision(tx, rejections.Last)
		if rejected, err := cards.Copies.Load(tx, baseline); err == nil {
			out.Rows = worddiff.Rows(review.Rows(rejected, review.Background{}, nil, settings, p.Region), out.Rows)
		}
	}
	if !c.Item.TakeDown {
		cards.compareWithParent(tx, p, rev, shown, &out)
	}
	out.Rows = append(out.Rows, cards.fileRows(tx, rev, baseline)...)
	if live.Approved == 0 {
		markFamiliar(tx, c, shown, &out)
	}
	for i := range out.Rows {
		if c.Item.TakeDown || p.IsMaster() { // nobody is asked about a translation
			out.Rows[i].Checks = []desk.Check{}
		}
	}
	return out, nil
}

// decisionsSince counts the approvals and rejections of a page from a card's own on, which are no rounds before it.
func decisionsSince(tx *store.Tx, c ledger.Card, head ledger.RevisionID, live ledger.Live) (n int) {
	own := ledger.GetRevision(tx, c.Revision).CountsAs()
	for rev := ledger.GetRevision(tx, head); rev.ID != 0 && rev.ID >= own; rev = ledger.GetRevision(tx, rev.Previous) {
		approved := false
		for _, v := range rev.Verdicts {
			if v.TakeDown || v.Instance < c.Instance {
				continue
			}
			approved = !v.Rejected
			if v.Rejected {
				n++
			}
		}
		if approved && rev.ID <= live.Approved {
			n++
		}
	}
	return n
}

// assetRows compares a revision's files with those of an earlier revision, unless that is the zero one.
func assetRows(tx *store.Tx, rev, earlier ledger.Revision) []desk.Row {
	files := describeAssets(tx, rev.Assets)
	if earlier.ID == 0 {
		return review.AssetRows(files)
	}
	return review.CompareAssets(describeAssets(tx, earlier.Assets), files)
}

// noteMove returns a revision's background, and says in out where the page came from.
func (cards *Cards) noteMove(tx *store.Tx, rev ledger.Revision, out *desk.Review) (review.Background, error) {
	if out.Item.TakeDown {
		return review.Background{}, nil
	}
	background, err := cards.background(tx, rev)
	out.MovedFrom = background.MovedFrom
	if out.MovedFrom != "" {
		out.Rows = append(out.Rows, desk.Row{
			Kind: desk.Property, Label: "address", Segment: desk.NoSegment, Target: desk.Text{{Text: rev.Path}}, Checks: []desk.Check{}, Changed: true,
			TargetDiff: desk.Text{{Text: out.MovedFrom, Change: desk.Removed}, {Text: " "}, {Text: rev.Path, Change: desk.Added}},
		})
	}
	return background, err
}

// describeAssets reads only the start of each file, so its cost does not grow with their size.
func describeAssets(tx *store.Tx, assets []ledger.Asset) []desk.AssetFile {
	return lists.Map(assets, func(a ledger.Asset) desk.AssetFile {
		file := desk.AssetFile{Path: a.Path, Hash: string(a.Hash), Size: int(ledger.SizeOf(tx, a.Hash))}
		describe := func(r io.Reader, size int64) { file = review.DescribeAsset(a.Path, file.Hash, r, size) }
		_ = ledger.ReadUnchecked(tx, a.Hash, describe) // whoever asks for the bytes is told of their loss
		return file
	})
}

// hideUnreviewedWording takes from a first review the translations that a change of the master overtook, since nobody has decided on them.
func hideUnreviewedWording(rows []desk.Row, c merge.Copy) {
	for i, row := range rows {
		if _, has := c.Previous(row.Segment); has && c.Lineage.Segments[row.Segment].Previous.IsOnlyTranslated() {
			rows[i].Previous = nil
		}
	}
}

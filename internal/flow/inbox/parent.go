package inbox

import (
	"path"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/review"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// compareWithParent says in out how a revision that is made from another region's approved text differs from that.
func (cards *Cards) compareWithParent(tx *store.Tx, p ledger.Page, rev ledger.Revision, shown merge.Copy, out *desk.Review) {
	settings, source := cards.Setup.Settings(), ledger.GetRevision(tx, rev.Master)
	parent, _ := ledger.GetPage(tx, source.Page)
	if parent.IsMaster() || shown.Master == nil {
		return
	}
	out.SourceLanguage = settings.SourceLanguage(source.Path)
	out.Parent = &desk.Parent{Region: parent.Region, Translated: !site.ReadAlike(out.SourceLanguage, out.Item.Language), Differences: []desk.ParentDifference{}}
	unedited, err := merge.New(shown.Master, cards.Copies.Target(p))
	if err != nil { // then all that can be said is that it is not the parent's
		unedited = merge.Unaligned(shown.Master, shown.Master)
	}
	out.Parent.Differences = append(out.Parent.Differences, review.Differences(shown, unedited, out.Parent.Translated, settings, p.Region)...)
	approved := slices.Clone(source.Assets)
	for _, a := range rev.Assets { // the parent approves a page that it includes by itself, and does not pin it
		if included, _ := ledger.PageAt(tx, a.Path); included.Region == parent.Region {
			offered := ledger.GetRevision(tx, ledger.GetLive(tx, included.ID).Offered(tx))
			approved = append(append(approved, offered.Assets...), ledger.Asset{Path: offered.Path, Hash: offered.Hash})
		}
	}
	for _, a := range rev.Assets {
		isParents := func(theirs ledger.Asset) bool {
			return theirs.Hash == a.Hash && path.Base(theirs.Path) == path.Base(a.Path)
		}
		if !slices.ContainsFunc(approved, isParents) {
			out.Parent.Differences = append(out.Parent.Differences, desk.ParentDifference{Segment: desk.NoSegment, Diff: desk.Text{}, File: a.Path})
		}
	}
	if !out.Compared && out.Rejection == nil { // else the rows show what has changed since then
		review.MarkDifferences(out.Rows, *out.Parent)
	}
}

package inbox

import (
	"slices"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/change"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/review"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
)

// ChangeOf returns what differs between an earlier revision of a card's page and its own.
func (cards *Cards) ChangeOf(tx *store.Tx, c ledger.Card, since ledger.RevisionID) (change.Change, error) {
	p, _ := ledger.GetPage(tx, c.Page)
	var versions [2]change.Version
	for i, id := range []ledger.RevisionID{since, c.Revision} {
		rev := withSourceOf(tx, ledger.GetRevision(tx, id), ledger.GetRevision(tx, c.Revision))
		loaded, err := cards.Copies.Load(tx, rev)
		if err != nil {
			return change.Change{}, err
		}
		versions[i] = change.Version{Copy: loaded, Files: map[string]string{}, Dates: cards.Publisher.DatesOf(tx, p, ledger.Release{Revision: id})}
		for parent := ledger.GetRevision(tx, rev.Master); parent.Master != 0; parent = ledger.GetRevision(tx, parent.Master) {
			if loaded, err = cards.Copies.Load(tx, parent); err != nil {
				return change.Change{}, err
			}
			versions[i].Parents = append(versions[i].Parents, loaded)
		}
		for _, a := range rev.Assets {
			versions[i].Files[a.Path] = string(a.Hash)
		}
	}
	return change.Between(versions[0], versions[1]), nil
}

// findDifference gives a card its difference, unless it must be decided alone. step is its [verdictKey].
func (cards *Cards) findDifference(tx *store.Tx, c *ledger.Card, step string) {
	if c.Item.Kind != desk.ReviewItem || c.Item.TakeDown || c.Item.Region == "" {
		return
	}
	approved := ledger.GetLive(tx, c.Page).Approved
	if approved == 0 {
		return
	}
	was, now := ledger.GetRevision(tx, approved), ledger.GetRevision(tx, c.Revision)
	if approved >= now.CountsAs() || was.Opaque || now.Opaque || was.Path != now.Path || ledger.Predecessor(tx, now, approved).ID != 0 {
		return
	}
	found, err := cards.ChangeOf(tx, *c, approved)
	if err != nil || found.Sum == "" { // its review is shown whole, or says what cannot be read
		return
	}
	c.Difference = ledger.Difference{From: approved, Sum: found.Sum + " " + step, Lines: found.Lines()}
	for _, s := range found.Swaps() {
		c.Item.Replaced = append(c.Item.Replaced, desk.Replaced{Old: s.Old, New: s.New})
	}
}

// markFamiliar marks, on a page that has never been approved, the sentences that its region has approved elsewhere.
func markFamiliar(tx *store.Tx, c ledger.Card, shown merge.Copy, out *desk.Review) {
	if !c.Listed() || c.Item.Kind != desk.ReviewItem || c.Item.TakeDown || c.Item.Region == "" || shown.Master == nil || out.Unaligned {
		return
	}
	marked, all := review.MarkFamiliar(out.Rows, shown, func(sum []byte) bool { return ledger.IsFamiliar(tx, c.Item.Region, sum) })
	if marked > 0 {
		out.Familiar = &desk.Familiarity{Approved: marked, Sentences: all}
	}
}

// CompleteUpgrade works out what a store of format 1 lacks and only its pages can tell:
// each open item's change and words, and the sentences that each region has approved.
func (cards *Cards) CompleteUpgrade(tx *store.Tx) error {
	for _, c := range slices.Collect(ledger.ListedCards(tx)) {
		cards.indexWords(tx, c)
		item, _ := cards.Engine.Item(tx, c.ID)
		in, _ := cards.Engine.Instance(tx, item.Instance)
		if m, err := cards.Engine.ModelOf(tx, item.Instance); err == nil && c.Item.Kind == desk.ReviewItem { // any other stays alone
			cards.findDifference(tx, &c, verdictKey(engine.Event{Instance: in, Item: item, Node: m.Node(item.Node)}))
			ledger.PutCard(tx, c)
		}
	}
	for l := range ledger.Lives(tx) {
		p, _ := ledger.GetPage(tx, l.Page)
		if p.IsMaster() || l.Approved == 0 || l.Basis != ledger.Reviewed {
			continue
		}
		if approved, err := cards.Copies.Load(tx, ledger.GetRevision(tx, l.Approved)); err == nil { // else nothing of it is dimmed
			ledger.AddFamiliar(tx, p.Region, review.SentenceSums(merge.Accepted(approved)))
		}
	}
	ledger.EditSite(tx, func(s *ledger.Site) { s.Ungrouped = false })
	return nil
}

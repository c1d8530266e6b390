package tracker

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// Initiator is the chooser that gives an item to whoever started its instance.
const Initiator = "initiator"

// A Weight is what a route that is no rejection says of a revision.
type Weight struct {
	// Agrees is set if the person says yes to the work, so that its checks apply.
	Agrees bool
	// Suffices is set if the page may go live, or come down, on that alone.
	Suffices bool
	TakeDown bool
}

// Weigh tells an approval from a route that only passes the work on: an author
// handing a page in, a form filled before the review, a rejection acknowledged.
// Were those approvals, a review that timed out after one would publish.
func (t *Tracker) Weigh(tx *store.Tx, c ledger.Card, item engine.Item, route string) Weight {
	in, _ := t.Engine.Instance(tx, item.Instance)
	m, err := t.Engine.ModelOf(tx, item.Instance)
	if err != nil || c.Item.Kind != desk.ReviewItem {
		return Weight{}
	}
	node, rev := m.Node(item.Node), ledger.GetRevision(tx, c.Revision)
	var next outlook
	for _, r := range m.Routes(node) {
		if r.Name == route {
			next = t.ahead(tx, in, m, r.To)
		}
	}
	word := strings.ToLower(route)
	explicit, own := strings.Contains(word, "approv") || strings.Contains(word, "accept"), node.Assign.Chooser == Initiator
	_, rejected := rev.Rejection()
	rejected = rejected || in.Metadata[ApprovalStatus] == string(ledger.Rejected)
	switch {
	case rejected && len(item.Rejects) == 0 && (own || !explicit):
		return Weight{TakeDown: c.Item.TakeDown}
	case route == engine.RouteDone && (own || t.asksAuthor(tx, item, rev)):
		return Weight{TakeDown: c.Item.TakeDown}
	}
	w := Weight{
		Suffices: explicit && !own || next.has(publishes|unpublishes) && !next.has(lapses),
		TakeDown: c.Item.TakeDown || next.has(unpublishes) && !next.has(publishes|asks),
	}
	w.Agrees = w.Suffices || route == c.Item.Accepts && route != engine.RouteDone
	return w
}

func (t *Tracker) asksAuthor(tx *store.Tx, item engine.Item, rev ledger.Revision) bool {
	author := t.Notifier.Author(tx, rev)
	return author != site.Admins && slices.Equal(asked(item), []string{author})
}

// asked returns who had an item before any delegation or escalation.
func asked(item engine.Item) []string {
	if item.Asked != nil {
		return item.Asked
	}
	return item.Assignees
}

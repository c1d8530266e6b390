package inbox

import (
	"slices"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// Initiator is the chooser that gives an item to whoever started its instance.
const Initiator = "initiator"

// A Effect is what a route that is no rejection says of a revision.
type Effect struct {
	// Agrees is set if the person says yes to the work, so that its checks apply.
	Agrees bool
	// Suffices is set if the page may go live, or come down, on that alone.
	Suffices bool
	TakeDown bool
}

// Interpret applies a route's meaning to one item. A route that approves counts for
// less when people answer for their own work, or only acknowledge a rejection.
func (cards *Cards) Interpret(tx *store.Tx, c ledger.Card, item engine.Item, route string) Effect {
	in, _ := cards.Engine.Instance(tx, item.Instance)
	m, err := cards.Engine.ModelOf(tx, item.Instance)
	if err != nil || c.Item.Kind != desk.ReviewItem {
		return Effect{}
	}
	node, rev := m.Node(item.Node), ledger.GetRevision(tx, c.Revision)
	var next outlook
	meaning := node.Meanings[route]
	for _, r := range m.Routes(node) {
		if r.Name == route {
			next = cards.ahead(tx, in, m, r.To)
		}
	}
	explicit, own := engine.ImpliedMeaning(route) == engine.Approves, node.Assign.Chooser == Initiator
	releasesNext := next.has(publishes|unpublishes) && !next.has(lapses)
	_, rejected := rev.Rejection()
	rejected = rejected || in.Metadata[ApprovalStatus] == string(ledger.Rejected)
	switch {
	case meaning != engine.Approves && (meaning != engine.Depends || !releasesNext):
		return Effect{TakeDown: c.Item.TakeDown}
	case rejected && len(item.Rejects) == 0 && (own || !explicit):
		return Effect{TakeDown: c.Item.TakeDown}
	case route == engine.RouteDone && (own || cards.asksAuthor(tx, item, rev)):
		return Effect{TakeDown: c.Item.TakeDown}
	}
	return Effect{
		Agrees:   true,
		Suffices: !own || releasesNext,
		TakeDown: c.Item.TakeDown || next.has(unpublishes) && !next.has(publishes|asks),
	}
}

func (cards *Cards) asksAuthor(tx *store.Tx, item engine.Item, rev ledger.Revision) bool {
	author := cards.Notifier.Author(tx, rev)
	return author != site.Admins && slices.Equal(asked(item), []string{author})
}

// asked returns who had an item before any delegation or escalation.
func asked(item engine.Item) []string {
	if item.Asked != nil {
		return item.Asked
	}
	return item.Assignees
}

package inbox

import (
	"slices"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/discussion"
	"github.com/signoff/signoff/internal/ledger"
)

// Discussion returns a page's discussion.
func (cards *Cards) Discussion(tx *store.Tx, p ledger.Page) discussion.Discussion {
	return discussion.Discussion{Tx: tx, Page: p, Settings: cards.Setup.Settings(), Copies: cards.Copies, Notifier: cards.Notifier}
}

// discussDecision adds what was said with a decision to its page's discussion, now that it has taken effect.
func (cards *Cards) discussDecision(tx *store.Tx, p ledger.Page, d engine.Decision, s ledger.Signature, group string, event ledger.Event) {
	post := discussion.Post{By: desk.Caller{Person: d.Actor, Account: s.Account}, With: desk.WithDecision, Group: group, Reason: s.Reason, Remarks: s.Remarks}
	if post.Reason.Text == "" { // a decision that was held in format 1 has only its comment and a quote
		post.Reason = ledger.Remark{Text: d.Comment, Anchor: ledger.Anchor{Revision: p.Head, Quote: s.Quote}}
	}
	switch event {
	case ledger.Approved:
		post.With = desk.WithApproval
	case ledger.Rejected:
		post.With = desk.WithRejection
	}
	talk := cards.Discussion(tx, p)
	talk.Add(post)
	if _, asked := ledger.GetAsk(tx, p.ID); !asked || event != ledger.Approved {
		return
	}
	_, rejected := ledger.GetRevision(tx, p.Head).Rejection()
	if !rejected && len(slices.Collect(ledger.OpenCards(tx, p.ID))) == 0 {
		talk.Settle()
	}
}

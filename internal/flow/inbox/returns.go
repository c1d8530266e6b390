package inbox

import (
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
)

// A sendBack is a command that has sent an instance's work back, and so opens its earlier item again.
type sendBack struct {
	instance engine.InstanceID
	time     time.Time
}

// whyReturned says why an item that opens now is about a page that has been turned back, or is "".
func (cards *Cards) whyReturned(tx *store.Tx, c ledger.Card, head ledger.Revision) desk.Comeback {
	if cards.sentBack == (sendBack{c.Instance, tx.Now()}) {
		return desk.AfterSendBack
	}
	if c.Item.TakeDown {
		return ""
	}
	live := ledger.GetLive(tx, c.Page)
	if _, stands := ledger.GetRevision(tx, ledger.GetRejections(tx, live).Last).Rejection(); stands {
		return desk.AfterRejection
	}
	for _, w := range live.Withdrawn {
		if w.Revision > live.Approved || w.Covers(head) {
			return desk.AfterWithdrawal
		}
	}
	return ""
}

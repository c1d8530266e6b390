package inbox

import (
	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
)

// whyReturned says why an item that opens now is about a page that has been turned back, or is "".
func whyReturned(tx *store.Tx, c ledger.Card, head ledger.Revision) desk.Comeback {
	for e := range ledger.HistoryBackward(tx, c.Page) {
		if !e.Time.Equal(tx.Now()) {
			break
		}
		if e.Event == ledger.Event(engine.ItemSentBack) && e.Instance == c.Instance {
			return desk.AfterSendBack
		}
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

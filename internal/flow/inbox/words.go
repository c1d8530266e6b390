package inbox

import (
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
)

// indexWords lets the filter find a card by its page's text. A page that cannot be read has none.
func (cards *Cards) indexWords(tx *store.Tx, c ledger.Card) {
	if c.Revision == 0 {
		return
	}
	var text strings.Builder
	text.WriteString(strings.Join(c.Item.Members, " ") + " ")
	if parsed, err := cards.Copies.Page(tx, ledger.GetRevision(tx, c.Revision)); err == nil {
		text.Grow(len(parsed.Source))
		for _, s := range parsed.Segments {
			text.WriteString(s.Text.Words())
			text.WriteByte(' ')
		}
	}
	ledger.PutWords(tx, c.ID, text.String())
}

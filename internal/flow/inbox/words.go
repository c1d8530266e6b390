package inbox

import (
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lists"
)

// indexWords lets the filter find a card by its page's text. A page that cannot be read has none.
func (cards *Cards) indexWords(tx *store.Tx, c ledger.Card) {
	if c.Revision == 0 {
		return
	}
	words := ledger.WordsOf(strings.Join(c.Item.Members, " "))
	if parsed, err := cards.Copies.Page(tx, ledger.GetRevision(tx, c.Revision)); err == nil {
		words = append(words, wordsOf(parsed)...)
	}
	ledger.PutWords(tx, c.ID, words)
}

var wordsOf = page.Memo(func(p *page.Page) ledger.Words {
	return ledger.WordsOf(strings.Join(lists.Map(p.Segments, func(s page.Segment) string { return s.Text.Words() }), " "))
})

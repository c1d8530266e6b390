package ledger

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
)

// cardWords has the distinct words of each open card's page, folded. They are kept
// apart from the inbox, so that only a search reads them.
const cardWords store.Bucket = "ledger.cardWords"

// Words are those of a text, as the inbox's filter searches them. Two may be joined.
type Words []byte

// WordsOf returns the distinct words of a text.
func WordsOf(text string) Words {
	seen := make(map[string]struct{}, min(len(text)/8, 1000))
	distinct := append(make([]byte, 0, len(text)+2), ' ')
	for word := range strings.FieldsSeq(text) {
		count := len(seen)
		seen[word] = struct{}{}
		if len(seen) > count {
			distinct = append(append(distinct, word...), ' ')
		}
	}
	return Words(fold(string(distinct[:max(len(distinct)-1, 1)])))
}

// PutWords lets the inbox's filter find an open card by its page's text.
func PutWords(tx *store.Tx, id engine.ItemID, words Words) { cardWords.Put(tx, store.ID(id), words) }

// shortestSought is the length in bytes from which a word is sought in the text. Shorter ones are in every page.
const shortestSought = 3

// textHas reports whether a word of a card's page starts with a folded term. Only ASCII letters count as
// the rest of a word, which suits scripts without spaces.
func textHas(tx *store.Tx, id engine.ItemID, term []byte) bool {
	if len(term) < shortestSought {
		return false
	}
	text := cardWords.Get(tx, store.ID(id))
	for at := 0; ; at++ {
		i := bytes.Index(text[at:], term)
		if i < 0 {
			return false
		}
		at += i
		if at == 0 || term[0] >= utf8.RuneSelf || text[at-1] < 'a' || text[at-1] > 'z' {
			return true
		}
	}
}

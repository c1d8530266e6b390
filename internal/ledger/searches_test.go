package ledger

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"testing"
	"testing/synctest"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
)

func TestFilterFindsTheStartOfAnyWordInTheText(t *testing.T) {
	inStore(t, func(tx *store.Tx) {
		putCards(tx)
		PutWords(tx, 2, WordsOf("Un comportement"))
		PutWords(tx, 3, WordsOf("Un transport-porte-clés"))
		for filter, want := range map[string]string{"por": "3", "porte": "3", "cle": "3", "po": "", "compo": "2", "ment": ""} {
			wantList(t, filter, listed(tx, nil, desk.InboxQuery{Filter: filter}), want)
		}
	})
}

// Two people type and delete at random, while cards come, change and go.
func TestRememberedSearchesChangeNoAnswer(t *testing.T) {
	db, err := store.Open(filepath.Join(t.TempDir(), "state.db"), Schema())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	random := rand.New(rand.NewPCG(1, 2))
	text := func(n int) (s string) {
		for range n {
			s += string("aaabbb- "[random.IntN(8)])
		}
		return s
	}
	people := []string{"ann", "bob"}
	changeCards := func(tx *store.Tx) error {
		for range 40 {
			c := Card{ID: engine.ItemID(1 + random.IntN(150)), Assignees: []string{people[random.IntN(2)]}, Held: random.IntN(5) == 0}
			c.Item.Title, c.Item.Region, c.Item.Campaign = text(5), []string{"fr", "de"}[random.IntN(2)], fmt.Sprint(random.IntN(3))
			PutCard(tx, c)
			PutWords(tx, c.ID, WordsOf(text(20)))
		}
		return nil
	}
	var searches Searches
	typed, spared := "", 0
	compare := func(tx *store.Tx) error {
		v, q := Viewer{Names: []string{people[random.IntN(2)]}}, desk.InboxQuery{Filter: []string{"", "region:fr "}[random.IntN(2)] + typed}
		want := Inbox(tx, v, q)
		spared += len(searches.lacking(tx.Version(), typed))
		v.Searches = &searches
		if got := Inbox(tx, v, q); !reflect.DeepEqual(got, want) {
			return fmt.Errorf("%q finds %d of %s's cards, want %d", q.Filter, got.Total, v.Names[0], want.Total)
		}
		return nil
	}
	for key := range 1000 {
		if key%50 == 0 {
			if err := db.Update(changeCards); err != nil {
				t.Fatal(err)
			}
		}
		if len(typed) > random.IntN(12) {
			typed = typed[:random.IntN(len(typed))]
		} else {
			typed += text(1)
		}
		if err := db.View(compare); err != nil {
			t.Fatal(err)
		}
	}
	if spared == 0 {
		t.Error("no search was spared any card")
	}
}

func TestSearchesAreFewAndSoonForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s Searches
		for range 2 {
			for i := range 3 * searchesKept {
				s.remember(1, search{fmt.Sprint("word", i), places{1}})
			}
			if len(s.recent) != searchesKept {
				t.Errorf("%d searches are kept, want %d", len(s.recent), searchesKept)
			}
			time.Sleep(searchesKeptFor) // of the bubble's clock
			synctest.Wait()
			if s.recent != nil {
				t.Errorf("%d searches are kept while idle", len(s.recent))
			}
		}
	})
}

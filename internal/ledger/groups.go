package ledger

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"slices"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
)

// A Difference is how a card's revision differs from its page's last approved one.
type Difference struct {
	From RevisionID `json:"from"`
	// Sum is equal for the same change, before the same step of the same model.
	Sum   string `json:"sum"`
	Lines []int  `json:"lines,omitempty"` // of the pieces that differ
}

// changeLength is that of every [desk.Item.Change].
const changeLength = 32

func digest(text string) string {
	return fmt.Sprintf("%.*x", changeLength/2, sha256.Sum256([]byte(text)))
}

// Baseline returns the page's last approved release, or nil unless that is also what its site has or is about
// to have. After a rollback or a take-down, an approval would put more live than the difference from it.
func (l Live) Baseline() *Release {
	all := l.Releases()
	if len(all) == 0 || len(l.Except) > 0 || all[len(all)-1].Revision != l.Approved {
		return nil
	}
	return all[len(all)-1]
}

// setChange works out which group a card is in now.
func (c *Card) setChange(tx *store.Tx) {
	if c.Listed() {
		c.Question = c.sumUpQuestion(tx)
	}
	switch {
	case c.Question == "":
		c.Item.Change = digest(fmt.Sprint("item ", c.ID, " ", c.Item.Revision))
	case c.Listed():
		c.Item.Change = digest(fmt.Sprintf("%s %q", c.Question, slices.Compact(slices.Sorted(slices.Values(c.findings())))))
	}
}

func (c Card) sumUpQuestion(tx *store.Tx) string {
	if c.Difference.Sum == "" {
		return ""
	}
	base := GetLive(tx, c.Page).Baseline()
	if base == nil || base.Revision != c.Difference.From {
		return ""
	}
	ask, asked := GetAsk(tx, c.Page)
	var said []string
	for _, comment := range Comments(tx, c.Page) {
		isSettled := comment.Anchor.Revision <= base.Revision && !comment.Time.After(base.Time) && (!asked || comment.ID < ask.Since)
		switch {
		case isSettled:
		case comment.With == "": // it is about this page alone, and may be an open question
			return ""
		default:
			said = append(said, comment.Actor, comment.Text)
		}
	}
	it := c.Item
	return digest(fmt.Sprintf("%q %q %q %q %+v %t %t", []string{c.Difference.Sum, it.Region, it.Language, it.Step, it.Accepts, it.Note, string(it.Returned)},
		it.Routes, it.Rejects, said, it.Form, it.CanBack, it.Paused))
}

// findings returns what is equal for the same finding on two pages. One on a piece that has not changed must also be on the same words.
func (c Card) findings() (all []string) {
	for _, found := range c.Item.Checks {
		about := found.Fingerprint
		switch {
		case slices.Contains(c.Difference.Lines, found.Line):
			about = "the change"
		case about == "":
			about = c.Item.Page
		}
		all = append(all, fmt.Sprintf("%s %s %q %s", found.Check, found.Level, found.Message, about))
	}
	return all
}

// Follows reports whether whoever has read another card has seen all that this one would show them. It
// may have fewer findings, since deciding the first pages of a group accepts those for the rest.
func (c Card) Follows(read Card) bool {
	seen := read.findings()
	return c.Question != "" && c.Question == read.Question && !slices.ContainsFunc(c.findings(), func(f string) bool { return !slices.Contains(seen, f) })
}

// Group returns the card's change if other cards may have it too, and else "".
func (c Card) Group() string {
	if c.Question == "" {
		return ""
	}
	return c.Item.Change
}

// regroup is for a page whose discussion or releases have changed.
func regroup(tx *store.Tx, page PageID) {
	for _, c := range slices.Collect(OpenCards(tx, page)) {
		if c.Listed() && c.sumUpQuestion(tx) != c.Question {
			PutCard(tx, c)
		}
	}
}

// ListedCards yields every card that is in the inbox.
func ListedCards(tx *store.Tx) iter.Seq[Card] { return cards.Via(tx, inbox.Scan(tx, nil)) }

// NewestCard returns the id of the card that was made last, or 0.
func NewestCard(tx *store.Tx) engine.ItemID {
	for key := range store.Bucket(cards).Backward(tx, nil) {
		return engine.ItemID(key.LastID())
	}
	return 0
}

// WithChange returns the viewer's listed cards that have a change, in the inbox's order.
func WithChange(tx *store.Tx, v Viewer, change string) []engine.ItemID {
	ids, _ := listInbox(tx, v, desk.InboxQuery{Filter: "change:" + change}, nil)
	return ids
}

// A folder makes one row of the listed cards that have the same change.
type folder struct {
	apart    map[engine.ItemID]bool
	byChange map[string]*group
	of       map[engine.ItemID]*group
}

type group struct{ members []engine.ItemID }

func newFolder(apart []desk.ItemID) *folder {
	f := &folder{map[engine.ItemID]bool{}, map[string]*group{}, map[engine.ItemID]*group{}}
	for _, id := range apart {
		f.apart[parseItemID(id)] = true
	}
	return f
}

// add takes a card with its stored stub.
func (f *folder) add(id engine.ItemID, data []byte) {
	if f == nil || data[0]&grouped == 0 || f.apart[id] {
		return
	}
	change := data[1:stubHead]
	g := f.byChange[string(change)]
	if g == nil {
		g = &group{}
		f.byChange[string(change)] = g
	}
	f.of[id] = g
}

// fold keeps the first card of each group. A card that is preferred takes that one's place.
func (f *folder) fold(ids []engine.ItemID, urgent int, preferred engine.ItemID) (rows []engine.ItemID, urgentRows int) {
	if f == nil || len(f.of) == 0 {
		return ids, urgent
	}
	rows = ids[:0]
	for i, id := range ids {
		if g := f.of[id]; g != nil {
			g.members = append(g.members, id)
			if len(g.members) > 1 {
				continue
			}
			if f.of[preferred] == g {
				id = preferred
			}
		}
		rows = append(rows, id)
		if i < urgent {
			urgentRows++
		}
	}
	return rows, urgentRows
}

// others returns the cards that a row stands for besides its own.
func (f *folder) others(row engine.ItemID) (ids []desk.ItemID) {
	if f == nil || f.of[row] == nil {
		return nil
	}
	for _, id := range f.of[row].members {
		if id != row {
			ids = append(ids, FormatItemID(id))
		}
	}
	return ids
}

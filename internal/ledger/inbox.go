package ledger

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
)

// inbox has the campaign, due time and id of each listed card, and its stub.
const inbox store.Bucket = "ledger.inbox"

// never sorts an item with no due time last.
var never = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

func (c Card) inboxKey() store.Key {
	due := never
	if c.Item.Due != nil {
		due = *c.Item.Due
	}
	return store.Name(unsplit(c.Item.Campaign)).Time(due).ID(uint64(c.ID))
}

// A stub is all that a filter needs of a card, so that a search decodes
// nothing: a byte of flags, then assignees, region, campaign and words.
type stub struct {
	flags                   byte
	region, campaign, words []byte
}

const (
	flagged byte = 1 << iota
	escalated
)

const (
	fieldEnd = "\x00"
	nameEnd  = "\x01"
)

var unsplit = strings.NewReplacer(fieldEnd, " ", nameEnd, " ").Replace

func (c Card) stub() []byte {
	var flags byte
	if len(c.Item.Checks) > 0 {
		flags |= flagged
	}
	if c.Item.Escalated {
		flags |= escalated
	}
	it := c.Item
	return append([]byte{flags}, strings.Join([]string{
		nameEnd + strings.Join(c.Assignees, nameEnd) + nameEnd,
		fold(it.Region), fold(it.Campaign), fold(it.Title + " " + it.Page + " " + it.Region + " " + it.Campaign),
	}, fieldEnd)...)
}

func readStub(data []byte) (s stub) {
	s.flags, data = data[0], data[1:]
	_, data, _ = bytes.Cut(data, []byte(fieldEnd))
	s.region, data, _ = bytes.Cut(data, []byte(fieldEnd))
	s.campaign, s.words, _ = bytes.Cut(data, []byte(fieldEnd))
	return s
}

// assignedTo returns a test for the stored stubs that are assigned to any of the
// names, or for all if they are nil. It serves one transaction.
func assignedTo(names []string) func(data []byte) bool {
	if names == nil {
		return func([]byte) bool { return true }
	}
	wanted := lists.Map(names, func(name string) []byte { return []byte(nameEnd + name + nameEnd) })
	// Neighbours mostly have the same assignees, so the last answer is kept.
	var last []byte
	var assigned bool
	return func(data []byte) bool {
		data = data[1:]
		if last == nil || !bytes.HasPrefix(data, last) {
			last = data[:bytes.IndexByte(data, fieldEnd[0])+1]
			assigned = slices.ContainsFunc(wanted, func(name []byte) bool { return bytes.Contains(last, name) })
		}
		return assigned
	}
}

// CountInbox counts the listed cards that are assigned to any of the names.
func CountInbox(tx *store.Tx, names []string) (n int) {
	assigned := assignedTo(names)
	for _, data := range inbox.Scan(tx, nil) {
		if assigned(data) {
			n++
		}
	}
	return n
}

// Inbox returns a window of the listed cards that are assigned to any of the
// names, or to anyone if they are nil. regions are the site's, for the filter.
func Inbox(tx *store.Tx, names, regions []string, q desk.InboxQuery) desk.Inbox {
	ids := listInbox(tx, assignedTo(names), parseFilter(q.Filter, regions, tx.Now()))
	offset, limit := q.Offset, cmp.Or(max(q.Limit, 0), len(ids))
	around, _ := strconv.ParseUint(string(q.Around), 10, 64)
	if i := slices.Index(ids, engine.ItemID(around)); i >= 0 {
		offset = i - limit/2
	}
	offset = max(min(offset, len(ids)-limit), 0)
	window := desk.Inbox{Items: []desk.Item{}, Offset: offset, Total: len(ids)}
	for _, id := range ids[offset:min(offset+limit, len(ids))] {
		c, _ := GetCard(tx, id)
		window.Items = append(window.Items, c.Item)
	}
	return window
}

// listInbox puts each campaign where its most urgent item would stand.
func listInbox(tx *store.Tx, assigned func([]byte) bool, f filter) []engine.ItemID {
	type group struct {
		campaign []byte
		due      time.Time
		from, to int // in found
	}
	var groups []group
	var found []engine.ItemID
	for key, data := range inbox.Scan(tx, nil) {
		if !assigned(data) {
			continue
		}
		campaign := key[:len(key)-16]
		due := func() time.Time {
			t, _ := key[len(campaign):].CutTime()
			return t
		}
		if len(f) > 0 && !f.passes(readStub(data), due()) {
			continue
		}
		if len(groups) == 0 || !bytes.Equal(groups[len(groups)-1].campaign, campaign) {
			groups = append(groups, group{campaign: campaign, due: due(), from: len(found)})
		}
		found = append(found, engine.ItemID(key.LastID()))
		groups[len(groups)-1].to = len(found)
	}
	slices.SortStableFunc(groups, func(a, b group) int { return a.due.Compare(b.due) })
	ids := make([]engine.ItemID, 0, len(found))
	for _, g := range groups {
		ids = append(ids, found[g.from:g.to]...)
	}
	return ids
}

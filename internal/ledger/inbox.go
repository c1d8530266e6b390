package ledger

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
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
// nothing: a byte of flags and the change, then assignees, region, campaign and words.
type stub struct {
	flags                   byte
	change                  []byte
	region, campaign, words []byte
	id                      engine.ItemID // set only for a card that may be open
}

const (
	flagged byte = 1 << iota
	escalated
	blocked
	returned
	grouped // other cards may have its change
	snoozed // by the person who asks, so it is never stored
)

const (
	fieldEnd = "\x00"
	nameEnd  = "\x01"
	stubHead = 1 + changeLength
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
	if c.Item.Kind == desk.FailureItem || slices.ContainsFunc(c.Item.Checks, func(found desk.Check) bool { return found.Level == desk.Block }) {
		flags |= blocked
	}
	if c.Item.Returned != "" {
		flags |= returned
	}
	if c.Question != "" {
		flags |= grouped
	}
	it := c.Item
	return append([]byte{flags}, fmt.Sprintf("%-*s", changeLength, it.Change)+strings.Join([]string{
		nameEnd + strings.Join(c.Assignees, nameEnd) + nameEnd,
		fold(it.Region), fold(it.Campaign), fold(it.Title + " " + it.Page + " " + it.Region + " " + it.Campaign),
	}, fieldEnd)...)
}

func readStub(data []byte) (s stub) {
	s.flags, s.change, data = data[0], data[1:stubHead], data[stubHead:]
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
		data = data[stubHead:]
		if last == nil || !bytes.HasPrefix(data, last) {
			last = data[:bytes.IndexByte(data, fieldEnd[0])+1]
			assigned = slices.ContainsFunc(wanted, func(name []byte) bool { return bytes.Contains(last, name) })
		}
		return assigned
	}
}

// A Viewer is whose inbox is listed. The zero value sees every card.
type Viewer struct {
	Names   []string // the assignees that mean them; nil for anyone
	Snoozed Snoozed
	Regions []string // the site's, for the filter
	// Searches, if set, spares the filter the cards that earlier ones have ruled out.
	Searches *Searches
}

// CountInbox counts the viewer's listed cards: those that show, and those that they have snoozed.
func CountInbox(tx *store.Tx, v Viewer) (shown, hidden int) {
	assigned := assignedTo(v.Names)
	for key, data := range inbox.From(tx, nil) {
		switch {
		case !assigned(data):
		case v.hasSnoozed(key):
			hidden++
		default:
			shown++
		}
	}
	return shown, hidden
}

func (v Viewer) hasSnoozed(key store.Key) bool {
	return len(v.Snoozed) > 0 && !v.Snoozed[engine.ItemID(key.LastID())].IsZero()
}

// Inbox returns a window of the viewer's listed cards.
func Inbox(tx *store.Tx, v Viewer, q desk.InboxQuery) desk.Inbox {
	var groups *folder
	if q.Fold {
		groups = newFolder(q.Apart)
	}
	all, urgent := listInbox(tx, v, q, groups)
	around := parseItemID(q.Around)
	ids, urgent := groups.fold(all, urgent, around)
	offset, limit := q.Offset, cmp.Or(max(q.Limit, 0), len(ids))
	if i := slices.Index(ids, around); i >= 0 {
		offset = i - limit/2
	}
	offset = max(min(offset, len(ids)-limit), 0)
	shown := ids[offset:min(offset+limit, len(ids))]
	window := desk.Inbox{Items: make([]desk.Item, 0, len(shown)), Offset: offset, Total: len(ids), Folded: len(all) - len(ids), Urgent: urgent}
	for _, id := range shown {
		c, _ := GetCard(tx, id)
		if until, ok := v.Snoozed[id]; ok {
			c.Item.Snoozed = &until
		}
		c.Item.Same = groups.others(id)
		window.Items = append(window.Items, c.Item)
	}
	return window
}

// listInbox returns the cards in order, and gives each to groups unless that is nil.
func listInbox(tx *store.Tx, v Viewer, q desk.InboxQuery, groups *folder) (ids []engine.ItemID, urgent int) {
	assigned, f := assignedTo(v.Names), parseFilter(tx, q.Filter, v)
	showsSnoozed := q.All || q.WithSnoozed || f.wantsSnoozed
	s := sorter{order: cmp.Or(q.Order, desk.ByUrgency), now: store.Key{}.Time(tx.Now()).LastID()}
	place := -1
	for key, data := range inbox.From(tx, nil) {
		place++
		if f.rulesOut(place) {
			continue
		}
		isSnoozed := v.hasSnoozed(key)
		if !assigned(data) || isSnoozed && !showsSnoozed {
			continue
		}
		campaign := key[:len(key)-16]
		if !f.isEmpty() {
			found := readStub(data)
			found.id = engine.ItemID(key.LastID())
			if isSnoozed {
				found.flags |= snoozed
			}
			due, _ := key[len(campaign):].CutTime()
			passes, lacked := f.try(tx, found, due)
			if lacked != nil {
				lacked.lacking.add(place)
			}
			if !passes {
				continue
			}
		}
		due, id := key[len(campaign):].CutID()
		groups.add(engine.ItemID(id.LastID()), data)
		s.add(row{id: engine.ItemID(id.LastID()), due: due}, campaign, data)
	}
	for _, ended := range f.words {
		v.Searches.remember(tx.Version(), ended)
	}
	return s.list()
}

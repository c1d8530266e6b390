package ledger

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/desk"
)

// A row is a listed card, as far as sorting needs it.
type row struct {
	id   engine.ItemID
	due  uint64 // as in a key
	rank int    // sorts before all else
	text []byte // sorts next
}

func compareRows(a, b row) int {
	if a.rank != b.rank {
		return cmp.Compare(a.rank, b.rank)
	}
	if order := bytes.Compare(a.text, b.text); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.due, b.due), cmp.Compare(a.id, b.id))
}

// A sorter puts cards in an order. It must be given them as the index has them: by campaign, then by due time.
// What it lists by campaign thus needs no sorting, which keeps the default order quick.
type sorter struct {
	order desk.Order
	now   uint64 // as in a key

	sorted    []row // these come first
	grouped   []engine.ItemID
	campaigns []campaignRun
}

// A campaignRun is one campaign's part of [sorter.grouped].
type campaignRun struct {
	name     []byte
	due      uint64 // its earliest
	from, to int
}

// add takes a card with its campaign and stored stub.
func (s *sorter) add(r row, campaign, data []byte) {
	switch s.order {
	case desk.ByDue:
	case desk.ByOldest:
		r.rank = int(r.id)
	case desk.ByNewest:
		r.rank = -int(r.id)
	case desk.ByTitle:
		r.text = readStub(data).words
	case desk.ByRegion:
		r.text = readStub(data).region
	default:
		r.rank = s.urgency(data[0], r.due)
		if r.rank == 0 || s.order == desk.ByCampaign {
			s.addToCampaign(r, campaign)
			return
		}
	}
	s.sorted = append(s.sorted, r)
}

// urgency is lower for what comes sooner, and 0 for a card that does not come first.
func (s *sorter) urgency(flags byte, due uint64) int {
	switch {
	case flags&blocked != 0:
		return -3
	case flags&returned != 0:
		return -2
	case due < s.now:
		return -1
	}
	return 0
}

func (s *sorter) addToCampaign(r row, campaign []byte) {
	if len(s.campaigns) == 0 || !bytes.Equal(s.campaigns[len(s.campaigns)-1].name, campaign) {
		s.campaigns = append(s.campaigns, campaignRun{name: campaign, due: r.due, from: len(s.grouped)})
	}
	if len(s.grouped) == cap(s.grouped) { // append would grow a long list by only a quarter
		s.grouped = slices.Grow(s.grouped, len(s.grouped)+1)
	}
	s.grouped = append(s.grouped, r.id)
	s.campaigns[len(s.campaigns)-1].to = len(s.grouped)
}

// list returns the cards in order, and how many of the first are there for their urgency.
func (s *sorter) list() (ids []engine.ItemID, urgent int) {
	slices.SortFunc(s.sorted, compareRows)
	slices.SortStableFunc(s.campaigns, func(a, b campaignRun) int { return cmp.Compare(a.due, b.due) })
	ids = make([]engine.ItemID, 0, len(s.sorted)+len(s.grouped))
	for _, r := range s.sorted {
		ids = append(ids, r.id)
	}
	if s.order == desk.ByUrgency {
		urgent = len(ids)
	}
	for _, run := range s.campaigns {
		ids = append(ids, s.grouped[run.from:run.to]...)
	}
	return ids, urgent
}

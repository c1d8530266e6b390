package steps

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
)

// named is how many pages a reminder names.
const named = 5

// remind gives each person who has overdue items one notice of them all.
func (s *Steps) remind(tx *store.Tx, _ engine.Call) (engine.Result, error) {
	overdue, total := map[string][]desk.Item{}, 0
	for _, item := range ledger.Inbox(tx, nil, nil, desk.InboxQuery{Filter: "is:overdue"}).Items {
		id, err := strconv.ParseUint(string(item.ID), 10, 64)
		if err != nil || item.Paused || item.Due == nil {
			continue
		}
		card, _ := ledger.GetCard(tx, engine.ItemID(id))
		for _, person := range s.Setup.Settings().Members(card.Assignees) {
			overdue[person] = append(overdue[person], item)
		}
		total++
	}
	for _, person := range slices.Sorted(maps.Keys(overdue)) {
		items := overdue[person]
		slices.SortStableFunc(items, func(a, b desk.Item) int { return a.Due.Compare(*b.Due) })
		var pages []string
		for _, item := range items[:min(len(items), named)] {
			pages = append(pages, cmp.Or(item.Page, item.Title))
		}
		notice := desk.Notice{Kind: desk.NoticeReminder, Text: fmt.Sprintf("%d reviews are overdue: %s", len(items), strings.Join(pages, ", "))}
		if len(items) == 1 {
			notice.Page, notice.Text = items[0].Page, "a review is overdue: "+pages[0]
		} else if len(items) > named {
			notice.Text += fmt.Sprintf(" and %d more", len(items)-named)
		}
		s.Notifier.Tell(tx, []string{person}, notice)
	}
	return engine.Result{Set: engine.Metadata{"overdue": strconv.Itoa(total)}}, nil
}

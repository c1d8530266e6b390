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
	"github.com/signoff/signoff/internal/flow/inbox"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
)

// maxNamed is how many pages a reminder names.
const maxNamed = 5

// remind gives each person who has overdue items one notice of them all.
func (s *Steps) remind(tx *store.Tx, _ engine.Call) (engine.Result, error) {
	overdue, total := map[string][]desk.Item{}, 0
	for _, item := range ledger.Inbox(tx, ledger.Viewer{}, desk.InboxQuery{Filter: "is:overdue"}).Items {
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
		pages := lists.Map(items[:min(len(items), maxNamed)], func(item desk.Item) string { return cmp.Or(item.Page, item.Title) })
		notice := desk.Notice{Kind: desk.NoticeReminder, Text: fmt.Sprintf("%d reviews are overdue: %s", len(items), strings.Join(pages, ", "))}
		if len(items) == 1 {
			notice.Page, notice.Text = items[0].Page, "a review is overdue: "+pages[0]
		} else if len(items) > maxNamed {
			notice.Text += fmt.Sprintf(" and %d more", len(items)-maxNamed)
		}
		s.Notifier.Tell(tx, []string{person}, notice)
	}
	return engine.Result{Set: engine.Metadata{"overdue": strconv.Itoa(total)}}, nil
}

// notifyRejection tells a page's author of its instance's last rejection, unless that went to the translator.
func (s *Steps) notifyRejection(tx *store.Tx, call engine.Call) (engine.Result, error) {
	p, head := subject(tx, call.Instance)
	text := fmt.Sprintf(`"%s" was rejected: %s`, head.Title, cmp.Or(call.Instance.Metadata[inbox.RejectionReason], "no reason was given"))
	var topic notify.Topic
	for _, v := range slices.Backward(head.Verdicts) {
		if v.Instance != call.Instance.Root || !v.Rejected {
			continue
		}
		if v.ToTranslator {
			return engine.Result{}, nil
		}
		what := `"` + cmp.Or(head.Title, p.Path) + `"`
		if v.TakeDown {
			what = "the take-down of " + what
		}
		text, topic = fmt.Sprintf("%s rejected %s: %s", v.Actor, what, v.Comment), notify.Topic{Group: v.Group, Says: v.Actor + " " + v.Comment}
		if v.Quote != "" {
			text += ` (at "` + v.Quote + `")`
		}
		break
	}
	s.Notifier.TellOfGroup(tx, []string{s.Notifier.Author(tx, head)}, topic, desk.Notice{Kind: desk.NoticeRejected, Page: p.Path, Text: text})
	return engine.Result{}, nil
}

// notify tells those in the argument "to", where "author" and "initiator" stand for those people.
func (s *Steps) notify(tx *store.Tx, call engine.Call) (engine.Result, error) {
	p, head := subject(tx, call.Instance)
	to := engine.List(cmp.Or(call.Node.Args["to"], "initiator"))
	for i, name := range to {
		switch {
		case s.Setup.Settings().Knows(name):
		case name == "initiator":
			to[i] = cmp.Or(call.Instance.Initiator, site.Admins)
		case name == "author":
			to[i] = s.Notifier.Author(tx, head)
		}
	}
	fields := []string{"{page}", p.Path, "{title}", head.Title, "{region}", p.Region}
	for key, value := range call.Instance.Metadata {
		fields = append(fields, "{"+key+"}", value)
	}
	text := strings.NewReplacer(fields...).Replace(cmp.Or(call.Node.Args["text"], call.Node.Name()))
	s.Notifier.Tell(tx, to, desk.Notice{Kind: desk.NoticeMessage, Page: p.Path, Text: text})
	return engine.Result{}, nil
}

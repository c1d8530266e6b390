package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
)

// mostNamed is how many of those whom a set waits for are named.
const mostNamed = 3

// SetWait says whom a set with a live instance waits for, or is "".
func (v View) SetWait(set ledger.Page) string {
	if !set.IsSet() || !v.Engine.HasLive(v.Tx, set.ID.Key()) {
		return ""
	}
	var whom []string
	for card := range ledger.OpenCards(v.Tx, set.ID) {
		whom = append(whom, fmt.Sprintf("%s at %s of %s", card.Item.Assignee, card.Item.Step, set.Path))
	}
	if len(whom) == 0 {
		whom = v.memberWaits(ledger.GetRevision(v.Tx, set.Head))
	}
	switch {
	case len(whom) == 0:
		return ""
	case len(whom) > mostNamed:
		whom = append(whom[:mostNamed], "others")
	}
	return Waits + strings.Join(whom, " and ")
}

// memberWaits returns who keeps the members of a set from going live. It stops after more than are named.
func (v View) memberWaits(set ledger.Revision) (whom []string) {
	for _, m := range set.Going() {
		head := ledger.GetRevision(v.Tx, m.Revision)
		verdict, rejected := head.Rejection()
		switch {
		case len(whom) > mostNamed:
			return whom
		case ledger.GetLive(v.Tx, m.Page).Released(head.CountsAs()):
		case m.Unreadable:
			whom = append(whom, fmt.Sprintf("%s to mend %s, which cannot be read", v.Notifier.Author(v.Tx, head), m.Path))
		case rejected:
			whom = append(whom, fmt.Sprintf("%s to mend %s, which %s rejected", v.Notifier.Author(v.Tx, head), m.Path, verdict.Actor))
		default:
			whom = append(whom, lists.Map(v.pendingSteps(m.Page), func(step string) string { return step + " of " + m.Path })...)
		}
	}
	return whom
}

// waitOfSets says what a page waits for because a set that has it is under review, or is "".
func (v View) waitOfSets(p ledger.Page) string {
	for _, id := range ledger.SetsOf(v.Tx, p.ID) {
		set, _ := ledger.GetPage(v.Tx, id)
		if wait := v.SetWait(set); wait != "" {
			return wait + "; it goes with the rest of " + set.Path
		}
	}
	return ""
}

// setStatus is the status of a set that has no running workflow: that of the member which is furthest from live.
func (v View) setStatus(set ledger.Revision) (status desk.Status, detail string) {
	up := 0
	for _, m := range set.Going() {
		p, _ := ledger.GetPage(v.Tx, m.Page)
		c := v.Of(p)
		switch waiting := cmp.Or(c.Live.Next, c.Live.Due); {
		case m.IsMetBy(v.Tx, c.Live.Current) && !publish.Delivered(v.Settings, p, c.Live):
			return desk.Scheduled, "on its way to the agents"
		case m.IsMetBy(v.Tx, c.Live.Current):
			up++
		case m.IsMetBy(v.Tx, waiting):
			detail, _ = v.releaseWait(c, waiting)
			return desk.Scheduled, detail
		case c.Live.Current == nil || c.Live.IsLive():
			return desk.Unreviewed, `no workflow is at work on it; "signoff start" starts one`
		}
	}
	if up == 0 {
		return desk.Unpublished, ""
	}
	return desk.Live, ""
}

// memberWait says what keeps another member of a release's set from being due.
func (v View) memberWait(wait *publish.Wait) (detail, holder string) {
	other := v.Of(wait.Other)
	if other.Live.Next != nil {
		detail, holder = v.releaseWait(other, other.Live.Next)
		return fmt.Sprintf("waits for %s of %s, which %s", other.Page.Path, ledger.SetPath(wait.Set), detail), holder
	}
	if holder = assignees(slices.Collect(ledger.OpenCards(v.Tx, other.Page.ID))); holder != "" {
		return fmt.Sprintf("waits for %s: %s", holder, wait), holder
	}
	return fmt.Sprintf(`waits for an admin: %s, which is no longer on its way; "signoff publish" puts either live`, wait), site.Admins
}

// DescribeMember says where a member stands apart from its set, after a separator. It is "" if there is nothing to say.
func (v View) DescribeMember(p ledger.Page, m ledger.Member) string {
	head, live := ledger.GetRevision(v.Tx, m.Revision), ledger.GetLive(v.Tx, m.Page)
	verdict, rejected := head.Rejection()
	state := ""
	switch steps := v.pendingSteps(p.ID); {
	case live.IsLive() && live.Current.Revision == head.CountsAs():
		state = "live"
	case live.Released(head.CountsAs()):
		state = "approved"
	case rejected:
		state = "rejected by " + verdict.Actor
	case len(steps) > 0:
		state = "also with " + strings.Join(steps, " and ")
	}
	return strings.Join(append([]string{""}, lists.Filter([]string{head.Title, state}, func(s string) bool { return s != "" })...), " · ")
}

// ExplainSet tells the reader of a set what a decision on it covers or, with no open item, where it stands.
func (v View) ExplainSet(set ledger.Revision, c ledger.Card) string {
	switch {
	case c.Listed() && c.Item.TakeDown:
		return fmt.Sprintf("One decision covers all %d, and they come down together.", len(set.Members))
	case c.Listed():
		return fmt.Sprintf("One decision covers all %d. They go live together, each once its own region has approved it.", len(set.Going()))
	}
	p, _ := ledger.GetPage(v.Tx, set.Page)
	page := v.Page(v.Of(p))
	return strings.TrimSuffix(fmt.Sprintf("This set is %s: %s", page.Status, page.Detail), ": ") + "."
}

package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// linkWait names the page that a release waits for because of a link, and what would end the wait.
func (v View) linkWait(c Copy, wait *publish.Wait) (detail, holder string) {
	other := v.Of(wait.Other)
	reviews := slices.Collect(ledger.OpenCards(v.Tx, other.Page.ID))
	verdict, rejected := other.Head.Rejection()
	remedy := "remove the link"
	if wait.Need.Back {
		remedy = "change that page"
	}
	if wait.Need.Above {
		remedy = "move the page"
	}
	if !wait.Need.Fatal {
		remedy += `, or an admin runs "signoff publish" on ` + wait.From
	}
	switch parents := v.Settings.Ancestors(c.Page.Region); {
	case c.Live.Due.Back:
		return fmt.Sprintf("waits for an admin: %s; roll that page back too", wait), site.Admins
	case c.Page.IsMaster() && !other.Live.IsUp() && len(reviews) == 0:
		holder = v.Notifier.Author(v.Tx, c.Head)
		return fmt.Sprintf("waits for %s: %s, and the build would fail without it; bring that page in, or remove the link", holder, wait), holder
	case other.Page.Head == 0 && !other.Page.Awaited && other.Page.Retired == "" && len(parents) > 0:
		holder = strings.Join(v.Settings.Approvers(parents[0], ""), ", ")
		return fmt.Sprintf("waits for %s: %s, which comes when %s has approved it", holder, wait, parents[0]), holder
	case other.Page.ID == 0 || other.Page.Gone || other.Page.Retired != "":
		holder = v.Notifier.Author(v.Tx, c.Head)
		why := cmp.Or(other.Page.Retired, "the region does not have it")
		return fmt.Sprintf("waits for %s: %s, and %s; bring that page in, or %s", holder, wait, why, remedy), holder
	case len(reviews) > 0:
		holder = assignees(reviews)
	case rejected:
		holder = v.Notifier.Author(v.Tx, other.Head)
		return fmt.Sprintf("waits for %s: %s, and %s rejected that page; mend it, or %s", holder, wait, verdict.Actor, remedy), holder
	case other.Live.Next != nil:
		return fmt.Sprintf("waits for the appointment of another page: %s; they go live together", wait), ""
	case other.Live.Approved == other.Head.CountsAs():
		return fmt.Sprintf("waits for an admin: %s; publish that page, or %s", wait, remedy), site.Admins
	case ledger.GetOwed(v.Tx, other.Page.ID).Events != 0 && v.Engine != nil && !v.Engine.HasLive(v.Tx, other.Page.ID.Key()):
		return fmt.Sprintf("waits for an admin: %s, and no review of that page has started; have a launcher take it, or %s", wait, remedy), site.Admins
	default:
		holder = strings.Join(v.Settings.Approvers(other.Page.Region, ""), ", ")
	}
	return fmt.Sprintf("waits for %s: %s; it goes live when that page does", holder, wait), holder
}

// campaignWait says who can let an approved campaign go live.
func (v View) campaignWait(held ledger.HeldBy) (detail, holder string) {
	p, _ := ledger.GetPage(v.Tx, held.Page)
	head, why := ledger.GetRevision(v.Tx, p.Head), "its campaign is held while "+held.Why
	if verdict, rejected := head.Rejection(); rejected {
		holder = v.Notifier.Author(v.Tx, head)
		return fmt.Sprintf("waits for %s: %s, and %s rejected that page", holder, why, verdict.Actor), holder
	}
	if holder = assignees(slices.Collect(ledger.OpenCards(v.Tx, p.ID))); p.ID != 0 && holder != "" {
		return fmt.Sprintf("waits for %s: %s", holder, why), holder
	}
	return "waits for another page: " + why, ""
}

// awaitedByLink says which approved page or campaign waits for p because of a link, or is "".
func (v View) awaitedByLink(p ledger.Page) string {
	for _, id := range ledger.Awaiting(v.Tx, p.Path) {
		due := ledger.GetLive(v.Tx, id).Due
		i := slices.IndexFunc(due.Needs, func(n ledger.Need) bool { return n.Path == p.Path && !n.IsMet(v.Tx) })
		if i >= 0 && due.Needs[i].Above {
			return fmt.Sprintf("%s is approved, and waits for this page above it.", due.Path)
		}
		if i >= 0 {
			return fmt.Sprintf("%s is approved, and waits for this page because of a link.", due.Path)
		}
	}
	for held := range ledger.HeldThoughApproved(v.Tx) {
		if held.Page == p.ID {
			return fmt.Sprintf("The campaign %s is approved everywhere, and waits for this page.", held.Campaign)
		}
	}
	return ""
}

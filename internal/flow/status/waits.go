package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/gate"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// Waits starts the detail of a page that is approved, and waits for somebody else.
const Waits = "waits for "

// releaseWait says what an approved release waits for, and who must act, if anybody.
func (v View) releaseWait(c Copy, r *ledger.Release) (detail, holder string) {
	at := "on " + r.NotBefore.In(v.Settings.Zone(c.Page.Region)).Format("Mon 2 Jan 2006 at 15:04 MST")
	switch {
	case r == c.Live.Due:
		return v.fileWait(c)
	case r.Suspended != "":
		return IsSuspended + publish.Explanations[r.Suspended], site.Admins
	case r.Hold == "":
		return "goes live " + at, ""
	}
	switch held := ledger.GetHeldBy(v.Tx, r.Hold); {
	case held.Why != "":
		return v.campaignWait(held)
	case r.NotBefore.After(v.Tx.Now()):
		return "goes live " + at + ", if every region has approved its campaign", ""
	}
	return "goes live when every region has approved its campaign", ""
}

// fileWait names the page that is live with another version of a shared file, and what would end the wait.
func (v View) fileWait(c Copy) (detail, holder string) {
	wait := publish.WaitsFor(v.Tx, v.Settings, c.Page, c.Live)
	if wait == nil {
		return `goes live at the next "signoff sync"`, ""
	}
	if wait.Set != 0 {
		return v.memberWait(wait)
	}
	if wait.Gated.Path != "" {
		return v.assetWait(wait)
	}
	if wait.Need != nil {
		return v.linkWait(c, wait)
	}
	other := v.Of(wait.Other)
	reviews := slices.Collect(ledger.OpenCards(v.Tx, other.Page.ID))
	verdict, rejected := other.Head.Rejection()
	switch {
	case c.Live.Due.Back:
		return fmt.Sprintf("waits for an admin: %s; roll that page back too, or unpublish it", wait), site.Admins
	case rejected:
		holder = v.Notifier.Author(v.Tx, c.Head)
		return fmt.Sprintf("waits for %s: %s, and %s rejected its change; put the file back or give this page its own, or an admin unpublishes that page", holder, wait, verdict.Actor), holder
	case len(reviews) > 0:
		holder = assignees(reviews)
	case other.Page.Family == "" || other.Page.Gone:
		return fmt.Sprintf("waits for an admin: %s, and is no longer reviewed; unpublish that page", wait), site.Admins
	case other.Live.Next != nil:
		return fmt.Sprintf("waits for the appointment of another page: %s; they go live together", wait), ""
	default:
		holder = strings.Join(v.Settings.Approvers(other.Page.Region, ""), ", ")
	}
	return fmt.Sprintf("waits for %s: %s; they go live together when both are approved", holder, wait), holder
}

// includerWait names the page that includes a copy, and keeps its release from its address. It is "" if there is none.
func (v View) includerWait(c Copy) (detail, holder string) {
	includer, isHeld := publish.HeldByIncluder(v.Tx, v.Settings, c.Page, c.Live)
	if !isHeld {
		return "", ""
	}
	other := v.Of(includer)
	if verdict, rejected := other.Head.Rejection(); rejected {
		holder = v.Notifier.Author(v.Tx, c.Head)
		return fmt.Sprintf("waits for %s: %s includes this page, and %s rejected its change; put the text back, or take the include out", holder, other.Page.Path, verdict.Actor), holder
	}
	holder = cmp.Or(assignees(slices.Collect(ledger.OpenCards(v.Tx, other.Page.ID))), strings.Join(v.Settings.Approvers(other.Page.Region, ""), ", "))
	return fmt.Sprintf("waits for %s: %s includes this page, and is not yet live with this version", holder, other.Page.Path), holder
}

// assetWait says what keeps an asset's own workflow from publishing the version that a release shows.
func (v View) assetWait(wait *publish.Wait) (detail, holder string) {
	asset := v.Of(wait.Other)
	verdict, rejected := asset.Head.Rejection()
	reviews := slices.Collect(ledger.OpenCards(v.Tx, asset.Page.ID))
	switch {
	case asset.Page.ID != 0 && (asset.Page.Gone || asset.Head.Hash != wait.Gated.Hash):
		return fmt.Sprintf("waits for its next revision: %s, and which has changed since", wait), ""
	case rejected:
		holder = v.Notifier.Author(v.Tx, asset.Head)
		return fmt.Sprintf("waits for %s: it shows %s, which %s rejected; change that file, or take it out of the page", holder, site.AssetName(wait.Gated.Path), verdict.Actor), holder
	case len(reviews) > 0:
		holder = assignees(reviews)
		return fmt.Sprintf("waits for %s: %s", holder, wait), holder
	case asset.Live.Next != nil:
		detail, holder = v.releaseWait(asset, asset.Live.Next)
		return fmt.Sprintf("waits for %s, which %s", site.AssetName(wait.Gated.Path), detail), holder
	}
	return fmt.Sprintf("waits for an admin: %s; start that workflow on the file again, or retry it if it has failed", wait), site.Admins
}

// MasterWait says what a master's release waits for, or is "".
func (v View) MasterWait(p ledger.Page) string {
	c := v.Of(p)
	waiting := cmp.Or(c.Live.Next, c.Live.Due)
	if waiting == nil {
		return ""
	}
	detail, _ := v.releaseWait(c, waiting)
	return detail
}

// reviewWait says whom a revision still waits for, if one of its reviews has approved it or it is in a set. Otherwise it is "".
func (v View) reviewWait(c Copy) string {
	if c.Page.IsSet() {
		return v.SetWait(c.Page)
	}
	if wait := v.waitOfSets(c.Page); wait != "" || len(c.Head.Verdicts) == 0 {
		return wait
	}
	for card := range ledger.OpenCards(v.Tx, c.Page.ID) {
		if card.Item.Returned == desk.AfterSendBack { // whoever approved it is asked again
			return ""
		}
	}
	var approvers []string
	for _, in := range v.Engine.Live(v.Tx, c.Page.ID.Key()) {
		approvers = append(approvers, c.Head.Approvers(in.ID, false)...)
	}
	others := v.pendingSteps(c.Page.ID)
	if len(approvers) == 0 || len(others) == 0 {
		return ""
	}
	return fmt.Sprintf("waits for %s; %s approved it", strings.Join(others, " and "), strings.Join(approvers, ", "))
}

// pendingSteps returns who or what is at work on a page, and at which step.
func (v View) pendingSteps(id ledger.PageID) (steps []string) {
	for _, in := range v.Engine.Live(v.Tx, id.Key()) {
		if !v.Engine.Polls(v.Tx, in.ID, gate.PublishStep) && len(v.Engine.OpenItems(v.Tx, in.ID)) == 0 {
			steps = append(steps, fmt.Sprintf("%s at %s", in.Model, in.Step))
		}
	}
	for card := range ledger.OpenCards(v.Tx, id) {
		steps = append(steps, fmt.Sprintf("%s at %s", card.Item.Assignee, card.Item.Step))
	}
	return steps
}

// ExplainWaits tells a page's reviewer whom it waits for although it has an
// approval, or else that another page waits for this one. It is "" if neither is so.
func (v View) ExplainWaits(p ledger.Page) string {
	c := v.Of(p)
	if wait := v.reviewWait(c); wait != "" {
		return "This page " + wait + "."
	}
	if c.Live.Due != nil && c.Live.Due.Revision == c.Head.CountsAs() {
		wait, _ := v.fileWait(c)
		return "This page is approved, and " + wait + "."
	}
	for _, pin := range c.Live.Pins() {
		waiting := ledger.Awaiting(v.Tx, pin.Path)
		if len(waiting) == 0 || waiting[0] == p.ID || slices.Contains(c.Head.Pins(), pin) {
			continue
		}
		other, _ := ledger.GetPage(v.Tx, waiting[0])
		if publish.WaitsFor(v.Tx, v.Settings, other, ledger.GetLive(v.Tx, other.ID)) != nil {
			return fmt.Sprintf("Other approved pages wait for this one, since they share %s.", pin.Path)
		}
	}
	return v.awaitedByLink(p)
}

// Appointments returns what is to happen to a page, in order.
func (v View) Appointments(p ledger.Page) (all []desk.Appointment) {
	l := ledger.GetLive(v.Tx, p.ID)
	add := func(r *ledger.Release, action desk.Action, at time.Time, hold string) {
		rev := ledger.GetRevision(v.Tx, r.Revision)
		a := desk.Appointment{
			Page: p.Path, Title: rev.Title, Region: p.Region, Campaign: p.Campaign, Action: action, Held: hold != "",
			Revision: string(rev.Hash), Newest: r.Revision == ledger.GetRevision(v.Tx, p.Head).CountsAs(), By: r.By,
		}
		if action == desk.Publish {
			a.Suspended = publish.Explanations[r.Suspended]
		}
		if a.Held {
			a.HeldBy = ledger.GetHeldBy(v.Tx, hold).Why
		}
		at = at.In(v.Settings.Zone(p.Region))
		if at.After(v.Tx.Now()) || !at.IsZero() && hold == "" {
			a.At = &at
		}
		all = append(all, a)
	}
	if l.IsLive() && !l.Current.Until.IsZero() {
		add(l.Current, desk.Unpublish, l.Current.Until, "")
	}
	if l.Next != nil {
		add(l.Next, desk.Publish, l.Next.NotBefore, l.Next.Hold)
		if !l.Next.Until.IsZero() {
			add(l.Next, desk.Unpublish, l.Next.Until, "")
		}
	}
	return all
}

// IsSuspended begins the detail of a page whose appointment is suspended.
const IsSuspended = "is suspended: "

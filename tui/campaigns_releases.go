package tui

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/plural"
)

// moment gives a time in its own zone, which for an appointment is its region's.
func (ui *session) moment(t time.Time) string {
	if t.Year() != ui.now().Year() {
		return t.Format("Mon Jan 2 2006 15:04 MST")
	}
	return t.Format("Mon Jan 2 15:04 MST")
}

func (ui *session) countdown(t time.Time) string {
	return ui.moment(t) + " (in " + shortDuration(t.Sub(ui.now())) + ")"
}

// actionWords are how an appointment's action is spoken of.
var actionWords = map[desk.Action]struct{ doing, does, ifCancelled string }{
	desk.Publish:   {"going live", "goes live", "What was approved will not go live, and what is live now stays."},
	desk.Unpublish: {"coming down", "comes down", "What is live stays, with no end date."},
}

// appointed says what an appointment does and when, as the end of a sentence.
func (ui *session) appointed(a desk.Appointment) string {
	words := actionWords[a.Action].does
	switch {
	case a.Suspended != "":
		return "is suspended: " + a.Suspended
	case a.HeldBy != "":
		return "is held with its campaign"
	case a.At != nil && a.Held:
		return words + " " + ui.countdown(*a.At) + " if every region has approved"
	case a.At != nil:
		return words + " " + ui.countdown(*a.At)
	case a.Held:
		return words + " once every region has approved"
	}
	return words + " now"
}

// approvedVersion names the revision of an appointment, as the start of a sentence.
func approvedVersion(a desk.Appointment, current bool) string {
	name := "An earlier version"
	if current {
		name = "This version"
	}
	if len(a.By) > 0 {
		name += ", approved by " + strings.Join(a.By, " and ") + ","
	}
	return name
}

// appointments returns those of the campaign, or of the site, that are wanted, soonest first.
func (c *campaigns) appointments(wanted func(desk.Appointment) bool) []desk.Appointment {
	return filter(c.scheduled.value, func(a desk.Appointment) bool {
		return (c.scope.campaign == "" || a.Campaign == c.scope.campaign) && wanted(a)
	})
}

// controls are the keys with which an admin changes what is live, and when.
func (c *campaigns) controls() []binding {
	if !c.ui.overview.Admin {
		return nil
	}
	page := c.page()
	appointed := slices.ContainsFunc(c.scheduled.value, func(a desk.Appointment) bool {
		return a.Page == page.Page || a.Campaign != "" && a.Campaign == c.scope.campaign
	})
	return []binding{
		keyLaunch.to(c.askLaunch).onlyIf(c.campaign().Held),
		keyReschedule.to(func() { c.pickSlot("Move", c.askMove) }).asWhile(!appointed, "set time").onlyIf(c.scope.campaign != "" || appointed),
		keyUnschedule.to(func() { c.pickSlot("Call off", c.askCancel) }).onlyIf(appointed),
		keyRollback.to(c.askRollback).onlyIf(page.LiveRevision != ""),
		keyRollOut.to(c.ui.askRollout),
	}
}

func (c *campaigns) askLaunch() {
	ui, id := c.ui, c.scope.campaign
	if id == "" {
		ui.warn("There is no campaign here.")
		return
	}
	if one := c.campaign(); one.ID != "" && !one.Held {
		ui.warn("This campaign is not held: each page goes live as it is approved.")
		return
	}
	waiting := len(c.appointments(func(a desk.Appointment) bool { return a.Held }))
	consequence := "The hold ends for " + plural.Count(waiting, "approved page") + ", and the rest go live as they are approved. A page with a time of its own keeps it."
	ui.askToConfirm("Release "+id+" now?", consequence, "release it", func(d *dialog) {
		submit(ui, d, "Releasing", func(ctx context.Context, at Desk) (desk.Campaign, error) { return at.ReleaseCampaign(ctx, id) }, func(one desk.Campaign) {
			ui.tell("Released " + id + ": " + itoa(one.Live) + " of " + plural.Count(one.Pages, "page") + " live.")
		})
	})
}

func (c *campaigns) askRollback() {
	ui := c.ui
	page := c.page()
	if page.LiveRevision == "" {
		ui.warn("This page is not live, so there is nothing to roll back.")
		return
	}
	ui.askToConfirm("Roll back this page?", docview.PageName(page.Page)+" goes back at once to the version that was live before. Its file is not changed.", "roll back", func(d *dialog) {
		submit(ui, d, "Rolling back", func(ctx context.Context, at Desk) (desk.Page, error) { return at.Rollback(ctx, page.Page) }, func(desk.Page) {
			ui.tell("Rolled back " + page.Page + ".")
		})
	})
}

// A slot is appointments that can be changed together.
type slot struct {
	name string
	desk.Rescheduling
}

// pickSlot asks which appointments are meant: the page's, or the campaign's,
// which its pages get as they are approved.
func (c *campaigns) pickSlot(verb string, then func(slot)) {
	page := c.page()
	id := c.scope.campaign
	var own, all []slot
	for _, action := range []desk.Action{desk.Publish, desk.Unpublish} {
		if len(c.appointments(func(a desk.Appointment) bool { return a.Action == action && a.Page == page.Page })) > 0 {
			own = append(own, slot{"this page " + actionWords[action].doing, desk.Rescheduling{Pages: []string{page.Page}, Action: action}})
		}
		if id != "" {
			all = append(all, slot{"all of " + id + " " + actionWords[action].doing, desk.Rescheduling{Campaign: id, Action: action}})
		}
	}
	slots := append(own, all...)
	if len(slots) == 0 {
		c.ui.refuse("Nothing is scheduled", "This page has no appointment.")
		return
	}
	c.ui.choose(verb+" which?", mapped(slots, func(s slot) line { return put(normal, s.name) }), 0, func(i int) { then(slots[i]) })
}

func (c *campaigns) askMove(s slot) {
	example := c.ui.now().AddDate(0, 0, 7).Format(time.DateOnly) + " 09:00, friday 9:00 or 2h"
	c.ui.ask("Move "+s.name, "move", []question{textQuestion("to", "To, in the region's time zone unless you name one", example, true)}, func(d *dialog, answers map[string]string) {
		s.To = answers["to"]
		c.reschedule(d, s, "Moved ")
	})
}

func (c *campaigns) askCancel(s slot) {
	c.ui.askToConfirm("Call off "+s.name+"?", actionWords[s.Action].ifCancelled, "call it off", func(d *dialog) { c.reschedule(d, s, "Called off ") })
}

func (c *campaigns) reschedule(d *dialog, s slot, done string) {
	submit(c.ui, d, "Saving", func(ctx context.Context, at Desk) ([]desk.Page, error) { return at.Reschedule(ctx, s.Rescheduling) },
		func([]desk.Page) { c.ui.tell(done + s.name + ".") })
}

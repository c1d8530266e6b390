package tui

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/dates"
	"github.com/signoff/signoff/internal/text/plural"
)

func (r *review) delegate() {
	if r.decidable() {
		r.askDelegate(r.withGroup(r.item()))
	} else {
		r.ui.refuse("Nothing to delegate", r.whyNotDecidable())
	}
}

func (r *review) sendBack() {
	switch it := r.item(); {
	case !r.decidable():
		r.ui.refuse("Nothing to send back", r.whyNotDecidable())
	case !it.CanBack:
		r.ui.refuse("This cannot be sent back", "Nobody had this page before the step “"+it.Step+"”.")
	default:
		r.askBack(r.withGroup(it))
	}
}

func (ui *session) colleagues() []string {
	return slices.DeleteFunc(slices.Clone(ui.overview.People), func(p string) bool { return p == ui.overview.Person })
}

func (r *review) askDelegate(it desk.Item) {
	name := nameRow(it)
	questions := []question{textQuestion("to", "To", "a person or a group", true), textQuestion("comment", "Comment", "what they should know", false)}
	questions[0].Options = append(r.ui.colleagues(), r.ui.overview.Groups...)
	r.ui.ask("Delegate "+name, "delegate", questions, func(d *dialog, answers map[string]string) {
		r.handOver(d, it, answers["to"], answers["comment"], "Delegated "+name+" to "+answers["to"]+".")
	})
}

func (r *review) askBack(it desk.Item) {
	name := nameRow(it)
	questions := []question{textQuestion("comment", "Comment", "what they should look at again", false)}
	r.ui.ask("Send "+name+" back a step", "send back", questions, func(d *dialog, answers map[string]string) {
		r.handOver(d, it, "", answers["comment"], "Sent "+name+" back a step.")
	})
}

func (r *review) handOver(d *dialog, it desk.Item, to, comment, told string) {
	items := unfold(it)
	submit(r.ui, d, "Handing it on", func(ctx context.Context, at Desk) (outcomes []desk.Outcome, err error) {
		for _, one := range items {
			o, err := at.HandOver(ctx, desk.Handover{Item: desk.Ref(one.ID), To: to, Comment: comment})
			if err != nil {
				return nil, err
			}
			if one.ID == it.ID && o.Refusal != "" {
				return nil, errors.New(o.Message)
			}
			outcomes = append(outcomes, o)
		}
		return outcomes, nil
	}, func(outcomes []desk.Outcome) {
		done, refused := splitOutcomes(items, outcomes)
		r.advance(done...)
		r.ui.tell(told)
		r.decisions.reportRefusals("Not handed on: "+plural.Count(len(refused), "page"), refused)
	})
}

// away names a deputy or, for a person who is away, offers to end that.
func (ui *session) away() {
	if ui.overview.Auditor {
		ui.refuse("There is nothing to hand over", readOnly)
		return
	}
	if a := ui.overview.Absence; a != nil {
		d := &dialog{title: put(normal, "Are you back?"), body: func(w, _ int) []line {
			return put(normal, a.Deputy+" gets your items as well"+ui.until(a.Until)+".").wrap(w)
		}}
		d.bindings = []binding{
			keyYes.to(func() { ui.setAbsence(d, desk.Absence{}, "Welcome back. Your items are yours alone again.") }).irreversible().as("I am back"),
			keyCancel.to(ui.closeDialog).as("still away"), keyNo.to(ui.closeDialog).quiet(),
		}
		ui.dialog = d
		return
	}
	example := ui.now().AddDate(0, 0, 7).Format(time.DateOnly) + ", monday or 3d"
	questions := []question{textQuestion("deputy", "Deputy", "who gets your items, old and new", true), textQuestion("back", "Back on", example, false)}
	questions[0].Options = ui.colleagues()
	ui.ask("I am away", "save", questions, func(d *dialog, answers map[string]string) {
		a := desk.Absence{Deputy: answers["deputy"]}
		if answers["back"] != "" {
			until, err := dates.Relative(answers["back"], ui.now())
			if err == nil && !until.After(ui.now()) {
				err = errors.New("that time has passed; write one to come, such as " + example)
			}
			if err != nil {
				d.fault = err.Error()
				return
			}
			a.Until = &until
		}
		ui.setAbsence(d, a, a.Deputy+" now gets your items as well"+ui.until(a.Until)+".")
	})
}

func (ui *session) setAbsence(d *dialog, a desk.Absence, told string) {
	submit(ui, d, "Saving", func(ctx context.Context, at Desk) ([]desk.Absence, error) { return at.SetAbsence(ctx, a) }, func([]desk.Absence) {
		ui.overview.Absence = &a
		if a.Deputy == "" {
			ui.overview.Absence = nil
		}
		ui.tell(told)
	})
}

func (ui *session) until(t *time.Time) string {
	if t == nil {
		return ""
	}
	return " until " + t.In(ui.now().Location()).Format("Jan 2")
}

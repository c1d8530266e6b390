package tui

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/dates"
)

func text(name, label, example string, required bool) question {
	return question{FormField: desk.FormField{Name: name, Label: label, Kind: desk.TextField, Required: required}, example: example}
}

// submit makes the change that a dialog asked about. A refusal is shown in the
// dialog, and what was typed after the answer is dropped.
func submit[T any](m *model, d *dialog, doing string, change func(context.Context, Desk) (T, error), done func(T)) {
	write(m, doing, change, func(result T, err error) {
		if err != nil {
			m.queue, d.fault = nil, err.Error()
			return
		}
		m.closeDialog()
		done(result)
	})
}

func (r *review) delegate() {
	if r.open() {
		r.m.askDelegate(r.item())
	} else {
		r.m.refuse("Nothing to delegate", r.closed())
	}
}

func (r *review) sendBack() {
	switch it := r.item(); {
	case !r.open():
		r.m.refuse("Nothing to send back", r.closed())
	case !it.CanBack:
		r.m.refuse("This cannot be sent back", "Nobody had this page before the step “"+it.Step+"”.")
	default:
		r.m.askBack(it)
	}
}

func (m *model) colleagues() []string {
	return slices.DeleteFunc(slices.Clone(m.overview.People), func(p string) bool { return p == m.overview.Person })
}

func (m *model) askDelegate(it desk.Item) {
	name := mention(it.Title, it.Page)
	questions := []question{text("to", "To", "a person or a group", true), text("comment", "Comment", "what they should know", false)}
	questions[0].Options = append(m.colleagues(), m.overview.Groups...)
	m.ask("Delegate "+name, "delegate", questions, func(d *dialog, answers map[string]string) {
		m.hand(d, it, answers["to"], answers["comment"], "Delegated "+name+" to "+answers["to"]+".")
	})
}

func (m *model) askBack(it desk.Item) {
	name := mention(it.Title, it.Page)
	questions := []question{text("comment", "Comment", "what they should look at again", false)}
	m.ask("Send "+name+" back a step", "send back", questions, func(d *dialog, answers map[string]string) {
		m.hand(d, it, "", answers["comment"], "Sent "+name+" back a step.")
	})
}

func (m *model) hand(d *dialog, it desk.Item, to, comment, told string) {
	submit(m, d, "Handing it on", func(ctx context.Context, at Desk) (desk.Outcome, error) {
		o, err := at.HandOver(ctx, desk.Handover{Item: desk.Ref(it.ID), To: to, Comment: comment})
		if err == nil && o.Refusal != "" {
			err = errors.New(o.Message)
		}
		return o, err
	}, func(desk.Outcome) {
		m.advance(map[desk.ItemID]bool{it.ID: true})
		m.tell(told)
	})
}

// away names a deputy or, for a person who is away, offers to end that.
func (m *model) away() {
	if m.overview.Auditor {
		m.refuse("There is nothing to hand over", readOnly)
		return
	}
	if a := m.overview.Absence; a != nil {
		d := &dialog{title: put(normal, "Are you back?"), body: func(w, _ int) []line {
			return put(normal, a.Deputy+" gets your items as well"+m.until(a.Until)+".").wrap(w)
		}}
		d.bindings = []binding{
			keyYes.to(func() { m.setAbsence(d, desk.Absence{}, "Welcome back. Your items are yours alone again.") }).irreversible().as("I am back"),
			keyCancel.to(m.closeDialog).as("still away"), keyNo.to(m.closeDialog).quiet(),
		}
		m.dialog = d
		return
	}
	example := m.now().AddDate(0, 0, 7).Format(time.DateOnly) + ", monday or 3d"
	questions := []question{text("deputy", "Deputy", "who gets your items, old and new", true), text("back", "Back on", example, false)}
	questions[0].Options = m.colleagues()
	m.ask("I am away", "save", questions, func(d *dialog, answers map[string]string) {
		a := desk.Absence{Deputy: answers["deputy"]}
		if answers["back"] != "" {
			until, err := dates.Relative(answers["back"], m.now())
			if err == nil && !until.After(m.now()) {
				err = errors.New("that time has passed; write one to come, such as " + example)
			}
			if err != nil {
				d.fault = err.Error()
				return
			}
			a.Until = &until
		}
		m.setAbsence(d, a, a.Deputy+" now gets your items as well"+m.until(a.Until)+".")
	})
}

func (m *model) setAbsence(d *dialog, a desk.Absence, told string) {
	submit(m, d, "Saving", func(ctx context.Context, at Desk) ([]desk.Absence, error) { return at.SetAbsence(ctx, a) }, func([]desk.Absence) {
		m.overview.Absence = either(a.Deputy == "", nil, &a)
		m.tell(told)
	})
}

func (m *model) until(t *time.Time) string {
	if t == nil {
		return ""
	}
	return " until " + t.In(m.now().Location()).Format("Jan 2")
}

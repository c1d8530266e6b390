package tui

import (
	"context"
	"errors"
	"slices"

	"github.com/signoff/signoff/internal/desk"
)

func (r *review) delegate() {
	if r.decidable() {
		r.askDelegate(r.item())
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
		r.askBack(it)
	}
}

func (ui *session) colleagues() []string {
	return slices.DeleteFunc(slices.Clone(ui.overview.People), func(p string) bool { return p == ui.overview.Person })
}

func (r *review) askDelegate(it desk.Item) {
	name := mention(it.Title, it.Page)
	questions := []question{textQuestion("to", "To", "a person or a group", true), textQuestion("comment", "Comment", "what they should know", false)}
	questions[0].Options = append(r.ui.colleagues(), r.ui.overview.Groups...)
	r.ui.ask("Delegate "+name, "delegate", questions, func(d *dialog, answers map[string]string) {
		r.handOver(d, it, answers["to"], answers["comment"], "Delegated "+name+" to "+answers["to"]+".")
	})
}

func (r *review) askBack(it desk.Item) {
	name := mention(it.Title, it.Page)
	questions := []question{textQuestion("comment", "Comment", "what they should look at again", false)}
	r.ui.ask("Send "+name+" back a step", "send back", questions, func(d *dialog, answers map[string]string) {
		r.handOver(d, it, "", answers["comment"], "Sent "+name+" back a step.")
	})
}

func (r *review) handOver(d *dialog, it desk.Item, to, comment, told string) {
	submit(r.ui, d, "Handing it on", func(ctx context.Context, at Desk) (desk.Outcome, error) {
		o, err := at.HandOver(ctx, desk.Handover{Item: desk.Ref(it.ID), To: to, Comment: comment})
		if err == nil && o.Refusal != "" {
			err = errors.New(o.Message)
		}
		return o, err
	}, func(desk.Outcome) {
		r.advance(it)
		r.ui.tell(told)
	})
}

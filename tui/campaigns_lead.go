package tui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/plural"
)

// leadKeys are those that move along what others hold.
func (c *campaigns) leadKeys() []binding {
	lead := c.ui.overview.Lead
	held := slices.ContainsFunc(c.board.value.Holdups, func(h desk.Holdup) bool { return h.Holder != "" && h.Status != desk.Translating })
	return []binding{
		keyNudge.to(func() { c.pickReach("Nudge about", c.previewNudge) }).onlyIf(lead && held),
		keyReassign.to(func() { c.pickReach("Reassign", c.previewReassignment) }).onlyIf(lead && c.cell().Page.Item != ""),
	}
}

// A reach is a part of what the grid shows.
type reach struct {
	name string
	desk.Selection
}

// pickReach asks how far a key is to reach from the cursor: its cell, its column, its row, or all.
func (c *campaigns) pickReach(verb string, then func(reach)) {
	row, cell, region := c.current(), c.cell(), c.region.id
	switch {
	case c.ui.overview.Auditor:
		c.ui.refuse("Nothing was done", readOnly)
		return
	case row.Name == "":
		c.ui.refuse("Nothing was done", "There is no page here.")
		return
	}
	all := c.selection()
	column, across, name := all, all, mention(row.Title, row.Name)
	column.Region, across.Pages = region, []string{cmp.Or(row.Master, cell.Page.Page)}
	if isFolder(row) {
		across.Pages, across.Folder, name = nil, row.Name, row.Name
	}
	here := across
	here.Region = region
	where := cmp.Or(c.folder(), c.scope.campaign, "the site")
	if c.filter != "" || c.scope.outside {
		where = "what is shown"
	}
	var reaches []reach
	if cell.Live < cell.Pages {
		reaches = append(reaches, reach{name + " in " + region, here})
	}
	if tally := nth(c.board.value.Regions, c.region.index); tally.Live < tally.Pages || len(row.Cells) == 1 {
		reaches = append(reaches, reach{"the rest of " + where + " in " + region, column})
	}
	unfinished := slices.ContainsFunc(row.Cells, func(cell desk.BoardCell) bool { return cell.Live < cell.Pages })
	if len(row.Cells) > 1 && unfinished && (isFolder(row) || row.Master != "") {
		reaches = append(reaches, reach{name + " in every region", across})
	}
	if len(row.Cells) != 1 {
		reaches = append(reaches, reach{"the rest of " + where + " in every region", all})
	}
	c.ui.choose(verb+" what?", mapped(reaches, func(r reach) line { return put(normal, r.name) }), 0, func(i int) { then(reaches[i]) })
}

// preview asks the desk what a change would do. A refusal waits to be dismissed, since words may follow.
func preview[T any](ui *session, dryRun func(context.Context, Desk) (T, error), then func(T)) {
	write(ui, "Looking", dryRun, func(result T, err error) {
		if err != nil {
			ui.refuse("Nothing was done", err.Error())
			return
		}
		then(result)
	})
}

// explain puts what a dialog will do above its questions.
func explain(d *dialog, text string) {
	questions := d.body
	d.body = func(w, h int) []line {
		above := atMost(put(normal, text).wrap(w), max(h-2, 1), w)
		return append(above, questions(w, max(h-len(above), 1))...)
	}
}

func (c *campaigns) previewNudge(r reach) {
	ui := c.ui
	nudge := func(n desk.Nudge) func(context.Context, Desk) ([]desk.Nudged, error) {
		return func(ctx context.Context, at Desk) ([]desk.Nudged, error) { return at.Nudge(ctx, n) }
	}
	preview(ui, nudge(desk.Nudge{Selection: r.Selection, DryRun: true}), func(people []desk.Nudged) {
		told, spared := ui.describeNudged(people)
		if told == "" {
			ui.refuse("Nobody to nudge", cmp.Or(spared, "Nobody else holds "+r.name+"."))
			return
		}
		questions := []question{textQuestion("comment", "Comment", "why it matters now", false)}
		explain(ui.ask("Nudge about "+r.name, "nudge", questions, func(d *dialog, answers map[string]string) {
			submit(ui, d, "Nudging", nudge(desk.Nudge{Selection: r.Selection, Comment: answers["comment"]}), func(people []desk.Nudged) {
				if told, spared := ui.describeNudged(people); told != "" {
					ui.tell("Nudged " + told + ".")
				} else {
					ui.warn(cmp.Or(spared, "Nobody holds it any more."))
				}
			})
		}), "One notice goes to "+told+". "+spared)
	})
}

// describeNudged lists who is told, and has a sentence on those who are left out.
func (ui *session) describeNudged(people []desk.Nudged) (told, spared string) {
	told = someNames(mapped(filter(people, func(p desk.Nudged) bool { return p.Pages > 0 }), func(p desk.Nudged) string {
		return p.Person + " (" + plural.Count(p.Pages, "page") + ")"
	}))
	spared = someNames(mapped(filter(people, func(p desk.Nudged) bool { return p.Spared > 0 }), func(p desk.Nudged) string {
		return p.Person + " (" + plural.Count(p.Spared, "page") + ", " + ui.ago(*p.Last) + ")"
	}))
	if spared != "" {
		spared = "Already nudged, and left alone for a day: " + spared + "."
	}
	return told, spared
}

func someNames(names []string) string {
	const named = 6
	return strings.Join(names[:min(len(names), named)], ", ") + nonZero(" and %d more", max(len(names)-named, 0))
}

func (c *campaigns) previewReassignment(r reach) {
	ui := c.ui
	reassign := func(q desk.Reassignment) func(context.Context, Desk) ([]desk.Reassigned, error) {
		return func(ctx context.Context, at Desk) ([]desk.Reassigned, error) { return at.Reassign(ctx, q) }
	}
	preview(ui, reassign(desk.Reassignment{Selection: r.Selection, DryRun: true}), func(items []desk.Reassigned) {
		movable, staying := splitReassigned(items)
		if len(movable) == 0 {
			ui.refuse("Nothing to reassign", cmp.Or(staying, "Nobody has an item on "+r.name+"."))
			return
		}
		holders := lists.Distinct(slices.Concat(mapped(movable, func(it desk.Reassigned) []string { return it.From })...))
		questions := []question{textQuestion("to", "To", "a person or a group", true), textQuestion("comment", "Comment", "what they should know", false)}
		questions[0].Options = slices.Concat(ui.overview.People, ui.overview.Groups)
		if len(movable) > 1 && len(holders) > 1 {
			questions = slices.Insert(questions, 0, textQuestion("from", "From", "everybody who has one", false))
			questions[0].Options = holders
		}
		explain(ui.ask("Reassign "+r.name, "reassign", questions, func(d *dialog, answers map[string]string) {
			q := desk.Reassignment{Selection: r.Selection, From: answers["from"], To: answers["to"], Comment: answers["comment"]}
			submit(ui, d, "Reassigning", reassign(q), func(items []desk.Reassigned) {
				moved, staying := splitReassigned(items)
				told := plural.Phrase(len(moved), "item is", "items are") + " now with " + q.To + "."
				if staying != "" || len(moved) == 0 {
					ui.warn(told + " " + staying)
				} else {
					ui.tell(told)
				}
			})
		}), plural.Phrase(len(movable), "item leaves ", "items leave ")+someNames(holders)+". Whoever gets a review decides it for the region. "+staying)
	})
}

// splitReassigned returns the items that move, and a sentence on the others.
func splitReassigned(items []desk.Reassigned) (moving []desk.Reassigned, staying string) {
	refused := filter(items, func(it desk.Reassigned) bool { return it.Refusal != "" })
	if len(refused) > 0 {
		staying = plural.Phrase(len(refused), "item stays: ", "items stay, such as "+mention(refused[0].Title, refused[0].Page)+": ") + refused[0].Message + "."
	}
	return filter(items, func(it desk.Reassigned) bool { return it.Refusal == "" }), staying
}

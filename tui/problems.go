package tui

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

// A screen with a subject is about one page just now, and may be saying something of it that asks for a remedy.
type subjected interface {
	subject() (page, said string)
}

// needsRemedy stands for a state that has a remedy, though no message names it.
const needsRemedy = `"signoff status"`

func (r *review) subject() (page, said string) {
	it := r.item()
	if it.Paused {
		return it.Page, needsRemedy
	}
	return it.Page, r.page.value.Waits + strings.Join(mapped(it.Checks, func(c desk.Check) string { return c.Message }), "\n")
}

func (b *inbox) subject() (page, said string) { return b.page.subject() }

func (s *returns) subject() (page, said string) { return s.page.subject() }

func (s *decided) subject() (page, said string) { return s.list.selected().Page, "" }

func (s *history) subject() (page, said string) { return s.path, "" }

func (s *instance) subject() (page, said string) { return s.trace.value.Instance.Page, "" }

func (s *notices) subject() (page, said string) {
	n := s.list.selected()
	if n.Kind == desk.NoticeFailed {
		return n.Page, needsRemedy
	}
	return n.Page, n.Text
}

func asksForRemedy(text string) bool {
	return strings.Contains(text, needsRemedy) || text != "" && desk.RemediesNamed(text) != nil
}

// withProblemsKey adds the key to a screen's own. The footer has it, first, only while the screen asks the person for a remedy.
func (m *model) withProblemsKey(keys []binding) []binding {
	var page, said string
	switch s := m.top().(type) {
	case *problems:
		return keys
	case subjected:
		page, said = s.subject()
	}
	asks := func(f flash) bool { return f.fresh() && asksForRemedy(f.text.String()) }
	adminAsked := m.overview.Admin && (asksForRemedy(said) || asks(m.flash) || slices.ContainsFunc(m.decisions.results, asks))
	atMachine := m.overview.Site != "" && !m.overview.Auditor
	open := keyProblems.to(func() {
		if m.overview.Site == "" && !m.seesAll() {
			m.warn("Only an admin can see to the site's problems.")
			return
		}
		m.open(&problems{ui: m.session, page: page})
	})
	return slices.Insert(keys, 0, open.onlyIf(adminAsked || len(m.overview.Problems) > 0 && (m.overview.Admin || atMachine)))
}

// problems lists what needs an admin, on one page and on the site, and applies a remedy.
type problems struct {
	ui   *session
	page string
	list feed[string, []desk.Problem]
	at   cursor[offered]
}

// offered is a remedy under one problem.
type offered struct {
	text string
	desk.Remedy
}

func (s *problems) offers() (all []offered) {
	for _, p := range s.list.value {
		for _, r := range p.Remedies {
			all = append(all, offered{p.Text, r})
		}
	}
	return all
}

func (s *problems) load() {
	page := s.page
	s.list.want(s.ui, page, func(ctx context.Context, d Desk) ([]desk.Problem, error) { return d.Problems(ctx, page) }, func([]desk.Problem) { s.at.find(s.offers()) })
}

func (s *problems) ready() bool { return s.list.settled() }

func (s *problems) move(by int) { s.at.set(s.offers(), s.at.index+by) }

func (s *problems) bindings() []binding {
	n := len(s.offers())
	return []binding{
		keyOpen.to(s.ask).as("see what it does").onlyIf(n > 0),
		keyDown.to(func() { s.move(1) }).pair("↑↓", "move").onlyIf(n > 1),
		keyBack.sends(goBack{}), keyProblems.sends(goBack{}).quiet(),
	}
}

func (s *problems) draw(w, h int) []line {
	if !s.list.answered {
		return loadingPane(w, h, "the problems", s.list.err)
	}
	var lines []line
	if len(s.list.value) == 0 || s.list.value[0].Routine {
		lines = []line{put(good|bold, "✓ Nothing needs an admin"), nil}
	}
	i, start, current := 0, 0, 0
	for _, p := range s.list.value {
		if len(lines) > current+h && i > s.at.index {
			break
		}
		first := len(lines)
		if p.Routine {
			lines = append(lines, titled(shortPath(p.Text, w-6).in(bold), nil, w))
		} else {
			lines = append(lines, atMost(faultLines(p.Text, w), max(h/2, 1), w)...)
		}
		if len(p.Remedies) == 0 && !s.ui.overview.Admin {
			lines = append(lines, put(muted, "    An admin can see to this."))
		}
		for _, r := range p.Remedies {
			at := i
			if at == s.at.index {
				start, current = first, len(lines)
			}
			lines = append(lines, entry(cat(gap(3), remedyLabel(r, w-5)), at == s.at.index, w, func() {
				s.move(at - s.at.index)
				s.ask()
			}))
			i++
		}
		lines = append(lines, nil)
	}
	if s.at.index == 0 {
		start = 0
	}
	s.at.top = max(min(s.at.top, start), current-h+2, 0)
	return lines[min(s.at.top, len(lines)):]
}

// remedyLabel names the page where a remedy changes what is live, since it may be another than the problem's.
func remedyLabel(r desk.Remedy, w int) line {
	label := put(normal, r.Kind.Info().Label)
	if slices.Contains([]desk.RemedyKind{desk.PublishPage, desk.PublishOther, desk.UnpublishPage, desk.UnpublishOther, desk.RollBackPage, desk.RollBackOther}, r.Kind) {
		return cat(label, gap(1), shortPath(r.Page, w-label.width()-1))
	}
	return label
}

// ask has the desk say what the cursor's remedy would do, and asks whether it should.
func (s *problems) ask() {
	ui, q := s.ui, desk.RemedyRequest{Remedy: s.at.id.Remedy, About: s.page, DryRun: true}
	label := q.Kind.Info().Label
	switch q.Kind {
	case "":
		return
	case desk.StartReview:
		choice := newModels(ui, false)
		choice.page = q.Page
		ui.send(openScreen{choice})
		return
	}
	preview(ui, func(ctx context.Context, d Desk) (desk.RemedyResult, error) { return d.Remedy(ctx, q) }, func(would desk.RemedyResult) {
		q.DryRun, q.PastLimits = false, would.PastLimits
		switch {
		case would.Idle:
			ui.refuse(label, would.Text)
		case q.Kind == desk.MoveAppointment:
			example := "now, " + ui.now().AddDate(0, 0, 7).Format(time.DateOnly) + " 09:00 or 2h"
			explain(ui.ask(label, "move", []question{textQuestion("to", "To, in the region's time zone unless you name one", example, true)}, func(d *dialog, answers map[string]string) {
				q.To = answers["to"]
				submit(ui, d, "Saving", func(ctx context.Context, at Desk) (desk.RemedyResult, error) { return at.Remedy(ctx, q) }, func(done desk.RemedyResult) { ui.tell(done.Text) })
			}), would.Text)
			return
		default:
			ui.askToConfirm(remedyLabel(q.Remedy, ui.width-10).String()+"?", would.Text, "do it", func(*dialog) { ui.applyRemedy(q) })
		}
		scrollable(ui.dialog, would.Text)
	})
}

// scrollable lets a dialog's text be longer than its room.
func scrollable(d *dialog, text string) {
	var p pager
	d.body = func(w, h int) []line {
		var lines []line
		for paragraph := range strings.Lines(text) {
			lines = append(lines, put(normal, strings.TrimSpace(paragraph)).wrap(w)...)
		}
		if len(lines) <= h {
			return lines
		}
		return scrolling(&p, lines, w, h)
	}
	d.keys = func() []binding {
		return append(slices.Clone(d.bindings), keyBelow.to(func() { p.scroll(1) }).pair("↑↓", "scroll").onlyIf(p.more || p.skip > 0), keyAbove.to(func() { p.scroll(-1) }))
	}
}

// applyRemedy does not hold up the keys, and has no time limit: adopting a large site takes minutes.
func (ui *session) applyRemedy(q desk.RemedyRequest) {
	ui.closeDialog()
	ui.flash = flash{cat(put(accent|bold, "» "), say(normal, q.Kind.Info().Label+": under way. You are told here when it is done.")), time.Now()}
	ctx, d := ui.ctx, ui.desk
	ui.background(ctx, func() reply {
		done, err := d.Remedy(context.WithoutCancel(ctx), q)
		return news(func() {
			ui.epoch++
			if err != nil {
				ui.warn(err.Error())
			} else {
				ui.tell(cmp.Or(done.Text, "Done."))
			}
		})
	})
}

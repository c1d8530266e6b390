package tui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

// models lists the site's models, or its tools, above the cursor's diagram, and starts one.
type models struct {
	ui    *session
	tools bool
	page  string   // to start it on, unless the person says otherwise
	pages []string // to suggest
	// marked are the pages that the person has marked, to start it on as one set.
	marked []string
	list   listing[struct{}, string, desk.Model]
	pager  pager
}

func newModels(ui *session, tools bool) *models {
	s := &models{ui: ui, tools: tools}
	s.list.id = func(model desk.Model) string { return model.Name }
	return s
}

func (s *models) load() {
	tools := s.tools
	s.list.load(s.ui, struct{}{}, func(ctx context.Context, d Desk) ([]desk.Model, error) {
		all, err := d.Models(ctx)
		return slices.DeleteFunc(slices.Clone(all), func(model desk.Model) bool { return model.Tool != tools }), err
	})
}

func (s *models) ready() bool { return s.list.settled() }

func (s *models) move(by int) {
	s.list.at.set(s.list.ids(), s.list.at.index+by)
	s.pager = pager{}
}

func (s *models) bindings() []binding {
	ui := s.ui
	start := keyOpen.to(s.askStart).as("start it on a page")
	if len(s.marked) > 0 {
		start = start.as("start it on " + plural.Count(len(s.marked), "page"))
	}
	if s.tools {
		start = keyOpen.to(s.askRun).as("run it")
	}
	return []binding{
		start.onlyIf(len(s.list.value) > 0 && !ui.overview.Auditor), keyBack.sends(goBack{}),
		keyPreviewDown.to(func() { s.pager.scroll(ui.height / 3) }).as("scroll diagram").onlyIf(s.pager.more),
		keyPreviewUp.to(func() { s.pager.scroll(-ui.height / 3) }),
	}
}

func (s *models) askStart() {
	ui, model := s.ui, s.list.selected()
	switch {
	case ui.overview.Auditor:
		ui.refuse("Nothing to start", readOnly)
		return
	case model.Name == "":
		ui.refuse("Nothing to start", "The site has no models.")
		return
	}
	const pageKey = "" // which no input can have
	page := textQuestion(pageKey, "Page", "a page, an asset or a folder; for a set, several with commas between", true)
	page.usual, page.Options = s.page, s.pages
	start := func(d *dialog, answers map[string]string) {
		paths := s.marked
		if len(paths) == 0 {
			paths = splitPaths(answers[pageKey], s.pages)
		}
		q := desk.StartRequest{Model: model.Name, Page: paths[0], With: paths[1:], Metadata: answers}
		delete(answers, pageKey)
		submit(ui, d, "Starting", func(ctx context.Context, at Desk) (desk.Instance, error) { return at.Start(ctx, q) }, func(in desk.Instance) {
			ui.send(goBack{})
			if in.State != completed { // a transient model leaves nothing to show
				ui.send(openInstance{in.ID})
			}
			ui.tell(ranOrStarted(in) + model.Name + " on " + in.Page + ".")
		})
	}
	title := "Start " + model.Name + " on " + plural.Count(len(s.marked), "page")
	switch {
	case len(s.marked) == 0:
		ui.ask("Start "+model.Name, "start", append([]question{page}, questionsOf(model.Inputs)...), start)
	case len(model.Inputs) > 0:
		ui.ask(title, "start", questionsOf(model.Inputs), start)
	default:
		ui.askToConfirm(title+"?", "They become one work item, and go live together.", "start it", func(d *dialog) { start(d, nil) })
	}
}

// splitPaths cuts an answer at each comma, unless it is one known path. It returns at least one.
func splitPaths(answer string, known []string) []string {
	if slices.Contains(known, answer) {
		return []string{answer}
	}
	return mapped(strings.Split(answer, ","), strings.TrimSpace)
}

func ranOrStarted(in desk.Instance) string {
	if in.State == completed {
		return "Ran "
	}
	return "Started "
}

// askRun asks for a tool's inputs or, if it has none, whether to run it.
func (s *models) askRun() {
	ui, tool := s.ui, s.list.selected()
	run := func(d *dialog, answers map[string]string) {
		q := desk.StartRequest{Model: tool.Name, Metadata: answers, Detach: true}
		submit(ui, d, "Running "+tool.Name, func(ctx context.Context, at Desk) (desk.Instance, error) { return at.Start(ctx, q) }, func(in desk.Instance) {
			if in.State != completed { // one that has completed may have been transient
				ui.send(openInstance{in.ID})
			}
			if in.State == failed || in.State == aborted {
				ui.warn(tool.Name + " stopped: " + in.Cause)
			} else if in.Waits != "" {
				ui.warn(tool.Name + " " + in.Waits + ".")
			} else {
				ui.tell(ranOrStarted(in) + tool.Name + ".")
			}
		})
	}
	switch {
	case tool.Name == "":
		ui.refuse("Nothing to run", "The site has no tools.")
	case len(tool.Inputs) == 0:
		ui.askToConfirm("Run "+tool.Name+"?", cmp.Or(tool.Description, tool.Title), "run it", func(d *dialog) { run(d, nil) })
	default:
		ui.ask("Run "+tool.Name, "run", questionsOf(tool.Inputs), run)
	}
}

func (s *models) draw(w, h int) []line {
	switch {
	case !s.list.answered:
		return loadingPane(w, h, "the models", s.list.err)
	case len(s.list.value) == 0 && s.tools:
		return emptyPane(w, h, put(bold, "The site has no tools"), put(muted, "A tool is a form and a command. signoff new tool NAME writes one, and it appears here."))
	case len(s.list.value) == 0:
		return emptyPane(w, h, put(bold, "The site has no models"), put(muted, "signoff init writes some to workflows/models."))
	}
	return panes(w, h, w >= 130, w*2/5, clamp(h/3, 1, len(s.list.value)), s.drawList, s.drawDiagram)
}

func (s *models) drawList(w, h int) []line {
	column := min(slices.Max(mapped(s.list.ids(), func(name string) int { return put(normal, name).width() })), w/2)
	return s.list.draw(w, h, s.move, func(model desk.Model) line {
		l := cat(gap(1), put(normal, model.Name).fit(column), gap(2), put(muted, model.Title))
		return spread(l, put(bad, nonZero("✗ %d unbound", len(model.Unbound))), w-1)
	})
}

func (s *models) drawDiagram(w, h int) []line {
	model := s.list.selected()
	lines := put(normal, model.Description).wrap(w)
	if len(model.Unbound) > 0 {
		why := "It cannot start until signoff.yaml has bindings for " + strings.Join(model.Unbound, ", ") + "."
		lines = append(lines, faultLines(why, w)...)
	}
	drawing, _ := drawModel(model, nil, normal, w)
	return scrolling(&s.pager, append(lines, drawing...), w, h)
}

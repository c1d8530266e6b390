package tui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
)

type instanceState struct {
	name string // the desk's
	look look
}

// The states that decide what can be done to an instance.
const (
	failed    = "FAILED"
	completed = "COMPLETED"
	aborted   = "ABORTED"
)

var instanceStates = []instanceState{
	{"", look{"", "all", normal}},
	{"SUSPENDED", look{"●", "waiting", accent}},
	{"RUNNING", look{"…", "running", accent}},
	{failed, look{"!", "failed", bad | bold}},
	{completed, look{"✓", "completed", good}},
	{aborted, look{"✗", "aborted", muted}},
}

func stateLook(name string) look {
	for _, s := range instanceStates[1:] {
		if s.name == name {
			return s.look
		}
	}
	return look{"?", name, muted}
}

func instanceLook(in desk.Instance) look {
	if in.Paused && in.State != failed {
		return look{pausedMark, "paused", caution}
	}
	return stateLook(in.State)
}

// workflows lists instances by state, beside the cursor's in full. Its extra lists follow the states.
type workflows struct {
	ui          *session
	state       int
	list        listing[desk.InstanceQuery, string, desk.Instance]
	listed      int // the state that list.value was loaded for
	preview     instance
	jobs, tools screen
}

func newWorkflows(ui *session) *workflows {
	s := &workflows{ui: ui, preview: instance{ui: ui}, jobs: newJobs(ui), tools: newModels(ui, true)}
	s.list.id = func(in desk.Instance) string { return in.ID }
	return s
}

// extraLists are the lists that only operators have.
func (s *workflows) extraLists() []tab {
	switch {
	case s.ui.overview.Admin:
		return []tab{{"jobs", s.jobs}, {"tools", s.tools}}
	case s.ui.overview.Auditor:
		return []tab{{"jobs", s.jobs}}
	}
	return nil
}

// extraList returns the one that is picked, or nil.
func (s *workflows) extraList() screen {
	return nth(s.extraLists(), s.state-len(instanceStates)).screen
}

func (s *workflows) load() {
	if a := s.extraList(); a != nil {
		a.load()
		return
	}
	if s.state >= len(instanceStates) { // the person is no longer an admin
		s.pick(0)
	}
	q := desk.InstanceQuery{State: instanceStates[s.state].name, Limit: s.list.limit()}
	s.list.want(s.ui, q, func(ctx context.Context, d Desk) ([]desk.Instance, error) { return d.Instances(ctx, q) },
		func([]desk.Instance) {
			s.listed = s.state
			s.list.at.find(s.list.ids())
		})
	s.preview.show(s.list.selected().ID)
	s.preview.load()
}

func (s *workflows) ready() bool {
	if a := s.extraList(); a != nil {
		return a.ready()
	}
	return s.list.settled()
}

func (s *workflows) move(by int) {
	if a := s.extraList(); a != nil {
		a.move(by)
		return
	}
	s.list.move(by, s.ui.height)
}

func (s *workflows) pick(state int) {
	n := len(instanceStates) + len(s.extraLists())
	s.state, s.list.doubled, s.list.at = (state+n)%n, 0, cursor[string]{}
}

func (s *workflows) bindings() []binding {
	ui, t := s.ui, s.preview.trace.answer()
	t.Instance = s.list.selected()
	leave := keyBack.sends(goToInbox{}).as("inbox")
	across := []binding{keyRight.to(func() { s.pick(s.state + 1) }).pair("←→", "state").asWhile(ui.seesAll(), "list"), keyLeft.to(func() { s.pick(s.state - 1) })}
	if a := s.extraList(); a != nil {
		own := slices.DeleteFunc(a.bindings(), func(b binding) bool { return b.label == keyBack.label })
		return slices.Concat(own, across, []binding{leave})
	}
	var keys []binding
	if in := t.Instance; in.ID != "" || !s.ready() {
		keys = append(ui.controls(t, s.changed), keyOpen.sends(openInstance{in.ID}),
			keyHistory.sends(openHistory{in.Page}).quiet(),
			keyPreviewDown.to(func() { s.preview.move(ui.height / 3) }), keyPreviewUp.to(func() { s.preview.move(-ui.height / 3) }))
	}
	return slices.Concat(keys, across, []binding{keyModels.to(s.showModels).asWhile(ui.overview.Auditor, "models"), leave})
}

func (s *workflows) changed(in desk.Instance) {
	s.list.replace(in)
	s.preview.changed(in)
}

func (s *workflows) showModels() {
	pages := mapped(s.list.value, func(in desk.Instance) string { return in.Page })
	slices.Sort(pages)
	m := newModels(s.ui, false)
	m.page, m.pages = s.list.selected().Page, filter(slices.Compact(pages), func(page string) bool { return page != "" })
	s.ui.send(openScreen{m})
}

func (s *workflows) draw(w, h int) []line {
	labels := mapped(instanceStates, func(state instanceState) line {
		// Where room is short the marks go, which the list repeats.
		if w < 84 && s.ui.seesAll() {
			state.look.mark = ""
		}
		return put(state.look.hue, " "+strings.TrimSpace(state.look.mark+" "+state.look.word)+" ")
	})
	labels = append(labels, mapped(s.extraLists(), func(t tab) line { return put(bold, " "+t.name+" ") })...)
	lines := []line{labelRow(labels, s.state, w, s.pick)}
	h--
	switch a := s.extraList(); {
	case a != nil:
		return append(lines, a.draw(w, h)...)
	case !s.list.answered && (s.listed != s.state || len(s.list.value) == 0):
		return append(lines, loadingPane(w, h, "the workflows", s.list.err)...)
	case len(s.list.value) == 0 && s.state == 0:
		return append(lines, emptyPane(w, h, put(bold, "No workflow has run yet"), put(muted, "Saving a master page starts one for each region."))...)
	case len(s.list.value) == 0:
		return append(lines, emptyPane(w, h, put(bold, "No workflow is listed as "+instanceStates[s.state].look.word))...)
	}
	return append(lines, panes(w, h, w >= 130, w*9/20, clamp(h/3, 1, len(s.list.value)), s.drawList, s.preview.draw)...)
}

func (s *workflows) drawList(w, h int) []line {
	return s.list.draw(w, h, s.move, func(in desk.Instance) line {
		step := cat(gap(1), put(muted, in.Step).fit(16)).shownIf(w >= 70)
		page := w - 19 - step.width()
		return cat(gap(1), instanceLook(in).spelled().fit(12), shortPath(cmp.Or(in.Page, in.Model), page).fit(page), step, put(muted, shortDuration(s.ui.now().Sub(in.Started))).right(5))
	})
}

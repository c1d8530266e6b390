package tui

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
)

// pageSize is how many more entries a list asks for as its cursor nears the end.
const pageSize = 200

type instanceState struct {
	name string // the desk's
	look look
}

var instanceStates = []instanceState{
	{"", look{"", "all", normal}},
	{"SUSPENDED", look{"●", "waiting", accent}},
	{"RUNNING", look{"…", "running", accent}},
	{"FAILED", look{"!", "failed", bad | bold}},
	{"COMPLETED", look{"✓", "completed", good}},
	{"ABORTED", look{"✗", "aborted", muted}},
}

func stateLook(name string) look {
	i := slices.IndexFunc(instanceStates, func(s instanceState) bool { return s.name == name })
	return either(i > 0, nth(instanceStates, i).look, look{"?", name, muted})
}

// workflows lists instances by state, beside the cursor's in full.
type workflows struct {
	m      *model
	state  int
	extra  int // entries wanted beyond the first pageSize
	list   feed[desk.InstanceQuery, []desk.Instance]
	listed int // the state that list.value is of
	trail  feed[string, []desk.Entry]
	at     cursor[string]
	detail pager
}

func (s *workflows) load() {
	q := desk.InstanceQuery{State: instanceStates[s.state].name, Limit: pageSize + s.extra}
	s.list.want(s.m, q, func(ctx context.Context, d Desk) ([]desk.Instance, error) { return d.Instances(ctx, q) },
		func([]desk.Instance) {
			s.listed = s.state
			s.at.find(s.ids())
		})
	if page := s.current().Page; page != "" {
		s.trail.want(s.m, page, askHistory(page), nil)
	}
}

func (s *workflows) ready() bool { return s.list.settled() }

func (s *workflows) ids() []string {
	return idsOf(s.list.value, func(in desk.Instance) string { return in.ID })
}

func (s *workflows) current() desk.Instance { return nth(s.list.value, s.at.index) }

func (s *workflows) move(by int) {
	s.at.set(s.ids(), s.at.index+by)
	s.detail = pager{}
	if n := len(s.list.value); n == pageSize+s.extra && n-s.at.index < s.m.height {
		s.extra += n
	}
}

func (s *workflows) pick(state int) {
	s.state, s.extra, s.at, s.detail = (state+len(instanceStates))%len(instanceStates), 0, cursor[string]{}, pager{}
}

func (s *workflows) bindings() []binding {
	m, page := s.m, s.current().Page
	keys := []binding{keyRight.to(func() { s.pick(s.state + 1) }).pair("←→", "state"), keyLeft.to(func() { s.pick(s.state - 1) })}
	if page != "" || !s.ready() {
		keys = append(keys, keyOpen.to(func() { m.review.enter(desk.Ref(page)) }).as("open the page"),
			keyHistory.to(func() { m.open(&history{m: m, path: page}) }),
			keyPreviewDown.to(func() { s.detail.scroll(m.height / 3) }).as("scroll details").onlyIf(s.detail.more),
			keyPreviewUp.to(func() { s.detail.scroll(-m.height / 3) }))
	}
	return append(keys, keyBack.to(func() { m.showTab(0) }).as("inbox"))
}

func (s *workflows) draw(w, h int) []line {
	labels := make([]line, len(instanceStates))
	for i, state := range instanceStates {
		l := put(state.look.hue, " "+strings.TrimSpace(state.look.mark+" "+state.look.word)+" ")
		labels[i] = either(i == s.state, put(reverse|bold, l.String()), l).onClick(func() { s.pick(i) })
	}
	lines := []line{strip(labels, s.state, w)}
	h--
	switch {
	case !s.list.answered && (s.listed != s.state || len(s.list.value) == 0):
		return append(lines, waiting(w, h, "the workflows", s.list.err)...)
	case len(s.list.value) == 0 && s.state == 0:
		return append(lines, vacant(w, h, put(bold, "No workflow has run yet"), put(muted, "Saving a master page starts one for each region."))...)
	case len(s.list.value) == 0:
		return append(lines, vacant(w, h, put(bold, "No workflow is listed as "+instanceStates[s.state].look.word))...)
	}
	return append(lines, panes(w, h, either(w >= 130, w*11/20, 0), clamp(h*2/5, 1, len(s.list.value)), s.drawList, s.drawDetail)...)
}

func (s *workflows) drawList(w, h int) (lines []line) {
	from, to := s.at.window(len(s.list.value), h)
	for i := from; i < to; i++ {
		in := s.list.value[i]
		step := either(w >= 70, cat(gap(1), put(muted, in.Step).fit(16)), nil)
		page := w - 19 - step.width()
		l := cat(gap(1), stateLook(in.State).spelled().fit(12), tail(in.Page, page).fit(page), step, put(muted, short(s.m.now().Sub(in.Started))).right(5))
		lines = append(lines, entry(l, i == s.at.index, w, func() { s.move(i - s.at.index) }))
	}
	return lines
}

// tail shortens a path from the front, where its siblings are alike.
func tail(path string, w int) line {
	l := put(normal, path)
	for rest, more := strings.TrimPrefix(path, "/"), true; l.width() > w && more; {
		if _, rest, more = strings.Cut(rest, "/"); more {
			l = put(normal, "…/"+rest)
		}
	}
	return l
}

func (s *workflows) drawDetail(w, h int) []line {
	in := s.current()
	lines := slices.Concat(
		dotted(put(bold, in.Model), put(muted, "instance "+in.ID), put(stateLook(in.State).hue, in.State)).wrap(w),
		put(normal, in.Page).wrap(w),
		dotted(put(normal, either(in.Step != "", "Step: "+in.Step, "")), put(muted, "started "+s.m.ago(in.Started))).wrap(w),
		hang(put(bad|bold, "✗ "), put(bad, in.Cause), w))
	for _, name := range slices.Sorted(maps.Keys(in.Metadata)) {
		lines = append(lines, hang(gap(2), cat(put(muted, name+": "), put(normal, in.Metadata[name])), w)...)
	}
	lines = append(lines, titled(put(bold, "The page's history"), nil, w))
	var trail []desk.Entry
	if s.trail.answered {
		trail = s.trail.value
	} else if s.trail.err != nil {
		lines = append(lines, put(bad, "✗ "+s.trail.err.Error()))
	}
	lines = s.detail.page(w, h, len(trail)+1, func(i int) []line {
		if i == 0 {
			return lines
		}
		return s.m.event(trail[len(trail)-i], w)
	})
	for i, l := range lines {
		lines[i] = l.fit(w).each(func(sp *span) { sp.wheel = s.detail.scroll })
	}
	return lines
}

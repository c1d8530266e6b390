package tui

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/diagram"
)

// instance is one run of a model: the Workflows screen's preview, and a screen of its own.
type instance struct {
	ui          *session
	id          string
	trace       feed[string, desk.Trace]
	pager       pager
	drawing     []line // of trace.value, in drawnIn cells
	drawnIn     int
	currentLine int  // the line of drawing that the current step is on
	needsScroll bool // the next frame scrolls to it

	pageBelow bool // going back shows the page; the model sets it
}

func (s *instance) load() {
	if id, at := s.id, s.trace.value.At; id != "" {
		s.trace.want(s.ui, id, func(ctx context.Context, d Desk) (desk.Trace, error) { return d.Trace(ctx, id) }, func(t desk.Trace) {
			s.drawnIn, s.needsScroll = 0, s.needsScroll || !slices.Equal(at, t.At)
		})
	}
}

func (s *instance) show(id string) {
	if id != s.id {
		s.id, s.pager, s.needsScroll = id, pager{}, true
		s.trace.ask(id)
	}
}

func (s *instance) ready() bool { return s.trace.settled() }
func (s *instance) move(by int) { s.pager.scroll(by) }

func (s *instance) bindings() []binding {
	ui, t := s.ui, s.trace.answer()
	keys := append([]binding{keyBack.sends(goBack{})}, ui.controls(t, s.changed)...)
	page := keyOpen.sends(goBack{}).quiet()
	if !s.pageBelow {
		page = keyOpen.sends(openPage{desk.Ref(t.Instance.Page)}).as("read the page")
	}
	if t.Instance.Page == "" && s.ready() {
		return keys
	}
	return append(keys, page, keyDown.to(func() { s.move(1) }).pair("↑↓", "scroll").onlyIf(s.pager.more || s.pager.top > 0),
		keyHistory.sends(openHistory{t.Instance.Page}).as("page's history"))
}

// changed shows what a control did before the next answer comes, so that the next key acts on that.
func (s *instance) changed(in desk.Instance) {
	s.trace.drop()
	if s.trace.value.Instance.ID == in.ID {
		s.trace.value.Instance = in
	}
}

func (s *instance) draw(w, h int) []line {
	if !s.trace.answered {
		return loadingPane(w, h, "the workflow", s.trace.err)
	}
	t := s.trace.value
	head := atMost(s.heading(w), max(h/2, 1), w)
	h = max(h-len(head), 1)
	const sideBySide = 120
	pane := w
	if w >= sideBySide {
		pane = w * 11 / 20
	}
	if s.drawnIn != pane {
		s.drawnIn = pane
		s.drawing, s.currentLine = drawModel(t.Model, t.At, stateLook(t.Instance.State).hue, pane)
	}
	body := slices.Concat([]line{titled(put(bold, "Steps"), nil, pane)}, s.drawing)
	if pane < w {
		body = beside(body, pane, gap(3), s.record(w-pane-3))
	} else {
		body = append(body, s.record(w)...)
	}
	if s.needsScroll {
		s.pager.top, s.pager.skip, s.needsScroll = 0, 0, false
		if s.currentLine+3 > h {
			s.pager.top = s.currentLine + 1 - h/2
		}
	}
	return append(head, scrolling(&s.pager, body, w, h)...)
}

func (s *instance) heading(w int) []line {
	t := s.trace.value
	in := t.Instance
	lines := flow([]line{put(bold, in.Model), put(muted, "instance "+in.ID), instanceLook(in).spelled(),
		put(accent, in.Stage), put(muted, labelled("part of ", in.Parent))}, w)
	lines = append(lines, flow([]line{shortPath(in.Page, w), put(muted, "started "+s.ui.ago(in.Started)+labelled(" by ", in.Initiator))}, w)...)
	lines = append(lines, faultLines(in.Cause, w)...)
	for _, it := range t.Items {
		lines = append(lines, join(gap(1), put(accent, "●"), dotted(put(normal, it.Step+" is with "+it.Assignee), s.ui.timeLeft(it))))
	}
	return lines
}

// record draws the metadata, and the history with the newest first.
func (s *instance) record(w int) (lines []line) {
	t := s.trace.value
	if len(t.Instance.Metadata) > 0 {
		lines = append(lines, titled(put(bold, "Metadata"), nil, w))
	}
	for _, name := range slices.Sorted(maps.Keys(t.Instance.Metadata)) {
		lines = append(lines, hang(gap(2), cat(put(muted, name+": "), put(normal, t.Instance.Metadata[name])), w)...)
	}
	if len(t.History) > 0 {
		lines = append(lines, titled(put(bold, "History"), nil, w))
	}
	for _, e := range slices.Backward(t.History) {
		lines = append(lines, s.ui.event(e, w)...)
	}
	return lines
}

// drawModel draws a model's diagram with its current steps lit, and says where the first of them is.
func drawModel(model desk.Model, at []string, hue ink, w int) (lines []line, currentLine int) {
	for i, l := range diagram.Lines(model, at, w) {
		graph, title, detail := put(muted, l.Graph), put(normal, l.Title), put(muted, l.Detail)
		if l.Node == "" {
			title = put(accent, l.Title)
		}
		if l.Unbound {
			detail = put(bad, l.Detail)
		}
		if l.Current {
			graph, title = put(hue|bold, l.Graph), put(hue|bold|reverse, strings.TrimRight(l.Title, " ")).fit(title.width())
			currentLine = cmp.Or(currentLine, i)
		}
		lines = append(lines, cat(graph, title, detail))
	}
	return lines, currentLine
}

package tui

import (
	"slices"
	"strings"
)

// help lists the site's problems, every key and every mark.
type help struct {
	ui       *session
	tab      string // the name of the tab that it was opened from
	demoKeys []key
	pager    pager
}

func (s *help) load()       {}
func (s *help) ready() bool { return true }
func (s *help) move(by int) { s.pager.scroll(by) }

func (s *help) bindings() []binding {
	return []binding{
		keyBack.sends(goBack{}), keyHelp.sends(goBack{}).quiet(), keyOpen.sends(goBack{}).quiet(),
		keyDown.to(func() { s.move(1) }).pair("↑↓", "scroll").onlyIf(s.pager.more || s.pager.skip > 0),
		key{names: keyMark.names}.to(func() { s.move(s.pager.height) }),
	}
}

var legend = keyGroup{"Marks", everybody, []key{
	{label: "✗2", help: "Two checks block approval"},
	{label: "!1", help: "One check warns"},
	{label: "memory", help: "Where wording came from: memory (an earlier translation), machine, pseudo (a stand-in), person, adopted, or source (not translated)"},
	{label: "3h late ↑", help: "Time left; overdue; escalated"},
	{label: "●", help: "Marked, or an unread notice"},
	{label: "»", help: "Has a note or a new comment for you, or is a comment"},
	{label: "↺ ?", help: "Was rejected; a question waits for the author"},
	{label: pausedMark, help: "Its workflow is paused"},
	{label: "┌ ├ └", help: "The cells of one row of a table"},
	{label: "○ □ ■ ●", help: "In a diagram: the start, a step that runs, a person's step, the end"},
	{label: "◇ ◆ ◔ ▣", help: "One path of several, all at once, a wait, another model"},
	{label: "[−a][+b]", help: "It said a, and now says b"},
}}

func (s *help) draw(w, h int) []line {
	groups := slices.DeleteFunc(slices.Clone(keyGroups), func(g keyGroup) bool {
		return g.who == admins && !s.ui.overview.Admin || g.who == deciders && s.ui.overview.Auditor
	})
	groups = slices.Insert(groups, 1, legend)
	if len(s.demoKeys) > 0 {
		groups = slices.Insert(groups, 1, keyGroup{"In this demo", everybody, s.demoKeys})
	}
	here := func(g keyGroup) bool { return strings.HasPrefix(g.name, s.tab) }
	groups = append(filter(groups, here), slices.DeleteFunc(groups, here)...)
	columns := clamp(w/60, 1, 3)
	width := (w - 3*(columns-1)) / columns
	var sections [][]line
	total := 0
	for _, g := range groups {
		section := []line{put(bold, g.name)}
		for _, k := range g.keys {
			section = append(section, hang(put(accent|bold, "  "+k.label).fit(13), put(normal, k.help), width)...)
		}
		sections, total = append(sections, append(section, nil)), total+len(section)+1
	}
	var body, column []line
	filled := 0
	for i, section := range sections {
		column = append(column, section...)
		if len(column)*columns >= total || i == len(sections)-1 {
			body, column, filled = beside(body, filled*(width+3), nil, column), nil, filled+1
		}
	}
	var problems []line
	for _, problem := range s.ui.overview.Problems {
		problems = append(append(problems, faultLines(problem, w)...), nil)
	}
	return s.pager.page(w, h, 1, func(int) []line { return append(problems, body...) })
}

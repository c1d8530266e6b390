package tui

import (
	"cmp"
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// A screen fills the frame between the tabs and the footer. It holds the
// session, never the model, and asks for another screen by a message.
type screen interface {
	// load asks for what the screen shows. It is called after every message.
	load()
	// ready reports whether the answers are in, so that keys have something to act on.
	ready() bool
	// bindings are the keys that apply now, in the footer's order.
	bindings() []binding
	move(by int)
	draw(w, h int) []line
}

// model is one terminal. It alone knows all the screens, and which is on top.
// Only Bubble Tea's loop touches it: other goroutines send it a reply.
type model struct {
	*session
	root     context.Context
	opts     Options
	demo     *Demo // never nil
	theme    *theme
	frame    []line // as last drawn, for the mouse
	view     string // the frame as painted; empty once there is news
	quitting bool
	opening  bool // the demo's pages are still arriving
	playback playback
	persona  string                // whom the demo's visitor last chose to be
	setAside map[string]unsentWork // of those whom they were before

	queue  []keystroke
	typing typing
	waking bool // a timer will look at the queue

	decisions  *decisions
	inbox      *inbox
	review     *review
	returns    *returns
	homeChosen bool // the person has chosen between the inbox and returns
	tabs       []tab
	tab        int      // the one that is shown
	stack      []screen // that tab's screen, then what was opened from it
}

type tab struct {
	name   string
	screen screen
}

func newModel(ctx context.Context, d Desk, opts Options) *model {
	m := &model{root: ctx, opts: opts, setAside: map[string]unsentWork{}, demo: cmp.Or(opts.Demo, &Demo{}), theme: newTheme(opts.Output, opts.Env)}
	m.startSession(d, 80, 24)
	if m.demo.Welcome != "" {
		m.announce(m.demo.Welcome)
	}
	m.awaitOpening()
	return m
}

// startSession gives the terminal to the person at a desk, with new screens.
func (m *model) startSession(d Desk, width, height int) {
	ui := &session{desk: d, drafts: drafts{}, now: m.opts.Now, began: time.Now(), width: width, height: height}
	ui.ctx, ui.cancel = context.WithCancel(m.root)
	m.session, m.typing, m.waking = ui, typing{}, false
	m.decisions = &decisions{ui: ui}
	items := &itemList{ui: ui, marks: marks{ids: itemSet{}, seen: itemSet{}}, grouping: grouping{apart: itemSet{}}}
	m.review = &review{ui: ui, items: items, decisions: m.decisions, editor: m.opts.Editor}
	m.inbox = &inbox{items, m.review, m.decisions}
	m.returns = newReturns(ui, m.review)
	m.tabs = []tab{
		{"Inbox", m.inbox},
		{"Campaigns", &campaigns{ui: ui}},
		{"Workflows", newWorkflows(ui)},
		{"Notices", newNotices(ui)},
	}
	m.showTab(0)
	ui.watch("")
	ui.after(overviewWait, func() {})
	ui.tick()
}

func (m *model) Init() tea.Cmd {
	m.handleKeys()
	return m.dispatch()
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.handle(msg)
	m.attend()
	return m, m.dispatch()
}

func (m *model) handle(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		if msg.Width > 0 && msg.Height > 0 { // a pty that nobody has sized says 0
			m.width, m.height = msg.Width, msg.Height
		}
	case tea.KeyMsg:
		if !m.noteVisitor() || msg.Type == tea.KeyCtrlC {
			m.enqueue(msg)
		}
	case tea.MouseMsg:
		if isClick := msg.Action == tea.MouseActionPress && !tea.MouseEvent(msg).IsWheel(); !isClick || !m.noteVisitor() {
			m.mouse(msg)
		}
	case reply:
		if !msg() {
			m.load()
			return
		}
	}
	m.view = ""
	m.handleKeys()
}

// handleKeys acts on the keys that can be acted on, and asks for what the screen then needs.
func (m *model) handleKeys() {
	m.load()
	for !m.quitting && m.nextKey() {
		m.load()
	}
}

func (m *model) load() {
	m.route()
	if m.writing == "" && !m.quitting && !m.awaitsOverview() {
		m.chooseHome()
		m.top().load()
		m.pulse.load(m.session)
		m.route()
	}
}

func (m *model) dispatch() tea.Cmd {
	if m.quitting {
		return tea.Quit
	}
	cmds := append(m.cmds, m.timers...)
	m.cmds, m.timers = nil, nil
	return tea.Batch(cmds...)
}

func (m *model) quit() { m.quitting = true }

// bindings are all the keys that apply now; the first to match a key takes it.
func (m *model) bindings() []binding {
	if m.dialog != nil && m.dialog.keys != nil {
		return m.dialog.keys()
	}
	if m.dialog != nil {
		return m.dialog.bindings
	}
	if m.tooSmall() {
		return []binding{keyQuit.to(m.quit)}
	}
	s := m.top()
	page := max(1, m.height-8)
	all := append(m.withProblemsKey(s.bindings()),
		keyDown.to(func() { s.move(1) }), keyUp.to(func() { s.move(-1) }),
		keyPageDown.to(func() { s.move(page) }), keyPageUp.to(func() { s.move(-page) }),
		keyLast.to(func() { s.move(toEnd) }), keyFirst.to(func() { s.move(-toEnd) }),
		keyBack.to(m.back).quiet(), keyUndo.to(m.undo).quiet(), keyAway.to(m.away).quiet(), keyFind.to(m.askFind).quiet(),
		keyActivity.to(m.openActivity).onlyIf(m.top() == m.inbox && m.overview.Open == 0 && len(m.pulse.value.Events) > 0),
		keyHelp.to(m.openHelp), keyQuit.to(m.askToQuit).irreversible(),
	)
	for i, name := range keyScreens.names {
		all = append(all, key{names: []string{name}}.to(func() { m.showTab(i) }))
	}
	return append(all, m.demoBindings()...)
}

func (m *model) openHelp() {
	demoKeys := mapped(m.demoBindings(), func(b binding) key { return b.key })
	m.open(&help{ui: m.session, tab: m.tabs[m.tab].name, demoKeys: demoKeys})
}

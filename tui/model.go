package tui

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/signoff/signoff/internal/desk"
)

// A screen fills the frame between the tabs and the footer.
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

// model is one terminal. Only Bubble Tea's loop touches it: other goroutines
// send it a reply.
type model struct {
	root          context.Context
	opts          Options
	theme         *theme
	width, height int
	frame         []line // as last drawn, for the mouse
	view          string // the frame as painted; empty once there is news
	queue         []keystroke
	cmds, timers  []tea.Cmd // for Bubble Tea to start
	quitting      bool
	session
}

// session is all that belongs to one person, and goes when the demo switches to another.
type session struct {
	desk   Desk
	ctx    context.Context
	cancel context.CancelFunc

	began    time.Time
	overview desk.Overview
	offline  error  // why the desk does not answer
	epoch    int    // grows whenever what was loaded may be stale
	writing  string // the change that the desk is making, in words

	inbox  *inbox
	review *review
	tabs   []tab
	stack  []screen // a tab's screen, then what was opened from it
	dialog *dialog
	flash  flash

	typing typing
	waking bool // a timer will look at the queue of keys

	held      []batch
	decisions int     // how many have been held, which numbers them
	results   []flash // of decisions that took effect and left their page waiting
	drafts    drafts
}

type tab struct {
	name   string
	screen screen
}

// A reply runs on Bubble Tea's loop. One that reports no news has changed
// nothing that is drawn or that a key depends on.
type reply func() (news bool)

// news is a reply that always has some.
func news(run func()) reply {
	return func() bool {
		run()
		return true
	}
}

func newModel(ctx context.Context, d Desk, opts Options) *model {
	m := &model{root: ctx, opts: opts, theme: newTheme(opts.Output, opts.Env), width: 80, height: 24}
	m.sit(d)
	if opts.Demo != nil && opts.Demo.Welcome != "" {
		m.flash = flash{cat(put(accent|bold, "» "), put(normal, opts.Demo.Welcome)), time.Now()}
	}
	return m
}

// sit begins a session at a desk.
func (m *model) sit(d Desk) {
	m.session = session{desk: d, began: time.Now(), inbox: &inbox{m: m}, review: &review{m: m}}
	m.ctx, m.cancel = context.WithCancel(m.root)
	m.tabs = []tab{
		{"Inbox", m.inbox},
		{"Campaigns", &campaigns{m: m}},
		{"Workflows", newWorkflows(m)},
		{"Notices", &notices{m: m}},
	}
	m.stack = []screen{m.inbox}
	m.watch("")
	m.tick()
}

func (m *model) Init() tea.Cmd {
	m.settle()
	return m.dispatch()
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.handle(msg)
	return m, m.dispatch()
}

func (m *model) handle(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		if msg.Width > 0 && msg.Height > 0 { // a pty that nobody has sized says 0
			m.width, m.height = msg.Width, msg.Height
		}
	case tea.KeyMsg:
		m.enqueue(msg)
	case tea.MouseMsg:
		m.mouse(msg)
	case reply:
		if !msg() {
			m.load()
			return
		}
	}
	m.view = ""
	m.settle()
}

// settle acts on the keys that can be acted on, and asks for what the screen then needs.
func (m *model) settle() {
	for more := true; more && !m.quitting; more = m.nextKey() {
		m.load()
	}
}

func (m *model) load() {
	if m.writing == "" {
		m.top().load()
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

func (m *model) top() screen { return m.stack[len(m.stack)-1] }

func (m *model) open(s screen) { m.stack = append(m.stack, s) }

func (m *model) back() {
	if len(m.stack) > 1 {
		m.stack = m.stack[:len(m.stack)-1]
	}
}

func (m *model) showTab(i int) { m.stack = []screen{m.tabs[i].screen} }

func (m *model) quit() { m.quitting = true }

func (m *model) now() time.Time { return m.opts.Now() }

// seesAll reports whether the person is offered everyone's items and the site's jobs.
func (m *model) seesAll() bool { return m.overview.Admin || m.overview.Auditor }

// readOnly is what an auditor is told on pressing a key that would change something.
const readOnly = "You are an auditor, who may read everything and change nothing."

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
	all := append(s.bindings(),
		keyDown.to(func() { s.move(1) }), keyUp.to(func() { s.move(-1) }),
		keyPageDown.to(func() { s.move(page) }), keyPageUp.to(func() { s.move(-page) }),
		keyLast.to(func() { s.move(far) }), keyFirst.to(func() { s.move(-far) }),
		keyBack.to(m.back).quiet(), keyUndo.to(m.undo).quiet(), keyAway.to(m.away).quiet(),
		keyHelp.to(func() { m.open(&help{m: m}) }), keyQuit.to(m.quit).irreversible(),
	)
	for i, name := range keyScreens.names {
		all = append(all, key{names: []string{name}}.to(func() { m.showTab(i) }))
	}
	return append(all, m.demoBindings()...)
}

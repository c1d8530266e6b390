package tui

import (
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// staleKey is how long a key may wait for its page and still count as meant for it.
const staleKey = 2 * time.Second

// A keystroke waits in the queue until the screen is as its typist expected:
// the last decision made and the next page shown.
type keystroke struct {
	tea.KeyMsg
	at time.Time
}

func (m *model) enqueue(k tea.KeyMsg) {
	switch {
	case k.Type == tea.KeyCtrlC:
		m.quit()
	case k.Type == tea.KeyCtrlJ:
		m.enqueue(tea.KeyMsg{Type: tea.KeyEnter})
	case k.Type == tea.KeyRunes && !k.Paste && len(k.Runes) > 1:
		for _, r := range k.Runes {
			m.enqueue(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
		}
	default:
		m.queue = append(m.queue, keystroke{k, time.Now()})
	}
}

// nextKey acts on the oldest key, and reports whether it could.
func (m *model) nextKey() bool {
	if len(m.queue) == 0 || m.writing != "" || m.awaitsOverview() {
		return false
	}
	k := m.queue[0]
	inField := m.dialog != nil && m.dialog.field != nil
	byWords := slices.Contains([]tea.KeyType{tea.KeyRunes, tea.KeyBackspace, tea.KeyDelete, tea.KeyLeft, tea.KeyRight}, k.Type)
	if k.Alt && k.Type == tea.KeyEnter && inField {
		m.queue[0].KeyMsg = tea.KeyMsg{Type: tea.KeyCtrlN}
		return true
	}
	if k.Type == tea.KeyEsc && inField && m.typing.isStrayWord() {
		m.dropStrayAnswer()
	}
	if k.Alt && (!inField || !byWords) {
		// A key that arrives just after esc is read as alt and that key.
		m.queue[0].Alt = false
		m.queue = slices.Insert(m.queue, 0, keystroke{tea.KeyMsg{Type: tea.KeyEsc}, k.at})
		return true
	}
	wasIgnoring := m.typing.ignoring && k.at.Sub(m.typing.last) < typingPause
	m.typing.note(k)
	b, bound := match(m.bindings(), k.KeyMsg)
	// Esc only ends the typing, unless there is a question to cancel.
	if m.typing.ignoring || wasIgnoring && k.Type == tea.KeyEsc && m.dialog == nil {
		bound = false
	}
	if bound && m.dialog == nil && !m.has(b.needs) {
		return false
	}
	if bound && b.final {
		word, wait := m.typing.beginsWord(m.queue)
		if wait > 0 {
			m.wakeIn(wait)
			return false
		}
		bound = !word
	}
	m.queue = m.queue[1:]
	switch {
	case bound && b.needs == needsDisplay && m.dialog == nil && m.review.drawnAt.Sub(k.at) > staleKey:
		m.warn("The page had not appeared when you pressed " + b.label + ", so nothing was done.")
	case bound && inField:
		m.flash = flash{}
		m.runInField(b, k)
	case bound:
		m.flash = flash{}
		m.runCommand(b, k)
	case inField && !m.typing.ignoring:
		m.typeAnswer(k)
	case k.inSentence():
		m.ignoreKey(k)
	}
	return true
}

// wakeIn has the queue looked at again. It keeps one timer, since each that ends looks at the queue.
func (m *model) wakeIn(d time.Duration) {
	if !m.waking {
		m.waking = true
		m.after(d, func() { m.waking = false })
	}
}

// match never takes pasted text for a command.
func match(bindings []binding, k tea.KeyMsg) (binding, bool) {
	name := k.String()
	i := slices.IndexFunc(bindings, func(b binding) bool { return slices.Contains(b.names, name) })
	if i < 0 || k.Paste {
		return binding{}, false
	}
	return bindings[i], true
}

func (m *model) has(n need) bool {
	switch {
	case n == needsNothing:
		return true
	case m.opening, !m.top().ready():
		return false
	case n == needsDisplay && m.review.loaded() && !m.review.shown():
		m.after(displayDelay/2, func() {})
		return false
	}
	return true
}

func (m *model) run(b binding) {
	if b.run != nil {
		b.run()
	} else {
		m.send(b.message)
	}
}

// press runs a clicked binding. A click cannot be made ahead of the screen, so it does not queue.
func (m *model) press(b binding) {
	if m.dialog != nil || m.has(b.needs) {
		m.run(b)
	}
}

func (m *model) mouse(e tea.MouseMsg) {
	if e.Action != tea.MouseActionPress || m.writing != "" || len(m.queue) > 0 || e.Y < 0 || e.Y >= len(m.frame) {
		return
	}
	under := m.frame[e.Y].at(e.X)
	by := 1
	switch e.Button {
	case tea.MouseButtonLeft:
		if under.click != nil {
			m.flash, m.typing = flash{}, typing{}
			under.click()
		}
	case tea.MouseButtonWheelUp:
		by = -1
		fallthrough
	case tea.MouseButtonWheelDown:
		switch {
		case under.wheel != nil:
			under.wheel(by)
		case m.dialog == nil && m.top().ready():
			m.top().move(by)
		}
	}
}

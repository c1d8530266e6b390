package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/signoff/signoff/internal/desk"
)

// The messages by which a screen asks for anything outside itself.
type (
	openPage     struct{ ref desk.Ref }
	openHistory  struct{ page string } // does nothing if page is empty
	openInstance struct{ id string }
	openScreen   struct{ screen screen }
	raiseReview  struct{}
	closeReview  struct{}
	goBack       struct{}
	goToInbox    struct{}
	quitProgram  struct{}
	undoLast     struct{}

	approvalWithdrawn struct{ item desk.ItemID }

	dropKeys      struct{} // the keys typed ahead were meant for something that did not happen
	ignoreKeys    struct{} // a command found nothing to do, so the keys that follow may be text
	changeStarted struct{} // an answer that is on its way may or may not include the change
	pagesReworded struct{} // by the person, who need not be warned that the page they had open is among them
	unreadChanged struct{ count int }
)

// route acts on the messages that have been sent, in order.
func (m *model) route() {
	for len(m.outbox) > 0 {
		msg := m.outbox[0]
		m.outbox = m.outbox[1:]
		m.deliver(msg)
	}
}

func (m *model) deliver(msg tea.Msg) {
	switch msg := msg.(type) {
	case openPage:
		m.review.enter(msg.ref)
	case openHistory:
		if msg.page != "" {
			m.open(&history{ui: m.session, path: msg.page, pageBelow: m.top() == m.inbox || m.top() == m.review})
		}
	case openInstance:
		m.open(&instance{ui: m.session, id: msg.id})
	case openScreen:
		m.open(msg.screen)
	case raiseReview:
		m.stack = slices.DeleteFunc(m.stack, func(s screen) bool { return s == m.review })
		m.open(m.review)
	case closeReview:
		if m.top() == m.review {
			m.back()
		}
	case goBack:
		m.back()
	case goToInbox:
		m.showTab(0)
	case switchHome:
		m.switchHome()
	case quitProgram:
		m.quit()
	case approvalWithdrawn:
		m.decisions.forget(msg.item)
	case undoLast:
		m.undo()
	case dropKeys:
		m.queue = nil
	case ignoreKeys:
		m.typing.ignoring = true
	case changeStarted:
		m.review.dropRequests()
	case pagesReworded:
		m.inbox.narrow(m.inbox.filter, m.inbox.everyone)
		m.review.pinned = false
		m.review.show("")
	case unreadChanged:
		m.overview.Unread = msg.count
	}
}

func (m *model) top() screen { return m.stack[len(m.stack)-1] }

func (m *model) open(s screen) { m.setStack(append(m.stack, s)) }

func (m *model) back() { m.setStack(m.stack[:max(len(m.stack)-1, 1)]) }

func (m *model) showTab(i int) {
	m.tab, m.homeChosen = i, false
	m.setStack([]screen{m.tabs[i].screen})
}

// setStack also tells the screens whose keys depend on their place where they now are.
func (m *model) setStack(stack []screen) {
	m.stack = stack
	fromInbox := stack[0] == m.inbox
	m.review.onTop = m.top() == m.review
	m.review.inList = fromInbox && (len(stack) == 1 || stack[1] == m.review)
	if s, ok := m.top().(*instance); ok {
		s.pageBelow = fromInbox || slices.Contains(stack, screen(m.review))
	}
}

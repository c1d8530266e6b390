package tui

import (
	"context"
	"sync"

	"github.com/signoff/signoff/internal/desk"
)

// A shownReporter tells the desk which pages have been drawn, in order, and
// never makes the screen wait for it.
type shownReporter struct {
	sender sync.WaitGroup

	mu      sync.Mutex
	last    desk.Shown
	unsent  []desk.Shown
	sending bool
}

// reportShown is called for each frame that has the page. A version that
// replaced the one being read counts only once the person has noticed it.
func (r *review) reportShown() {
	page := r.page.value
	if r.loaded() && page.RevisionID != 0 && !r.newcomers[page.Item.ID].unread {
		r.reporter.add(r.ui.ctx, r.ui.desk, page.Shown())
	}
}

func (s *shownReporter) add(ctx context.Context, d Desk, page desk.Shown) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if page == s.last {
		return
	}
	s.last = page
	s.unsent = append(s.unsent, page)
	if !s.sending {
		s.sending = true
		s.sender.Go(func() { s.send(context.WithoutCancel(ctx), d) })
	}
}

func (s *shownReporter) send(ctx context.Context, d Desk) {
	for pages := s.take(); len(pages) > 0; pages = s.take() {
		limited, done := context.WithTimeout(ctx, requestTimeout)
		_, _ = d.MarkShown(limited, desk.Showing{Pages: pages}) // the screen already says when the desk does not answer
		done()
	}
}

// take returns what is to be sent. If that is nothing, the sender must stop.
func (s *shownReporter) take() []desk.Shown {
	s.mu.Lock()
	defer s.mu.Unlock()
	pages := s.unsent
	s.unsent, s.sending = nil, len(pages) > 0
	return pages
}

// wait returns once the desk has heard of every page.
func (s *shownReporter) wait() { s.sender.Wait() }

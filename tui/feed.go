package tui

import (
	"context"
	"reflect"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/signoff/signoff/internal/desk"
)

const (
	requestTimeout = 30 * time.Second       // for any one request
	watchInterval  = 40 * time.Millisecond  // between looks at a site that keeps changing
	overviewWait   = 100 * time.Millisecond // at most, before a session asks for anything else
)

// command does work off the loop, and its reply on it unless ctx has ended by then.
func command(ctx context.Context, work func() reply) tea.Cmd {
	return func() tea.Msg {
		then := work()
		return reply(func() bool { return ctx.Err() == nil && then() })
	}
}

func (ui *session) background(ctx context.Context, work func() reply) {
	ui.cmds = append(ui.cmds, command(ctx, work))
}

func (ui *session) after(d time.Duration, then func()) {
	ctx := ui.ctx
	ui.timers = append(ui.timers, command(ctx, func() reply {
		pause(ctx, d)
		return news(then)
	}))
}

func pause(ctx context.Context, d time.Duration) {
	if d <= 0 {
		return
	}
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}

// tick redraws the countdowns, and gives failed requests their next try.
func (ui *session) tick() { ui.after(time.Second, ui.tick) }

// awaitsOverview reports whether it is too early to ask. Any answer from before the first overview must be asked for again.
func (ui *session) awaitsOverview() bool {
	return ui.epoch == 0 && ui.offline == nil && time.Since(ui.began) < overviewWait
}

// watch follows the site's changes for as long as the session lasts.
func (ui *session) watch(seen desk.Version) {
	ctx, d := ui.ctx, ui.desk
	look := command(ctx, func() reply {
		if seen != "" {
			pause(ctx, watchInterval)
		}
		overview, err := d.Overview(ctx, seen)
		return func() bool {
			before := ui.overview
			before.Version = overview.Version
			ui.offline = err
			if err != nil {
				ui.after(time.Second, func() { ui.watch("") })
				return true
			}
			ui.overview = overview
			ui.epoch++
			ui.watch(overview.Version)
			return seen == "" || !reflect.DeepEqual(before, overview)
		}
	})
	if seen == "" {
		ui.cmds = append(ui.cmds, look)
	} else { // the answer waits for the next change
		ui.timers = append(ui.timers, look)
	}
}

// A feed keeps the answer to one question fresh, with one request at a time.
type feed[Q comparable, T any] struct {
	value T     // the last answer, which may be to an earlier question
	err   error // of the last request

	question  Q
	since     time.Time // when it was first asked
	answered  bool      // value is the answer to question
	current   bool      // the screen is as value left it, so the same answer again is no news
	epoch     int
	asked     time.Time
	notBefore time.Time          // no refresh starts before
	cancel    context.CancelFunc // of the request under way
}

// want asks q if it is a new question, dropping the reply to the old one, or
// if its answer is stale. However often the site changes during a request, one
// more follows, after a rest as long as it took. got, if any, sees each
// answer that is news.
func (f *feed[Q, T]) want(ui *session, q Q, request func(context.Context, Desk) (T, error), got func(T)) {
	switch {
	case q != f.question:
		f.ask(q)
	case f.cancel != nil:
		return
	case f.err != nil && time.Since(f.asked) >= time.Second:
	case f.epoch == ui.epoch && !f.asked.IsZero():
		return
	}
	ctx, cancel := context.WithCancel(ui.ctx)
	f.cancel, f.epoch, f.asked = cancel, ui.epoch, time.Now()
	d, rest := ui.desk, time.Until(f.notBefore)
	ui.background(ctx, func() reply {
		pause(ctx, rest)
		limited, done := context.WithTimeout(ctx, requestTimeout)
		defer done()
		start := time.Now()
		value, err := request(limited, d)
		took := time.Since(start)
		return func() bool {
			cancel()
			repeated := f.current && err == nil && reflect.DeepEqual(f.value, value)
			f.cancel, f.err, f.current, f.notBefore = nil, err, err == nil, time.Now().Add(min(took, time.Second))
			if err == nil && !repeated {
				f.value, f.answered = value, true
				if got != nil {
					got(value)
				}
			}
			return !repeated
		}
	})
}

// ask changes the question, for the next want to put.
func (f *feed[Q, T]) ask(q Q) {
	f.drop()
	f.question, f.since, f.answered, f.err = q, time.Now(), false, nil
}

// drop abandons the request under way, so that the next want asks afresh
// and its answer is news.
func (f *feed[Q, T]) drop() {
	if f.cancel != nil {
		f.cancel()
	}
	f.cancel, f.current, f.asked, f.notBefore = nil, false, time.Time{}, time.Time{}
}

// answer is value, or the zero value while that is the answer to an earlier question.
func (f *feed[Q, T]) answer() (value T) {
	if f.answered {
		return f.value
	}
	return value
}

// settled reports whether the question has an answer, or an error in its place.
func (f *feed[Q, T]) settled() bool { return f.answered || f.err != nil }

// write makes a change. Keys wait for it, since it decides what they mean.
// Loading waits too, so that the change is not taken for somebody else's.
func write[T any](ui *session, doing string, change func(context.Context, Desk) (T, error), then func(T, error)) {
	ui.writing = doing
	ui.send(changeStarted{})
	ctx, d := ui.ctx, ui.desk
	ui.background(ctx, func() reply {
		limited, done := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
		defer done()
		result, err := change(limited, d)
		return news(func() {
			ui.writing = ""
			ui.epoch++
			then(result, err)
		})
	})
}

// A reply runs on Bubble Tea's loop. It reports news if it has changed
// anything that is drawn or that a key depends on.
type reply func() (news bool)

// news makes a reply that always reports news.
func news(run func()) reply {
	return func() bool {
		run()
		return true
	}
}

// attempt is write for a change whose failure needs only a warning, which begins with ifFailed.
func attempt[T any](ui *session, doing, ifFailed string, change func(context.Context, Desk) (T, error), done func(T)) {
	write(ui, doing, change, func(result T, err error) {
		if err != nil {
			ui.warn(ifFailed + err.Error())
			return
		}
		done(result)
	})
}

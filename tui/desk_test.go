package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

// memoryDesk keeps the desk's contract in memory, where a test can make it
// slow, break it, or change the site between two keys.
type memoryDesk struct {
	Desk // for what the screens never ask
	talk
	memoryWording

	mu      sync.Mutex
	version int
	changed chan struct{}
	calls   map[string]int

	person            string
	admin             bool
	auditor, stranger bool
	scheduled         []desk.Appointment
	jobs              []desk.JobReport
	rollouts          []desk.RolloutRequest // that were no dry runs
	runner            desk.Runner
	problems          []string
	reasons           []string
	order             []desk.ItemID // of the open items
	reviews           map[desk.ItemID]*desk.Review
	held              map[desk.ItemID]bool
	decisions         []desk.Decision // one for each item decided and not undone
	confirmed         []desk.ItemID
	edits             []desk.Edit
	campaigns         []desk.Campaign
	notices           []desk.Notice
	instances         []desk.Instance
	history           []desk.Entry
	activity          desk.Activity
	models            []desk.Model
	absence           *desk.Absence
	requests          []string // what was asked of the workflows

	memoryTriage

	broken  error
	delay   map[string]time.Duration
	refuse  map[desk.ItemID]desk.Outcome
	results map[desk.ItemID]desk.Outcome // of decisions that take effect
}

func newDesk(reviews ...desk.Review) *memoryDesk {
	d := &memoryDesk{
		person: "fr1", changed: make(chan struct{}), calls: map[string]int{}, delay: map[string]time.Duration{},
		reviews: map[desk.ItemID]*desk.Review{}, held: map[desk.ItemID]bool{}, refuse: map[desk.ItemID]desk.Outcome{},
	}
	for _, r := range reviews {
		d.add(r)
	}
	return d
}

func (d *memoryDesk) add(r desk.Review) desk.ItemID {
	r.Item.ID = desk.ItemID(itoa(len(d.reviews) + 1))
	d.reviews[r.Item.ID], d.order = &r, append(d.order, r.Item.ID)
	return r.Item.ID
}

// change alters the site, and wakes whoever watches it.
func (d *memoryDesk) change(alter func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	alter()
	d.version++
	close(d.changed)
	d.changed = make(chan struct{})
}

func (d *memoryDesk) end(id desk.ItemID, end desk.End) {
	d.reviews[id].Ended = &end
	d.order = slices.DeleteFunc(d.order, func(open desk.ItemID) bool { return open == id })
}

// supersede replaces an item with one at the end of the list, in which the last row has the given text.
func (d *memoryDesk) supersede(id desk.ItemID, text string) desk.ItemID {
	next := *d.reviews[id]
	next.Ended, next.Rows, next.Item.Checks = nil, slices.Clone(next.Rows), nil
	for i := range next.Rows {
		next.Rows[i].Checks = nil
	}
	next.Rows[len(next.Rows)-1].Target = words(text)
	nextID := d.add(next)
	d.end(id, desk.End{Refusal: desk.OutOfDate, Message: "the page changed after you opened it", Next: nextID})
	return nextID
}

// enter begins a call, with the desk locked unless it returns an error.
func (d *memoryDesk) enter(ctx context.Context, call string) error {
	d.mu.Lock()
	d.calls[call]++
	delay := d.delay[call]
	d.mu.Unlock()
	pause(ctx, delay)
	d.mu.Lock()
	if err := errors.Join(d.broken, ctx.Err()); err != nil {
		d.mu.Unlock()
		return err
	}
	return nil
}

func answer[T any](ctx context.Context, d *memoryDesk, call string, read func() T) (T, error) {
	if err := d.enter(ctx, call); err != nil {
		return *new(T), err
	}
	defer d.mu.Unlock()
	return read(), nil
}

func (d *memoryDesk) Overview(ctx context.Context, seen desk.Version) (desk.Overview, error) {
	d.mu.Lock()
	same, changed := seen == desk.Version(itoa(d.version)), d.changed
	d.mu.Unlock()
	if same {
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return answer(ctx, d, "Overview", func() desk.Overview {
		unread := slices.DeleteFunc(slices.Clone(d.notices), func(n desk.Notice) bool { return n.Read })
		return desk.Overview{
			Version: desk.Version(itoa(d.version)), Site: "/srv/site", Person: d.person, Admin: d.admin, Lead: d.admin, NoCampaigns: d.admin && d.campaigns == nil, Auditor: d.auditor, Known: !d.stranger, Watching: true,
			Open: len(d.order), Snoozed: len(d.snoozed), Returned: len(d.returns), Unread: len(unread), Problems: d.problems, Reasons: d.reasons, Absence: d.absence,
			People: []string{"fr1", "fr2", "maya"}, Groups: []string{"approvers-fr", "legal"},
		}
	})
}

func (d *memoryDesk) Inbox(ctx context.Context, q desk.InboxQuery) (desk.Inbox, error) {
	return answer(ctx, d, "Inbox", func() desk.Inbox {
		ids := d.order
		if q.Decided {
			return d.listDecided()
		}
		d.sortedBy = q.Order
		ids, same := d.group(ids, &q)
		if q.Filter == snoozedFilter {
			ids = d.snoozed
		} else if filter := strings.ToLower(q.Filter); filter != "" {
			ids = slices.DeleteFunc(slices.Clone(ids), func(id desk.ItemID) bool {
				it := &d.reviews[id].Item
				return !strings.Contains(strings.ToLower(it.Title), filter) && (filter != "is:flagged" || len(it.Checks) == 0)
			})
		}
		limit := cmp.Or(q.Limit, len(ids))
		if i := slices.Index(ids, q.Around); i >= 0 {
			q.Offset = i - limit/2
		}
		from := clamp(q.Offset, 0, len(ids)-limit)
		items := mapped(ids[from:min(from+limit, len(ids))], func(id desk.ItemID) desk.Item { return d.reviews[id].Item })
		for i, it := range items {
			items[i].Same = same[it.ID]
		}
		return desk.Inbox{Items: items, Offset: from, Total: len(ids), Urgent: d.urgent}
	})
}

func (d *memoryDesk) Review(ctx context.Context, ref desk.Ref) (desk.Review, error) {
	return answer(ctx, d, "Review", func() desk.Review {
		if r := d.reviews[desk.ItemID(ref)]; r != nil {
			return *r
		}
		for _, id := range d.order {
			if d.reviews[id].Item.Page == string(ref) {
				return *d.reviews[id]
			}
		}
		if r, ok := d.idle[ref]; ok {
			return r
		}
		return desk.Review{Item: desk.Item{Page: string(ref)}}
	})
}

func (d *memoryDesk) outcomes(ctx context.Context, call string, ids []desk.ItemID, act func(desk.ItemID) desk.Outcome) ([]desk.Outcome, error) {
	outcomes, err := answer(ctx, d, call, func() []desk.Outcome { return mapped(ids, act) })
	d.change(func() {})
	return outcomes, err
}

func (d *memoryDesk) Decide(ctx context.Context, q desk.Decision) ([]desk.Outcome, error) {
	ids := mapped(q.Items, func(ref desk.Ref) desk.ItemID { return desk.ItemID(ref) })
	return d.outcomes(ctx, "Decide", ids, func(id desk.ItemID) desk.Outcome {
		r := d.reviews[id]
		switch refusal, refused := d.refuse[id]; {
		case refused && !q.Force && !q.Anyway:
			return refusal
		case r.Ended != nil:
			return desk.Outcome{Refusal: r.Ended.Refusal, Message: r.Ended.Message, Next: r.Ended.Next}
		case strings.Contains(q.Set["reviewers"], nobody):
			return desk.Outcome{Refusal: desk.Invalid, Message: errNobody.Error()}
		case q.Route == desk.RouteApprove && blocking(r.Item.Checks) > 0 && !q.Force:
			return desk.Outcome{Refusal: desk.Blocked, Message: "blocked by " + r.Item.Checks[0].Check}
		}
		one := q
		one.Items = []desk.Ref{desk.Ref(id)}
		d.decisions, d.held[id] = append(d.decisions, one), q.Hold > 0
		d.end(id, desk.End{Refusal: desk.Decided, Message: "decided by " + d.person})
		return desk.Outcome{Item: id}
	})
}

func (d *memoryDesk) Undo(ctx context.Context, ids []desk.ItemID) ([]desk.Outcome, error) {
	return d.outcomes(ctx, "Undo", ids, func(id desk.ItemID) desk.Outcome {
		if !d.held[id] {
			return desk.Outcome{Refusal: desk.Decided, Message: "it has taken effect"}
		}
		d.held[id], d.reviews[id].Ended, d.order = false, nil, append(d.order, id)
		slices.SortFunc(d.order, func(a, b desk.ItemID) int { return strings.Compare(fmt.Sprintf("%9s", a), fmt.Sprintf("%9s", b)) })
		d.decisions = slices.DeleteFunc(d.decisions, func(q desk.Decision) bool { return q.Items[0] == desk.Ref(id) })
		return desk.Outcome{Item: id}
	})
}

func (d *memoryDesk) Confirm(ctx context.Context, ids []desk.ItemID) ([]desk.Outcome, error) {
	return d.outcomes(ctx, "Confirm", ids, func(id desk.ItemID) desk.Outcome {
		d.held[id], d.confirmed = false, append(d.confirmed, id)
		return d.results[id]
	})
}

func (d *memoryDesk) Edit(ctx context.Context, e desk.Edit) (desk.Item, error) {
	defer d.change(func() {})
	if err := d.enter(ctx, "Edit"); err != nil {
		return desk.Item{}, err
	}
	defer d.mu.Unlock()
	if end := d.reviews[e.Item].Ended; end != nil {
		return desk.Item{}, errors.New(end.Message)
	}
	d.edits = append(d.edits, e)
	next := d.reviews[d.supersede(e.Item, e.Text)].Item
	for _, id := range e.Same {
		next.Same = append(next.Same, d.supersede(id, e.Text))
	}
	return next, nil
}

func (d *memoryDesk) Notices(ctx context.Context, _ desk.NoticeQuery) ([]desk.Notice, error) {
	return answer(ctx, d, "Notices", func() []desk.Notice { return slices.Clone(d.notices) })
}

func (d *memoryDesk) MarkRead(ctx context.Context, ids []desk.NoticeID) (int, error) {
	defer d.change(func() {})
	return answer(ctx, d, "MarkRead", func() (unread int) {
		for i, n := range d.notices {
			d.notices[i].Read = n.Read || slices.Contains(ids, n.ID)
			if !d.notices[i].Read {
				unread++
			}
		}
		return unread
	})
}

func (d *memoryDesk) Campaigns(ctx context.Context, q desk.CampaignQuery) ([]desk.Campaign, error) {
	return answer(ctx, d, "Campaigns", func() []desk.Campaign {
		return slices.DeleteFunc(slices.Clone(d.campaigns), func(c desk.Campaign) bool { return q.ID != "" && c.ID != q.ID })
	})
}

func (d *memoryDesk) History(ctx context.Context, _ desk.HistoryQuery) ([]desk.Entry, error) {
	return answer(ctx, d, "History", func() []desk.Entry { return d.history })
}

// decided lists the decisions that stand, such as "approve 1, reject 2".
func (d *memoryDesk) decided() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return strings.Join(mapped(d.decisions, func(q desk.Decision) string { return q.Route + " " + string(q.Items[0]) }), ", ")
}

package demo

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/sampledata"
)

const (
	// settleTime is the least time from the opening to the first decision.
	settleTime = 8 * time.Second
	// readingTime is the least that an approver spends on a page. It may be twice as long.
	readingTime = 4 * time.Second
	// finishTime is how long the visitor's inbox is empty before the others stop taking their time.
	finishTime = 1500 * time.Millisecond
)

// approvers plays one approver of each region, except the visitor's.
type approvers struct {
	*Demo
	next map[string]time.Time // when each is done reading

	watched  string    // whom the visitor was at the last turn
	hadWork  bool      // as that person
	lastBusy time.Time // when their inbox last had an item
}

func newApprovers(d *Demo) *approvers {
	a := &approvers{Demo: d, next: map[string]time.Time{}}
	for _, p := range sampledata.People() {
		a.next[p.Handle] = time.Now().Add(d.scaled(settleTime + rand.N(readingTime)))
	}
	return a
}

// isVisitorDone reports whether the visitor is an approver who has cleared their inbox.
func (a *approvers) isVisitorDone(ctx context.Context, visitor string) (bool, error) {
	if visitor != a.watched {
		a.watched, a.hadWork, a.lastBusy = visitor, visitor == a.Visitor, time.Now()
	}
	overview, err := a.desk(visitor).Overview(ctx, "")
	if err != nil || overview.Open > 0 {
		a.hadWork, a.lastBusy = a.hadWork || err == nil, time.Now()
	}
	return sampledata.RegionOf(visitor) != "" && a.hadWork && time.Since(a.lastBusy) > a.scaled(finishTime), err
}

// takeTurn lets each approver who is done reading decide. The region that the visitor
// began with is kept for their return, until they have finished another.
func (a *approvers) takeTurn(ctx context.Context) error {
	done, err := a.isVisitorDone(ctx, *a.visitor.Load())
	for _, p := range sampledata.People() {
		region := sampledata.RegionOf(p.Handle)
		isKept := !done && region == sampledata.RegionOf(a.Visitor)
		if region == "" || isKept || a.isVisitors(region) || !done && time.Now().Before(a.next[p.Handle]) {
			continue
		}
		a.next[p.Handle] = time.Now().Add(a.scaled(readingTime + rand.N(readingTime)))
		err = errors.Join(err, a.work(ctx, p.Handle, done))
	}
	return err
}

func (a *approvers) isVisitors(region string) bool {
	return region == sampledata.RegionOf(*a.visitor.Load())
}

// work decides the person's next page that they have had time to read, or in a hurry all of them.
func (a *approvers) work(ctx context.Context, person string, hurry bool) error {
	at := a.desk(person)
	inbox, err := at.Inbox(ctx, desk.InboxQuery{})
	if err != nil {
		return err
	}
	for _, it := range inbox.Items {
		if it.Kind != desk.ReviewItem || !hurry && time.Since(it.Opened) < a.scaled(readingTime) || a.isVisitors(sampledata.RegionOf(person)) {
			continue
		}
		acted, err := review(ctx, at, it)
		if err != nil || acted && !hurry {
			return err
		}
	}
	return nil
}

// review rejects a page for its planted mistake or a blocking check, and otherwise approves it.
// A page that is still blocked after its author's answer is left for the visitor.
func review(ctx context.Context, at desk.Desk, it desk.Item) (acted bool, err error) {
	page, err := at.Review(ctx, desk.Ref(it.ID))
	if err != nil {
		return false, err
	}
	decision := desk.Decision{Items: []desk.Ref{desk.Ref(it.ID)}, Route: desk.RouteApprove}
	conflict := slices.IndexFunc(page.Rows, func(row desk.Row) bool { return len(row.Proposal) > 0 })
	blocked := slices.IndexFunc(it.Checks, isBlocking)
	mistake, line := findMistake(page)
	switch {
	case it.TakeDown:
	case conflict >= 0:
		_, err := at.Edit(ctx, desk.Edit{Item: it.ID, Kind: desk.TakeProposal, Segment: page.Rows[conflict].Segment})
		return true, err
	case line > 0 && (page.Rejection == nil || page.Rejection.Reason != mistake.Reason):
		decision.Route, decision.Comment, decision.Line = desk.RouteReject, mistake.Reason, line
	case blocked >= 0 && page.Rejection == nil:
		decision.Route, decision.Comment, decision.Line = desk.RouteReject, it.Checks[blocked].Message, it.Checks[blocked].Line
	case blocked >= 0:
		return false, nil
	}
	outcomes, err := at.Decide(ctx, decision)
	return err == nil && outcomes[0].Refusal == "", err
}

func isBlocking(c desk.Check) bool { return c.Level == desk.Block }

// findMistake returns a page's planted mistake and its line, which is 0 if it has none.
func findMistake(page desk.Review) (sampledata.Mistake, int) {
	for _, row := range page.Rows {
		if m, found := sampledata.MistakeIn(page.Item.Page, row.Editable); found && len(row.Checks) > 0 {
			return m, row.Line
		}
	}
	return sampledata.Mistake{}, 0
}

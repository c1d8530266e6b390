package demo

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/plural"
	"github.com/signoff/signoff/sampledata"
)

// answerTime is how long the author takes over a rejection or a question.
const answerTime = 4 * time.Second

// author plays the sample's author, unless the visitor is.
type author struct {
	*Demo
	noticed map[string]time.Time // when each page that waits for them came back
}

func newAuthor(d *Demo) *author { return &author{Demo: d} }

func (a *author) takeTurn(ctx context.Context) error {
	a.answering.Lock()
	defer a.answering.Unlock()
	returns, err := a.desk(sampledata.Author).Returns(ctx)
	waiting := map[string]time.Time{}
	for _, r := range returns {
		since := cmp.Or(a.noticed[r.Page], time.Now())
		switch {
		case *a.visitor.Load() == sampledata.Author:
		case time.Since(since) < a.scaled(answerTime):
			waiting[r.Page] = since
		default:
			_, failed := a.answer(ctx, r)
			err = errors.Join(err, failed)
		}
	}
	a.noticed = waiting
	return err
}

// fixAll has the author answer every rejection now, and says what they did about the visitor's.
func (d *Demo) fixAll(ctx context.Context) (string, error) {
	d.answering.Lock()
	defer d.answering.Unlock()
	returns, err := d.desk(sampledata.Author).Returns(ctx)
	rejected := lists.Filter(returns, func(r desk.Return) bool { return r.Rejected })
	if err != nil || len(rejected) == 0 {
		return "The author has nothing to fix: reject a page first.", err
	}
	var told string
	for _, r := range rejected {
		what, err := d.answer(ctx, r)
		if err != nil {
			return "", err
		}
		if told == "" || r.Region == sampledata.RegionOf(*d.visitor.Load()) {
			told = what
		}
	}
	if others := len(rejected) - 1; others > 0 {
		told += ", and answered " + plural.Count(others, "more rejection")
	}
	return "The author " + told + ".", nil
}

// answer replies to all that was said of a page. A rejected one is first saved
// with its fixes, and goes to review again. It returns what the author did.
func (d *Demo) answer(ctx context.Context, r desk.Return) (string, error) {
	at, posting := d.desk(sampledata.Author), desk.Posting{Page: desk.Ref(r.Page)}
	page, err := at.Review(ctx, posting.Page)
	if err != nil {
		return "", err
	}
	note := func(c desk.Comment) sampledata.Note {
		n := sampledata.Note{Text: c.Text, Line: c.Line, Quote: c.Quote}
		isAbout := func(t desk.Thread) bool { return t[0].ID == c.Thread }
		for _, row := range page.Rows {
			if slices.ContainsFunc(row.Threads, isAbout) {
				n.Source = row.Source.String()
			}
		}
		return n
	}
	for _, c := range r.Questions {
		if !slices.Contains(r.Reasons, c) {
			posting.Remarks = append(posting.Remarks, desk.Remark{Text: sampledata.Reply(r.Page, note(c)), ReplyTo: c.ID})
		}
	}
	if !r.Rejected {
		_, err := at.Comment(ctx, posting)
		return "replied", err
	}
	fix, err := sampledata.Fix(r.Page, page.Raw, lists.Map(r.Reasons, note))
	if err == nil && len(fix.Changes) > 0 { // a save of the file would be credited to the system account
		_, err = at.Revise(ctx, desk.Revising{Page: r.Page, Base: page.Item.Revision, Edit: desk.Edit{Kind: desk.EditPage, Text: fix.Source}})
	}
	if err != nil {
		return "", err
	}
	for i, c := range r.Reasons {
		posting.Remarks = append(posting.Remarks, desk.Remark{Text: fix.Replies[i], ReplyTo: c.ID})
	}
	_, err = at.Resubmit(ctx, posting)
	return cmp.Or(strings.Join(fix.Changes, " and "), "replied, and sent the page to review again"), err
}

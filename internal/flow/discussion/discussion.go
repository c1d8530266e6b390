// Package discussion keeps what people say about a page: it checks and stores comments, tells
// those concerned, and finds each thread's place in a later revision. It must not decide anything.
package discussion

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/review"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
)

// A Discussion is one page's, in one transaction.
type Discussion struct {
	Tx       *store.Tx
	Page     ledger.Page
	Settings *site.Settings
	Copies   *rollout.Copies
	Notifier *notify.Notifier
}

// ErrNoSuchLine is the cause of refusing a remark that points outside its page.
var ErrNoSuchLine = errors.New("has no line")

// Check makes a remark ready to be posted. Unless it names a revision, it is about rev.
func (d Discussion) Check(r desk.Remark, rev ledger.RevisionID) (ledger.Remark, error) {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.ToValidUTF8(r.Text, string(utf8.RuneError)))
	out := ledger.Remark{Text: strings.TrimSpace(text)}
	if err := desk.CheckComment(out.Text); err != nil {
		return out, err
	}
	switch {
	case out.Text == "":
		return out, errors.New("the comment is empty; say something")
	case r.ReplyTo != "":
		id, _ := strconv.ParseUint(string(r.ReplyTo), 10, 64)
		to, found := ledger.GetComment(d.Tx, d.Page.ID, ledger.CommentID(id))
		if !found {
			return out, fmt.Errorf(`%s has no comment %s; "signoff comments" lists them`, d.Page.Path, r.ReplyTo)
		}
		out.Anchor, out.Thread = to.Anchor, threadOf(to)
		return out, nil
	}
	about := ledger.GetRevision(d.Tx, cmp.Or(ledger.RevisionID(r.RevisionID), rev))
	if about.Page != d.Page.ID {
		return out, fmt.Errorf("%s has no such revision to comment on", d.Page.Path)
	}
	out.Anchor.Revision = about.ID
	if r.Line == 0 {
		return out, nil
	}
	parsed, err := d.Copies.Page(d.Tx, about)
	if err != nil {
		return out, err
	}
	lines := bytes.Count(bytes.TrimSuffix(parsed.Source, []byte("\n")), []byte("\n")) + 1
	if r.Line < 0 || r.Line > lines {
		return out, fmt.Errorf("%s %w %d; give one from 1 to %d, or none for the whole page", d.Page.Path, ErrNoSuchLine, r.Line, lines)
	}
	if i := review.BlockAt(parsed, r.Line, r.Segment); i != review.Nowhere {
		block := parsed.Blocks()[i]
		out.Anchor.Line, out.Anchor.Start, out.Anchor.Quote = r.Line, block.Start, review.Quote(parsed, block)
	}
	return out, nil
}

// CheckAll is [Discussion.Check] for all of a request's remarks, which must also fit in the discussion.
func (d Discussion) CheckAll(remarks []desk.Remark, rev ledger.RevisionID) (checked []ledger.Remark, err error) {
	if len(remarks) > desk.MaxRemarks {
		return nil, fmt.Errorf("these are %d comments, and the limit is %d at once; send them in parts", len(remarks), desk.MaxRemarks)
	}
	if len(remarks) > 0 && len(ledger.Comments(d.Tx, d.Page.ID))+len(remarks) > desk.MaxComments {
		return nil, fmt.Errorf("%s would have over %d comments, which is the limit; it can still be approved, or rejected with a reason", d.Page.Path, desk.MaxComments)
	}
	checked = make([]ledger.Remark, len(remarks))
	for i, r := range remarks {
		if checked[i], err = d.Check(r, rev); err != nil {
			return nil, err
		}
	}
	return checked, nil
}

func threadOf(c ledger.Comment) ledger.CommentID { return cmp.Or(c.Thread, c.ID) }

// A Post is what one person says at once.
type Post struct {
	By   desk.Caller
	With desk.Occasion
	// Group is the change that was decided, if other pages may get the same Reason with it.
	Group string
	// Reason is a decision's own comment, if it has one. The decision's entry in the history has it too.
	Reason  ledger.Remark
	Remarks []ledger.Remark
}

// Add stores a post's comments and tells those concerned.
func (d Discussion) Add(p Post) (added []ledger.Comment) {
	if p.Reason.Text == "" && len(p.Remarks) == 0 {
		return nil
	}
	earlier, head := ledger.Comments(d.Tx, d.Page.ID), ledger.GetRevision(d.Tx, d.Page.Head)
	add := func(r ledger.Remark) ledger.Comment {
		c := ledger.AddComment(d.Tx, d.Page.ID, ledger.Comment{Remark: r, Time: d.Tx.Now(), Actor: p.By.Person, With: p.With})
		added = append(added, c)
		return c
	}
	if p.Reason.Text != "" {
		reason := add(p.Reason)
		if p.With != desk.WithRejection { // the model says who hears of a rejection
			d.tell(reason, p.Group, earlier, head)
		}
	}
	for _, r := range p.Remarks {
		entry := head.About(ledger.Commented)
		entry.Path, entry.Actor, entry.Account, entry.Comment = d.Page.Path, p.By.Person, p.By.Account, r.Text
		ledger.Log(d.Tx, entry)
		d.tell(add(r), "", earlier, head)
	}
	ask, _ := ledger.GetAsk(d.Tx, d.Page.ID)
	ask = ledger.Ask{Page: d.Page.ID, Author: d.Notifier.Author(d.Tx, head), Since: cmp.Or(ask.Since, added[0].ID)}
	_, rejected := ledger.StandingRejection(d.Tx, head)
	if rejected || len(d.questions(append(earlier, added...), ask)) > 0 {
		ledger.PutAsk(d.Tx, ask)
	} else {
		ledger.DeleteAsk(d.Tx, d.Page.ID)
	}
	return added
}

// Settle ends the page's questions, once it is approved and nobody else is deciding.
func (d Discussion) Settle() { ledger.DeleteAsk(d.Tx, d.Page.ID) }

// tell gives a notice to the author, to those who are deciding on the page, and to those who have spoken
// in the thread or since the last approval. If that is nobody, the region's approvers get it.
func (d Discussion) tell(c ledger.Comment, group string, earlier []ledger.Comment, head ledger.Revision) {
	names := []string{d.Notifier.Author(d.Tx, head)}
	for card := range ledger.OpenCards(d.Tx, d.Page.ID) {
		if card.Item.Kind != desk.FailureItem && (c.With == "" || c.With == desk.WithResubmission) {
			names = append(names, card.Assignees...)
		}
	}
	approved := ledger.GetLive(d.Tx, d.Page.ID).Approved
	for _, other := range earlier {
		if threadOf(other) == c.Thread || other.Anchor.Revision > approved && c.Thread == 0 {
			names = append(names, other.Actor)
		}
	}
	readers := d.readersAmong(names, c.Actor)
	if len(readers) == 0 && c.With == "" && !d.Page.IsMaster() {
		readers = d.readersAmong(d.Settings.Approvers(d.Page.Region, head.Language), c.Actor)
	}
	verb := "commented"
	if c.Thread != 0 {
		verb = "replied"
	}
	text := fmt.Sprintf(`%s %s on "%s": %s`, c.Actor, verb, cmp.Or(head.Title, d.Page.Path), c.Text)
	if c.Anchor.Quote != "" {
		text += ` (at "` + c.Anchor.Quote + `")`
	}
	d.Notifier.TellEach(d.Tx, readers, notify.Topic{Group: group, Says: c.Actor + " " + c.Text}, desk.Notice{Kind: desk.NoticeComment, Page: d.Page.Path, Text: text})
}

// readersAmong returns whom the names stand for, other than one person, if they may still read the page from anywhere.
func (d Discussion) readersAmong(names []string, except string) []string {
	return lists.Filter(lists.Distinct(ledger.WithDeputies(d.Tx, d.Settings.Members(names))), func(person string) bool {
		return person != except && d.Notifier.MayRead(d.Tx, person, d.Page)
	})
}

// questions returns the comments that wait for the author. One that was sent alone does, if it begins a thread
// or has a question mark. The author's reply answers a thread, and any other comment of theirs all before it.
func (d Discussion) questions(all []ledger.Comment, ask ledger.Ask) (open []ledger.Comment) {
	authors := ledger.WithDeputies(d.Tx, d.Settings.Members([]string{ask.Author}))
	for _, c := range all {
		switch {
		case c.ID < ask.Since:
		case slices.Contains(authors, c.Actor):
			open = slices.DeleteFunc(open, func(q ledger.Comment) bool { return c.Thread == 0 || threadOf(q) == c.Thread })
		case c.With == "" && (c.Thread == 0 || strings.ContainsAny(c.Text, "?？؟")):
			open = append(open, c)
		}
	}
	return open
}

package tui

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

const ctrlS, ctrlZ, altEnter = "\x13", "\x1a", "\x1b\r"

// talk is what a memoryDesk knows of discussions.
type talk struct {
	postings, resubmissions []desk.Posting
	revisings               []desk.Revising
	returns                 []desk.Return
	idle                    map[desk.Ref]desk.Review // the pages that have no item
	refusal                 error
}

func (d *memoryDesk) Comment(ctx context.Context, p desk.Posting) ([]desk.Comment, error) {
	if d.refusal != nil {
		return nil, d.refusal
	}
	return answer(ctx, d, "Comment", func() []desk.Comment {
		d.postings = append(d.postings, p)
		return make([]desk.Comment, len(p.Remarks))
	})
}

func (d *memoryDesk) Returns(ctx context.Context) ([]desk.Return, error) {
	return answer(ctx, d, "Returns", func() []desk.Return { return slices.Clone(d.returns) })
}

func (d *memoryDesk) Revise(ctx context.Context, r desk.Revising) (desk.Page, error) {
	return answer(ctx, d, "Revise", func() desk.Page {
		d.revisings = append(d.revisings, r)
		return desk.Page{Region: d.idle[desk.Ref(r.Page)].Item.Region, Status: desk.Rejected}
	})
}

func (d *memoryDesk) Resubmit(ctx context.Context, p desk.Posting) (desk.Page, error) {
	defer d.change(func() {})
	return answer(ctx, d, "Resubmit", func() desk.Page {
		d.resubmissions = append(d.resubmissions, p)
		d.returns = filter(d.returns, func(r desk.Return) bool { return r.Page != string(p.Page) })
		return desk.Page{Status: desk.InReview, Holder: "approvers-fr"}
	})
}

// said writes remarks as "line:text", and a reply as "#id:text".
func said(remarks []desk.Remark) string {
	return strings.Join(mapped(remarks, func(r desk.Remark) string {
		if r.ReplyTo != "" {
			return "#" + string(r.ReplyTo) + ":" + r.Text
		}
		return itoa(r.Line) + ":" + r.Text
	}), " ")
}

func commentBy(id desk.CommentID, actor, text string) desk.Comment {
	return desk.Comment{ID: id, Actor: actor, Text: text, Time: noon.Add(-2 * time.Hour)}
}

func tents() desk.Review {
	return page("tents", "Tentes", row(desk.Heading, "Tents", "Tentes"), row(desk.Paragraph, "Save 30% on tents.", "Économisez 20 % sur les tentes."),
		row(desk.Paragraph, "Until Sunday.", "Jusqu'à samedi."))
}

func discussedDesk() *memoryDesk {
	p := tents()
	gone := commentBy("1", "fr2", "Nous ne livrons pas en Corse.")
	gone.Gone, gone.Quote = true, "Livraison partout."
	p.Threads = []desk.Thread{{gone}}
	p.Rows[len(p.Rows)-2].Threads = []desk.Thread{{commentBy("2", "fr1", "Is it 20% in France?"), commentBy("3", "maya", "No.\nIt is 30% in every country.")}}
	return newDesk(p)
}

// authorsDesk is maya's, who has a rejected page and one with a question.
func authorsDesk() *memoryDesk {
	d, p, master := newDesk(), tents(), tents()
	reason, more, question := commentBy("1", "fr1", "The discount is 30%."), commentBy("2", "fr1", "Sunday, not Saturday."), commentBy("3", "de1", "Do we ship to Austria?")
	reason.With, more.With = desk.WithRejection, desk.WithRejection
	p.Rows[len(p.Rows)-2].Threads, p.Rows[len(p.Rows)-1].Threads = []desk.Thread{{reason}}, []desk.Thread{{more}}
	p.Item = desk.Item{Page: p.Item.Page, Title: p.Item.Title, Region: "fr", Language: "fr", Revision: "abc"}
	p.Ended, p.Rejection = &desk.End{Message: "it has no open item"}, &desk.Rejection{By: "fr1", Time: reason.Time, Reason: reason.Text}
	p.CanRevise, p.CanReviseMaster, p.CanResubmit = true, true, true
	master.Item = desk.Item{Page: p.Master, Revision: "def"}
	for i, row := range master.Rows {
		master.Rows[i].Target, master.Rows[i].Editable = row.Source, row.Source.String()
	}
	d.person, d.idle = "maya", map[desk.Ref]desk.Review{desk.Ref(p.Item.Page): p, desk.Ref(p.Master): master}
	d.returns = []desk.Return{
		{Page: p.Item.Page, Title: "Tentes", Region: "fr", Rejected: true, Reasons: []desk.Comment{reason, more}},
		{Page: "/content/de/zelte.md", Title: "Zelte", Region: "de", Questions: []desk.Comment{question}},
	}
	return d
}

func TestAQuestionDecidesNothing(t *testing.T) {
	d := newDesk(tents())
	use(t, d, func(term *terminal) {
		term.shows("C comment")
		term.press("C", "Which week?", altEnter, "And where?", enter)
		term.shows("Sent 1 comment")
		term.decided(d, "")
		if got := said(d.postings[0].Remarks); got != "0:Which week?\nAnd where?" {
			t.Errorf("sent %q", got)
		}
	})
}

func TestAReplyJoinsTheThreadAtTheCursor(t *testing.T) {
	d := discussedDesk()
	use(t, d, func(term *terminal) {
		term.press(enter, "t", "C")
		term.shows("Reply to maya: No. It is 30%")
		term.press("Thanks", enter)
		if got := said(d.postings[0].Remarks); got != "#2:Thanks" {
			t.Errorf("sent %q", got)
		}
	})
}

func TestRejectingWithThreeComments(t *testing.T) {
	p := tents()
	last := p.Rows[len(p.Rows)-1].Line
	d := newDesk(p)
	use(t, d, func(term *terminal) {
		term.press("r", "One", ctrlS, "G", "C", "Two", ctrlS)
		term.shows("not sent yet: Two", "2 not sent")
		term.press("k", "r", "Three", enter)
		want := itoa(last) + ":Two " + itoa(p.Rows[len(p.Rows)-2].Line) + ":Three"
		if got := d.decisions[0]; got.Comment != "One" || said(got.Remarks) != want {
			t.Fatalf("rejected with %q and %q", got.Comment, said(got.Remarks))
		}
		term.press("u")
		term.shows("3 not sent")
		term.press("r", enter)
		if got := d.decisions[0]; got.Comment != "One" || said(got.Remarks) != want || len(d.postings) > 0 {
			t.Errorf("after an undo, rejected with %q and %q", got.Comment, said(got.Remarks))
		}
	})
}

func TestTheSameReasonIsGivenForSeveralRows(t *testing.T) {
	d := newDesk(tents())
	use(t, d, func(term *terminal) {
		term.press(enter, "G", "r", "Typo", ctrlS, "k", "r", "Typo", ctrlS, "k", "r", "Typo", enter)
		if got := d.decisions[0]; len(got.Remarks) != 2 || got.Line <= got.Remarks[0].Line || got.Remarks[0].Line <= got.Remarks[1].Line {
			t.Errorf("rejected at line %d, with %q", got.Line, said(got.Remarks))
		}
	})
}

func TestAnUnsentCommentIsChangedDroppedOrSentWithAnApproval(t *testing.T) {
	d := newDesk(tents())
	use(t, d, func(term *terminal) {
		term.press(enter, "G", "C", "One", ctrlS, "C", "!", ctrlS, "k", "C", "Two", ctrlS, "C", "\x15", enter, "a")
		if got := d.decisions[0].Remarks; len(got) != 1 || got[0].Text != "One!" {
			t.Errorf("approved with %q", said(got))
		}
	})
}

func TestTypedTextIsNeverLost(t *testing.T) {
	for _, key := range []string{"r", "e", "C", "+", "D"} {
		use(t, newDesk(tents()), func(term *terminal) {
			term.press(enter, key, "Mots", altEnter, " choisis", esc)
			term.lacks("choisis")
			term.press(key)
			term.shows("Mots", "choisis")
		})
	}
	use(t, newDesk(tents()), func(term *terminal) {
		term.press("e", " bis", esc, "e", ctrlZ)
		term.lacks("bis")
	})
	d := newDesk(tents())
	d.refusal = errors.New("the disk is full")
	use(t, d, func(term *terminal) {
		term.press("C", "First", ctrlS, "q", "")
		term.shows("1 comment is not sent yet")
		term.press(esc, "G", "C", "Second", enter)
		term.shows("› Second", "the disk is full")
		term.hangUp()
		term.wait(beat)
		for _, text := range []string{"was not sent:\r\n    First", "was not sent:\r\n    Second"} {
			if !strings.Contains(term.output.String(), text) {
				t.Errorf("the terminal was not left with %q", text)
			}
		}
	})
}

func TestALineBreakInAnEditIsOne(t *testing.T) {
	p := tents()
	p.Rows[len(p.Rows)-1].Editable = "Deux\nlignes"
	use(t, newDesk(p), func(term *terminal) {
		term.press(enter+"G", "e")
		term.shows("› Deux\n   lignes")
	})
}

func TestAnInputMethodGetsAHint(t *testing.T) {
	for _, key := range []string{"ａ", "あ", "ф"} {
		d := newDesk(tents())
		use(t, d, func(term *terminal) {
			term.press(key)
			term.shows("Switch your input method")
			term.press(esc, "a")
			term.decided(d, "approve 1")
		})
	}
}

func TestTheAuthorFixesAndResubmits(t *testing.T) {
	d := authorsDesk()
	use(t, d, func(term *terminal) {
		term.shows("Came back to you", "The discount is 30%.", "Do we ship to Austria?", "S send again")
		term.press("e", " Vite !", enter, "t", "O", " Hurry!", enter, "C", "Done", ctrlS, "S", "Thanks", enter)
		if len(d.revisings) != 2 || d.revisings[0].Base != "abc" || d.revisings[1].Base != "def" || d.revisings[1].Edit.Text != "Until Sunday. Hurry!" {
			t.Errorf("revised %+v", d.revisings)
		}
		if len(d.resubmissions) != 1 || said(d.resubmissions[0].Remarks) != "#2:Done 0:Thanks" {
			t.Errorf("resubmitted %+v", d.resubmissions)
		}
		term.shows("in review with approvers-fr", "Came back to you · 1 with questions")
	})
}

func TestAnAuthorWithReviewsIsToldOfWhatCameBack(t *testing.T) {
	d := authorsDesk()
	d.add(warned())
	use(t, d, func(term *terminal) {
		term.shows("2 pages of yours have come back")
		term.press("\t")
		term.shows("Came back to you")
		term.press("a", esc, "\t", "a")
		term.decided(d, "approve 1")
	})
}

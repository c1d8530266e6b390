package local_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

func (f fixture) say(person string, remarks ...desk.Remark) []desk.Comment {
	return must(f.remote(person).Comment(f.Context(), desk.Posting{Page: french, Remarks: remarks}))
}

// discussion returns a page's comments as "actor@line text".
func (f fixture) discussion(page string) string {
	var all []string
	for _, c := range must(f.local("ops").Comments(f.Context(), desk.Ref(page))) {
		place := fmt.Sprint(c.Line)
		if c.Gone {
			place = "gone"
		}
		all = append(all, c.Actor+"@"+place+" "+c.Text)
	}
	return strings.Join(all, "; ")
}

// told returns the text of a person's notices of comments, newest first.
func (f fixture) told(person string) (texts []string) {
	for _, n := range must(f.local(person).Notices(f.Context(), desk.NoticeQuery{})) {
		if n.Kind == desk.NoticeComment {
			texts = append(texts, n.Text)
		}
	}
	return texts
}

func (f fixture) lineOf(page, words string) int {
	before, _, _ := strings.Cut(f.Read(page), words)
	return strings.Count(before, "\n") + 1
}

func (f fixture) returns() []desk.Return { return must(f.remote("maya").Returns(f.Context())) }

// revise replaces words in a page's last row.
func (f fixture) revise(person, page, old, typed string) error {
	r := must(f.local("ops").Review(f.Context(), desk.Ref(page)))
	row := r.Rows[len(r.Rows)-1]
	edit := desk.Edit{Kind: desk.EditSegment, Segment: row.Segment, Text: strings.Replace(row.Editable, old, typed, 1)}
	return errorOf(f.remote(person).Revise(f.Context(), desk.Revising{Page: page, Base: r.Item.Revision, Edit: edit}))
}

func TestAQuestionGetsItsAnswer(t *testing.T) {
	f := newFixture(t, settings)
	line, item := f.lineOf(french, "30%"), f.item(french)
	asked := f.say("fr1", desk.Remark{Text: "Is it\u00a030%\r\nhere too?", Line: line})[0]
	if back := f.returns(); len(back) != 1 || back[0].Rejected || len(back[0].Questions) != 1 || f.item(french).ID != item.ID {
		t.Fatalf("maya has %+v", back)
	}
	if told := f.told("maya"); len(told) != 1 || !strings.Contains(told[0], "Is it\u00a030%\nhere too?") {
		t.Errorf("maya was told %q", told)
	}
	f.say("maya", desk.Remark{Text: "Yes.", ReplyTo: asked.ID})
	f.say("fr1", desk.Remark{Text: "Thanks.", ReplyTo: asked.ID})
	if told := f.told("fr1"); len(told) != 1 || !strings.Contains(told[0], "maya replied") || len(f.told("de1"))+len(f.returns()) > 0 {
		t.Errorf("fr1 was told %q, de1 %q, and maya has %+v", told, f.told("de1"), f.returns())
	}
	rows := must(f.remote("fr1").Review(f.Context(), french)).Rows
	if threads := rows[len(rows)-1].Threads; len(threads) != 1 || len(threads[0]) != 3 {
		t.Errorf("the row has %+v", threads)
	}
	f.say("fr1", desk.Remark{Text: "And hats?"})
	f.approve("fr1", french)
	if back := f.returns(); len(back) > 0 {
		t.Errorf("a question outlasts the approval: %+v", back)
	}
}

func TestCommentsTakeEffectWithTheirDecision(t *testing.T) {
	f := newFixture(t, settings)
	line, id := f.lineOf(french, "30%"), f.item(french).ID
	rejection := desk.Decision{Route: desk.RouteReject, Comment: "One", Line: line, Hold: time.Hour, Remarks: []desk.Remark{{Text: "Two", Line: 2}, {Text: "Three"}}}
	f.decide("fr1", french, rejection)
	must(f.local("fr1").Undo(f.Context(), []desk.ItemID{id}))
	if got := f.discussion(french); got != "" || len(f.told("maya")) > 0 {
		t.Fatalf("after an undo: %s", got)
	}
	f.decide("fr1", french, rejection)
	must(f.local("fr1").Confirm(f.Context(), []desk.ItemID{id}))
	if got, want := f.discussion(french), fmt.Sprintf("fr1@%d One; fr1@2 Two; fr1@0 Three", line); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if back := f.returns(); len(back) != 1 || !back[0].Rejected || len(back[0].Reasons) != 3 || len(f.told("maya")) != 2 {
		t.Errorf("maya has %+v, and was told %q", back, f.told("maya"))
	}
}

func TestAThreadFollowsItsSegment(t *testing.T) {
	f := newFixture(t, settings)
	f.say("fr1", desk.Remark{Text: "Sure?", Line: f.lineOf(french, "30%")})
	f.Replace(master, "Save 30% on boots.", "Come in.\n\nSave 40% on all boots.\n\nSee you.")
	f.sync()
	const movedMaster, moved = "content/en/shop/sale.md", "content/fr/shop/sale.md"
	f.Write(movedMaster, f.Read(master))
	must(0, os.Remove(f.Path(master)))
	f.sync()
	if got, want := f.discussion(moved), fmt.Sprintf("fr1@%d Sure?", f.lineOf(moved, "40%")); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	f.Replace(movedMaster, "Save 40% on all boots.\n\n", "")
	f.sync()
	if above := must(f.local("fr1").Review(f.Context(), moved)).Threads; len(above) != 1 || f.discussion(moved) != "fr1@gone Sure?" {
		t.Errorf("got %s, and above the rows %+v", f.discussion(moved), above)
	}
}

func TestRefusedComments(t *testing.T) {
	f := newFixture(t, settings)
	elsewhere := must(f.local("de1").Comment(f.Context(), desk.Posting{Page: german, Remarks: []desk.Remark{{Text: "Geheim"}}}))[0]
	for _, c := range []struct {
		person, want string
		remark       desk.Remark
	}{
		{"de1", "not one of your pages", desk.Remark{Text: "x"}},
		{"eve", "auditor", desk.Remark{Text: "x"}},
		{"fr1", "is empty", desk.Remark{Text: " \n"}},
		{"fr1", "the limit is", desk.Remark{Text: strings.Repeat("é", desk.MaxComment+1)}},
		{"fr1", "has no line 99", desk.Remark{Text: "x", Line: 99}},
		{"fr1", "has no comment", desk.Remark{Text: "x", ReplyTo: elsewhere.ID}},
		{"fr1", "no such revision", desk.Remark{Text: "x", Line: 2, RevisionID: must(f.local("ops").Review(f.Context(), german)).RevisionID}},
	} {
		posting := desk.Posting{Page: french, Remarks: []desk.Remark{{Text: "Fine"}, c.remark}}
		if err := errorOf(f.remote(c.person).Comment(f.Context(), posting)); !says(err, c.want) || f.discussion(french) != "" {
			t.Errorf("got %v and %q, want %q", err, f.discussion(french), c.want)
		}
	}
}

func TestARepeatedCommentIsAddedOnce(t *testing.T) {
	f := newFixture(t, settings)
	ctx := desk.WithRequestID(f.Context(), time.Now().UTC().Format(time.RFC3339)+" again")
	for range 2 {
		must(f.local("fr1").Comment(ctx, desk.Posting{Page: french, Remarks: []desk.Remark{{Text: "Why?"}}}))
	}
	if got := f.discussion(french); got != "fr1@0 Why?" {
		t.Error(got)
	}
}

func TestTheAuthorFixesAndResubmits(t *testing.T) {
	for name, fix := range map[string]func(f fixture) (want string){
		"unchanged": func(fixture) string { return "30%" },
		"the copy": func(f fixture) string {
			must(0, f.revise("maya", french, "30%", "30 %"))
			must(0, f.revise("maya", french, "30 %", "30 % !"))
			if back := f.returns(); len(back) != 1 || !back[0].Edited || f.item(french).ID != "" {
				f.Errorf("before it is sent, maya has %+v", back)
			}
			f.sync()
			return "30 % !"
		},
		"the master": func(f fixture) string {
			must(0, f.revise("maya", master, "30%", "40%"))
			if !strings.Contains(f.Read(master), "40%") || !strings.Contains(f.Read(german), "40%") {
				f.Errorf("the master is %s", f.Read(master))
			}
			return "40%"
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, settings)
			f.decide("fr1", french, desk.Decision{Route: desk.RouteReject, Comment: "No"})
			want := fix(f)
			page := must(f.remote("maya").Resubmit(f.Context(), desk.Posting{Page: french, Remarks: []desk.Remark{{Text: "Look again"}}}))
			if page.Status != desk.InReview || len(f.returns()) > 0 || len(f.told("fr1")) != 1 {
				t.Fatalf("the page is %+v, and fr1 was told %q", page, f.told("fr1"))
			}
			if unread := must(f.remote("maya").Overview(f.Context(), "")).Unread; unread > 0 {
				t.Errorf("maya has answered, and still has %d unread notices", unread)
			}
			f.approve("fr1", french)
			if live := f.Read("published/" + french); !strings.Contains(live, want) {
				t.Errorf("live is %s", live)
			}
			if err := errorOf(f.remote("maya").Resubmit(f.Context(), desk.Posting{Page: french})); !says(err, "is not rejected") {
				t.Errorf("a live page: %v", err)
			}
		})
	}
}

func TestResubmittingAsksTheRejecterAgain(t *testing.T) {
	f := newFixture(t, settings)
	f.start("  - {id: legal, assign: lead, routes: {approve: publish, reject: end}}\n  - {id: publish, run: publish}\n")
	f.decide("lead", french, desk.Decision{Route: desk.RouteReject, Comment: "No"})
	must(f.remote("maya").Resubmit(f.Context(), desk.Posting{Page: french}))
	f.approve("fr1", french)
	if len(f.events(french, "published")) > 0 {
		t.Fatal("the page went live past its rejecter")
	}
	f.approve("lead", french)
	if len(f.events(french, "published")) == 0 {
		t.Error("the page is not live")
	}
}

func TestAnAuthorsEditOverwritesNothing(t *testing.T) {
	f := newFixture(t, settings)
	r := must(f.remote("maya").Review(f.Context(), french))
	f.Replace(french, "30%", "35%")
	edit := desk.Edit{Kind: desk.EditSegment, Segment: r.Rows[len(r.Rows)-1].Segment, Text: "Mine."}
	err := errorOf(f.remote("maya").Revise(f.Context(), desk.Revising{Page: french, Base: r.Item.Revision, Edit: edit}))
	if !says(err, "has changed since you opened it") || !strings.Contains(f.Read(french), "35%") {
		t.Errorf("got %v, and the file has %s", err, f.Read(french))
	}
	if err := f.revise("fr1", master, "30%", "1%"); !says(err, "not one of your pages") {
		t.Errorf("an approver edits the master: %v", err)
	}
	if err := f.revise("lead", french, "35%", "1%"); !says(err, "only its author") {
		t.Errorf("the lead edits a copy: %v", err)
	}
}

func TestTheListMarksAQuestionAndThenItsAnswer(t *testing.T) {
	f := newFixture(t, settings)
	want := func(asked bool, unread int) desk.Item {
		t.Helper()
		it := must(f.remote("fr1").Inbox(f.Context(), desk.InboxQuery{})).Items[0]
		if it.Asked != asked || len(it.NewComments) != unread {
			t.Fatalf("asked: %t, with new comments %v", it.Asked, it.NewComments)
		}
		return it
	}
	want(false, 0)
	question := f.say("fr1", desk.Remark{Text: "Which Sunday?"})[0]
	want(true, 0)
	f.say("maya", desk.Remark{Text: "The next.", ReplyTo: question.ID})
	must(f.remote("fr1").MarkRead(f.Context(), want(false, 1).NewComments))
	want(false, 0)
}

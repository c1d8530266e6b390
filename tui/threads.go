package tui

import (
	"slices"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

func threadsOf(b block) []desk.Thread {
	if b.row != nil {
		return b.row.Threads
	}
	return b.threads
}

func discussed(b block) bool { return len(threadsOf(b)) > 0 }

// withThreads returns a page with the threads that are to be shown. Among them are the person's
// unsent comments, which have no id. Those that an approval has settled show only with the whole page.
func (r *review) withThreads(page desk.Review) desk.Review {
	unsent := r.unsentOn(page.Item.Page)
	if len(unsent)+countComments(page) == 0 {
		return page
	}
	shown := func(threads []desk.Thread) (kept []desk.Thread) {
		for _, t := range threads {
			for _, c := range unsent {
				if c.ReplyTo == t[0].ID {
					t = append(slices.Clip(t), desk.Comment{Text: c.Text})
				}
			}
			if !t[len(t)-1].Settled || r.whole || !page.Compared || page.MovedFrom != "" {
				kept = append(kept, t)
			}
		}
		return kept
	}
	page.Rows = slices.Clone(page.Rows)
	for i := range page.Rows {
		page.Rows[i].Threads = shown(page.Rows[i].Threads)
	}
	page.Threads = slices.DeleteFunc(shown(page.Threads), func(t desk.Thread) bool { return isOnlyTheBanner(page, t) })
	for _, c := range unsent {
		if c.ReplyTo != "" {
			continue
		}
		if i := c.rowIn(page); i >= 0 {
			page.Rows[i].Threads = append(page.Rows[i].Threads, desk.Thread{{Text: c.Text}})
		} else {
			page.Threads = append(page.Threads, desk.Thread{{Text: c.Text}})
		}
	}
	return page
}

// isOnlyTheBanner reports whether a thread says no more than the banner of the page's rejection.
func isOnlyTheBanner(page desk.Review, t desk.Thread) bool {
	const fitsBanner = 80
	no := page.Rejection
	return no != nil && !page.CanResubmit && len(t) == 1 && !t[0].Gone && t[0].Time.Equal(no.Time) && t[0].Text == no.Reason && len(no.Reason) <= fitsBanner
}

// rowIn returns the index of the row that an unsent comment is about, or -1.
func (c *heldComment) rowIn(page desk.Review) int {
	return slices.IndexFunc(page.Rows, func(row desk.Row) bool {
		switch {
		case c.Line == 0 || row.Line == 0:
			return false
		case c.RevisionID == page.RevisionID:
			return row.CommentLine() == c.Line && (c.Segment == nil || *c.Segment == row.Segment)
		}
		return row.Target.String() == c.quote || c.source != "" && row.Source.String() == c.source
	})
}

func countComments(page desk.Review) int {
	n := len(slices.Concat(page.Threads...))
	for i := range page.Rows {
		for _, t := range page.Rows[i].Threads {
			n += len(t)
		}
	}
	return n
}

// drawThreads draws each comment after its author's name, and a reply further in.
// It quotes what a thread was about if that has changed, unless the row shows the change.
func (s rowLayout) drawThreads(threads []desk.Thread, showsChange bool, w int) (lines []line) {
	for _, t := range threads {
		for i, c := range t {
			mark, who := put(accent|bold, "» "), cat(put(accent|bold, c.Actor), put(muted, " "+s.ago(c.Time)+":"))
			switch {
			case c.ID == "":
				mark, who = put(caution|bold, "» "), put(caution|bold, "not sent yet:")
			case c.Open:
				mark = put(caution|bold, "? ")
			case c.With == desk.WithRejection:
				mark = put(caution|bold, "↺ ")
			}
			lines = append(lines, hang(cat(gap(2*min(i, 1)), mark), cat(who, put(normal, spaceBefore(c.Text)+c.Text)), w)...)
			if i == 0 && (c.Gone || c.Reworded && !showsChange) {
				lines = append(lines, atMost(hang(gap(2), put(muted, formerText(c)), w), 2, w)...)
			}
		}
	}
	return lines
}

func formerText(c desk.Comment) string {
	if c.Gone {
		return "on text that is gone:" + spaceBefore(c.Quote) + c.Quote
	}
	return "on the earlier wording:" + spaceBefore(c.Quote) + c.Quote
}

// commentCount is the fact that a page has comments, for its heading.
func (r *review) commentCount() line {
	n, unsent := r.commentsShown, len(r.unsentOn(r.item().Page))
	return dotted(put(accent, plural.Count(n-unsent, "comment")).shownIf(n > unsent), put(caution, nonZero("%d not sent", unsent)))
}

// talkKeys are the keys of the discussion and of the page's author.
func (r *review) talkKeys() []binding {
	inFull := func(run func()) func() {
		return func() {
			r.enterCurrent()
			run()
		}
	}
	page, b := r.page.value, r.block()
	isAuthor := r.loaded() && !r.decidable() && r.form == prose
	hasOthers := r.commentsShown > len(slices.Concat(threadsOf(b)...))
	next := func() { r.jump(r.at+1, discussed, "There are no comments here.") }
	return []binding{
		keyComment.to(inFull(r.comment)).asWhile(discussed(b) && threadsOf(b)[0][0].ID != "", "reply").onlyIf(r.ref != "" && r.form == prose && !r.ui.overview.Auditor),
		keyMaster.to(inFull(r.editMaster)).onlyIf(isAuthor && page.CanReviseMaster),
		keyResubmit.to(r.resubmit).onlyIf(r.loaded() && page.CanResubmit),
		keyNextThread.to(inFull(next)).irreversible().onlyIf(r.onTop && r.form == prose && hasOthers),
	}
}

// markCommentsRead counts a page's new comments as read once it has the whole screen. A preview may not show them.
func (r *review) markCommentsRead() {
	ui, ids := r.ui, r.item().NewComments
	if !r.onTop || !r.loaded() || len(ids) == 0 || ids[0] == r.commentRead {
		return
	}
	r.commentRead = ids[0]
	ui.background(ui.ctx, func() reply {
		_, _ = ui.desk.MarkRead(ui.ctx, ids) // if it fails, the page only keeps its mark
		return func() bool { return false }
	})
}

package tui

import (
	"context"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

// A heldComment waits to be sent with the person's decision on its page.
type heldComment struct {
	desk.Remark
	page          string
	quote, source string      // of its row, by which that is found in a later revision
	isReason      bool        // it was typed as the reason for a rejection
	sentWith      desk.ItemID // the decision that has taken it, which may yet be undone
}

func (r *review) unsent() []*heldComment {
	return filter(r.heldComments, func(c *heldComment) bool { return c.sentWith == "" })
}

func (r *review) unsentOn(page string) []*heldComment {
	return filter(r.unsent(), func(c *heldComment) bool { return c.page == page })
}

func remarksOf(comments []*heldComment) []desk.Remark {
	return mapped(comments, func(c *heldComment) desk.Remark { return c.Remark })
}

func (r *review) dropComments(gone ...*heldComment) {
	r.heldComments = filter(r.heldComments, func(c *heldComment) bool { return !slices.Contains(gone, c) })
	r.arrange()
}

// holdComment keeps a comment for the page's decision, and shows it under its row.
func (r *review) holdComment(c heldComment, next string) {
	r.heldComments = append(r.heldComments, &c)
	r.arrange()
	r.needsScroll = true
	r.ui.tell(plural.Phrase(len(r.unsentOn(c.page)), "comment waits", "comments wait") + " " + next)
}

// remarksFor returns the comments that go with a decision on each item, other than the one that is its reason.
func (r *review) remarksFor(items []desk.Item, reason string) map[desk.ItemID][]desk.Remark {
	remarks := map[desk.ItemID][]desk.Remark{}
	for _, c := range r.unsent() {
		if id, found := itemFor(items, c); found && (c != r.reasonGiven || c.Text != reason) {
			remarks[id] = append(remarks[id], c.Remark)
		}
	}
	return remarks
}

func itemFor(items []desk.Item, c *heldComment) (desk.ItemID, bool) {
	i := slices.IndexFunc(items, func(it desk.Item) bool { return it.Page == c.page && it.Kind != desk.FailureItem })
	return nth(items, i).ID, i >= 0
}

// noteDecided records that the desk has what was typed for some items.
func (r *review) noteDecided(items []desk.Item) {
	for _, c := range r.unsent() {
		c.sentWith, _ = itemFor(items, c)
	}
	for _, it := range items {
		delete(r.ui.drafts, draftKey{page: it.Page, kind: reasonDraft})
	}
}

// noteUndone gives the person back the comments that went with their decisions.
func (r *review) noteUndone(items []desk.Item) {
	for _, c := range r.heldComments {
		if slices.ContainsFunc(items, func(it desk.Item) bool { return it.ID == c.sentWith }) {
			c.sentWith = ""
		}
	}
}

// A topic is what a comment can be about.
type topic struct {
	heldComment
	label string
}

func (t topic) draw(w int) []line {
	switch {
	case t.quote == "":
		return []line{put(muted, t.label)}
	case rightToLeft(t.quote):
		return []line{put(muted, t.label+":"), put(normal, oneLine(t.quote)).cut(w)}
	}
	return []line{cat(put(muted, t.label+": "), put(normal, oneLine(t.quote))).cut(w)}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// places returns the whole page and, if it has a line, the cursor's row. The row is first if the person or a check put the cursor there.
func (r *review) places() []topic {
	page, b := r.page.value, r.block()
	whole := topic{heldComment{Remark: desk.Remark{RevisionID: page.RevisionID}, page: page.Item.Page}, "About the whole page"}
	here := whole
	here.Line, here.quote, here.label = r.line(), b.raw, "About line "+itoa(r.line())
	if b.row != nil {
		row := r.rows[b.place]
		here.Segment, here.quote, here.source = &row.Segment, row.Target.String(), row.Source.String()
	}
	switch {
	case here.Line == 0:
		return []topic{whole}
	case flagged(b) || discussed(b) || r.pointed && r.onTop:
		return []topic{here, whole}
	}
	return []topic{whole, here}
}

// topics returns what a comment could be about, the likeliest first: the threads at the cursor, its places, and the page's own threads.
func (r *review) topics() []topic {
	replies := func(threads []desk.Thread) (all []topic) {
		for _, t := range slices.Backward(threads) {
			if t[0].ID == "" {
				continue
			}
			last := t[0]
			for _, c := range t {
				if c.Actor != r.ui.overview.Person && c.ID != "" {
					last = c
				}
			}
			all = append(all, topic{heldComment{Remark: desk.Remark{ReplyTo: t[0].ID}, page: r.item().Page, quote: last.Text}, "Reply to " + last.Actor})
		}
		return all
	}
	if b := r.block(); b.row != nil || b.threads == nil {
		return slices.Concat(replies(threadsOf(b)), r.places(), replies(r.page.value.Threads))
	}
	return append(replies(r.page.value.Threads), r.places()...)
}

// heldAtCursor returns the unsent comment that is shown at the cursor, or nil.
func (r *review) heldAtCursor() *heldComment {
	b, page := r.block(), desk.Review{RevisionID: r.page.value.RevisionID, Rows: r.rows}
	return nth(filter(r.unsentOn(r.item().Page), func(c *heldComment) bool {
		if c.ReplyTo != "" {
			return slices.ContainsFunc(threadsOf(b), func(t desk.Thread) bool { return t[0].ID == c.ReplyTo })
		}
		return discussed(b) && c.rowIn(page) == b.place
	}), 0)
}

// comment asks for a comment or a reply. On an unsent comment, it opens that one.
func (r *review) comment() {
	switch {
	case r.ui.overview.Auditor:
		r.ui.refuse("You cannot comment", readOnly)
		return
	case !r.loaded() || r.item().Page == "":
		r.ui.refuse("Nothing to comment on", "There is no page here.")
		return
	}
	it, topics, at := r.item(), r.topics(), 0
	key, held := draftKey{page: it.Page, kind: commentDraft}, r.heldAtCursor()
	d := &dialog{title: put(normal, "Comment on "+mention(it.Title, it.Page)), field: newField("", "a question, an answer or a remark")}
	d.body = func(w, _ int) []line { return topics[at].draw(w) }
	if held != nil {
		d.field.set(held.Text)
		topics, key.of = slices.Insert(topics, 0, topic{*held, "Your unsent comment, which goes if you empty it"}), held.Text
		topics[0].quote = ""
	}
	r.ui.keepDraft(d, key)
	// withTyped calls send with the comment, unless it is empty.
	withTyped := func(send func(heldComment)) func() {
		return func() {
			c := topics[at].heldComment
			if held != nil && at == 0 {
				c = *held
			}
			c.Text = strings.TrimSpace(d.field.text())
			switch {
			case c.Text != "":
				send(c)
			case held != nil:
				r.ui.dropDraft(d, key)
				r.dropComments(held)
			default:
				d.fault = "Type your comment first."
			}
		}
	}
	others := filter(r.unsentOn(it.Page), func(c *heldComment) bool { return c != held })
	send := withTyped(func(c heldComment) {
		posting := desk.Posting{Page: desk.Ref(it.Page), Remarks: append(remarksOf(others), c.Remark)}
		submit(r.ui, d, "Sending your comment", func(ctx context.Context, at Desk) ([]desk.Comment, error) { return at.Comment(ctx, posting) }, func(sent []desk.Comment) {
			delete(r.ui.drafts, key)
			r.dropComments(append(others, held)...)
			news := "Sent " + plural.Count(len(sent), "comment") + "."
			if c.ReplyTo == "" {
				news += " An answer will show here, and in Notices."
			}
			r.ui.tell(news)
		})
	})
	d.bindings = []binding{keyAccept.to(send).as("send now").asWhile(len(others) > 0, "send all "+itoa(len(others)+1))}
	if hint, next := r.holdOffer(); hint != "" {
		d.bindings = append(d.bindings, keyHold.to(withTyped(func(c heldComment) {
			r.ui.dropDraft(d, key)
			r.dropComments(held)
			r.holdComment(c, next)
		})).as(hint))
	}
	d.bindings = append(d.bindings, keyScope.to(func() { at = (at + 1) % len(topics) }).as("about").onlyIf(len(topics) > 1))
	d.bindings = append(append(d.bindings, d.takeLines()...), keyCancel.to(r.ui.closeDialog).as("close"))
	r.ui.dialog, r.needsScroll = d, true
}

// holdOffer names what a comment can wait for, and says how that is done. Both are empty if there is nothing.
func (r *review) holdOffer() (hint, next string) {
	switch {
	case r.decidable() && r.item().Kind != desk.FailureItem:
		return "with my decision", "for your decision: " + keyApprove.label + " or " + keyReject.label + " sends it all."
	case r.page.value.CanResubmit:
		return "with the page", "for " + keyResubmit.label + ", which sends the page to review again."
	}
	return "", ""
}

// askToQuit first asks about comments that wait for a decision.
func (m *model) askToQuit() {
	r := m.review
	unsent := r.unsent()
	if len(unsent) == 0 {
		m.quit()
		return
	}
	d := &dialog{title: put(caution, plural.Phrase(len(unsent), "comment is", "comments are")+" not sent yet")}
	d.body = func(w, _ int) []line {
		return mapped(unsent, func(c *heldComment) line {
			return cat(put(muted, mention("", c.page)+": "), put(normal, oneLine(c.Text))).cut(w)
		})
	}
	sendPage := func() {
		page := r.unsent()[0].page
		posting := desk.Posting{Page: desk.Ref(page), Remarks: remarksOf(r.unsentOn(page))}
		submit(m.session, d, "Sending your comments", func(ctx context.Context, at Desk) ([]desk.Comment, error) { return at.Comment(ctx, posting) }, func([]desk.Comment) {
			r.dropComments(r.unsentOn(page)...)
			m.askToQuit()
		})
	}
	d.bindings = []binding{
		keyYes.to(sendPage).irreversible().as("send those on " + mention("", unsent[0].page)),
		keyQuit.to(m.quit).irreversible().as("quit anyway"), keyCancel.to(m.closeDialog).as("stay"),
	}
	m.dialog = d
}

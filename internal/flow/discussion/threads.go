package discussion

import (
	"slices"
	"strconv"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/review"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
)

// A place is where an anchor's block is in another revision.
type place struct {
	line           int // 0 for the page as a whole
	block          page.Block
	reworded, gone bool
}

// A finder finds anchors in one revision.
type finder struct {
	Discussion
	in     ledger.Revision
	trails map[ledger.RevisionID]*review.Trail
	places map[ledger.Anchor]place
}

func (d Discussion) finderIn(rev ledger.Revision) finder {
	return finder{d, rev, map[ledger.RevisionID]*review.Trail{}, map[ledger.Anchor]place{}}
}

// find counts a block as gone if either revision can no longer be read: its thread still has its quote.
func (f finder) find(a ledger.Anchor) place {
	if _, known := f.places[a]; known || a.Line == 0 && a.Quote == "" {
		return f.places[a]
	}
	f.places[a] = place{gone: true}
	then, err := f.Copies.Load(f.Tx, ledger.GetRevision(f.Tx, a.Revision))
	if err != nil {
		return f.places[a]
	}
	if now, err := f.Copies.Load(f.Tx, f.in); err == nil {
		f.places[a] = f.follow(a, then, now)
	}
	return f.places[a]
}

func (f finder) follow(a ledger.Anchor, then, now merge.Copy) place {
	blocks := then.Page.Blocks()
	was := slices.IndexFunc(blocks, func(b page.Block) bool {
		return a.Line > 0 && b.Start == a.Start || a.Line == 0 && review.Quote(then.Page, b) == a.Quote
	})
	if was < 0 && a.Line > 0 { // the page is cut differently under today's settings
		was = review.BlockAt(then.Page, a.Line, nil)
	}
	if was < 0 {
		return place{gone: true}
	}
	if f.trails[a.Revision] == nil {
		f.trails[a.Revision] = review.NewTrail(then, now)
	}
	i, reworded := f.trails[a.Revision].Follow(was)
	if i == review.Nowhere {
		return place{gone: true}
	}
	at := place{block: now.Page.Blocks()[i], reworded: reworded}
	at.line = at.block.Line
	if a.Line > 0 && !reworded { // it may be about a later line of its block
		at.line = max(at.line+a.Line-blocks[was].Line, 1)
	}
	return at
}

func formatID(id ledger.CommentID) desk.CommentID {
	return desk.CommentID(strconv.FormatUint(uint64(id), 10))
}

func (f finder) describe(comments []ledger.Comment) []desk.Comment {
	out := make([]desk.Comment, len(comments))
	open := f.Questions()
	verdicts := ledger.GetRevision(f.Tx, ledger.GetLive(f.Tx, f.Page.ID).Approved).Verdicts
	for i, c := range comments {
		at := f.find(c.Anchor)
		out[i] = desk.Comment{
			ID: formatID(c.ID), Time: c.Time, Actor: c.Actor, Page: f.Page.Path, Line: at.line, Text: c.Text,
			Thread: formatID(threadOf(c)), With: c.With, Quote: c.Anchor.Quote, Reworded: at.reworded, Gone: at.gone, Open: slices.Contains(open, c),
			Settled: slices.ContainsFunc(verdicts, func(v ledger.Verdict) bool { return !v.Rejected && !v.Time.Before(c.Time) }),
		}
	}
	return out
}

// Describe places some of the page's comments in its newest revision. It never returns nil.
func (d Discussion) Describe(comments []ledger.Comment) []desk.Comment {
	return d.finderIn(ledger.GetRevision(d.Tx, d.Page.Head)).describe(comments)
}

// AddThreads puts each thread under its row of a revision's review, or else above the rows.
func (d Discussion) AddThreads(r *desk.Review, rev ledger.Revision) {
	comments := ledger.Comments(d.Tx, d.Page.ID)
	if len(comments) == 0 {
		return
	}
	f, threads := d.finderIn(rev), map[desk.CommentID]desk.Thread{}
	for _, c := range f.describe(comments) {
		threads[c.Thread] = append(threads[c.Thread], c)
	}
	for _, c := range comments {
		if c.Thread != 0 {
			continue
		}
		at := f.find(c.Anchor)
		i := slices.IndexFunc(r.Rows, func(row desk.Row) bool {
			return at.line > 0 && row.Line == at.block.Line && row.Segment == at.block.Segment
		})
		if i < 0 {
			r.Threads = append(r.Threads, threads[formatID(c.ID)])
		} else {
			r.Rows[i].Threads = append(r.Rows[i].Threads, threads[formatID(c.ID)])
		}
	}
}

// Questions returns the comments that wait for the author's answer.
func (d Discussion) Questions() []ledger.Comment {
	ask, found := ledger.GetAsk(d.Tx, d.Page.ID)
	if !found {
		return nil
	}
	return d.questions(ledger.Comments(d.Tx, d.Page.ID), ask)
}

// Reasons returns the comments that were sent with a rejection.
func (d Discussion) Reasons(v ledger.Verdict) []ledger.Comment {
	return slices.DeleteFunc(ledger.Comments(d.Tx, d.Page.ID), func(c ledger.Comment) bool {
		return c.With != desk.WithRejection || c.Actor != v.Actor || !c.Time.Equal(v.Time)
	})
}

package discussion

import (
	"slices"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
)

// A Point is a comment in its place in a revision.
type Point struct {
	Text    string
	Line    int // 0 for the page as a whole
	Segment int // negative for the page as a whole, and for what is not prose
	// WithRejection says that it is sent with the rejection, and did not come before.
	WithRejection bool
}

// Points returns what a rejection of rev that is made now holds against it: what people have said since the page
// was last approved or rejected, and then the unsent remarks. What is about text that has gone is left out.
func (d Discussion) Points(rev ledger.Revision, unsent ...ledger.Remark) (points []Point) {
	f, approved := d.finderIn(rev), ledger.GetLive(d.Tx, d.Page.ID).Approved
	add := func(r ledger.Remark, withRejection bool) {
		switch at := f.find(r.Anchor); {
		case at.line > 0:
			points = append(points, Point{r.Text, at.line, at.block.Segment, withRejection})
		case !at.gone || withRejection:
			points = append(points, Point{r.Text, 0, merge.WholePage, withRejection})
		}
	}
	isNow := func(c ledger.Comment) bool { return c.With == desk.WithRejection && c.Time.Equal(d.Tx.Now()) }
	comments := ledger.Comments(d.Tx, d.Page.ID)
	for i, c := range slices.Backward(comments) {
		if c.With == desk.WithRejection && !isNow(c) {
			comments = comments[i+1:]
			break
		}
	}
	for _, c := range comments {
		if isNow(c) || c.With != desk.WithDelivery && c.Anchor.Revision > approved {
			add(c.Remark, isNow(c))
		}
	}
	for _, r := range unsent {
		add(r, true)
	}
	return points
}

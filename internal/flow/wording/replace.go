package wording

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/review"
	"github.com/signoff/signoff/internal/content/worddiff"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/intake"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lists"
)

// A Rewrite is a change to the copies of one region.
type Rewrite struct {
	Region  string
	comment string
	sieve   *sieve // nil lets every copy through
	// apply also returns the segments that it should have changed and could not.
	apply func(merge.Copy) (merge.Copy, []int)
}

// Swapping returns the rewrite that replaces a phrase.
func (s *Service) Swapping(r desk.Replacement) (Rewrite, error) {
	old, replacement := strings.TrimSpace(r.Old), strings.TrimSpace(r.New)
	if err := cmp.Or(desk.CheckPhrase("the words to replace", old), desk.CheckPhrase("the new words", replacement)); err != nil {
		return Rewrite{}, err
	}
	if r.Term != "" {
		if err := desk.CheckPhrase("the term", r.Term); err != nil {
			return Rewrite{}, err
		}
	}
	settings := s.Setup.Settings()
	region, _ := settings.Region(r.Region)
	swap, glossary := merge.Swap{Old: old, New: replacement, Language: region.Language}, review.GlossaryOf(settings, r.Region)
	replacer := swap.Replacer()
	return Rewrite{Region: r.Region, comment: fmt.Sprintf("replaced “%s” with “%s”", old, replacement), apply: func(c merge.Copy) (merge.Copy, []int) {
		lacks := glossary.Lacks(c, r.Term)
		return merge.SwapWords(c, swap, replacer, func(segment int) bool { return r.Term == "" || lacks(segment) })
	}}, nil
}

// Spreading returns the rewrite that gives other pages all that people worded in a page's last approved revision.
func (s *Service) Spreading(tx *store.Tx, from ledger.Page) (Rewrite, error) {
	approved := ledger.GetRevision(tx, ledger.GetLive(tx, from.ID).Approved)
	if approved.ID == 0 || from.IsMaster() {
		return Rewrite{}, fmt.Errorf("%s is no approved copy; only approved wording goes to other pages", from.Path)
	}
	c, err := s.load(tx, approved)
	if err != nil {
		return Rewrite{}, err
	}
	wordings, sieve := map[string]string{}, newSieve()
	for _, made := range merge.Corrections(merge.Accepted(c)) {
		if !made.Swapped {
			wordings[made.Source] = made.Target
			sieve.add(made.Source)
		}
	}
	return Rewrite{Region: from.Region, comment: describeOrigin(from.Path), sieve: sieve, apply: func(c merge.Copy) (merge.Copy, []int) {
		next, _ := merge.Correct(c, approvedBefore, func(source string) string { return wordings[source] })
		return next, nil
	}}, nil
}

// Preview lists what a rewrite would do to each wanted copy that it concerns.
func (s *Service) Preview(ctx context.Context, r Rewrite, wanted Filter) ([]desk.Reworded, error) {
	return scanRegion(ctx, s.DB, r.Region, func(tx *store.Tx, p ledger.Page) ([]desk.Reworded, error) {
		head := ledger.GetRevision(tx, p.Head)
		if !wanted(tx, p) || r.sieve != nil && !r.sieve.passes(tx, head) {
			return nil, nil
		}
		c, err := s.load(tx, head)
		if err != nil {
			return nil, err
		}
		next, left := r.apply(c)
		out := desk.Reworded{
			Page: p.Path, Title: cmp.Or(head.Title, p.Path), Revision: string(head.Hash), Changes: describeChanges(c, next),
			Left: append([]int{}, lists.Map(left, func(i int) int { return c.Page.Segments[i].Line })...),
		}
		if len(out.Changes)+len(left) == 0 {
			return nil, nil
		}
		if len(out.Changes) == 0 {
			out.Skipped = "the words cannot be replaced without touching markup; edit the page"
		}
		return []desk.Reworded{out}, nil
	})
}

func describeChanges(before, after merge.Copy) []desk.Rewording {
	changes := []desk.Rewording{}
	for i, was := range before.Page.Segments {
		if now := after.Page.Segments[i].Text; !now.Equal(was.Text) {
			change := desk.Rewording{Line: was.Line, Before: was.Text.Plain(), After: now.Plain()}
			change.Diff = worddiff.Text(desk.Text{{Text: change.Before}}, desk.Text{{Text: change.After}})
			changes = append(changes, change)
		}
	}
	return changes
}

// ChangedSincePreview is why a page is left as it is.
const ChangedSincePreview = "it has changed since the preview; look again"

// WhyNot says what keeps a person from rewording a page whose preview was of a revision, or is "".
func (s *Service) WhyNot(tx *store.Tx, p ledger.Page, revision, person string) string {
	switch {
	case p.Gone || string(ledger.GetRevision(tx, p.Head).Hash) != revision:
		return ChangedSincePreview
	case s.screens.IsBeingEdited(p.ID, person, tx.Now()):
		return "somebody is editing it; try again when they have finished"
	}
	return ledger.Unreadable(tx, p.ID)
}

// Apply rewrites one page.
func (r Rewrite) Apply(tx *store.Tx, editor intake.Editor, p ledger.Page) error {
	return editor.Reword(tx, p, plan.Rewording{Cause: ledger.Edited, Comment: r.comment, Apply: func(c merge.Copy) merge.Copy {
		next, _ := r.apply(c)
		return next
	}})
}

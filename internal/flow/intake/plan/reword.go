package plan

import (
	"errors"
	"slices"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/review"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/watcher"
)

// A Rewording is one change to the words of many copies.
type Rewording struct {
	Apply   func(merge.Copy) merge.Copy
	Cause   ledger.Event
	Comment string // for the history
}

// Reword makes a rewording the next revision of a region's page. With restart, its workflows start again, as after a save.
func (pl Planner) Reword(in Input, region string, r Rewording, restart bool) ([]Page, error) {
	return pl.change(in, region, func(pp *pagePlanner) error {
		head := pp.head()
		current, err := pp.base(head)
		if err != nil {
			return err
		}
		next := r.Apply(current)
		if _, err := pl.Parse(*pp.p, &File{Path: pp.p.Path, Data: next.Page.Source}); err != nil {
			return err
		}
		if restart {
			pp.interrupt("the page was reworded")
			pp.Launch.Events, pp.Launch.Saved = watcher.Changed, true
		}
		if err := pp.revise(next, ledger.Revision{Master: head.Master, Commit: pp.authorship(), Cause: r.Cause, Actor: pl.By.Person}, 0); err != nil {
			return err
		}
		pp.Drafts[len(pp.Drafts)-1].Comment = r.Comment
		return nil
	})
}

// applyTerm puts a glossary term in place of some words, in a segment or in all that lack it.
func (pp *pagePlanner) applyTerm(c merge.Copy, edit desk.Edit) (merge.Copy, error) {
	if err := desk.CheckPhrase("the words to replace", edit.Text); err != nil {
		return c, err
	}
	glossary := review.GlossaryOf(pp.f.Settings, pp.p.Region)
	terms, lacks := glossary.Terms(c, merge.WholePage), glossary.Lacks(c, edit.Term)
	i := slices.IndexFunc(terms, func(t desk.Term) bool { return t.Source == edit.Term })
	if i < 0 {
		return c, errors.New("the glossary has no such term for this page")
	}
	swap := glossary.Swap(edit.Text, terms[i])
	next, _ := merge.SwapWords(c, swap, swap.Replacer(), func(segment int) bool {
		return (edit.Segment == desk.NoSegment || edit.Segment == segment) && lacks(segment)
	})
	if slices.Equal(next.Page.Source, c.Page.Source) {
		return c, errors.New("the text that lacks the term does not have these whole words, or markup divides them")
	}
	return next, nil
}

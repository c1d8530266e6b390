package gate

import (
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/review"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// A lesson is what a region learns from a copy that it approves.
type lesson struct {
	approved  merge.Copy
	pairs     []merge.Pair
	sentences [][]byte
}

// A lessonKey has a revision's time, since the id of one that was taken back is given again.
type lessonKey struct {
	id       ledger.RevisionID
	time     int64
	settings *site.Settings
}

// Foresee works out a revision's lesson ahead of a decision, so that the store's one writer need not if that approves it.
func (g *Gate) Foresee(tx *store.Tx, rev ledger.Revision) {
	if found, err := g.takeLesson(tx, rev); err == nil { // else the approval meets the error too
		g.lessons.Put(g.lessonKey(rev), found)
		// The page remembers both, for the check of its links.
		found.approved.Page.Pointers()
		g.Setup.Settings().Serving(rev.Path, found.approved.Page)
	}
}

func (g *Gate) lessonKey(rev ledger.Revision) lessonKey {
	return lessonKey{rev.ID, rev.Time.UnixNano(), g.Setup.Settings()}
}

// takeLesson returns a revision's lesson, and works it out unless it was foreseen.
func (g *Gate) takeLesson(tx *store.Tx, rev ledger.Revision) (lesson, error) {
	if found, ok := g.lessons.Take(g.lessonKey(rev)); ok {
		return found, nil
	}
	loaded, err := g.Copies.Load(tx, rev)
	if err != nil {
		return lesson{}, err
	}
	approved := merge.Accepted(loaded)
	return lesson{approved, merge.Pairs(approved), review.SentenceSums(approved)}, nil
}

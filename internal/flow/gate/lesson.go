package gate

import (
	"sync"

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

// lessons has those of the revisions that are about to be approved.
type lessons struct {
	mu         sync.Mutex
	byRevision map[lessonKey]lesson
}

// A lessonKey has a revision's time, since the id of one that was taken back is given again.
type lessonKey struct {
	id       ledger.RevisionID
	time     int64
	settings *site.Settings
}

// mostLessons bounds those that wait for an approval which was refused, or was not the last that its page needs.
const mostLessons = 512

// Foresee does ahead of a copy's approval what needs no write, so that the store's one writer need not.
func (g *Gate) Foresee(tx *store.Tx, rev ledger.Revision) {
	found, err := g.takeLesson(tx, rev)
	if err != nil { // the approval meets it too
		return
	}
	g.lessons.mu.Lock()
	defer g.lessons.mu.Unlock()
	if g.lessons.byRevision == nil || len(g.lessons.byRevision) == mostLessons {
		g.lessons.byRevision = map[lessonKey]lesson{}
	}
	g.lessons.byRevision[g.lessonKey(rev)] = found
}

func (g *Gate) lessonKey(rev ledger.Revision) lessonKey {
	return lessonKey{rev.ID, rev.Time.UnixNano(), g.Setup.Settings()}
}

// takeLesson returns a revision's lesson, and works it out unless it was foreseen.
func (g *Gate) takeLesson(tx *store.Tx, rev ledger.Revision) (lesson, error) {
	key := g.lessonKey(rev)
	g.lessons.mu.Lock()
	found, isForeseen := g.lessons.byRevision[key]
	delete(g.lessons.byRevision, key)
	g.lessons.mu.Unlock()
	if isForeseen {
		return found, nil
	}
	loaded, err := g.Copies.Load(tx, rev)
	if err != nil {
		return lesson{}, err
	}
	approved := merge.Accepted(loaded)
	return lesson{approved, merge.Pairs(approved), review.SentenceSums(approved)}, nil
}

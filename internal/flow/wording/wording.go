// Package wording finds and changes words across a region's pages: by a person's
// order, or because a correction was approved. Each change is a revision that goes
// to review. It must not know who may ask for what.
package wording

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/flow/intake"
	"github.com/signoff/signoff/internal/ledger"
)

// Screens knows what people are doing in their inboxes.
type Screens interface {
	// IsBeingEdited reports whether anybody but a person is typing an edit of a page.
	IsBeingEdited(page ledger.PageID, except string, now time.Time) bool
}

// A Service rewords one site.
type Service struct {
	*intake.Intake
	screens Screens
}

// New returns the site's service, and defines its lanes.
func New(in *intake.Intake, screens Screens) *Service {
	s := &Service{in, screens}
	// Patience lets a command that approves many pages finish before any of them changes.
	s.Queue.Define(queue.Lane{Name: ledger.FixLane, Batch: 1024, Handle: s.spread, Retry: s.Setup.Forever, Patience: 2 * time.Second})
	s.Queue.Define(queue.Lane{Name: ledger.GlossaryLane, Batch: 16, Handle: s.followGlossary, Retry: s.Setup.Forever})
	return s
}

// PagesAtOnce keeps a transaction short enough for others' decisions not to wait for it.
const PagesAtOnce = 64

// A Visitor returns what it finds in one copy. It is called for several at once.
type Visitor[T any] func(*store.Tx, ledger.Page) ([]T, error)

// scanRegion visits each copy of a region that has a file.
func scanRegion[T any](ctx context.Context, db *store.DB, region string, visit Visitor[T]) ([]T, error) {
	var pages []ledger.Page
	err := db.View(func(tx *store.Tx) error {
		pages = slices.Collect(ledger.InRegion(tx, region))
		return nil
	})
	if err != nil {
		return nil, err
	}
	pages = slices.DeleteFunc(pages, func(p ledger.Page) bool {
		return p.Head == 0 || p.Gone || p.Family == "" || p.Retired != "" || p.IsPlain()
	})
	slices.SortFunc(pages, func(a, b ledger.Page) int { return strings.Compare(a.Path, b.Path) })
	chunks := slices.Collect(slices.Chunk(pages, PagesAtOnce))
	found := make([][]T, len(chunks))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, chunk := range chunks {
		group.Go(func() error {
			return db.View(func(tx *store.Tx) error {
				for _, p := range chunk {
					some, err := visit(tx, p)
					if err = cmp.Or(err, ctx.Err()); err != nil {
						return err
					}
					found[i] = append(found[i], some...)
				}
				return nil
			})
		})
	}
	err = group.Wait()
	return slices.Concat(found...), err
}

// load returns a revision's copy. It has no segments if the settings no longer read it as a page, which is that page's own fault.
func (s *Service) load(tx *store.Tx, rev ledger.Revision) (merge.Copy, error) {
	c, err := s.Copies.Load(tx, rev)
	if _, unreadable := errors.AsType[*page.Error](err); unreadable {
		return merge.Unaligned(nil, page.Opaque(rev.Path, nil)), nil
	}
	return c, err
}

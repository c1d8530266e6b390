// Package intake takes in what has changed on disk. It surveys the files, has
// package plan work out what they mean, and applies the plans. The disk is the
// truth: whatever intake is told, it reads the files and compares them with the
// ledger. It must not know what a workflow does, or who may ask for what.
package intake

import (
	"context"
	"errors"
	"sync"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/inbox"
	"github.com/signoff/signoff/internal/flow/launch"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/flow/recorder"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/flow/translate"
	"github.com/signoff/signoff/internal/setup"
)

// Parts are what an Intake works with.
type Parts struct {
	Root       string
	DB         *store.DB
	Queue      *queue.Queue
	Engine     *engine.Engine
	Setup      *setup.Loader
	Copies     *rollout.Copies
	Translator *translate.Service
	Publisher  *publish.Publisher
	Notifier   *notify.Notifier
	Launcher   *launch.Launcher
	Cards      *inbox.Cards
	Recorder   *recorder.Recorder
}

// An Intake takes in one site's changes. It is safe for concurrent use.
type Intake struct {
	Parts
	// diskAccess is held from reading a file to recording it, and from writing one to
	// confirming it, so that neither is mistaken for the other.
	diskAccess sync.Mutex
	pulling    sync.Mutex // held from fetching to the end of the pull; it comes before diskAccess
	health     health
	included   includedFiles
}

// New returns the site's intake, and defines the lane that writes copies.
func New(parts Parts) *Intake {
	in := &Intake{Parts: parts}
	in.defineWriting()
	return in
}

// A Request says where to look.
type Request struct {
	Scan  bool
	Paths []string
	// Limited holds a burst past the settings' limits.
	Limited bool
	DryRun  bool
	By      desk.Caller // for the history, where a person asked

	fill     func(copyPath, masterPath, region string) bool // which missing copies to make
	catchUp  func(copyPath, masterPath, region string) bool // which stale copies to bring up to date
	families []string                                       // to plan, whether or not their files have news
	track    map[string]bool                                // the files that a person wants a workflow on
	adopt    *adoption
	incoming incoming
}

// AwaitPass returns once the pass that is under way, if any, has recorded all that it found.
func (in *Intake) AwaitPass() {
	in.diskAccess.Lock()
	defer in.diskAccess.Unlock()
}

// Take looks at the disk and records all that follows. What it queues runs
// when somebody runs the queue.
func (in *Intake) Take(ctx context.Context, r Request) (desk.SyncReport, error) {
	in.diskAccess.Lock()
	defer in.diskAccess.Unlock()
	ps, err := in.take(ctx, r)
	return ps.report, err
}

// Fill makes the missing copies for which want is true.
func (in *Intake) Fill(ctx context.Context, r Request, want func(copyPath, masterPath, region string) bool) (desk.SyncReport, error) {
	r.Scan, r.fill = true, want
	return in.Take(ctx, r)
}

// errNotAdopted refuses a first run that would send a whole existing site to review.
var errNotAdopted = errors.New(`this site has regional pages that signoff has never seen; run "signoff adopt" to accept them as live, or "signoff adopt --review" to send them to review`)

// Ready returns [errNotAdopted] if watching the site would.
func (in *Intake) Ready() error {
	ps, err := in.begin(context.Background(), Request{})
	if err != nil {
		return err
	}
	defer ps.disk.Close()
	if !ps.site.Started && HasCopies(in.Root, ps.settings) {
		return errNotAdopted
	}
	return nil
}

// take returns its pass even with an error.
func (in *Intake) take(ctx context.Context, r Request) (*pass, error) {
	if err := in.finishPull(ctx, &r); err != nil {
		return &pass{}, err
	}
	ps, err := in.begin(ctx, r)
	if err != nil {
		return &pass{}, err
	}
	defer ps.disk.Close()
	return ps, ps.run()
}

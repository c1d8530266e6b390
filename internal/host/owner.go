package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/outage"
	"github.com/signoff/signoff/internal/host/local"
	"github.com/signoff/signoff/internal/host/remote"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/sys/heap"
)

// An owner has a site's store open, and serves its desk to the other processes.
type owner struct {
	*local.Site
	claim   claim
	server  *remote.Server
	stop    context.CancelFunc
	running sync.WaitGroup
}

func storePath(root string) string  { return filepath.Join(root, site.StateDir, "state.db") }
func socketPath(root string) string { return filepath.Join(root, site.StateDir, "socket") }

// own returns [store.ErrLocked] if another process is the owner.
func own(root string, opts Options) (*owner, error) {
	db, held, err := openStore(root)
	if err != nil {
		return nil, err
	}
	o := &owner{Site: assemble(root, db), claim: held}
	o.Translator.LeastTime = opts.TranslationTime
	_, err = o.Setup.Reload()
	if err == nil {
		err = o.Recorder.Open()
	}
	if err == nil {
		err = o.completeUpgrade()
	}
	if err == nil && opts.Run {
		err = o.prepareToRun(opts)
	}
	if err == nil {
		o.server, err = remote.Serve(socketPath(root), opts.Version, func(c desk.Caller) desk.Desk { return o.Desk(c) })
	}
	if err != nil {
		defer held.release()
		o.Queue.Close()
		return nil, errors.Join(err, db.Close())
	}
	var ctx context.Context
	ctx, o.stop = context.WithCancel(context.Background())
	o.running.Go(func() { o.restoreRegularly(ctx) })
	o.running.Go(func() { o.SaveShownRegularly(ctx) })
	if opts.Run {
		o.running.Go(func() {
			if !opts.AwaitAdoption || o.Intake.AwaitAdoption(ctx) {
				o.running.Go(func() { o.Intake.Watch(ctx) })
				o.runQueue(ctx)
			}
		})
	}
	return o, nil
}

// completeUpgrade writes nothing to a store that needs none.
func (o *owner) completeUpgrade() error {
	due := false
	err := o.DB.View(func(tx *store.Tx) error {
		due = ledger.GetSite(tx).Ungrouped
		return nil
	})
	if err != nil || !due {
		return err
	}
	return o.DB.Update(o.Cards.CompleteUpgrade)
}

// prepareToRun is for an owner that is about to watch the site and work on its queue.
func (o *owner) prepareToRun(opts Options) error {
	if !opts.AwaitAdoption {
		if err := o.Intake.Ready(); err != nil {
			return err
		}
	}
	_ = o.DB.Update(func(tx *store.Tx) error { // a store that refuses this refuses all, and says so
		outage.ResumeMended(tx, o.Queue)
		return nil
	})
	return nil
}

// openStore makes a store if there is none, but only in a site.
func openStore(root string) (*store.DB, claim, error) {
	if _, err := os.Stat(storePath(root)); err != nil {
		if _, err := setup.Read(root, Catalogue()); err != nil {
			return nil, claim{}, err
		}
	}
	folder, err := os.Open(root)
	if err != nil {
		return nil, claim{}, err
	}
	held := claim{folder}
	if first := held.take(); missing(storePath(root)) {
		err = store.ErrLocked
		if first {
			err = makeStateDir(root)
		}
	} else if first && missing(filepath.Join(root, site.StateDir, ".gitignore")) { // as after a backup is restored
		_ = makeStateDir(root) // the store serves without it
	}
	var db *store.DB
	if err == nil {
		db, err = store.Open(storePath(root), queue.Schema(), engine.Schema(), ledger.Schema())
	}
	if err != nil {
		held.release()
		return nil, held, err
	}
	heap.KeepSmallWhile(db.HasManyAttachments)
	return db, held, nil
}

func makeStateDir(root string) error {
	dir := filepath.Join(root, site.StateDir)
	if err := os.MkdirAll(dir, 0o770); err != nil {
		return disk.Explain(err)
	}
	folder, err := disk.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := folder.Apply([]disk.Change{{Path: "/.gitignore", Data: []byte("*\n")}})[0]; err != nil {
		return fmt.Errorf("write in %s: %w", dir, err)
	}
	return nil
}

func (o *owner) close() error {
	defer o.claim.release()
	o.server.Close()
	o.stop()
	o.Queue.Close()
	o.running.Wait()
	err := o.restore()
	o.Recorder.NoteProgress()
	return errors.Join(err, o.DB.Close())
}

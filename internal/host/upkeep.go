package host

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/plural"
)

// keepInterval is how long a deleted store or socket stays so. They are polled
// because a watch on their folder would report every write to the store.
const keepInterval = 2 * time.Second

// restoreRegularly puts back the store and the socket if they are deleted under their
// owner, as "git clean -x" does, until ctx ends.
func (o *owner) restoreRegularly(ctx context.Context) {
	ticker := time.NewTicker(keepInterval)
	defer ticker.Stop()
	var changed <-chan struct{}
	for told := false; ; {
		select {
		case <-ticker.C:
			// A store that refuses the queue commits nothing, so nobody would look.
			if faulty := o.Queue.Fault() != nil; faulty != told {
				told = faulty
				o.Intake.SignalHealth()
			}
			_ = o.claim.take() // a process that lost the store to this one may have had it for a moment
			if now := o.DB.Changed(); now != changed {
				changed = now
				o.Recorder.NoteProgress()
			}
			if o.restore() == nil && o.lacks(socketPath(o.Root)) && !missing(storePath(o.Root)) {
				_ = o.server.Listen() // else at the next tick
			}
		case <-ctx.Done():
			return
		}
	}
}

// runQueue runs the queue until ctx ends, and again whenever a store that cannot be read has stopped it.
func (o *owner) runQueue(ctx context.Context) {
	for {
		_ = o.Queue.Run(ctx) // the queue's Fault has the cause
		select {
		case <-time.After(keepInterval):
		case <-ctx.Done():
			return
		}
	}
}

func missing(name string) bool {
	_, err := os.Lstat(name)
	return errors.Is(err, fs.ErrNotExist)
}

// lacks reports whether a file is gone from a site that is itself still there.
func (o *owner) lacks(name string) bool {
	return missing(name) && !missing(filepath.Join(o.Root, site.File)) && o.claim.isOn(o.Root)
}

// restore writes a deleted store out again from the open file. Until it has,
// the store refuses every write, and says why.
func (o *owner) restore() error {
	if !o.lacks(storePath(o.Root)) {
		return nil
	}
	if err := makeStateDir(o.Root); err != nil {
		return err
	}
	if err := o.DB.Update(func(*store.Tx) error { return nil }); !errors.Is(err, fs.ErrNotExist) {
		return err // only a link to it is gone
	}
	if _, _, err := o.DB.Compact(); err != nil {
		return err
	}
	text := site.StateDir + "/state.db was deleted while signoff ran, and has been put back whole; to start afresh, stop signoff first"
	// Reading every stored picture mends those that went with it, while their working files are still the same.
	if lost, _ := o.DB.Backup(io.Discard); len(lost) > 0 { // after an error, each is mended when it is needed
		text += "; only a backup has " + plural.Count(len(lost), "earlier picture")
	}
	return o.DB.Update(func(tx *store.Tx) error {
		ledger.Log(tx, ledger.Entry{Event: ledger.Repaired, Comment: text})
		o.Notifier.Tell(tx, []string{site.Admins}, desk.Notice{Kind: desk.NoticeMessage, Text: text})
		return nil
	})
}

// A claim is an owner's lock on the site's folder. Unlike the store's own lock
// it outlasts the deletion of the store, so nobody starts an empty one meanwhile.
type claim struct{ folder *os.File }

func (c claim) isOn(root string) bool {
	held, _ := c.folder.Stat()
	named, _ := os.Stat(root)
	return os.SameFile(held, named)
}

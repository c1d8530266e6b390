package intake

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/lists"
)

func (in *Intake) defineWriting() {
	for name, patience := range map[string]time.Duration{
		rollout.WriteLaterLane: 30 * time.Second,       // a copy that is translated by then is written once, not twice
		rollout.WriteLane:      150 * time.Millisecond, // so that many share a sync
	} {
		in.Queue.Define(queue.Lane{Name: name, Batch: 512, Handle: in.write, Failed: in.writeFailed, Retry: in.Setup.Forever, Patience: patience})
	}
	in.Queue.Define(queue.Lane{Name: ledger.FollowLane, Batch: 256, Handle: in.follow, Retry: in.Setup.Forever})
	in.Queue.Define(queue.Lane{Name: ledger.RecordLane, Batch: 1024, Handle: in.writeRecord, Retry: in.Setup.Forever, Patience: 200 * time.Millisecond})
}

// rest is how long a lane waits when the working tree cannot be written.
const rest = 10 * time.Second

// writeRecord brings the repository's record of approvals up to date.
func (in *Intake) writeRecord(ctx context.Context, batch []queue.Task) (queue.Record, error) {
	if held := in.whyCheckoutIsHeld(ctx); held != "" {
		return nil, queue.Hold(errors.New(held), rest)
	}
	folder, err := disk.Open(in.Root)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	done, err := in.Recorder.Write(folder, batch)
	if err != nil {
		return nil, queue.Hold(fmt.Errorf("write the record of approvals: %w", err), rest)
	}
	return done, nil
}

// write puts copies on disk, and takes in the edits that it finds in their place.
func (in *Intake) write(ctx context.Context, batch []queue.Task) (queue.Record, error) {
	in.diskAccess.Lock()
	defer in.diskAccess.Unlock()
	if held := in.whyCheckoutIsHeld(ctx); held != "" {
		return nil, queue.Hold(errors.New(held), rest)
	}
	folder, err := disk.Open(in.Root)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	folder.Rely(masterDir(in.Setup.Settings()))
	if err := in.checkContentFolder(); err != nil {
		return nil, queue.Hold(err, rest)
	}
	ids := lists.Map(batch, func(t queue.Task) ledger.PageID { return ledger.PageOf(t.Payload) })
	edited, err := rollout.Write(folder, in.DB, ids)
	if len(edited) > 0 {
		_, looked := in.take(ctx, Request{Paths: edited})
		err = errors.Join(err, looked)
	}
	return nil, err
}

func (in *Intake) writeFailed(tx *store.Tx, t queue.Task, cause error, _ bool) error {
	p, _ := ledger.GetPage(tx, ledger.PageOf(t.Payload))
	if len(p.Unwritten) > 0 && ledger.SetFault(tx, p.ID, ledger.Writing, ledger.Fault{Cause: cause.Error() + "; signoff keeps trying"}) {
		in.Notifier.Failure(tx, p, cause.Error())
	}
	return nil
}

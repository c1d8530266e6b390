package intake

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/flow/pull"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/git"
)

// incoming is what a pull would bring, for a dry run.
type incoming struct {
	files  map[string]ledger.Staged // by path; the zero one for a file that would go
	pulled map[string]ledger.Pulled
}

// Pull is [Intake.Take], after the remote branch's commits have been brought in.
// If they cannot be, the report's failures say why, and what is on disk is taken in all the same.
func (in *Intake) Pull(ctx context.Context, r Request) (desk.SyncReport, error) {
	in.pulling.Lock()
	defer in.pulling.Unlock()
	checkout, failure := pull.Open(in.Root, in.DB, in.Queue, in.Setup.Settings())
	var upstream git.Upstream
	if failure == nil {
		upstream, failure = checkout.Fetch(ctx)
	}
	in.diskAccess.Lock()
	defer in.diskAccess.Unlock()
	if err := in.finishPull(ctx, &r); err != nil {
		return desk.SyncReport{}, err
	}
	var done *pull.Plan
	if failure == nil && in.whyCheckoutIsHeld(ctx) == "" {
		done, failure = in.pull(ctx, checkout, upstream, &r)
	}
	ps, err := in.take(ctx, r)
	if done != nil {
		ps.report.Pull, failure = &done.Report, done.Failure
	}
	if failure != nil {
		failure = fmt.Errorf("pull: %w", failure)
		ps.report.Failures = append(ps.report.Failures, failure.Error())
	}
	if !r.DryRun && ctx.Err() == nil {
		in.health.edit(func() { in.health.pulled = failure })
	}
	return ps.report, err
}

// pull changes the checkout or, in a dry run, has the request stand for that.
func (in *Intake) pull(ctx context.Context, checkout pull.Checkout, upstream git.Upstream, r *Request) (*pull.Plan, error) {
	p, err := checkout.Plan(ctx, upstream)
	if err != nil {
		return nil, err
	}
	if r.DryRun {
		tree := tree(in.Root, in.Setup.Settings())
		r.incoming.pulled = p.Pulled
		r.incoming.files, err = p.Preview(ctx, func(name string) bool {
			return slices.ContainsFunc(tree.Dirs, func(dir string) bool { return within(name, dir) })
		})
	} else {
		err = p.Apply(ctx)
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// finishPull completes a pull that was cut short, and has the request look at all that it brought.
func (in *Intake) finishPull(ctx context.Context, r *Request) error {
	if r.DryRun || pull.WhyUnfinished(in.DB) == "" {
		return nil
	}
	if !r.Scan {
		r.Scan, r.Limited = true, true
	}
	checkout, _ := pull.Open(in.Root, in.DB, in.Queue, in.Setup.Settings()) // a pull whose repository has gone is given up
	return checkout.Finish(ctx)
}

// touchPulled marks the families of the copies for which commits wait, and of the files that a dry run's pull would change.
func (ps *pass) touchPulled() error {
	if !ps.Scan || ps.adopt != nil {
		return nil
	}
	paths := slices.Collect(maps.Keys(ps.incoming.pulled))
	err := ps.in.DB.View(func(tx *store.Tx) error {
		for pulled := range ledger.AllPulled(tx) {
			paths = append(paths, pulled.Path)
		}
		return nil
	})
	if err != nil {
		return err
	}
	ps.disk.pretend(ps.incoming.files)
	for _, name := range paths {
		if _, family := ledger.Locate(ps.settings, name); family != "" {
			ps.disk.readPage(name)
			ps.touch(family)
		}
	}
	return ps.touchChanged(slices.Collect(maps.Keys(ps.incoming.files)))
}

// pretend has the reader find other bytes than the disk has, or no file for the zero one.
func (r *reader) pretend(files map[string]ledger.Staged) {
	r.pretended = map[string]plan.File{}
	for name, file := range files {
		f := plan.File{Path: name, Data: file.Data, Attachment: file.Attachment, Blank: file.Attachment.Size == 0, Hash: file.Hash}
		r.pretended[name] = f
		delete(r.pages, name)
		r.assets[name] = &f
	}
}

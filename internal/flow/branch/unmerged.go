package branch

import (
	"context"
	"fmt"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/sys/git"
	"github.com/signoff/signoff/internal/text/plural"
)

// CheckMerged fails if the store is new, and an agent's branch has decisions that the checkout's record lacks.
// A store reads the record only at its first adoption, so those would have to be made again. It asks no remote.
func (k *Keeper) CheckMerged(ctx context.Context) error {
	started := false
	err := k.DB.View(func(tx *store.Tx) error { started = ledger.GetSite(tx).Started; return nil })
	repo, settings := git.Open(k.Root), k.Setup.Settings()
	if err != nil || started || repo == nil {
		return err
	}
	for _, agent := range gitAgents(settings) {
		r := &run{ctx: ctx, root: k.Root, repo: repo, settings: settings, agent: agent}
		count, err := r.countUnmerged()
		if err != nil {
			return fmt.Errorf("compare the record with %s/%s: %w", agent.Remote, agent.Branch, err)
		}
		if count > 0 {
			return fmt.Errorf(`%s/%s has decisions on %s that this checkout lacks; merge its pull request and run "git pull" first, or have every page reviewed again with "signoff adopt --review"`,
				agent.Remote, agent.Branch, plural.Count(count, "page"))
		}
	}
	return nil
}

// countUnmerged counts the pages on which the agent's branch, as last fetched, has a later word than the working tree.
func (r *run) countUnmerged() (count int, err error) {
	tip := r.repo.Resolve(r.ctx, "refs/remotes/"+r.agent.Remote+"/"+r.agent.Branch)
	if tip == "" {
		return 0, nil
	}
	files, err := r.repo.ReadTree(r.ctx, tip)
	if err != nil {
		return 0, err
	}
	if r.blobs, err = r.repo.NewReader(r.ctx, false); err != nil {
		return 0, err
	}
	defer r.blobs.Close()
	folder, err := disk.Open(r.root)
	if err != nil {
		return 0, err
	}
	defer folder.Close()
	here, err := record.Read(folder, r.settings.RegionNames()...)
	if err != nil {
		return 0, err
	}
	there, _ := r.readRecord(files) // a damaged one approves nothing
	for path, e := range there {
		if !approveSame(e, here[path]) && e.Time.After(here[path].Time) {
			count++
		}
	}
	return count, nil
}

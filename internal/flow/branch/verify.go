package branch

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/git"
)

// Verify adds, for each git agent, the regional files that a merge of its branch would
// leave other than they were approved. What people have committed to the authors' branch is not its doing.
func (k *Keeper) Verify(ctx context.Context, out *desk.Verification) error {
	for _, agent := range gitAgents(k.Setup.Settings()) {
		if err := k.verify(ctx, agent, out); err != nil {
			return fmt.Errorf("read the agent %s: %w", agent.Name, err)
		}
	}
	return nil
}

func (k *Keeper) verify(ctx context.Context, agent site.Agent, out *desk.Verification) error {
	defer k.takeTurn(agent)()
	ctx, stop := k.Setup.Settings().Runner.Limit(ctx)
	defer stop()
	r, err := k.begin(ctx, agent)
	if err != nil {
		return err
	}
	defer r.close()
	if err := r.findTips(); err != nil {
		return err
	}
	if err := r.fetch(); err != nil {
		return err
	}
	p, err := r.plan(true)
	if err != nil {
		return err
	}
	wanted, err := r.repo.ReadTree(ctx, p.tree)
	if err != nil {
		return err
	}
	coming, err := p.undelivered()
	names := slices.AppendSeq(slices.Collect(maps.Keys(wanted)), maps.Keys(p.tipFiles))
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		path, merged := r.repo.SitePath(name), p.baseFiles[name]
		if r.tip != "" && p.tipFiles[name] != p.forkFiles[name] && p.baseFiles[name] == p.forkFiles[name] {
			merged = p.tipFiles[name]
		}
		if _, isChanged := p.changes[path]; !isChanged && !r.isRegional(path) || p.editors[path] != "" {
			continue
		}
		if wanted[name].IsFile() {
			out.Files++
		}
		finding := desk.Finding{Agent: agent.Name, Page: path, Difference: desk.Altered}
		switch {
		case merged.ID == wanted[name].ID || coming[path]:
			continue
		case merged == git.Version{}:
			finding.Difference = desk.Lost
		case wanted[name] == git.Version{}:
			finding.Difference = desk.AddedFile
		}
		out.Findings = append(out.Findings, finding)
	}
	return err
}

// undelivered returns the paths that a delivery which is still queued may change.
func (p *plan) undelivered() (paths map[string]bool, err error) {
	paths = map[string]bool{}
	return paths, p.db.View(func(tx *store.Tx) error {
		for path, o := range p.orders {
			if due, _ := publish.PageDue(tx, p.agent, o.page); !due {
				continue
			}
			paths[path] = true
			for _, pin := range o.release.Pins {
				paths[pin.Path] = true
			}
		}
		return nil
	})
}

// Repair queues a run of each git agent that has findings. It adds a commit that
// undoes what others have changed in regional files, and their commits stay in the history.
func (k *Keeper) Repair(findings []desk.Finding, queueing *publish.Publisher) error {
	for _, agent := range gitAgents(k.Setup.Settings()) {
		if !slices.ContainsFunc(findings, func(f desk.Finding) bool { return f.Agent == agent.Name }) {
			continue
		}
		err := k.DB.Update(func(tx *store.Tx) error {
			s := stateOf(tx, agent)
			s.Repair = true
			states.Put(tx, store.Name(agent.Name), s)
			queueing.QueueLook(tx, agent)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Package branch is the git agent. It keeps a remote branch at the authors' branch
// with every released regional page and its record, so that it is ready to merge.
//
// Each run works the branch out anew from the ledger and the two remote branches, and
// pushes once, only if the branch is still where it was seen. So a run may be cut short
// or repeated at any point. It never changes the checkout's files, index or HEAD.
package branch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/git"
	"github.com/signoff/signoff/internal/text/lists"
)

// A Keeper keeps the branches of one site's git agents.
type Keeper struct {
	Root      string
	DB        *store.DB
	Setup     *setup.Loader
	Publisher *publish.Publisher
	Notifier  *notify.Notifier

	turns sync.Map // a *sync.Mutex for each agent, since a verification may meet a delivery
	once  sync.Once
	exact *versionCache
}

// A state is what an agent's last run found and did. Losing it loses no decision.
type state struct {
	desk.Branch
	Checkout   string    `json:"checkout"` // the local branch that follows the authors'
	BaseCommit string    `json:"baseCommit"`
	Change     time.Time `json:"change"` // the ledger's last change that the branch has
	Setup      string    `json:"setup"`  // the settings' fingerprint

	Held      []ledger.PageID     `json:"held,omitempty"`      // the pages whose release the branch lacks
	Sightings map[string]sighting `json:"sightings,omitempty"` // by path
	// Repair is set from when somebody asks for what was approved to be put back, until it is.
	Repair bool `json:"repair,omitempty"`
}

const states store.Table[state] = "branch.states"

// stateOf is empty for an agent that has not yet run with its present branch.
func stateOf(tx *store.Tx, agent site.Agent) state {
	s, _ := states.Get(tx, store.Name(agent.Name))
	if s.Remote != agent.Remote || s.Branch.Branch != agent.Branch {
		return state{Branch: desk.Branch{Agent: agent.Name, Remote: agent.Remote, Branch: agent.Branch, Notes: []string{}}}
	}
	return s
}

func gitAgents(s *site.Settings) []site.Agent {
	return lists.Filter(s.Agents, func(a site.Agent) bool { return a.Type == site.GitAgent })
}

// Branches describes each git agent's branch, and asks no remote.
func Branches(tx *store.Tx, s *site.Settings) []desk.Branch {
	all := []desk.Branch{}
	for _, agent := range gitAgents(s) {
		all = append(all, stateOf(tx, agent).Branch)
	}
	return all
}

// Push implements [publish.Pusher].
func (k *Keeper) Push(ctx context.Context, agent site.Agent, look bool) (held []ledger.PageID, err error) {
	defer k.takeTurn(agent)()
	const attempts = 3
	for range attempts {
		held, err = k.pushOnce(ctx, agent, look)
		if !errors.Is(err, git.ErrMoved) {
			break
		}
	}
	return held, err
}

func (k *Keeper) takeTurn(agent site.Agent) (end func()) {
	turn, _ := k.turns.LoadOrStore(agent.Name, new(sync.Mutex))
	turn.(*sync.Mutex).Lock()
	return turn.(*sync.Mutex).Unlock
}

func (k *Keeper) pushOnce(ctx context.Context, agent site.Agent, look bool) ([]ledger.PageID, error) {
	ctx, stop := k.Setup.Settings().Runner.Limit(ctx)
	defer stop()
	r, err := k.begin(ctx, agent)
	if err != nil {
		return nil, err
	}
	defer r.close()
	// A run takes all that is released, so the later batches of a large release find nothing to do.
	if !look && r.isLedgerUnchanged() {
		return r.last.Held, nil
	}
	if err := r.findTips(); err != nil {
		return nil, err
	}
	if r.isLedgerUnchanged() && r.base == r.last.BaseCommit && r.tip == r.last.Commit && len(r.last.Notes) == 0 {
		return r.last.Held, nil
	}
	if err := r.fetch(); err != nil {
		return nil, err
	}
	p, err := r.plan(r.last.Repair)
	if err == nil {
		r.next.Commit, err = r.push(p)
	}
	if err != nil {
		return nil, err
	}
	return r.next.Held, k.DB.Update(func(tx *store.Tx) error { k.record(tx, r, p); return nil })
}

// record stores a run's outcome, and has the pages that are no longer held noted as delivered.
func (k *Keeper) record(tx *store.Tx, r *run, p *plan) {
	states.Put(tx, store.Name(r.agent.Name), r.next)
	for _, id := range r.last.Held {
		if page, ok := ledger.GetPage(tx, id); ok && !slices.Contains(r.next.Held, id) {
			k.Publisher.WithTopic(publish.FileTopic).Converge(tx, page)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.overruled)) {
		k.Notifier.Failure(tx, ledger.Page{}, fmt.Sprintf("agent %s: %s", r.agent.Name, r.describeConflict(name, p.overruled[name])))
	}
}

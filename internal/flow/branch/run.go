package branch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/flow/recorder"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/sys/git"
)

// A run is one look at an agent's remote.
type run struct {
	ctx      context.Context
	db       *store.DB
	root     string
	repo     *git.Repo
	settings *site.Settings
	agent    site.Agent
	store    string // the name under which this store signs
	last     state
	next     state
	exact    *versionCache

	baseRemote string // has the authors' branch; it differs from the agent's where that is a fork
	base, tip  string // the commits of the authors' branch and the agent's; tip is "" if that is absent

	// These are set by fetch.
	fork    string // the last commit that base and tip share
	blobs   *git.Reader
	hashes  map[string][]disk.Hash // by the id of each version that has been read
	scratch string
}

func (k *Keeper) begin(ctx context.Context, agent site.Agent) (*run, error) {
	config := k.Setup.Current()
	r := &run{ctx: ctx, db: k.DB, root: k.Root, repo: git.Open(k.Root), settings: config.Settings, agent: agent, hashes: map[string][]disk.Hash{}, exact: k.knownVersions()}
	if r.repo == nil {
		return nil, errors.New("the site is in no git repository; run signoff in a clone, or give the agent another type")
	}
	return r, k.DB.View(func(tx *store.Tx) error {
		r.store, r.last = recorder.StoreName(tx), stateOf(tx, agent)
		r.next = state{Branch: r.last.Branch, Setup: config.Fingerprint, Change: ledger.LastChange(tx), Sightings: map[string]sighting{}}
		r.next.Notes = []string{}
		return nil
	})
}

// A versionCache has, by git's id, the versions that are known to be stored bytes, so that each push need not hash every picture.
type versionCache = lru.Cache[string, disk.Hash]

func (k *Keeper) knownVersions() *versionCache {
	k.once.Do(func() { k.exact, _ = lru.New[string, disk.Hash](1 << 16) }) // fails only for a size under 1
	return k.exact
}

func (r *run) close() {
	if r.blobs != nil {
		r.blobs.Close()
		_ = os.RemoveAll(r.scratch) // else the next run removes it
	}
}

func (r *run) isLedgerUnchanged() bool {
	return r.last.Setup == r.next.Setup && r.last.Change.Equal(r.next.Change) && !r.last.Repair
}

// findTips asks where the two branches are. Unless the settings name the authors' branch, it is the one
// that the checkout first followed, so that a visit to another branch does not put that into the pull request.
func (r *run) findTips() error {
	checkout, err := r.repo.State()
	if err != nil {
		return err
	}
	var missing error
	for _, local := range []string{cmp.Or(r.settings.Branch, r.last.Checkout), cmp.Or(r.settings.Branch, checkout.Branch)} {
		if local == "" {
			continue
		}
		if missing, err = r.findTipsFor(local); err != nil || missing == nil {
			return err
		}
	}
	return cmp.Or(missing, fmt.Errorf(`the checkout is on no branch; switch to the authors' branch, or name it as "branch" in %s`, site.File))
}

// findTipsFor takes the authors' branch to be what a local branch follows. missing is set if the remote lacks that.
func (r *run) findTipsFor(local string) (missing, err error) {
	remote, upstream := r.repo.Follows(r.ctx, local)
	base := cmp.Or(upstream, local)
	r.baseRemote, r.next.Checkout, r.next.Base = cmp.Or(remote, r.agent.Remote), local, base
	own, err := r.repo.ListTips(r.ctx, r.agent.Remote, base, r.agent.Branch)
	if err != nil {
		return nil, r.unreachable(r.agent.Remote, err)
	}
	if strings.EqualFold(r.agent.Branch, base) || r.agent.Branch == own.Default {
		return nil, fmt.Errorf(`%s is the authors' branch; give the agent one of its own in %s, such as "branch: translations", and keep the checkout on the authors'`, r.agent.Branch, site.File)
	}
	authors := own
	if r.baseRemote != r.agent.Remote {
		if authors, err = r.repo.ListTips(r.ctx, r.baseRemote, base); err != nil {
			return nil, r.unreachable(r.baseRemote, err)
		}
	}
	r.base, r.tip = authors.Commits[base], own.Commits[r.agent.Branch]
	r.next.BaseCommit, r.next.Commit = r.base, r.tip
	if r.base == "" {
		return fmt.Errorf(`%s has no branch %s; push the authors' branch there, or name it as "branch" in %s`, r.baseRemote, base, site.File), nil
	}
	return nil, nil
}

func (r *run) unreachable(remote string, cause error) error {
	return fmt.Errorf(`%s cannot be reached: %w; see that "git fetch %s" works for this account with no question asked`, remote, r.explainTimeout(cause), remote)
}

func (r *run) explainTimeout(err error) error { return cmp.Or(context.Cause(r.ctx), err) }

// fetch brings in both branches' commits, and makes ready to read them.
func (r *run) fetch() error {
	branches := map[string][]string{r.baseRemote: {r.next.Base}}
	if r.tip != "" {
		branches[r.agent.Remote] = append(branches[r.agent.Remote], r.agent.Branch)
	}
	isKnown := r.base == r.last.BaseCommit && r.tip == r.last.Commit && r.hasCommits()
	for remote, names := range branches {
		if isKnown {
			break
		}
		if err := r.repo.FetchCommits(r.ctx, remote, names...); err != nil {
			return r.unreachable(remote, err)
		}
	}
	if !isKnown && !r.hasCommits() {
		return git.ErrMoved
	}
	if r.tip != "" {
		if r.fork = r.repo.MergeBase(r.ctx, r.base, r.tip); r.fork == "" {
			return fmt.Errorf(`%s and %s have no commit in common; in a shallow clone run "git fetch --unshallow", and else delete %[1]s or give the agent another branch`, r.agent.Branch, r.next.Base)
		}
	}
	// The folder is in the store's, so that what a crash leaves of it is found again.
	r.scratch = filepath.Join(r.root, site.StateDir, "branch-"+string(disk.Sum([]byte(r.agent.Name))[:12]))
	if err := cmp.Or(os.RemoveAll(r.scratch), os.Mkdir(r.scratch, 0o770)); err != nil {
		return disk.Explain(err)
	}
	var err error
	r.blobs, err = r.repo.NewReader(r.ctx, false)
	return err
}

func (r *run) hasCommits() bool {
	return r.repo.HasCommit(r.ctx, r.base) && (r.tip == "" || r.repo.HasCommit(r.ctx, r.tip))
}

// maxRead is past the size of a region's record.
const maxRead = 257 << 20

// hashesOf returns the hashes that a version may have been approved under. Anything but a file has none.
func (r *run) hashesOf(v git.Version) ([]disk.Hash, error) {
	if hashes, known := r.hashes[v.ID]; known || !v.IsFile() {
		return hashes, nil
	}
	err := r.blobs.Stream(v.ID, func(content io.Reader, _ int64) (err error) {
		r.hashes[v.ID], err = record.HashesOf(content)
		return err
	})
	return r.hashes[v.ID], err
}

// readRecord returns what a tree's record says of every region in the settings.
func (r *run) readRecord(tree git.Tree) (record.Entries, error) {
	all := record.Entries{}
	for _, region := range r.settings.RegionNames() {
		version := tree[r.repo.Name(record.File(region))]
		if !version.IsFile() {
			continue
		}
		data, err := r.blobs.Read(version.ID, maxRead)
		if err != nil {
			return nil, err
		}
		entries, err := record.Parse(region, data)
		if err != nil {
			return nil, err
		}
		for path, e := range entries {
			all[path] = e
		}
	}
	return all, nil
}

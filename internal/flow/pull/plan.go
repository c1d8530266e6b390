package pull

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/sys/git"
)

// A stage is how far a pull had come when it was planned.
type stage int

const (
	fresh   stage = iota
	resumed       // git may have changed some of the files
	moved         // git has done all of its part
)

// A Plan is what a pull does to each file.
type Plan struct {
	Checkout
	Report  desk.Pull
	Failure error                    // what went wrong without stopping the pull
	Pulled  map[string]ledger.Pulled // by path, the commits that are to be merged into copies

	move     git.Move
	stage    stage
	changes  []git.Change    // from the checkout's commit to the one that it is to have
	left     map[string]bool // the names of those that git is not to make
	removals []removal
	masters  []mergedMaster
}

// A removal takes a copy's file away or, if to is set, there.
type removal struct {
	path, to string
	data     []byte
}

// A planner makes a plan, from one snapshot of the store.
type planner struct {
	*Plan
	ctx    context.Context
	tx     *store.Tx
	folder *disk.Folder
	blobs  *git.Reader
	locals map[string]git.Local  // by name
	byName map[string]git.Change // the plan's changes
}

func (c Checkout) plan(ctx context.Context, move git.Move, at stage) (_ *Plan, err error) {
	p := &Plan{Checkout: c, Report: describe(move, nil), Pulled: map[string]ledger.Pulled{}, move: move, stage: at, left: map[string]bool{}}
	if !move.IsNeeded() {
		return p, nil
	}
	if p.changes, err = c.repo.Diff(ctx, move.From, move.To, false); err != nil {
		return nil, err
	}
	p.Report = describe(move, p.changes)
	pl := &planner{Plan: p, ctx: ctx, byName: map[string]git.Change{}}
	for _, change := range p.changes {
		pl.byName[change.Name] = change
	}
	if pl.locals, err = c.repo.CompareLocal(ctx, p.changes); err != nil {
		return nil, err
	}
	if pl.folder, err = disk.Open(c.root); err != nil {
		return nil, err
	}
	defer pl.folder.Close()
	if pl.blobs, err = c.repo.NewReader(ctx, false); err != nil {
		return nil, err
	}
	defer pl.blobs.Close()
	return p, c.db.View(func(tx *store.Tx) error {
		pl.tx = tx
		return pl.planFiles()
	})
}

func (pl *planner) planFiles() error {
	started := ledger.GetSite(pl.tx).Started // until then, all files are git's
	if started {
		if err := pl.planCopies(); err != nil {
			return err
		}
		if err := pl.planEditedMasters(); err != nil {
			return err
		}
	}
	if pl.stage == moved {
		return nil
	}
	var inTheWay []string
	for _, c := range pl.changes {
		path, local := pl.repo.SitePath(c.Name), pl.locals[c.Name]
		switch {
		case pl.left[c.Name]:
		case local == git.Done, pl.isOutput(path) && (started || !isRecord(path)), pl.isReleasedFile(c, local):
			pl.left[c.Name] = true
		case local == git.Untouched:
		case local == git.Deleted && (pl.stage == resumed || pl.isCopy(pl.tx, path)):
		case pl.stage == resumed && pl.repo.RemoveIfCutShort(pl.ctx, c):
		default:
			inTheWay = append(inTheWay, c.Name)
		}
	}
	if len(inTheWay) > 0 {
		return refuseEdits(pl.move, inTheWay)
	}
	return nil
}

func isRecord(path string) bool { return strings.HasPrefix(path, "/"+record.Dir+"/") }

// isOutput reports whether only signoff writes at a path: the record of approvals, the store, or an agent's folder.
// No commit changes such a file, or pushing one would approve or publish.
func (c Checkout) isOutput(path string) bool {
	return isRecord(path) || path != "" && c.settings.Reserved(path) && c.settings.Skip(path, false)
}

// isReleasedFile reports whether a change only brings back a file that went live with a page,
// where the checkout has a newer one or none. A picture that went live beside a
// copy must not land there, since it would hide later changes to its master's.
func (pl *planner) isReleasedFile(c git.Change, local git.Local) bool {
	path := pl.repo.SitePath(c.Name)
	if path == "" || !c.New.IsFile() || local == git.Untouched && c.Old.IsFile() {
		return false
	}
	var pages []ledger.PageID
	for id := range ledger.Opposing(pl.tx, ledger.Asset{Path: path, Hash: "any"}) {
		pages = append(pages, id)
	}
	if len(pages) == 0 {
		return false
	}
	hashes, err := pl.hashesOf(c.New)
	isPin := func(a ledger.Asset) bool { return a.Path == path && slices.Contains(hashes, a.Hash) }
	return err == nil && slices.ContainsFunc(pages, func(id ledger.PageID) bool {
		return slices.ContainsFunc(ledger.GetLive(pl.tx, id).EverReleased(), func(rev ledger.RevisionID) bool {
			return slices.ContainsFunc(ledger.GetRevision(pl.tx, rev).Assets, isPin)
		})
	})
}

// Preview returns, by path, what the pull would leave in those of the site's files that it changes
// and that are wanted. A file that would go has the zero one.
func (p *Plan) Preview(ctx context.Context, isWanted func(path string) bool) (map[string]ledger.Staged, error) {
	blobs, err := p.repo.NewReader(ctx, false)
	if err != nil {
		return nil, err
	}
	defer blobs.Close()
	files := map[string]ledger.Staged{}
	for _, c := range p.changes {
		path := p.repo.SitePath(c.Name)
		if path == "" || p.left[c.Name] {
			continue
		}
		if p.settings.Reserved(path) {
			p.Report.Notes = append(p.Report.Notes, fmt.Sprintf("the pull changes %s, which these figures leave out", path[1:]))
		} else if isWanted(path) {
			if files[path], err = preview(blobs, path, c.New); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
	}
	for _, gone := range p.removals {
		files[gone.path] = ledger.Staged{}
		if gone.to != "" {
			files[gone.to] = ledger.Staged{Hash: disk.Sum(gone.data), Data: gone.data}
		}
	}
	for _, m := range p.masters {
		files[m.from] = ledger.Staged{}
		if m.to != "" {
			files[m.to] = ledger.Staged{Hash: disk.Sum(m.data), Data: m.data}
		}
	}
	return files, nil
}

// preview is [ledger.StageFile] for a version in git, and for a dry run.
func preview(blobs *git.Reader, path string, v git.Version) (file ledger.Staged, err error) {
	err = blobs.Stream(v.ID, func(content io.Reader, size int64) (err error) {
		if page.Supported(path) {
			if file.Data, err = io.ReadAll(io.LimitReader(content, page.MaxSize+1)); err != nil {
				return err
			}
		}
		file.Hash, err = disk.SumOf(disk.Copy(io.MultiReader(bytes.NewReader(file.Data), content)))
		if file.Data == nil || size > page.MaxSize {
			file.Attachment = store.Attachment{Hash: string(file.Hash), Size: size}
		}
		return err
	})
	return file, err
}

package intake

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/user"
	"path"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/sys/git"
	"github.com/signoff/signoff/watcher"
)

// A reader reads the site's files for one pass, each of them once. It is the pass's [plan.Assets].
type reader struct {
	*disk.Folder
	upload    *store.Upload // takes the files that are no pages
	pages     map[string]*plan.File
	accounts  map[string]string    // names by id
	pretended map[string]plan.File // what a dry run's pull would leave, in place of the disk's

	mu       sync.Mutex // held for the folder, the assets and the listings while plans are made
	assets   map[string]*plan.File
	listings map[string][]fs.DirEntry

	root       string
	settings   *site.Settings
	repository *disk.Folder                    // nil until a link leads into it
	gitIgnored func() (map[string]bool, error) // runs git at most once
}

func openReader(ctx context.Context, root string, s *site.Settings, upload *store.Upload) (*reader, error) {
	folder, err := disk.Open(root)
	if err != nil {
		upload.Close()
		return nil, err
	}
	return &reader{
		Folder: folder, upload: upload, root: root, settings: s, gitIgnored: sync.OnceValues(func() (map[string]bool, error) { return listGitIgnored(ctx, root, s) }),
		pages: map[string]*plan.File{}, accounts: map[string]string{}, assets: map[string]*plan.File{}, listings: map[string][]fs.DirEntry{},
	}, nil
}

func (r *reader) Close() {
	r.upload.Close()
	r.Folder.Close()
	if r.repository != nil {
		r.repository.Close()
	}
}

// listGitIgnored returns what git ignores within the content. Where it ignores one of the
// layout's folders as a whole, the content is simply not kept in git, and that says nothing of a file.
func listGitIgnored(ctx context.Context, root string, s *site.Settings) (map[string]bool, error) {
	repo := git.Open(root)
	if repo == nil {
		return nil, nil
	}
	ignored, err := repo.Ignored(ctx, contentDirs(root, s))
	maps.DeleteFunc(ignored, func(name string, _ bool) bool { return s.IsInLayoutPath(name) })
	return ignored, err
}

// coarsestClock is the largest tick of a file system's clock: a file changed
// more recently may change again and keep its stamp.
const coarsestClock = 2 * time.Second

// A readFunc reads a file, and says how it stood before that.
type readFunc func(in *disk.Folder, at string) (ledger.Staged, fs.FileInfo, error)

func readAsPage(in *disk.Folder, at string) (ledger.Staged, fs.FileInfo, error) {
	data, info, err := in.Read(at, page.MaxSize)
	return ledger.Staged{Hash: disk.Sum(data), Data: data}, info, err
}

func (r *reader) stage(in *disk.Folder, at string) (ledger.Staged, fs.FileInfo, error) {
	return ledger.StageFile(r.upload, in, at)
}

func isBlank(in *disk.Folder, at string) bool {
	file, _, err := in.OpenFile(at, ledger.MaxAsset)
	if err != nil {
		return false
	}
	defer file.Close()
	return plan.IsBlank(file)
}

// load reads the file for a site path, which lies in a folder at a path of its own.
func (r *reader) load(path string, in *disk.Folder, at string, read readFunc) *plan.File {
	if f, ok := r.pretended[path]; ok {
		return &f
	}
	began := time.Now()
	staged, info, err := read(in, at)
	switch {
	case info == nil && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENAMETOOLONG)): // with info, that is the store's folder
		return &plan.File{Path: path}
	case err != nil:
		return plan.Unreadable(path, err)
	}
	f := &plan.File{Path: path, Data: staged.Data, Attachment: staged.Attachment, Hash: staged.Hash, Account: r.accountName(disk.Owner(info))}
	if staged.IsStreamed() {
		f.Blank = staged.Attachment.Size == 0 || isBlank(in, at)
	}
	if stamp := watcher.StampOf(info); began.Sub(stamp.Changed()) > coarsestClock {
		f.Stamp = stamp
	}
	return f
}

func (r *reader) accountName(id string) string {
	if _, known := r.accounts[id]; !known {
		r.accounts[id] = id
		if u, err := user.LookupId(id); err == nil {
			r.accounts[id] = u.Username
		}
	}
	return r.accounts[id]
}

// readPage returns a page's file, as the pass first found it with its bytes.
func (r *reader) readPage(path string) *plan.File {
	if f := r.pages[path]; f == nil || !f.IsRead() && f.Fault == nil && f.Hash != "" {
		r.pages[path] = r.load(path, r.Folder, path, readAsPage)
	}
	return r.pages[path]
}

// ruleOutByFolder returns a test of whether a path's folder is missing, as most are in a region with few pages.
// It asks once for each folder, so it is for one short piece of work.
func (r *reader) ruleOutByFolder() func(name string) bool {
	lacks := map[string]bool{}
	var isInMissing func(name string) bool
	isInMissing = func(name string) bool {
		dir := path.Dir(name)
		if _, known := lacks[dir]; !known && dir != name {
			lacks[dir] = isInMissing(dir) || r.LacksDir(dir)
		}
		return lacks[dir]
	}
	return func(name string) bool {
		_, isPretended := r.pretended[name]
		return !isPretended && isInMissing(name)
	}
}

func (r *reader) Read(path string) *plan.File {
	r.mu.Lock()
	defer r.mu.Unlock()
	f, known := r.assets[path]
	if !known {
		if in, at, _, err := r.findAsset(path); err == nil || errors.Is(err, fs.ErrPermission) {
			f = r.load(path, in, at, r.stage)
		}
		r.assets[path] = f // nil takes less room, and each copy looks in vain for each of its master's pictures
	}
	if f == nil {
		return &plan.File{Path: path}
	}
	return f
}

// readPlain returns a plain file, which is then stamped as a page's is.
func (r *reader) readPlain(path string) *plan.File {
	f := *r.Read(path)
	r.pages[path] = &f
	return &f
}

func (r *reader) List(dir string) []fs.DirEntry {
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, listed := r.listings[dir]; !listed {
		r.listings[dir], _ = os.ReadDir(filepath.Join(r.root, dir)) // a scan reports a folder that cannot be listed
	}
	return r.listings[dir]
}

const gitIgnores = "git ignores it"

func (r *reader) Refusal(name string) string {
	ignored, err := r.gitIgnored()
	if err != nil {
		return fmt.Sprintf("git may ignore it, and cannot be asked (%v); mend that, and it is taken in", err)
	}
	for at := name; len(at) > 1; at = path.Dir(at) {
		if ignored[at] {
			return gitIgnores
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if info, err := r.Stat(name); err == nil && info.Size() > ledger.MaxAsset {
		return fmt.Sprintf("it is larger than %s; keep it outside the content, as in an assets folder", disk.DescribeLimit(ledger.MaxAsset))
	}
	return ""
}

func (r *reader) Exists(path string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, err := r.Stat(path)
	return err == nil
}

// isGone reports whether nothing at all is at a path.
func (r *reader) isGone(path string) bool {
	if f, ok := r.pretended[path]; ok {
		return f.Hash == ""
	}
	_, err := r.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// assetChanged reports whether the pages that want a path must look at it again.
func (r *reader) assetChanged(path string, record ledger.File) bool {
	if _, ok := r.pretended[path]; ok {
		return true
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	_, _, info, err := r.findAsset(path)
	if err != nil {
		return record.Present
	}
	return !record.Present || watcher.StampOf(info) != record.Stamp
}

// stampPages records how the pages stood that the ledger is now level with, so that a scan need not read them again.
func (r *reader) stampPages(tx *store.Tx) {
	for path, f := range r.pages {
		if f.Stamp == (watcher.Stamp{}) {
			continue
		}
		if p, ok := ledger.PageAt(tx, path); ok && p.Path == path && p.Disk == f.Hash {
			ledger.PutFile(tx, path, ledger.File{Page: p.ID, Present: true, Stamp: f.Stamp})
		}
	}
}

// stampAsset records an asset that every page which wants it has now seen, or forgets it if none does.
func (r *reader) stampAsset(tx *store.Tx, path string) {
	if record, _ := ledger.GetFile(tx, path); record.Page != 0 { // it is a plain file too
		return
	}
	if ledger.IsWanted(tx, path) {
		f := r.Read(path)
		ledger.PutFile(tx, path, ledger.File{Present: f.Hash != "", Stamp: f.Stamp})
	} else {
		ledger.DeleteFile(tx, path)
	}
}

package branch

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path"
	"reflect"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/flow/pull"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/sys/git"
)

// A plan is what the agent's branch is to hold.
type plan struct {
	*run
	start
	draft *git.Draft
	tx    *store.Tx

	// The checkout, which shows what signoff has seen of the authors' branch.
	folder   *disk.Folder
	head     git.Tree
	unpulled map[string]git.Commit // by name, the newest commit to each file that the checkout lacks
	pulling  bool                  // its files and the ledger are behind its HEAD

	orders  map[string]order       // by path
	shown   map[string]bool        // the paths of the files that the orders' pages show
	final   record.Entries         // the branch's record
	changes map[string]disk.Hash   // by path; an empty hash removes the file
	pinned  map[string][]disk.Hash // by path, the files that the start's record has live pages show
	editors map[string]string      // by path, who edited each master among the changes
	tree    string
	fault   error // the first failure to read git or the store
}

func (r *run) plan(repairing bool) (p *plan, err error) {
	p = &plan{run: r, draft: r.repo.NewDraft(r.scratch), orders: map[string]order{}, shown: map[string]bool{}, changes: map[string]disk.Hash{}, editors: map[string]string{}}
	if p.start, err = r.findStart(p.draft, repairing); err != nil {
		return nil, err
	}
	if err := p.readCheckout(); err != nil {
		return nil, err
	}
	defer p.folder.Close()
	p.final, p.pinned = maps.Clone(p.entries), pinsOf(p.entries)
	err = r.db.View(func(tx *store.Tx) error {
		p.tx, r.next.Change = tx, ledger.LastChange(tx)
		p.findOrders()
		for _, path := range slices.Sorted(maps.Keys(p.orders)) {
			p.planOrder(p.orders[path])
		}
		p.planEditedMasters()
		p.removeUnshownFiles()
		p.noteUnapprovedChanges()
		return p.fault
	})
	if err == nil {
		err = p.writeFiles()
	}
	if err == nil {
		err = p.writeRecord()
	}
	if err == nil {
		p.tree, err = p.draft.WriteTree(r.ctx, r.base)
	}
	r.next.Pages = len(p.differences(p.baseEntries, p.baseFiles)) + p.countOthersDecisions()
	return p, disk.Explain(err)
}

// countOthersDecisions counts the pages to merge that another clone has put on the branch.
func (p *plan) countOthersDecisions() (count int) {
	for path, e := range p.final {
		o, isOrdered := p.orders[path]
		if !approveSame(p.baseEntries[path], e) && (!isOrdered || !approveSame(e, o.entry)) {
			count++
		}
	}
	return count
}

// readCheckout must come before the ledger is read, since a pull moves HEAD before the ledger has its commits.
func (p *plan) readCheckout() (err error) {
	head := p.repo.Resolve(p.ctx, "HEAD")
	p.pulling = pull.WhyUnfinished(p.db) != ""
	if p.head, err = p.repo.ReadTree(p.ctx, head); err != nil {
		return err
	}
	commits, err := p.repo.CommitsOf(p.ctx, p.base, head)
	if err != nil {
		return err
	}
	p.unpulled = map[string]git.Commit{}
	for _, c := range slices.Backward(commits) {
		for _, name := range c.Names {
			p.unpulled[name] = c.Commit
		}
	}
	p.folder, err = disk.Open(p.root)
	return err
}

// planOrder puts one address as the ledger wants it, unless that would undo somebody's commit.
func (p *plan) planOrder(o order) {
	var want disk.Hash
	if o.entry.Live != nil {
		want = o.entry.Live.Revision
	}
	was := p.entries[o.path]
	// A region's own file that has come down stays while a live page shows it.
	isRecorded, isThere := approveSame(was, o.entry), p.holds(o.path, want) || want == "" && p.shown[o.path]
	isNews := !approveSame(p.baseEntries[o.path], o.entry)
	if !isRecorded && !isNews && was.Store != p.store { // another clone has pushed a later approval
		return
	}
	if !isThere {
		if why := p.whyNotReplace(o); why != "" {
			if isNews {
				p.hold(o, why)
			}
			return
		}
	}
	files, unmet := p.planShownFiles(o, isRecorded && isThere)
	if unmet != "" && !p.files[p.repo.Name(o.path)].IsFile() {
		p.hold(o, unmet)
		return
	}
	if unmet != "" && isNews { // the text is approved, and must replace what may have been withdrawn
		p.note(o.path, unmet)
	}
	maps.Copy(p.changes, files)
	if !isThere {
		p.changes[o.path] = want
	}
	if !isRecorded {
		p.final[o.path] = o.entry
	}
}

// approveSame reports whether two entries put the same thing live. Who approved it, and what waits, makes no commit by itself.
func approveSame(a, b record.Entry) bool {
	if a.Live == nil || b.Live == nil {
		return a.Live == b.Live
	}
	return a.Live.Revision == b.Live.Revision && a.Live.Until.Equal(b.Live.Until) && reflect.DeepEqual(a.Live.Files, b.Live.Files)
}

// holds reports whether the start has the bytes with a hash at a path or, for the empty hash, nothing.
func (p *plan) holds(path string, hash disk.Hash) bool {
	version := p.files[p.repo.Name(path)]
	if hash == "" || version == (git.Version{}) {
		return hash == "" && version == git.Version{}
	}
	// The store's bytes are quicker to hash than git's are to read, and many pages may show one picture.
	if known, _ := p.exact.Get(version.ID); known == hash {
		return true
	}
	isExact := false
	_ = ledger.ReadUnchecked(p.tx, hash, func(r io.Reader, size int64) { isExact = version.Holds(r, size) }) // else git's are read
	if isExact {
		p.exact.Add(version.ID, hash)
	}
	return isExact || slices.Contains(p.hashesAt(path), hash)
}

// isVersionOf reports whether a version has the bytes with a hash, line ends aside.
func (p *plan) isVersionOf(v git.Version, hash disk.Hash) bool {
	hashes, err := p.hashesOf(v)
	p.fault = cmp.Or(p.fault, err)
	return slices.Contains(hashes, hash)
}

// hashesAt returns the hashes that the start's file may have been approved under.
func (p *plan) hashesAt(path string) []disk.Hash {
	hashes, err := p.hashesOf(p.files[p.repo.Name(path)])
	p.fault = cmp.Or(p.fault, err)
	return hashes
}

// obstacle says why no plain file can be at a path of the branch, or is "".
func (p *plan) obstacle(sitePath string) string {
	own := p.repo.Name(sitePath)
	for name := own; name != "."; name = path.Dir(name) {
		if v := p.files[name]; v != (git.Version{}) && (name != own || !v.IsFile()) {
			return fmt.Sprintf("%s has a link, a file or a submodule in the way at %s; run signoff in the repository that has the pages", p.next.Base, name)
		}
	}
	return ""
}

func (p *plan) writeFiles() error {
	for path, hash := range p.changes {
		name := p.repo.Name(path)
		if hash == "" {
			p.draft.Versions[name] = git.Version{}
			continue
		}
		if err := p.draft.Write(name, ledger.Stream(p.db, hash).Content, p.files[name]); err != nil {
			return err
		}
	}
	return nil
}

// writeRecord rewrites the file of each region whose entries differ from those on the authors' branch.
func (p *plan) writeRecord() error {
	for _, region := range p.settings.RegionNames() {
		isOthers := func(_ string, e record.Entry) bool { return e.Region != region }
		before, after := maps.Clone(p.baseEntries), maps.Clone(p.final)
		maps.DeleteFunc(before, isOthers)
		maps.DeleteFunc(after, isOthers)
		if reflect.DeepEqual(before, after) {
			continue
		}
		data, err := after.Format()
		if err == nil {
			err = p.draft.Write(p.repo.Name(record.File(region)), disk.Bytes(data), git.Version{})
		}
		if name := p.repo.Name(record.Attributes); err == nil && !p.baseFiles[name].IsFile() {
			err = p.draft.Write(name, disk.Bytes(record.AttributesText()), git.Version{})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

package jobs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/unicode/norm"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/watcher"
)

func (w *activeJob) checkList(request desk.JobRequest) (items []*activeRow, err error) {
	for _, given := range request.Rows {
		given.Result, given.Detail = desk.RowPending, ""
		items = append(items, &activeRow{row: row{JobRow: given}})
	}
	if request.From != "" {
		if items, err = w.displacedBy(request.From); err != nil {
			return nil, err
		}
	}
	if len(items) == 0 {
		return nil, errors.New("the list has no paths")
	}
	tree, first := &listing{root: w.Root, folders: map[string]folder{}}, map[string]int{}
	var passed []*activeRow
	err = w.viewInBatches(items, func(tx *store.Tx, it *activeRow) {
		if err := w.checkPath(it); err != nil {
			it.fail(err)
			return
		}
		it.Page = w.siteSpelling(tx, tree, it.Page)
		if row, again := first[it.Page]; again {
			it.Result, it.Detail = desk.RowSkipped, fmt.Sprintf("row %d has it too", row)
			return
		}
		first[it.Page] = it.Row
		if w.checkRow(tx, tree, it) {
			passed = append(passed, it)
		}
	})
	var deciding errgroup.Group
	for share := range slices.Chunk(passed, 1+len(passed)/runtime.GOMAXPROCS(0)) {
		deciding.Go(func() error { return w.viewInBatches(share, func(tx *store.Tx, it *activeRow) { w.decide(tx, it) }) })
	}
	err = cmp.Or(err, deciding.Wait())
	if w.Kind == desk.RestoreJob {
		w.sortForWriting(items)
	}
	return items, err
}

// maxPath is the longest path that a list may name.
const maxPath = 1024

// checkPath makes a row's path a clean one from the site's root.
func (w *activeJob) checkPath(it *activeRow) error {
	name := strings.ReplaceAll(it.Page, `\`, "/")
	if file, isNode := w.settings.FileNamed(strings.TrimPrefix(name, filepath.ToSlash(w.Root)+"/")); isNode {
		name = file
	}
	switch {
	case !strings.HasPrefix(name, "/") || len(name) > maxPath || strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("it is not a path; give one from the site's root")
	case slices.Contains(strings.Split(name, "/"), ".."):
		return errors.New(`it holds ".."; give the path from the site's root`)
	}
	it.Page = path.Clean(name)
	if rest, ok := strings.CutPrefix(it.Page, filepath.ToSlash(w.Root)+"/"); ok {
		it.Page = "/" + rest
	}
	switch {
	case w.Kind == desk.RestoreJob && isWorkflow(it.Page): // a package may have replaced it
	case w.settings.Reserved(it.Page):
		return errors.New("it is one of signoff's own files")
	case w.Kind == desk.UnpublishJob && w.settings.IsContent(it.Page): // it may be live, though it is not translated
	case w.settings.Skip(it.Page, false) || watcher.Litter(path.Base(it.Page)) && !w.settings.IsContent(it.Page):
		return errors.New("it is hidden, or the settings ignore it")
	}
	return nil
}

// siteSpelling returns a path as the site has it, where only the encoding of its accents differs.
func (w *activeJob) siteSpelling(tx *store.Tx, tree *listing, name string) string {
	composed, decomposed := norm.NFC.String(name), norm.NFD.String(name)
	if composed == decomposed {
		return name
	}
	for _, other := range []string{name, composed, decomposed} {
		if _, err := tree.entry(other); err == nil || w.isKnown(tx, other) || displaced.Get(tx, store.Name(other)) != nil {
			return other
		}
	}
	return name
}

func isWorkflow(path string) bool { return strings.HasPrefix(path, "/"+site.WorkflowsDir+"/") }

// checkRow looks at a row's file, and reports whether the row must still be checked against the ledger.
func (w *activeJob) checkRow(tx *store.Tx, tree *listing, it *activeRow) bool {
	stamp, err := tree.stamp(it.Page)
	it.file.there = err == nil
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case err != nil && !missing:
	case stamp.Size > ledger.MaxAsset:
		err = fmt.Errorf("it has %d MB, and the limit is %s", stamp.Size>>20, disk.DescribeLimit(ledger.MaxAsset))
	case w.Kind == desk.RestoreJob:
		err = w.checkRestore(tx, it)
	case missing && w.isKnown(tx, it.Page):
		err = nil
	case missing:
		err = tree.notFound(it.Page)
	case w.Kind == desk.PublishJob && w.isPage(it.Page):
		var fresh bool
		fresh, err = w.checkMaster(tx, it, stamp)
		if fresh && err == nil {
			return false
		}
	}
	if err != nil {
		it.fail(err)
	}
	return it.Result == desk.RowPending
}

// isKnown reports whether a path with no file has been a page, or is live.
func (w *activeJob) isKnown(tx *store.Tx, path string) bool {
	if p, ok := pageAt(tx, path); ok {
		return (p.Head != 0 || ledger.GetLive(tx, p.ID).IsUp()) && (w.Kind != desk.PublishJob || !p.IsMaster())
	}
	return slices.ContainsFunc(w.settings.Agents, func(a site.Agent) bool { return publish.FileAt(tx, a.Name, path).Hash != "" })
}

// checkMaster judges a master by its file, and reports whether that was
// needed because the ledger has not seen these bytes yet.
func (w *activeJob) checkMaster(tx *store.Tx, it *activeRow, stamp watcher.Stamp) (fresh bool, err error) {
	if seen, _ := ledger.GetFile(tx, it.Page); seen.Stamp == stamp {
		return false, nil
	}
	if place, _ := w.settings.Locate(it.Page); place.Role != site.Master {
		return false, nil
	}
	data, _, err := w.folder.Read(it.Page, page.MaxSize)
	p, _ := pageAt(tx, it.Page)
	if err != nil || p.Disk == disk.Sum(data) {
		return false, err
	}
	parsed, err := w.Copies.Parse(it.Page, data)
	if err != nil {
		return true, err
	}
	from, until, err := w.Copies.Dates("", parsed)
	if err == nil {
		_, err = w.agents("")
	}
	it.Detail = unreviewed(parsed.Draft()) + w.overrides("", from, until, tx.Now())
	return true, err
}

func (w *activeJob) checkRestore(tx *store.Tx, it *activeRow) error {
	if it.Hash == "" {
		p, ok := pageAt(tx, it.Page)
		it.Hash = disk.Hash(displaced.Get(tx, store.Name(it.Page)))
		if ok && !it.file.there && (it.Hash == "" || removedByHand(tx, p)) {
			it.Hash = ledger.GetRevision(tx, p.Head).Hash
		}
	}
	if it.Hash == "" {
		return errors.New("nothing has been deleted or replaced there")
	}
	it.Detail = "restored"
	if !it.file.there {
		return nil
	}
	hash, _, err := w.folder.Hash(it.Page)
	it.Detail = "restored, in place of a file that can be restored in turn"
	if hash == it.Hash {
		it.Result, it.Detail = desk.RowSkipped, "it has those bytes already"
	}
	return err
}

// removedByHand reports whether a page has had a revision since a job last deleted it.
func removedByHand(tx *store.Tx, p ledger.Page) bool {
	for e := range ledger.HistoryBackward(tx, p.ID) {
		if e.Event == deleted || e.Revision == p.Head && e.Event == ledger.GetRevision(tx, p.Head).Cause {
			return e.Event != deleted
		}
	}
	return true
}

// displacedBy returns a row for each file that a job deleted or replaced.
func (w *activeJob) displacedBy(id desk.JobID) (items []*activeRow, err error) {
	err = w.DB.View(func(tx *store.Tx) error {
		j, err := findJob(tx, id)
		if err != nil {
			return err
		}
		for r := range rows.Scan(tx, store.ID(j.ID)) {
			if r.Result == desk.RowDone && r.Before != "" {
				r.Result = desk.RowPending
				items = append(items, &activeRow{row: row{JobRow: r.JobRow, Hash: r.Before}})
			}
		}
		w.Source = j.topic()
		if items == nil {
			return fmt.Errorf("job %d deleted and replaced nothing", j.ID)
		}
		return nil
	})
	return items, err
}

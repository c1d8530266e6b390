// Package audit checks a checkout against the record of approvals in it. It needs
// no store and no history, and writes nothing, so that it can run on any build server.
package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/sys/git"
	"github.com/signoff/signoff/internal/text/docview"
)

// An audit is the work of one Tree.
type audit struct {
	settings *site.Settings
	folder   *disk.Folder
	entries  record.Entries
	now      time.Time
	hashes   map[string][]disk.Hash // of each file that has been read; none if it is not there
	shown    map[string]bool        // the files that approved pages in the checkout show
	result   desk.TreeVerification
}

// Tree names each regional file in the site at root that is not as its region approved it.
func Tree(ctx context.Context, root string, now time.Time) (desk.TreeVerification, error) {
	a := audit{now: now, hashes: map[string][]disk.Hash{}, shown: map[string]bool{}, result: desk.TreeVerification{Findings: []desk.TreeFinding{}}}
	var err error
	if a.settings, err = site.Load(root); err != nil {
		return a.result, err
	}
	if fault := a.settings.Project.Fault; fault != nil {
		return a.result, fault
	}
	if !slices.ContainsFunc(a.settings.Dirs(), func(dir string) bool { _, err := os.Stat(path.Join(root, dir)); return err == nil }) {
		return a.result, fmt.Errorf("the checkout has none of the layout's folders, such as %s; check all of the site out, or correct the layout in %s", a.settings.Dirs()[0][1:], site.File)
	}
	if a.folder, err = disk.Open(root); err != nil {
		return a.result, err
	}
	defer a.folder.Close()
	if a.entries, err = record.Read(a.folder, a.settings.RegionNames()...); err != nil {
		return a.result, err
	}
	a.result.Recorded = len(a.entries) > 0
	names, err := a.regionalFiles(ctx, root)
	if err != nil {
		return a.result, err
	}
	// The recorded pages come first, since they say which of the other files they show.
	for _, recorded := range []bool{true, false} {
		for _, name := range names {
			if e := a.entries[name]; (e.Live != nil || e.Next != nil) == recorded {
				err = cmp.Or(err, a.checkFile(name))
			}
		}
	}
	a.result.Files = len(names)
	slices.SortStableFunc(a.result.Findings, func(x, y desk.TreeFinding) int { return cmp.Compare(x.Page, y.Page) })
	return a.result, err
}

// regionalFiles lists what belongs to a region and could go live. Of the files that git ignores, only pages could.
func (a *audit) regionalFiles(ctx context.Context, root string) (names []string, err error) {
	var inGit map[string]bool
	if repo := git.Open(root); repo != nil {
		inGit, _ = repo.Files(ctx) // without git's answer, every file is checked
	}
	isIgnored := func(name string) bool {
		for ; name != "/" && len(inGit) > 0; name = path.Dir(name) { // a submodule is listed as one folder
			if _, listed := inGit[name[1:]]; listed {
				return false
			}
		}
		return len(inGit) > 0
	}
	for _, dir := range a.settings.Dirs() {
		err = cmp.Or(err, fs.WalkDir(os.DirFS(root), path.Join(".", dir), func(name string, entry fs.DirEntry, err error) error {
			name = path.Join("/", name)
			switch {
			case errors.Is(err, fs.ErrNotExist):
				return nil
			case entry != nil && entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules" || a.settings.Reserved(name)):
				return fs.SkipDir
			case err != nil || entry.IsDir():
				return err
			}
			_, family := ledger.Locate(a.settings, name)
			place, _ := ledger.LocateFile(a.settings, name)
			if place.Region != "" && (family != "" || !isIgnored(name)) {
				names = append(names, name)
			}
			return ctx.Err()
		}))
	}
	return names, err
}

// read returns the hashes that a file may have been approved under, which are none if it is not there.
// What can never be approved, as a link or an oversized file, has one that matches nothing.
func (a *audit) read(name string) ([]disk.Hash, error) {
	if hashes, known := a.hashes[name]; known {
		return hashes, nil
	}
	file, info, err := a.folder.OpenFile(name, ledger.MaxAsset)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		a.hashes[name] = nil
	case errors.Is(err, disk.ErrNotPlain), err != nil && info != nil && info.Size() > ledger.MaxAsset:
		a.hashes[name] = []disk.Hash{unapprovable}
	case err != nil:
		return nil, err
	default:
		defer file.Close()
		a.hashes[name], err = record.HashesOf(file)
		if err == nil && a.settings.IsNodePage(name) {
			a.addState(name)
		}
		return a.hashes[name], err
	}
	return a.hashes[name], nil
}

// addState adds the hash by which an AEM page is as approved, whatever its bookkeeping. One that cannot be read has none.
func (a *audit) addState(name string) {
	data, _, err := a.folder.Read(name, docview.MaxSize)
	if err != nil {
		return
	}
	if doc, err := docview.Parse(data); err == nil {
		a.hashes[name] = append(a.hashes[name], ledger.StateHash(doc))
	}
}

const unapprovable disk.Hash = "not a plain file"

const (
	getApproval = `have its region approve it and merge signoff's branch`
	orUndo      = getApproval + ", or undo the change"
)

func (a *audit) checkFile(name string) error {
	hashes, err := a.read(name)
	if err != nil {
		return err
	}
	entry := a.entries[name]
	isLive := entry.Live.IsOneOf(hashes)
	switch {
	case isLive && !entry.Live.Until.IsZero() && !entry.Live.Until.After(a.now):
		a.report(name, name, desk.Expired, "it was to come down at "+entry.Live.Until.Format(time.RFC3339), `run "signoff sync" and merge signoff's branch, or delete the file`)
	case isLive:
		return a.checkShownFiles(name, entry.Live)
	case entry.Next.IsOneOf(hashes) && entry.Next.From.After(a.now):
		a.report(name, name, desk.Early, "it is approved to go live only at "+entry.Next.From.Format(time.RFC3339), "keep it out of this branch until then")
	case entry.Next.IsOneOf(hashes):
		return a.checkShownFiles(name, entry.Next)
	case a.shown[name] && entry.Live == nil: // its page has the finding, if there is one
	case slices.Contains(hashes, unapprovable):
		a.report(name, name, desk.AddedFile, "it is a link, or too large, so it cannot be approved", "put a plain file there, or delete it")
	case entry.Live != nil:
		a.report(name, name, desk.Altered, "it is not the revision that is approved", orUndo)
		for file := range entry.Live.Files {
			a.shown[file] = true
		}
	default:
		a.report(name, name, desk.AddedFile, "no revision of it is approved", getApproval+", or delete the file")
	}
	return nil
}

// checkShownFiles compares each file that an approved page shows with the one that it was approved with.
func (a *audit) checkShownFiles(name string, approved *record.Release) error {
	for _, file := range slices.Sorted(maps.Keys(approved.Files)) {
		want, found := approved.Files[file], file
		a.shown[file] = true
		hashes, err := a.read(file)
		for _, source := range a.sourcesOf(name) {
			if err != nil || hashes != nil {
				break
			}
			found = record.BesideMaster(file, name, source)
			if _, pinned := approved.Files[found]; pinned && want == "" {
				break // the page was approved with that one where it lies, so it has its own turn
			}
			hashes, err = a.read(found)
		}
		switch {
		case err != nil:
			return err
		case slices.Contains(hashes, want), want == "" && (hashes == nil || hashes[0] == unapprovable):
		case hashes == nil:
			a.report(name, file, desk.Lost, "it was approved with "+file[1:]+", which is gone", orUndo)
		case want == "":
			a.report(name, found, desk.AddedFile, "it shows "+found[1:]+", and was approved without it", orUndo)
		default:
			a.report(name, found, desk.Altered, "it shows "+found[1:]+", and was approved with another version of it", orUndo)
		}
	}
	return nil
}

// sourcesOf returns the pages whose files a copy shows where it has none: its parents', the nearest first, and its master.
func (a *audit) sourcesOf(name string) (paths []string) {
	place, ok := a.settings.Locate(name)
	if !ok {
		return nil
	}
	for _, region := range a.settings.Ancestors(place.Region) {
		paths = append(paths, a.settings.CopyPath(place, region))
	}
	return append(paths, a.settings.MasterPath(place))
}

func (a *audit) report(name, file string, difference desk.Difference, cause, remedy string) {
	place, _ := ledger.LocateFile(a.settings, name)
	a.result.Findings = append(a.result.Findings, desk.TreeFinding{Page: name, File: file, Region: place.Region, Difference: difference, Cause: cause, Remedy: remedy})
}

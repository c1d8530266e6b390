package vault

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/docview"
)

// An Action is what an install does with one file.
type Action string

// The actions. Only Add and Replace write.
const (
	Add     Action = "add"
	Replace Action = "replace"
	Same    Action = "same"
	Kept    Action = "kept" // the site's differs, and the filter leaves it so
	Gone    Action = "gone" // the package removes it, and the site has it not

	Outside    Action = "outside"     // no filter takes it in
	Stub       Action = "stub"        // an ancestor or a bare node, which replaces nothing and is no page
	Skipped    Action = "skipped"     // an AEM node, in a site of plain files
	NoLayout   Action = "no layout"   // an AEM page, in a site of plain files
	SecondForm Action = "second form" // of a model that the package has as AEM runs it
	Security   Action = "security"    // users and rights
	Subpackage Action = "subpackage"
	Removal    Action = "removal" // the package removes it, and an install deletes nothing
	Unreadable Action = "unreadable"
)

// A Step is one file of a package, and what becomes of it.
type Step struct {
	File   File   // none for Gone and Removal
	Target string // the site's path; empty if it has no place there
	Action Action
	Fault  string // the file, line and cause, for Unreadable

	Node     bool // the site is to get [Package.NodeBytes], and not the file's own
	Page     bool // it is an AEM page or fragment
	Ancestor bool // it is in the package only for what lies below it
}

// Satisfies reports whether the site has, after the step, something that the package was built to bring.
func (s Step) Satisfies() bool {
	return !s.Ancestor && slices.Contains([]Action{Add, Replace, Same, Kept, Gone}, s.Action)
}

// A Site is what Plan must know of where a package is going.
type Site struct {
	Mount Mount
	// Find returns what a path holds now. Any error but fs.ErrNotExist
	// refuses the package, so it should give one for a link or a folder.
	Find Finder
	// Reserved names more that no package may write, such as an agent's
	// folder. It is asked of each path and the folders above it, as they are spelled
	// and in lower case. The settings, the store, published and .git always are.
	Reserved func(path string) bool
	// IsPage reports whether the layout makes a path a page.
	IsPage func(path string) bool
	// IsEmpty reports whether the site has no pages. It then takes AEM's, whatever its layout.
	IsEmpty func() bool
}

// Plan lists what installing a package would do, in the order of its files, and
// changes nothing. It unpacks each file that would be used, so a damaged one is
// found first. One reserved path refuses the package, even outside the filters.
func Plan(p *Package, site Site) ([]Step, error) {
	for _, f := range p.Files {
		if err := site.checkWritable(f.Path); err != nil {
			return nil, err
		}
	}
	places, err := place(p, site)
	if err != nil {
		return nil, err
	}
	steps, taken := make([]Step, len(places)), claims{}
	for i, at := range places {
		if at.Target != "" {
			if err := cmp.Or(site.checkWritable(at.Target), taken.claim(at.Target, at.File.Path)); err != nil {
				return nil, err
			}
			compare := site.compareFile
			if at.Node {
				compare = func(at placement) (Action, error) { return site.compareNode(p, at) }
			}
			if at.Action, err = compare(at); err != nil {
				return nil, err
			}
		}
		steps[i] = at.Step
	}
	return append(steps, site.removals(p)...), nil
}

func (s Site) checkWritable(p string) error {
	reserved := isReserved(p)
	for _, spelling := range []string{p, fold(p)} {
		for folder := range ancestors(spelling) {
			reserved = reserved || folder != "/" && s.Reserved(folder)
		}
	}
	if reserved {
		return fmt.Errorf("it holds %q, which no package may write, so none of it is used; build it without that path", p)
	}
	return nil
}

func (s Site) compareFile(at placement) (Action, error) {
	packed, err := disk.SumOf(at.File.Source().Content)
	if err != nil {
		return "", err
	}
	var held disk.Hash
	src, err := s.Find(at.Target)
	if err == nil && src.Size == at.File.Size {
		held, err = disk.SumOf(src.Content)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Add, nil
	case err != nil:
		return "", fmt.Errorf("%q cannot be installed: %w", at.Target, err)
	case held == packed:
		return Same, nil
	case at.mode.keeps():
		return Kept, nil
	}
	return Replace, nil
}

func (s Site) compareNode(p *Package, at placement) (Action, error) {
	held, err := s.Find.readNode(at.Target)
	switch {
	case errors.Is(err, fs.ErrNotExist) && at.bare && s.IsPage(at.Target):
		return Stub, nil
	case errors.Is(err, fs.ErrNotExist):
		return Add, nil
	case err != nil:
		return "", fmt.Errorf("%q cannot be installed: %w", at.Target, err)
	}
	src, err := at.File.Read()
	if err != nil {
		return "", err
	}
	own, unread := docview.Parse(held)
	holdsPlace := unread == nil && isBare(own.Root)
	switch {
	case bytes.Equal(held, src):
		return Same, nil
	case holdsPlace && !at.bare:
		return Replace, nil
	case at.bare, at.Ancestor:
		return Stub, nil
	case at.mode == MergeMode, unread != nil && at.mode != ReplaceMode:
		return Kept, nil
	}
	next, err := p.graft(at.File, src, held, s)
	if bytes.Equal(next, held) {
		return Kept, err
	}
	return Replace, err
}

// NodeBytes returns what a site is to have of a step's node file. held is what it has now, or nil.
func (p *Package) NodeBytes(f File, held []byte, site Site) ([]byte, error) {
	src, err := f.Read()
	if err != nil {
		return nil, err
	}
	return p.graft(f, src, held, site)
}

func (p *Package) graft(f File, src, held []byte, site Site) ([]byte, error) {
	if p.filters[f.Path] != nil { // it was packed as a plain file
		return src, nil
	}
	g := graft{filters: p.filters, top: nodeOf(f.Path)}
	if !IsNodeFile(f.Path) {
		g.top = strings.TrimSuffix(g.top, ".xml")
	}
	g.hasChild = func(node string) bool { return site.fileOf(node) != "" }
	return g.bytes(src, held)
}

// fileOf returns the site's file for a node, or "".
func (s Site) fileOf(node string) string {
	for _, name := range []string{s.Mount.treePath(node + nodeFile), s.Mount.treePath(node), node} {
		if _, err := s.Find(name); err == nil {
			return name
		}
	}
	return ""
}

// removals has a step for each filter that is there to remove something.
func (s Site) removals(p *Package) (steps []Step) {
	for _, root := range slices.Sorted(maps.Keys(p.filters)) {
		if !p.filters[root][0].cleanup {
			continue
		}
		node := strings.TrimSuffix(root, "/"+contentNode)
		if name := s.fileOf(node); name != "" {
			steps = append(steps, Step{Target: name, Action: Removal})
		} else {
			steps = append(steps, Step{Target: node, Action: Gone})
		}
	}
	return steps
}

// claims maps each folded path to the file that uses it. A folder's path ends in a slash.
type claims map[string]string

// claim refuses two files in one place, on any file system.
func (c claims) claim(target, by string) error {
	file := fold(target)
	rival := cmp.Or(c[file], c[file+"/"])
	for folder := range ancestors(path.Dir(file)) {
		rival = cmp.Or(rival, c[folder])
		c[folder+"/"] = by
	}
	if rival != "" {
		return fmt.Errorf("%q and %q would take the same place, %q; rename one, or leave it out", rival, by, target)
	}
	c[file] = by
	return nil
}

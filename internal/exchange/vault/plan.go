package vault

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/exchange/aem"
)

// An Action is what an install does with one file.
type Action string

// The actions. Only Add and Replace write.
const (
	Add     Action = "add"
	Replace Action = "replace"
	Same    Action = "same"
	Kept    Action = "kept"    // the site's differs, and the filter merges
	Outside Action = "outside" // no filter takes it in
	Skipped Action = "skipped" // an AEM node that is no file, or a model's second form
)

// A Step is one file of a package, and what becomes of it.
type Step struct {
	File   File
	Target string // the site's path; empty for Outside and Skipped
	Action Action
}

// A Site is what Plan must know of where a package is going.
type Site struct {
	// Read returns what a path holds now, or fs.ErrNotExist. Any other error
	// refuses the package, so it should give one for a link or a folder.
	Read func(path string) ([]byte, error)
	// Reserved, if set, names more that no package may write, such as an agent's
	// folder. It is asked of each path and the folders above it, as they are spelled
	// and in lower case. The settings, the store, published and .git always are.
	Reserved func(path string) bool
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
	places, err := place(p.Files, p.filters)
	if err != nil {
		return nil, err
	}
	steps, taken := make([]Step, len(places)), claims{}
	for i, at := range places {
		step := &steps[i]
		step.File = p.Files[i]
		switch {
		case at.mode == "":
			step.Action = Outside
		case at.target == "":
			step.Action = Skipped
		default:
			step.Target = at.target
			if err := cmp.Or(site.checkWritable(at.target), taken.claim(at.target, step.File.Path)); err != nil {
				return nil, err
			}
			if step.Action, err = site.compare(*step, at.mode); err != nil {
				return nil, err
			}
		}
	}
	return steps, nil
}

func (s Site) checkWritable(p string) error {
	reserved := isReserved(p)
	if s.Reserved != nil {
		for _, spelling := range []string{p, fold(p)} {
			for folder := range ancestors(spelling) {
				reserved = reserved || folder != "/" && s.Reserved(folder)
			}
		}
	}
	if reserved {
		return fmt.Errorf("it holds %q, which no package may write, so none of it is used; build it without that path", p)
	}
	return nil
}

func (s Site) compare(step Step, mode Mode) (Action, error) {
	data, err := step.File.Read()
	if err != nil {
		return "", err
	}
	switch held, err := s.Read(step.Target); {
	case errors.Is(err, fs.ErrNotExist):
		return Add, nil
	case err != nil:
		return "", fmt.Errorf("%q cannot be installed: %w", step.Target, err)
	case bytes.Equal(held, data):
		return Same, nil
	case mode == MergeMode:
		return Kept, nil
	}
	return Replace, nil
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

const (
	workflows = "/workflows/"
	// original is where AEM keeps an asset's own bytes, below its name.
	original = "/jcr:content/renditions/original"
)

// A placement is where a file of a package belongs in a site.
type placement struct {
	mode    Mode   // "" outside the filters
	target  string // "" if nowhere
	model   []byte // the source, if it is one
	runtime bool   // the model is in the form that AEM runs
}

// place maps AEM's repository to a site. What came from a site stays where it was.
func place(files []File, filters filterSet) ([]placement, error) {
	places := make([]placement, len(files))
	var models [][]byte
	hasRuntime := map[string]bool{}
	for i, f := range files {
		at, err := placeOne(f, filters)
		if err != nil {
			return nil, err
		}
		places[i] = at
		if at.model != nil && at.mode != "" {
			models = append(models, at.model)
			hasRuntime[at.target] = hasRuntime[at.target] || at.runtime
		}
	}
	for i, at := range places {
		if at.model != nil && !at.runtime && hasRuntime[at.target] {
			places[i].target = ""
		} else if at.target == files[i].Path && isScript(at.target, models) {
			places[i].target = workflows + "scripts" + at.target
		}
	}
	return places, nil
}

func placeOne(f File, filters filterSet) (at placement, err error) {
	var src []byte
	if path.Ext(f.Path) == ".xml" && !strings.HasPrefix(f.Path, workflows) && f.Size <= maxMeta {
		if src, err = f.Read(); err != nil {
			return at, err
		}
	}
	// A file of XML may stand for a node, which is what filters name.
	node := path.Clean(strings.TrimSuffix(strings.TrimSuffix(f.Path, ".content.xml"), ".xml"))
	kind, isNode := aem.Kind(src), path.Base(f.Path) == ".content.xml" || isDocumentView(src)
	filtered := f.Path
	if (isNode || kind != aem.Unknown) && filters[f.Path] == nil {
		filtered = node
	}
	if at.mode, err = filters.mode(filtered); err != nil {
		return at, err
	}
	owner, _, _ := strings.Cut(node, "/jcr:content")
	name := "/" + strings.TrimPrefix(path.Base(owner), "/") + ".xml"
	switch {
	case kind == aem.Model:
		at.target, at.model = workflows+"models"+name, src
		at.runtime = bytes.Contains(src, []byte(`"cq:WorkflowModel"`))
	case kind == aem.Launcher:
		at.target = workflows + "launchers" + name
	case isNode:
	case strings.HasSuffix(f.Path, original):
		at.target = strings.TrimSuffix(f.Path, original)
	case !strings.Contains(f.Path, "/jcr:content/"):
		at.target = f.Path
	}
	return at, nil
}

func isDocumentView(src []byte) bool {
	d := xml.NewDecoder(bytes.NewReader(src))
	for {
		token, err := d.RawToken()
		if e, ok := token.(xml.StartElement); ok || err != nil {
			return e.Name == xml.Name{Space: "jcr", Local: "root"}
		}
	}
}

func isScript(p string, models [][]byte) bool {
	switch ext := path.Ext(p); {
	case strings.HasPrefix(p, workflows):
		return false
	case ext != ".js":
		return ext == ".ecma"
	}
	return strings.Contains(p, "/workflow/scripts/") ||
		slices.ContainsFunc(models, func(model []byte) bool { return bytes.Contains(model, []byte(`"`+p+`"`)) })
}

// Package setup reads all that configures a site: its settings, models,
// launchers and memory files. A broken file leaves its last good version in
// force, and is reported. The package must not know what is in a page.
package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/exchange/aem"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/yamlfile"
	"github.com/signoff/signoff/watcher"
)

// A Setup is a site's configuration at one moment. Nothing changes it.
type Setup struct {
	Settings  *site.Settings
	Models    map[string]*engine.Model
	Launchers []Launcher // in the order of their files
	Memory    Memory

	Problems []string // a line for each broken file
	Warnings []string
	// Fingerprint differs whenever any of the files does.
	Fingerprint string

	found files // as they are on disk
	good  files // the versions in force: those found or, for a broken one, its last good version
}

// files holds bytes by slash path from the site's root, with no leading slash. Only the generator's config has one.
type files map[string][]byte

func (f files) ofGenerator() generator.Files {
	own := maps.Clone(f)
	maps.DeleteFunc(own, func(name string, _ []byte) bool { return !path.IsAbs(name) })
	return generator.Files(own)
}

// isCurrent reports whether the other files that settings were made from are still as they were.
func isCurrent(s *site.Settings, tree fs.FS) bool {
	return describeProject(s.FindProject(tree, s.Project.Files)) == describeProject(s.Project) && s.FindApproverNodes(tree).Sum() == s.ApproverNodes.Sum()
}

// describeProject differs whenever the generator's config does, or its fault.
func describeProject(p *generator.Project) string {
	if p.Fault != nil {
		return p.Sum + p.Fault.Error()
	}
	return p.Sum
}

// Read reads the site at root as it is. Only the settings must be sound.
func Read(root string, binder Binder) (*Setup, error) {
	return read(root, binder, nil, nil)
}

// read returns prior if no file has changed since. For a broken file, it uses the version in good.
func read(root string, binder Binder, prior *Setup, good files) (*Setup, error) {
	r := newReader(root, binder, good)
	tree := os.DirFS(root)
	src, err := site.Source(root)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s has no %s; run \"signoff init\" there, or name the site with -C", root, site.File)
	}
	r.found[site.File] = src
	r.parse(site.File, err, func(src []byte) (err error) {
		switch {
		case prior != nil && bytes.Equal(src, prior.good[site.File]) && isCurrent(prior.Settings, tree):
			r.Settings = prior.Settings
		case bytes.Equal(src, r.found[site.File]):
			r.Settings, err = site.ParseAt(root, src, good.ofGenerator())
		default:
			r.Settings, err = site.ParseKept(root, src, good.ofGenerator())
		}
		if err == nil && !bytes.Equal(src, good[site.File]) {
			err = r.Settings.CheckLayout(tree)
		}
		if err != nil {
			r.Settings = nil
		}
		return err
	})
	if r.Settings == nil {
		return nil, errors.New(r.Problems[0])
	}
	if err := r.Settings.CheckMasterFolders(tree); err != nil && len(r.Problems) == 0 {
		r.Problems = append(r.Problems, err.Error())
	}
	if err := r.readFiles(); err != nil {
		return nil, err
	}
	if prior != nil && prior.Fingerprint == r.Fingerprint {
		return prior, nil
	}
	if err := r.applyRules(); err != nil {
		return nil, err
	}
	r.parseAll()
	return r.Setup, nil
}

type reader struct {
	*Setup
	root       string
	binder     Binder
	fallback   files
	unreadable map[string]error // the files in found that could not be read
}

func newReader(root string, binder Binder, fallback files) *reader {
	return &reader{root: root, binder: binder, fallback: fallback, unreadable: map[string]error{}, Setup: &Setup{
		Models: map[string]*engine.Model{}, Memory: Memory{}, found: files{}, good: files{},
	}}
}

// Dirs returns the site paths of the folders that hold configuration.
func Dirs(s *site.Settings) []string { return []string{"/" + site.WorkflowsDir, "/" + s.Memory} }

// readFiles reads the files in Dirs.
func (r *reader) readFiles() error {
	dirs := Dirs(r.Settings)
	var others []watcher.File // reading one says what is wrong with it
	listed, err := watcher.Tree{Root: r.root, Dirs: dirs, Other: func(p string) { others = append(others, watcher.File{Path: p}) }}.Walk()
	if err != nil {
		return err
	}
	folder, err := disk.Open(r.root)
	if err != nil {
		return err
	}
	defer folder.Close()
	for _, f := range slices.Concat(listed, others, contentFiles(r.root)) {
		if path.Dir(f.Path) == "/" || !slices.Contains([]string{".yaml", ".yml", ".xml", ".ecma", ".js"}, ext(f.Path)) {
			continue
		}
		limit := int64(yamlfile.MaxSize)
		if ext(f.Path) == ".xml" {
			limit = aem.MaxSize
		}
		src, _, err := folder.Read(f.Path, limit)
		switch name := f.Path[1:]; {
		case errors.Is(err, fs.ErrNotExist):
		case err == nil && path.Base(name) == aem.ContentFile && !aem.IsWorkflow(src) && r.fallback[name] == nil:
		case err != nil && isScript(name):
			r.Problems = append(r.Problems, err.Error())
		default:
			r.found[name], r.unreadable[name] = src, err
		}
	}
	r.findRules(folder)
	r.takeFingerprint()
	return nil
}

func (r *reader) takeFingerprint() {
	summary := describeProject(r.Settings.Project) + r.Settings.ApproverNodes.Sum() + strings.Join(r.Problems, "\n")
	for _, name := range slices.Sorted(maps.Keys(r.found)) {
		summary += fmt.Sprint(name, disk.Sum(r.found[name]), r.unreadable[name])
	}
	r.Fingerprint = string(disk.Sum([]byte(summary)))
}

// contentFiles finds the models and launchers that AEM exports as a folder
// each, whose one file is hidden.
func contentFiles(root string) (found []watcher.File) {
	names, _ := doublestar.Glob(os.DirFS(root), "{"+modelsDir+","+launchersDir+"}/**/"+aem.ContentFile, doublestar.WithNoFollow()) // the pattern is sound
	for _, name := range names {
		found = append(found, watcher.File{Path: "/" + name})
	}
	return found
}

func ext(name string) string { return strings.ToLower(path.Ext(name)) }

func isScript(name string) bool { return ext(name) == ".ecma" || ext(name) == ".js" }

// parse calls use with a file's bytes. If err is set or use fails, it reports that, and tries the last good version.
func (r *reader) parse(name string, err error, use func([]byte) error) {
	if err == nil {
		err = use(r.found[name])
	}
	if err == nil {
		r.good[name] = r.found[name]
		return
	}
	problem := err.Error()
	if src, ok := r.fallback[name]; ok && use(src) == nil {
		r.good[name] = src
		problem += " (its last good version is in force)"
	}
	r.Problems = append(r.Problems, problem)
}

func (r *reader) parseAll() {
	maps.Copy(r.good, r.Settings.Project.Files)
	for _, name := range slices.Sorted(maps.Keys(r.found)) {
		switch {
		case name == site.File, path.IsAbs(name):
		case isScript(name):
			r.good[name] = r.found[name]
		case strings.HasPrefix(name, site.WorkflowsDir+"/"):
			r.parse(name, r.unreadable[name], func(src []byte) error { return r.addWorkflow(name, src) })
		case ext(name) != ".xml":
			r.parse(name, r.unreadable[name], func(src []byte) error { return r.Memory.add(name, src) })
		}
	}
	r.crossCheck()
	r.fitLaunchersToNodes()
}

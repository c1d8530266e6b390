package generator

import (
	"cmp"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/text/dates"
)

// Config says how a generator's own settings are found and read, and what holds whatever they say.
type Config struct {
	Files []string // from the project's folder; the first that is there counts

	AddressKey     string // in front matter, the page's whole address in every language; "" if no key is that
	RefusesRepeats bool   // the build fails on a key that is given twice

	// owns tells the generator's file from another program's of that name. Nil takes any.
	owns func(file string, config *setting) bool
	// read fills in the project, and returns its rules. The config is nil where there is none.
	read func(p *Project, config *setting, files *configFiles) rules
}

// A Project is one site, as its generator's config describes it. Nothing changes one.
// Its paths are site paths, and a folder's ends in a slash.
type Project struct {
	Generator *Generator
	Dir       string
	File      string // the config; "" if there is none, and the generator's defaults hold
	Sum       string // differs whenever the config does
	// Files are those that the project was made from.
	Files Files
	// Fault names the first of the config's files that cannot be read. Its last good version, if there is one,
	// stands in for it, but the config may be meant to keep more pages back: nothing new may be decided until this is nil.
	Fault error

	Host     string   // the live site's, or ""
	Base     string   // what every address starts with, such as /docs; "" for nothing
	Language string   // the default locale's name; "" if the config does not say
	Locales  []Locale // with the default one
	Content  []Folder // where the pages in the default language are
	Static   []string // the folders whose files are served as they are
	Output   string   // the folder that the site is built into
	// Links is signoff's setting of that name, or "" where the generator itself leads links into a language.
	Links string
	// LocalesKey is where the config must name a language for it to be built; "" if it need not.
	LocalesKey string

	rules rules
}

// A Locale is a language that the generator builds.
type Locale struct {
	Name string // as folders and suffixes spell it
	Tag  string // as the config gives it, or else the name
	Host string // set where each language has a server of its own
}

// A Folder holds pages. Translations is where the generator looks for theirs, as a layout writes it.
type Folder struct{ Dir, Translations string }

// rules are what one generator makes of a project's files.
type rules interface {
	// address leaves out the project's Base.
	address(File) (string, bool)
}

// Find returns the project whose config is in dir, of the first of the generators that has one there, or nil.
func Find(tree fs.FS, dir string, among ...*Generator) *Project {
	return Files(nil).Find(tree, dir, among...)
}

// Find is [Find], with these as the last good versions of the config's files.
func (lastGood Files) Find(tree fs.FS, dir string, among ...*Generator) *Project {
	mayHave := listNames(tree, dir)
	for _, g := range among {
		for _, name := range g.Config.Files {
			if top, _, _ := strings.Cut(name, "/"); !mayHave(top) {
				continue
			}
			files := newConfigFiles(tree, dir, lastGood)
			if config, found := files.read(name); found && (g.Config.owns == nil || g.Config.owns(name, config)) {
				return g.open(dir+name, config, files)
			}
		}
	}
	return nil
}

// listNames returns a test of whether a folder may have an entry, in any letter case. Every command looks
// for some forty configs in several folders, and to list a small folder is cheaper than to ask for each.
func listNames(tree fs.FS, dir string) (mayHave func(name string) bool) {
	const small = 128
	mayHave = func(string) bool { return true }
	if tree == nil {
		return mayHave
	}
	dir = path.Join(".", dir)
	if info, err := fs.Stat(tree, dir); err != nil || !info.IsDir() { // opening a pipe would hang
		return func(string) bool { return false }
	}
	file, err := tree.Open(dir)
	if err != nil {
		return mayHave
	}
	defer file.Close()
	folder, ok := file.(fs.ReadDirFile)
	if !ok {
		return mayHave
	}
	entries, err := folder.ReadDir(small)
	if err != nil && !errors.Is(err, io.EOF) || len(entries) == small {
		return mayHave
	}
	return func(name string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), name) })
	}
}

// MayBeConfig reports whether a file or folder of this name may hold some generator's config.
func MayBeConfig(name string) bool {
	return slices.ContainsFunc(All, func(g *Generator) bool {
		return slices.ContainsFunc(g.Config.Files, func(file string) bool {
			top, _, _ := strings.Cut(file, "/")
			return top == name
		})
	})
}

// Default returns the project in dir of a generator whose config is not at hand.
func (g *Generator) Default(dir string) *Project {
	return g.open("", nil, newConfigFiles(nil, dir, nil))
}

func (g *Generator) open(file string, config *setting, files *configFiles) *Project {
	p := &Project{Generator: g, Dir: files.dir, File: file}
	p.rules = g.Config.read(p, config, files)
	p.Sum, p.Files, p.Fault = hex.EncodeToString(files.sum.Sum(nil)), files.good, files.fault
	return p
}

// Locale returns the locale that a region or a folder of this name is built as.
func (p *Project) Locale(name string) (Locale, bool) {
	i := slices.IndexFunc(p.Locales, func(l Locale) bool { return strings.EqualFold(l.Name, name) })
	if i < 0 {
		return Locale{}, false
	}
	return p.Locales[i], true
}

func (p *Project) addLocale(name, tag string) {
	p.Locales = append(p.Locales, Locale{Name: name, Tag: cmp.Or(tag, name)})
}

// folder returns the site path of a folder that the config names.
func (p *Project) folder(names ...string) string {
	return asFolder(path.Join(p.Dir, path.Join(names...)))
}

func asFolder(name string) string { return strings.TrimSuffix(path.Clean("/"+name), "/") + "/" }

// basePath returns the path of a site's address, with no final slash.
func basePath(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" && !strings.HasPrefix(address, "/") && strings.Contains(address, ".") {
		return ""
	}
	return strings.TrimSuffix(asFolder(u.Path), "/")
}

// zoneNamed returns UTC for no name, which is also the zone of most machines that build sites.
func zoneNamed(name string) *time.Location {
	if zone, err := dates.Zone(name); err == nil && name != "" {
		return zone
	}
	return time.UTC
}

func withExtensions(stem string, extensions ...string) (names []string) {
	for _, ext := range extensions {
		names = append(names, stem+"."+ext)
	}
	return names
}

var scriptExtensions = []string{"ts", "mts", "cts", "js", "mjs", "cjs"}

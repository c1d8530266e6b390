package detect

import (
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lazy"
)

// survey is a tree as Propose sees it. Its folders are site paths with a final
// slash, so that a folder and a stem join by adding.
type survey struct {
	root      string
	pages     []string                      // site paths, sorted
	stems     map[string]string             // a page's path without its extension, to its path
	folders   map[string][]string           // a folder to the names of those in it
	projects  map[string]*generator.Project // by folder
	nodeFiles []string                      // AEM's .content.xml
	skipped   []string                      // build output and templates
}

// otherConfig names the config of a generator that signoff has no table for. It still marks a project, and may name its language.
var otherConfig = lazy.Regexp(`^(config\.toml|_config\.ya?ml|astro\.config\.\w+)$`)

// notContent are the folders of a project that hold output, templates or other
// people's code. Deeper down, docs/build/ is just a folder of pages.
var notContent = strings.Fields("public dist build out target _site _book vendor themes layouts _layouts _includes archetypes static coverage testdata")

// surveyTree lists the pages below root. It skips the notContent folders unless thorough is set.
func surveyTree(root string, thorough bool) (*survey, error) {
	v := &survey{root: root, stems: map[string]string{}, folders: map[string][]string{}, projects: map[string]*generator.Project{}}
	var visit func(dir string) error
	visit = func(dir string) error {
		entries, err := os.ReadDir(filepath.Join(root, dir))
		if err != nil {
			return err
		}
		project := v.noteProject(dir, entries)
		for _, e := range entries {
			name, full := e.Name(), dir+e.Name()
			switch {
			case name == docview.FileName && e.Type().IsRegular():
				v.nodeFiles = append(v.nodeFiles, full)
			case strings.HasPrefix(name, ".") || name == "node_modules":
			case dir == "/" && slices.Contains([]string{site.File, site.WorkflowsDir, site.DefaultAgentPath, site.DefaultMemory}, name):
			case e.Type().IsRegular() && page.Supported(full):
				v.pages, v.stems[stemOf(full)] = append(v.pages, full), full
			case !e.IsDir():
			case !thorough && v.isNotContent(full+"/", project):
				v.skipped = append(v.skipped, full)
			default:
				v.folders[dir] = append(v.folders[dir], name)
				_ = visit(full + "/") // what cannot be read cannot be content
			}
		}
		return nil
	}
	err := visit("/")
	slices.Sort(v.pages)
	return v, err
}

// isNotContent reports whether a folder holds output, templates or other people's code.
func (v *survey) isNotContent(dir string, atTopOfProject bool) bool {
	p, name := v.projectOf(dir), path.Base(dir)
	switch {
	case holdsContent(p, dir), strings.Contains(dir, "/jcr_root/"):
		return false
	case dir == p.Output || slices.Contains(p.Static, dir):
		return true
	case p.Generator == generator.VitePress && holdsContent(p, ancestors(dir)[1]): // there, build/ is a folder of pages
		return false
	}
	return atTopOfProject && slices.Contains(notContent, name)
}

func holdsContent(p *generator.Project, dir string) bool {
	return slices.ContainsFunc(p.Content, func(f generator.Folder) bool { return strings.HasPrefix(f.Dir, dir) })
}

// noteProject reports whether dir is the top of a project.
func (v *survey) noteProject(dir string, entries []fs.DirEntry) bool {
	has := func(is func(name string) bool) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return is(e.Name()) })
	}
	for _, e := range entries {
		if otherConfig().MatchString(e.Name()) {
			v.projects[dir] = &generator.Project{Generator: generator.Unknown, Dir: dir, File: dir + e.Name()}
		}
	}
	// Hugo's config/_default holds a hugo.toml, and is no project of its own.
	if has(generator.MayBeConfig) && !strings.HasSuffix(path.Dir(path.Clean(dir)), "/config") {
		if found := generator.Find(os.DirFS(v.root), dir, generator.All...); found != nil {
			v.projects[dir] = found
		}
	}
	return dir == "/" || v.projects[dir] != nil || has(func(name string) bool { return name == "package.json" || name == "content" })
}

// projectOf returns the project nearest above dir, or else one of no generator.
func (v *survey) projectOf(dir string) *generator.Project {
	for _, above := range ancestors(dir) {
		if p := v.projects[above]; p != nil {
			return p
		}
	}
	return noProject
}

var noProject = generator.Unknown.Default("/")

// pagesUnder returns the pages in dir at any depth.
func (v *survey) pagesUnder(dir string) []string {
	from, _ := slices.BinarySearch(v.pages, dir)
	to, _ := slices.BinarySearch(v.pages, dir[:len(dir)-1]+"0") // "0" follows "/"
	return v.pages[from:to]
}

// readStart returns as much of a file as a guess needs, or nothing if it cannot be read.
func (v *survey) readStart(name string) string {
	f, err := os.Open(filepath.Join(v.root, name))
	if err != nil {
		return ""
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, 64<<10))
	return string(data)
}

// isEmpty reports whether a folder has only hidden files, such as .gitkeep.
func (v *survey) isEmpty(dir string) bool {
	entries, _ := os.ReadDir(filepath.Join(v.root, dir))
	return !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") })
}

func (v *survey) has(name string) bool {
	_, err := os.Stat(filepath.Join(v.root, name))
	return err == nil
}

// ancestors returns dir and each folder above it, nearest first.
func ancestors(dir string) []string {
	dirs := []string{dir}
	for dir != "/" {
		dir = folderOf(dir[:len(dir)-1])
		dirs = append(dirs, dir)
	}
	return dirs
}

func folderOf(name string) string { return name[:strings.LastIndexByte(name, '/')+1] }

func stemOf(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// sample returns at most n of names, evenly spread.
func sample(names []string, n int) []string {
	var some []string
	for i := 0; i < len(names); i += len(names)/n + 1 {
		some = append(some, names[i])
	}
	return some
}

// Weights say how likely a file is to be something that a person wrote for the
// site: HTML may be generated from Markdown, and JSON may be anything.
const (
	dataWeight  = 1
	htmlWeight  = 3
	proseWeight = 20
)

func weight(name string) int {
	switch page.FormatOf(name).Class {
	case page.Data:
		return dataWeight
	case page.Markup:
		return htmlWeight
	}
	return proseWeight
}

// distinctive is false for a name that is common in unrelated folders, such as index.md.
func distinctive(name string) bool {
	base := strings.ToLower(path.Base(name))
	return !strings.HasPrefix(strings.TrimPrefix(base, "_"), "index.") && !strings.HasPrefix(base, "readme.")
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

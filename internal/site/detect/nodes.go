package detect

import (
	"cmp"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lists"
)

// A repository is one jcr_root. Its paths start there, and have no final slash.
type repository struct {
	root  string   // its site path, which is "" for the site's own root
	disk  string   // where it is
	dirs  []string // those in /content that have a .content.xml, sorted
	nodes map[string]*docview.Node
}

// notSites are the folders of /content that AEM keeps other things in.
var notSites = strings.Fields("dam experience-fragments _cq_tags _cq_graphql launches campaigns catalogs projects forms communities usergenerated screens versionhistory")

// repositories returns the tree's jcr_root folders, without the copies that Maven builds.
func (v *survey) repositories() (all []*repository) {
	for _, name := range v.nodeFiles {
		root, dir := site.SplitNodeRoot(path.Dir(name))
		if !strings.HasPrefix(dir, "/content/") || strings.Contains(root+"/", "/target/") {
			continue
		}
		i := slices.IndexFunc(all, func(r *repository) bool { return r.root == root })
		if i < 0 {
			i, all = len(all), append(all, &repository{root: root, disk: filepath.Join(v.root, root), nodes: map[string]*docview.Node{}})
		}
		all[i].dirs = append(all[i].dirs, dir)
	}
	for _, r := range all {
		slices.Sort(r.dirs)
	}
	return all
}

func (r *repository) read(dir string) []byte {
	f, err := os.Open(filepath.Join(r.disk, dir, docview.FileName))
	if err != nil {
		return nil
	}
	defer f.Close()
	src, _ := io.ReadAll(io.LimitReader(f, docview.MaxSize+1))
	return src
}

// node returns the root of a folder's file, or nil. What is wrong with the file is for an adoption to say.
func (r *repository) node(dir string) *docview.Node {
	if _, known := r.nodes[dir]; !known {
		r.nodes[dir] = nil
		if doc, err := docview.Parse(r.read(dir)); err == nil {
			r.nodes[dir] = doc.Root
		}
	}
	return r.nodes[dir]
}

// below returns the folders with a .content.xml that lie below dir, at any depth.
func (r *repository) below(dir string) []string {
	from, _ := slices.BinarySearch(r.dirs, dir+"/")
	to, _ := slices.BinarySearch(r.dirs, dir+"0") // "0" follows "/"
	return r.dirs[from:to]
}

func (r *repository) has(dir string) bool {
	_, found := slices.BinarySearch(r.dirs, dir)
	return found || len(r.below(dir)) > 0
}

// children returns the folders in dir that are pages or hold some.
func (r *repository) children(dir string) (children []string) {
	for _, inner := range r.below(dir) {
		name, _, _ := strings.Cut(inner[len(dir)+1:], "/")
		if !strings.HasPrefix(name, "_") && !strings.Contains(name, ".") {
			children = append(children, dir+"/"+name)
		}
	}
	return lists.Distinct(children)
}

// liveSync returns the settings that make a page the root of a live copy, or nil.
func (r *repository) liveSync(dir string) *docview.Node {
	return r.node(dir).Find("jcr:content/cq:LiveSyncConfig")
}

// source returns what a page is a live copy of, by its own settings or those of a page above it, or "".
func (r *repository) source(dir string) string {
	for top := dir; top != "/"; top = path.Dir(top) {
		if master := r.liveSync(top).Text("cq:master"); master != "" {
			return path.Join("/", docview.FilePath(master), dir[len(top):])
		}
	}
	return ""
}

// statedLanguage returns a node's own jcr:language as a tag, or "".
func (r *repository) statedLanguage(dir string) string {
	node := r.node(dir)
	if tag, ok := site.ParseTag(cmp.Or(node.Find("jcr:content").Text("jcr:language"), node.Text("jcr:language"))); ok {
		return tag.String()
	}
	return ""
}

// namedLanguage returns the language that a folder is named after, unless its page says that the name is a country's.
func (r *repository) namedLanguage(dir string) string {
	named, stated := languageNamed(path.Base(dir)), r.statedLanguage(dir)
	if stated != "" && !site.RelatedLanguages(named, stated) {
		return ""
	}
	return named
}

// language returns the language of a root: the nearest jcr:language that agrees with its name, else its name's.
// It is "" if nothing says.
func (r *repository) language(dir string) string {
	named := r.namedLanguage(dir)
	for top := dir; top != "/"; top = path.Dir(top) {
		if stated := r.statedLanguage(top); stated != "" && (named == "" || site.RelatedLanguages(named, stated)) {
			return stated
		}
	}
	return named
}

// holdsLanguages reports whether a folder is a site's or a country's, and so no language's root. It may be named
// like one, as ca and de are, and a language may have a page that is, as hr and it are.
func (r *repository) holdsLanguages(dir string) bool {
	children := r.children(dir)
	languages := lists.Filter(children, func(child string) bool { return r.namedLanguage(child) != "" })
	isSure := func(child string) bool {
		name := path.Base(child)
		return name == path.Base(dir) || !slices.Contains(ambiguousCodes, name) && (r.namedLanguage(dir) == "" || 2*len(languages) >= len(children))
	}
	return slices.ContainsFunc(languages, isSure) || slices.ContainsFunc(children, func(child string) bool {
		return r.namedLanguage(dir) == "" && (r.statedLanguage(child) != "" && r.liveSync(child) != nil || r.holdsLanguagesAtOnce(child))
	})
}

func (r *repository) holdsLanguagesAtOnce(dir string) bool {
	return slices.ContainsFunc(r.children(dir), func(child string) bool {
		return r.namedLanguage(child) != "" && !slices.Contains(ambiguousCodes, path.Base(child))
	})
}

// deepestRoot is how many folders below /content a language's root is looked for.
const deepestRoot = 5

// isLanguageRoot reports whether a page is the top of one language's pages. A live copy is what its source is.
func (r *repository) isLanguageRoot(dir string) bool {
	for range deepestRoot { // which also ends a circle of live copies
		source := r.source(dir)
		if source == "" || !r.has(source) {
			break
		}
		dir = source
	}
	return (r.namedLanguage(dir) != "" || r.statedLanguage(dir) != "") && !r.holdsLanguages(dir)
}

// languageRoots returns those at or below dir.
func (r *repository) languageRoots(dir string) (roots []string) {
	if r.isLanguageRoot(dir) {
		return []string{dir}
	}
	if strings.Count(dir, "/") <= deepestRoot {
		for _, child := range r.children(dir) {
			roots = append(roots, r.languageRoots(child)...)
		}
	}
	return roots
}

// siteRoots returns the language roots of all the repository's sites. A site that has none is one itself.
func (r *repository) siteRoots() (roots []string) {
	for _, top := range r.children("/content") {
		if slices.Contains(notSites, path.Base(top)) {
			continue
		}
		found := r.languageRoots(top)
		if found == nil && r.node(top).PrimaryType() == "cq:Page" {
			found = []string{top}
		}
		roots = append(roots, found...)
	}
	return roots
}

// isTranslation reports whether AEM has noted that it translated a page.
func (r *repository) isTranslation(dir string) bool {
	content := r.node(dir).Find("jcr:content")
	return content.Text("cq:translationSourcePath")+content.Text("cq:lastTranslationDone")+content.Text("cq:lastTranslationUpdate") != ""
}

// weighAsMaster ranks the roots that could be the master's. A live copy of another is none.
func (r *repository) weighAsMaster(dir string) int {
	if r.has(r.source(dir)) && r.source(dir) != "" {
		return 0
	}
	weight := 4 * (1 + len(r.below(dir)))
	if r.isTranslation(dir) {
		weight /= 4
	}
	if site.RelatedLanguages(r.language(dir), "en") { // a translation may have some pages of its own
		weight += weight / 2
	}
	return weight
}

// siteOf returns the folder of /content that a page is in.
func siteOf(dir string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(dir, "/content/"), "/")
	return name
}

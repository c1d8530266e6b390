package vault

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
)

// A Tree is the files that references are looked for in.
type Tree struct {
	Read   func(path string) ([]byte, error)
	Exists func(path string) bool // it is a file, not a folder
	// Roots are the folders that are served as "/", in the order in which they
	// are tried, such as /content/en, /content and /static. The site's own comes last.
	Roots []string
	Mount Mount
	Below func(folder string) []string // every file in it and below it
}

// Parts returns the files that cannot be packed apart from a file: of an AEM page, those in its _jcr_content.
func (t Tree) Parts(file string) []string {
	if !t.Mount.Holds(file) {
		return nil
	}
	return t.Below(PartsFolder(file))
}

// A Broken reference leads to no file. With a Cause instead of a Target, it is a
// page that cannot be read, whose references may be missing.
type Broken struct {
	Page   string `json:"page"`
	Line   int    `json:"line"`
	Target string `json:"target"` // as it is written
	Cause  string `json:"cause"`
}

// Closure returns the start files and every file that they refer to, directly or
// not, sorted. Addresses on other sites are left alone, as are those that a
// template computes.
func Closure(start []string, tree Tree) (paths []string, broken []Broken, err error) {
	w := &walk{Tree: tree, fragments: map[string][]string{}}
	seen, queue := map[string]bool{}, []string{}
	visit := func(files ...string) {
		for _, p := range files {
			if !seen[p] {
				seen[p] = true
				queue = append(queue, p)
			}
		}
	}
	for _, p := range start {
		p = path.Join("/", p)
		if !tree.has(p) {
			return nil, nil, fmt.Errorf("%q is not a file of the site's content", p)
		}
		visit(p)
	}
	for i := 0; i < len(queue); i++ {
		file, follow := queue[i], w.followPage
		visit(tree.Parts(file)...)
		if IsNodeFile(file) {
			follow = w.followNodes
		} else if !mayRefer(file) {
			continue
		}
		src, err := tree.Read(file)
		if err != nil {
			return nil, nil, err
		}
		visit(follow(file, src)...)
	}
	slices.SortFunc(w.broken, func(a, b Broken) int {
		return cmp.Or(strings.Compare(a.Page, b.Page), a.Line-b.Line, strings.Compare(a.Target, b.Target))
	})
	return slices.Sorted(maps.Keys(seen)), slices.Compact(w.broken), nil
}

// A walk is a search for references.
type walk struct {
	Tree
	broken    []Broken
	fragments map[string][]string // by template
}

// followPage returns the files that a page, a script or a style sheet refers to.
func (w *walk) followPage(file string, src []byte) (files []string) {
	found, fault := mentions(file, src)
	if fault != nil {
		w.broken = append(w.broken, Broken{Page: file, Line: fault.Line, Cause: fault.Message})
	}
	for _, m := range found {
		if target, local := w.resolve(file, m); target != "" {
			files = append(files, target)
		} else if local {
			w.broken = append(w.broken, Broken{Page: file, Line: m.line, Target: m.text})
		}
	}
	return files
}

var pageExtensions = page.Extensions(page.Prose, page.Markup)

// has reports whether a path is a file that a package may hold.
func (t Tree) has(p string) bool {
	return checkNames(strings.Split(p, "/")[1:]) == nil && !isReserved(p) && t.Exists(p)
}

// resolve finds the file that a mention means, as site generators would. It also
// reports whether the mention is of this site at all.
func (t Tree) resolve(from string, m mention) (target string, local bool) {
	name := m.text
	if m.style == address || m.style == pageName {
		if i := strings.IndexAny(name, "?#"); i >= 0 {
			name = name[:i]
		}
		if plain, err := url.PathUnescape(name); err == nil {
			name = plain
		}
	}
	first, _, _ := strings.Cut(name, "/")
	if name == "" || strings.HasPrefix(name, "//") || strings.Contains(first, ":") || strings.Contains(name, "{") {
		return "", false
	}
	if rest, ok := strings.CutPrefix(name, "@site/"); ok { // Docusaurus's name for the root
		name = "/" + rest
	} else if m.style == module && !strings.HasPrefix(name, ".") && !strings.HasPrefix(name, "/") {
		return "", false // a library
	}
	for _, base := range t.bases(from, name, m.style) {
		for _, file := range spellings(base, name, from, m.style) {
			if t.has(file) {
				return file, true
			}
		}
	}
	return "", true
}

// bases returns the folders that name may be below, the likeliest first.
func (t Tree) bases(from, name string, s style) []string {
	var roots, own []string
	for _, root := range append(slices.Clone(t.Roots), "/") {
		root = path.Join("/", root)
		roots = append(roots, root)
		if strings.HasPrefix(from, root+"/") {
			own = append(own, root)
		}
	}
	folder, absolute := path.Dir(from), strings.HasPrefix(name, "/")
	switch {
	case absolute && s == address:
		return roots
	case absolute: // a name is sought in the page's own language first
		return slices.Concat(slices.Collect(ancestors(folder)), roots)
	case s == module:
		return []string{folder}
	case s == address:
		// With pretty URLs a page is served as a folder, and other roots are served beside it.
		served := []string{folder, strings.TrimSuffix(from, path.Ext(from))}
		bases := slices.Clone(served)
		for _, root := range own {
			for _, at := range served {
				for _, other := range roots {
					bases = append(bases, path.Join(other, strings.TrimPrefix(at, root)))
				}
			}
		}
		return bases
	}
	subfolders := []string{"", "_posts"}
	if s == fragment {
		subfolders = []string{"", "_includes", "includes"}
	}
	var bases []string
	for _, above := range slices.Concat(slices.Collect(ancestors(folder)), roots) {
		for _, sub := range subfolders {
			bases = append(bases, path.Join(above, sub))
		}
	}
	return bases
}

// spellings returns the files that name may stand for below base.
func spellings(base, name, from string, s style) []string {
	exact := path.Join(base, name)
	extensions := pageExtensions
	switch s {
	case module:
		extensions = slices.Concat(scriptExtensions, []string{".json", ".mdx", ".md"})
	case fragment:
		extensions = append(slices.Clone(extensions), ".liquid")
	}
	bare := func(p string) string {
		if slices.Contains(pageExtensions, path.Ext(p)) {
			return strings.TrimSuffix(p, path.Ext(p))
		}
		return p
	}
	var files []string
	add := func(stem, language string) {
		for _, index := range []string{"", "index", "_index", "README"} {
			for _, ext := range extensions {
				if file := path.Join(stem, index); file != "/" {
					files = append(files, file+language+ext)
				}
			}
		}
	}
	// Where the language is in a file's name, sale.fr.md names club.fr.md as "club", and is served as /fr/sale/.
	language := path.Ext(bare(from))
	if language != "" && (s == pageName || s == address && !strings.HasPrefix(name, "/") && path.Ext(name) == "") {
		add(bare(exact), language)
	}
	files = append(files, exact)
	add(bare(exact), "")
	if tag, rest, _ := strings.Cut(strings.TrimPrefix(name, "/"), "/"); s == address && strings.HasPrefix(name, "/") && tag != "" {
		add(bare(path.Join(base, rest)), "."+tag)
	}
	return files
}

package vault

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
)

var pageExtensions = page.Extensions(page.Prose, page.Markup)

// A resolver finds the file that a mention means, as site generators would.
type resolver struct {
	tree  Tree
	known map[string]bool
}

func (r resolver) exists(p string) bool {
	found, asked := r.known[p]
	if !asked {
		found = checkNames(strings.Split(p, "/")[1:]) == nil && !isReserved(p) && r.tree.Exists(p)
		r.known[p] = found
	}
	return found
}

// resolve returns the file, if there is one, and whether the mention is of this site at all.
func (r resolver) resolve(from string, m mention) (target string, local bool) {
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
	for _, base := range r.bases(from, name, m.style) {
		for _, file := range spellings(base, name, from, m.style) {
			if r.exists(file) {
				return file, true
			}
		}
	}
	return "", true
}

// bases returns the folders that name may be below, the likeliest first.
func (r resolver) bases(from, name string, s style) []string {
	var roots, own []string
	for _, root := range append(slices.Clone(r.tree.Roots), "/") {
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

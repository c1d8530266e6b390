package generator

import (
	"path"
	"slices"
	"strings"
)

// Values are a page's front matter.
type Values interface {
	// Own returns a key's value, or the items of its list. A nested key is a dotted path.
	Own(key string) []string
	IsList(key string) bool
	HasFrontMatter() bool
	Title() string
}

// A File is a page's file, and where the site's layout puts it.
type File struct {
	Path   string // a site path
	Master string // the site path of its master, or its own
	Page   string // what it has in common with its master: "shop/sale"
	Region string // "" for a master
	Values
}

// value returns the first of the keys that is set.
func (f File) value(keys ...string) string {
	for _, key := range keys {
		if values := f.Own(key); len(values) > 0 && values[0] != "" {
			return values[0]
		}
	}
	return ""
}

// Address returns the path, not escaped, at which the built site serves a file.
// It is false for one that becomes no web page of its own.
func (p *Project) Address(f File) (string, bool) {
	address, ok := p.rules.address(f)
	if !ok {
		return "", false
	}
	return p.Base + strings.TrimSuffix(cleanAddress(address), "index.html"), true
}

// Redirects returns the other paths that lead to a file's page.
func (p *Project) Redirects(f File) (paths []string) {
	for _, key := range p.Generator.RedirectKeys {
		for _, from := range f.Own(key) {
			if redirect := p.Redirect(f, key, from); redirect != "" {
				paths = append(paths, redirect)
			}
		}
	}
	return paths
}

// Redirect returns the path that one value of a key leads from, or "" if it makes no redirect.
func (p *Project) Redirect(f File, key, from string) string {
	address, ok := p.rules.address(f)
	switch j, _ := p.rules.(*jekyllSite); {
	case !ok || from == "" || strings.Contains(from, "://") || !slices.Contains(p.Generator.RedirectKeys, key):
		return ""
	case key == "aliases" && !strings.HasPrefix(from, "/"): // Hugo puts it beside the page
		from = path.Dir(path.Clean("/"+address)) + "/" + from
	case j != nil && j.polyglot:
		from = f.Region + "/" + from
	}
	return p.Base + cleanAddress(from)
}

// cleanAddress is [path.Clean] from the root, but keeps a final slash.
func cleanAddress(address string) string {
	if strings.HasSuffix(address, "/") {
		return asFolder(address)
	}
	return path.Clean("/" + address)
}

// splitName cuts a path into its folder, with a final slash or empty, and its name with no extension.
func splitName(name string) (dir, stem string) {
	return path.Split(strings.TrimSuffix(name, path.Ext(name)))
}

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")))
}

var markdownExtensions = []string{"md", "markdown", "mdown", "mkd", "mkdn", "mkdown", "mdwn"}

// hasPartStarting reports whether a file's name, or that of a folder above it, starts with one of the characters.
func hasPartStarting(name, characters string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return strings.IndexAny(part, characters) == 0 })
}

// inContent returns a file's path from dir. A copy that lies elsewhere is built
// apart from its master, and taken to be served under its region's name.
func (f File) inContent(dir string) string {
	if name, ok := strings.CutPrefix(f.Path, dir); ok {
		return name
	}
	if name, ok := strings.CutPrefix(f.Master, dir); ok {
		return path.Join(f.Region, name)
	}
	return path.Join(f.Region, f.Page) + path.Ext(f.Path)
}

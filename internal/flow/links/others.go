package links

import (
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lazy"
)

// others are what a site serves beyond signoff's layout: pages that are ignored or
// are programs, a theme's files, and redirects. Their addresses are guessed,
// in favour of the link.
type others struct {
	resolver
	byName   map[string][]string // site paths in lower case, by their last name
	claimed  map[string]bool     // that a page or a redirect claims
	prefixes []string            // under which all addresses are served
}

// The limits of the search.
const (
	maxOthers   = 200_000
	maxHeadSize = 4 << 10
	maxRedirect = 1 << 20
)

var (
	notServed     = strings.Fields("node_modules vendor dist resources")
	redirectFiles = strings.Fields("_redirects netlify.toml vercel.json firebase.json staticwebapp.config.json")
	ownAddress    = lazy.Regexp(`(?m)^(?:(?:permalink|url|slug|redirect_from|aliases)\s*[:=]\s*\[?|\s*- )\s*["']?(/[^\s"',\]]*)`)
	quotedPath    = lazy.Regexp(`(?m)(?:["']|^\s+)(/[^\s"']*|[\w/-]+\.md)`)
	firstField    = lazy.Regexp(`(?m)^\s*(/\S*)`)
)

func findOthers(f files) *others {
	o := &others{resolver: f.resolver, byName: map[string][]string{}, claimed: map[string]bool{}}
	tree, seen := os.DirFS(f.root), 0
	_ = fs.WalkDir(tree, ".", func(name string, d fs.DirEntry, err error) error {
		name = path.Join("/", name)
		seen++
		switch {
		case seen > maxOthers:
			return fs.SkipAll
		case err != nil || name == "/":
		case d.IsDir():
			if d.Name()[0] == '.' || slices.Contains(notServed, d.Name()) || f.Reserved(name) || name+"/" == f.Project.Output {
				return fs.SkipDir
			}
		case d.Type().IsRegular():
			o.add(tree, name)
		}
		return nil //nolint:nilerr // what cannot be read serves nothing
	})
	if f.Project.File != "" {
		o.addRedirects(tree, f.Project.File)
	}
	return o
}

func readStart(tree fs.FS, name string, most int64) string {
	file, err := tree.Open(name[1:])
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, most)) // as much as could be read
	return string(text)
}

func (o *others) add(tree fs.FS, name string) {
	if _, family := ledger.Locate(o.Settings, name); family != "" {
		return
	}
	last := ledger.LastName(name)
	o.byName[last] = append(o.byName[last], strings.ToLower(name))
	_, route, isRoute := strings.Cut(name, "/pages/")
	switch class := page.FormatOf(name).Class; {
	case slices.Contains(redirectFiles, path.Base(name)):
		o.addRedirects(tree, name)
	case isRoute && strings.Index(route, "[") > 0: // a program makes the addresses below its folder
		o.prefixes = append(o.prefixes, "/"+route[:strings.Index(route, "[")])
	case class == page.Prose || class == page.Markup:
		for _, found := range ownAddress().FindAllStringSubmatch(readStart(tree, name, maxHeadSize), -1) {
			o.claimed[addressKey(found[1])] = true
		}
	}
}

// addRedirects takes each path in a file of redirects or, in any other, from where it first speaks of them.
func (o *others) addRedirects(tree fs.FS, name string) {
	text, pattern := readStart(tree, name, maxRedirect), firstField
	if path.Base(name) != "_redirects" {
		_, text, _ = strings.Cut(text, "redirect")
		pattern = quotedPath
	}
	for _, found := range pattern().FindAllStringSubmatch(text, -1) {
		from := strings.TrimSuffix(found[1], ".md")
		if i := strings.IndexAny(from, "*:[("); i < 0 {
			o.claimed[addressKey(from)] = true
		} else if i > 1 && !strings.Contains(from[i:], "/") && !o.isLanguage(from[:i]) {
			o.prefixes = append(o.prefixes, from[:i])
		}
	}
}

// isLanguage reports whether a prefix is all of a language. A rule for that gives it a page for errors.
func (o *others) isLanguage(prefix string) bool {
	_, rest := o.cutRegion(path.Clean(prefix))
	return rest == "/"
}

// serve reports whether a pointer may lead to one of them.
func (o *others) serve(from entry, p page.Pointer) bool {
	keys := []string{path.Join("/", o.logicalName(p.Path))}
	if isAddress(p) || p.Form == page.AssetPointer {
		keys = o.linkKeys(from, p)
	} else if p.Form != page.RefPointer && p.Form != page.PostPointer && p.Form != page.ProjectPointer {
		return false
	}
	return slices.ContainsFunc(keys, func(key string) bool {
		if o.claimed[key] || slices.ContainsFunc(o.prefixes, func(prefix string) bool { return strings.HasPrefix(key+"/", prefix) }) {
			return true
		}
		return slices.ContainsFunc(o.byName[ledger.LastName(key)], func(name string) bool { return o.mayServe(from, name, key, p) })
	})
}

func (o *others) linkKeys(from entry, p page.Pointer) (keys []string) {
	for _, key := range o.addresses(from, p.Path) {
		key = path.Join("/", strings.TrimPrefix(key, o.Project.Base+"/"))
		keys = append(keys, key)
		if _, rest := o.cutRegion(key); o.Project.FallsBack() {
			keys = append(keys, rest)
		}
	}
	return keys
}

// mayServe reports whether a file's path has each part of an address.
func (o *others) mayServe(from entry, name, key string, p page.Pointer) bool {
	key = strings.ToLower(key)
	if p.Form == page.AssetPointer {
		return strings.Contains(name, "/themes/") && strings.HasSuffix(name, key)
	}
	if class := page.FormatOf(name).Class; class == page.Data && path.Ext(key) == "" || site.IsDisplayed(name) && path.Ext(key) == "" {
		return false
	}
	if p.Form == page.RefPointer && from.Region != "" {
		key += "/" + strings.ToLower(from.Region)
	}
	parts := strings.FieldsFunc(name, func(c rune) bool { return c == '/' || c == '.' })
	for part := range strings.FieldsFuncSeq(key, func(c rune) bool { return c == '/' || c == '.' }) {
		if !slices.ContainsFunc(parts, func(own string) bool { return strings.TrimPrefix(own, "_") == strings.TrimPrefix(part, "_") }) {
			return false
		}
	}
	return true
}

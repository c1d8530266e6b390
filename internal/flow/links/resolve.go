// Package links follows what pages point to, as the site's generator would. It
// says what a revision must wait for, what its approver must know, and which live
// pages lead nowhere. It decides nothing, and must not know how a page goes live.
package links

import (
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// An entry is one version of a page, as pointers find it.
type entry struct {
	ID        ledger.PageID
	Path      string
	Region    string
	Address   string   // "" if it is no web page
	Redirects []string // other addresses that lead to it
}

// A catalog is some pages, among which pointers are followed.
type catalog interface {
	atPath(path string) (entry, bool)
	// named returns a region's pages whose file or address may end in a [ledger.LastName].
	named(region, name string) []entry
}

// alone is the catalog of one page.
type alone entry

func (a alone) atPath(path string) (entry, bool) { return entry(a), path == a.Path }

func (a alone) named(region, _ string) []entry {
	if region != a.Region {
		return nil
	}
	return []entry{entry(a)}
}

// A resolver follows pointers by the rules of one site.
type resolver struct{ *site.Settings }

// follow returns the page that a pointer of from leads to.
func (r resolver) follow(c catalog, from entry, p page.Pointer) (entry, bool) {
	switch {
	case p.Path == "":
		return from, true
	case p.Form == page.AssetPointer:
		return entry{}, false
	case path.IsAbs(p.Path) && r.IsNodePage(from.Path):
		return c.atPath(r.NodeFile(p.Path))
	case p.Form == page.RefPointer:
		return r.followRef(c, from, p)
	case p.Form == page.PostPointer:
		return followPost(c, from, p)
	case isAddress(p):
		return r.followAddress(c, from, p)
	}
	for _, name := range r.files(from, p) {
		if e, ok := c.atPath(name); ok {
			return e, true
		}
	}
	return entry{}, false
}

// isAddress reports whether a pointer is for a browser, and names no page's file.
func isAddress(p page.Pointer) bool {
	return p.Form == page.LinkPointer && page.FormatOf(p.Path).Class != page.Prose
}

func isExplicit(name string) bool {
	return strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../")
}

// isFatal reports whether the build fails if a pointer leads nowhere.
func (r resolver) isFatal(p page.Pointer) bool {
	switch p.Form {
	case page.LinkPointer:
		return r.Generator.Links.Strict
	case page.AssetPointer, page.SnippetPointer, page.PartialPointer, page.FragmentPointer:
		return false
	}
	return true
}

// fallsBack reports whether a pointer finds the master's page where the region has none.
func (r resolver) fallsBack(p page.Pointer) bool {
	isPinnedToFolder := r.Generator.Links.MixesFolders && !isAddress(p) && isExplicit(p.Path)
	return p.Form == page.LinkPointer && r.Project.FallsBack() && !isPinnedToFolder
}

// files returns the site paths that a pointer to a file may mean, the likeliest first.
func (r resolver) files(from entry, p page.Pointer) (names []string) {
	if p.IsInclude() {
		return r.IncludedFiles(from.Path, from.Path, p)
	}
	roots := r.ProjectRoots(from.Path)
	if p.Form == page.LinkPointer {
		if !path.IsAbs(p.Path) {
			names = []string{r.besideMaster(from, path.Join(path.Dir(from.Path), p.Path))}
		}
		if isExplicit(p.Path) {
			return names
		}
		roots = r.ContentRoots(from.Path)
	}
	masters := r.MastersFolder(from.Path)
	for _, root := range roots {
		name := path.Join(root, p.Path)
		if p.Form == page.LinkPointer && r.Generator.Links.KeepsLanguage {
			names = append(names, r.copyOf(name, from.Region))
		}
		// "sale.md" in a copy does not lead to the master's sale.md, unless the generator serves that in its place.
		isAmongMasters := root == masters && from.Region != "" && p.Form == page.LinkPointer && !path.IsAbs(p.Path)
		if !isAmongMasters || r.Project.FallsBack() {
			names = append(names, name)
		}
	}
	return names
}

// besideMaster returns the page that a copy means by a name in a folder that it shares with its master.
func (r resolver) besideMaster(from entry, name string) string {
	if place, ok := r.Locate(from.Path); ok && path.Dir(r.MasterPath(place)) == path.Dir(from.Path) {
		own, _ := ledger.Locate(r.Settings, name)
		if own.Role == site.Master {
			return r.copyOf(name, from.Region)
		}
		// Where the masters have a suffix too, a link has none.
		stem := strings.TrimSuffix(path.Base(from.Path), path.Ext(from.Path))
		if own.Role == "" && path.Ext(stem) != "" {
			return strings.TrimSuffix(name, path.Ext(name)) + path.Ext(stem) + path.Ext(name)
		}
	}
	return name
}

// copyOf returns the path of a master's copy in a region, and any other path as it is.
func (r resolver) copyOf(name, region string) string {
	if place, ok := r.Locate(name); ok && place.Role == site.Master && region != "" {
		return r.CopyPath(place, region)
	}
	return name
}

// followRef looks as Hugo does: from the page's folder, from the top, and then for the name alone.
func (r resolver) followRef(c catalog, from entry, p page.Pointer) (entry, bool) {
	region, known := r.regionOfLanguage(from.Region, p.Language)
	if !known {
		return entry{}, false
	}
	own, _ := r.Locate(from.Path)
	name := r.logicalName(p.Path)
	tries := []string{path.Join("/", name)}
	if !path.IsAbs(name) {
		dir := strings.ToLower(path.Dir("/" + own.Page))
		tries = []string{path.Join(dir, name), tries[0], path.Join(path.Dir(dir), name)}
	}
	var loose entry
	for _, try := range tries {
		try = withoutIndex(try)
		for _, e := range slices.Concat(c.named(region, ledger.LastName(try)), r.homePages(c, region, try)) {
			place, _ := r.Locate(e.Path)
			logical := withoutIndex(strings.ToLower(path.Join("/", place.Page)))
			if logical == try {
				return e, true
			}
			whole := withoutIndex(r.logicalName(r.MasterPath(place))) // the layout's sections may start below Hugo's top
			if try != "/" && loose.Path == "" && strings.HasSuffix(whole, try) && (try == withoutIndex(path.Join("/", name))) {
				loose = e
			}
		}
	}
	return loose, loose.Path != ""
}

// homePages returns the candidates for the top of the content, which has no name of its own.
func (r resolver) homePages(c catalog, region, logical string) (found []entry) {
	if logical != "/" {
		return nil
	}
	name := r.MasterPath(site.Place{Page: "_index", Ext: "md"})
	if e, ok := c.atPath(r.copyOf(name, region)); ok {
		found = append(found, e)
	}
	return found
}

// regionOfLanguage returns the region that a pointer means. It is false for a language that signoff does not manage.
func (r resolver) regionOfLanguage(own, language string) (string, bool) {
	if language == "" {
		return own, true
	}
	for _, region := range r.Regions {
		if strings.EqualFold(region.Name, language) || strings.EqualFold(region.Language, language) {
			return region.Name, true
		}
	}
	return "", r.isMastersLanguage(language)
}

func (r resolver) isMastersLanguage(name string) bool {
	return strings.EqualFold(name, r.Language) || name != "" && strings.EqualFold(name, r.Project.Language)
}

// logicalName drops a path's extension and language, and its capitals.
func (r resolver) logicalName(name string) string {
	name = strings.ToLower(name)
	if !page.Supported(name) {
		return name
	}
	name = strings.TrimSuffix(name, path.Ext(name))
	if suffix := path.Ext(name); suffix != "" {
		if _, known := r.regionOfLanguage("", suffix[1:]); known {
			return strings.TrimSuffix(name, suffix)
		}
	}
	return name
}

func withoutIndex(name string) string {
	if base := path.Base(name); base == "index" || base == "_index" {
		return path.Dir(name)
	}
	return name
}

// followPost finds a post by its name, which may start with the folders around _posts.
func followPost(c catalog, from entry, p page.Pointer) (best entry, found bool) {
	name := path.Join("/", p.Path)
	for _, e := range slices.Concat(c.named("", ledger.LastName(name)), c.named(from.Region, ledger.LastName(name))) {
		stem := strings.Replace(strings.TrimSuffix(e.Path, path.Ext(e.Path)), "/_posts/", "/", 1)
		if strings.Contains(e.Path, "/_posts/") && strings.HasSuffix(stem, name) && (!found || len(e.Path) < len(best.Path)) {
			best, found = e, true
		}
	}
	return best, found
}

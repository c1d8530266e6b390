package site

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/lists"
)

// IncludedFiles returns the site paths that an include may mean, the likeliest first. It is written in the
// file at from, which is the page at in or something that this includes. There are none if it leads out of the site.
func (s *Settings) IncludedFiles(in, from string, p page.Pointer) (names []string) {
	place, _ := s.Locate(in)
	masters := s.MastersFolder(in)
	add := func(name string, dirs ...string) {
		for _, dir := range dirs {
			if !strings.HasPrefix(path.Join(".", dir, strings.TrimPrefix(name, "/")), "../") {
				names = append(names, path.Join("/", dir, name))
			}
		}
	}
	alias, rest, _ := strings.Cut(p.Path, "/")
	switch {
	case strings.HasSuffix(from, nodeSuffix):
		root, _ := SplitNodeRoot(from)
		return []string{cmp.Or(s.NodeFile(p.Path), path.Join("/", root, p.Path)+nodeSuffix)}
	case p.Form == page.ImportPointer || p.Form == page.NestedPointer:
		add(p.Path, path.Dir(from))
	case p.Form == page.PartialPointer:
		add(path.Join("_includes", p.Path), s.Project.Dir, path.Dir(masters), masters)
	case p.Form == page.SnippetPointer:
		add(p.Path, s.ProjectRoots(in)...)
	case alias == "@site" || alias == "@" || alias == "~":
		add(rest, s.Project.Dir, path.Join(s.Project.Dir, "src"), masters)
	default:
		if !path.IsAbs(p.Path) {
			add(p.Path, path.Dir(from))
		}
		beside := len(names)
		add(p.Path, masters, path.Join(masters, "includes"))
		names = append(s.withEndings(names[:beside], place.Region, false), s.withEndings(names[beside:], place.Region, true)...)
		add(p.Path, append(s.ProjectRoots(in), path.Join(s.Project.Dir, "assets"))...)
	}
	return lists.Distinct(names)
}

// withEndings completes the names that have no extension, as Hugo does for a page. A master that is named so, or
// from the top of the content, stands for the region's own file first.
func (s *Settings) withEndings(names []string, region string, fromTop bool) (full []string) {
	for _, name := range names {
		spellings := []string{name}
		if path.Ext(name) == "" {
			spellings = []string{name + ".md", name + "/index.md"}
		}
		for _, spelling := range spellings {
			if place, ok := s.Locate(spelling); ok && place.Role == Master && region != "" {
				own := s.CopyPath(place, region)
				if spelling != name || fromTop && path.Dir(own) != path.Dir(spelling) {
					full = append(full, own)
				}
			}
			full = append(full, spelling)
		}
	}
	return full
}

// ProjectRoots returns the folders from which a page may name a file of the project.
func (s *Settings) ProjectRoots(in string) []string {
	return slices.Concat([]string{s.Project.Dir}, s.Project.Static, s.ContentRoots(in))
}

// ContentRoots returns the folders from which a page may name another.
func (s *Settings) ContentRoots(in string) (roots []string) {
	for _, folder := range s.Project.Content {
		roots = append(roots, folder.Dir, path.Dir(path.Clean(folder.Dir)))
	}
	masters := s.MastersFolder(in)
	return append(roots, masters, path.Dir(masters), "/")
}

// IncludeRefusal says why a file may not go live as part of a page that includes it, with the remedy, or is "".
// Unlike an asset it may lie anywhere in the site. Only a master can bring in one that is not written for readers.
func (s *Settings) IncludeRefusal(name string, byMaster bool) string {
	isProse := page.FormatOf(name).Class == page.Prose || strings.HasSuffix(name, nodeSuffix) && within(NodePath(name), "/content")
	switch {
	case s.Reserved(name):
		return "it is one of signoff's own files; remove the include"
	case s.isPrivate(name):
		return "private in " + File + " names it; remove the include"
	case IsPrivate(name) || mayBeSecret(name):
		return "it may be a backup or a key; remove the include"
	case s.isHidden(name) && !isProse:
		return "it is hidden, or belongs to a package; move it among the site's own files"
	case !byMaster && !isProse && s.AssetRefusal(name) != "" && !strings.Contains(name, "/_includes/"):
		return "it lies outside the content, and the master does not include it; move it beside the page"
	}
	return ""
}

package pathlist

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
)

// A pathTest reports whether the site has a path, or could have it.
type pathTest func(path string) bool

// trimPasted drops the spaces, invisible marks and quotes that pasting leaves around text.
func trimPasted(text string) string {
	return strings.TrimFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || strings.ContainsRune("\"'“”`", r)
	})
}

// path returns the path that text spells, or "". A path that names nothing
// still counts if nothing else is spelled that way.
func (j pathTest) path(text string) string {
	const longest = 4096
	if len(text) > longest {
		return ""
	}
	text = strings.ReplaceAll(text, `\`, "/")
	if strings.Contains(text, "://") {
		if u, err := url.Parse(text); err == nil && strings.Trim(u.Path, "/") != "" && j(rooted(u.Path)) {
			return rooted(u.Path)
		}
		return ""
	}
	first, _, nested := strings.Cut(text, "/")
	switch p := rooted(text); {
	case !strings.ContainsFunc(text, unicode.IsLetter): // a date, a number, or the whole site by a slip
	case nested && strings.ContainsAny(first, " :") && !j(rooted(first)): // a remark that mentions a path
	case j(p), nested && (first == "" || hasExtension(p)):
		return p
	}
	return ""
}

// paths returns the paths in a cell: one for each of its lines, or else its link's.
// A line that is no path stays as it is. It returns nil if there is no path at all.
func (j pathTest) paths(c cell) []string {
	var found []string
	for text := range strings.Lines(c.text) {
		text = trimPasted(text)
		if text != "" {
			found = append(found, cmp.Or(j.path(text), notPath(text)))
		}
	}
	if slices.ContainsFunc(found, isPath) {
		return found
	}
	if p := j.path(c.link); p != "" {
		return []string{p}
	}
	return nil
}

func isPath(entry string) bool { return strings.HasPrefix(entry, "/") }

// notPath keeps text such as "/" from being taken for a path.
func notPath(text string) string {
	if isPath(text) {
		return `"` + text + `"`
	}
	return text
}

// rooted leaves ".." for the caller to refuse: cleaning would turn it into another path.
func rooted(text string) string {
	parts := slices.DeleteFunc(strings.Split(text, "/"), func(part string) bool { return part == "" || part == "." })
	return "/" + strings.Join(parts, "/")
}

func hasExtension(p string) bool {
	ext := strings.TrimPrefix(path.Ext(p), ".")
	return ext != "" && len(ext) <= len("markdown") && unicode.IsLetter(rune(ext[0])) &&
		!strings.ContainsFunc(ext, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

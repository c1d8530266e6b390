package pathlist

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/xuri/excelize/v2"
)

// paths returns a sheet's rows, or none if it has no path, as a sheet of notes has not.
func (s sheet) paths(j pathTest) ([]Row, error) {
	column, first, err := s.column(j)
	if column == 0 {
		return nil, err
	}
	start, header := s.body(column, first)
	var rows []Row
	for _, l := range s.lines[start:] {
		c, filled := l.cell(column)
		entries := j.paths(c)
		switch {
		case entries != nil && l.hidden:
			return nil, fmt.Errorf("%s is hidden, so it is unclear whether %q is meant; clear the filter, or copy the rows that you want to a new sheet", s.at(l), entries[0])
		case entries != nil && strings.ContainsRune(strings.Join(entries, ""), unicode.ReplacementChar):
			return nil, fmt.Errorf(`%s is not in UTF-8; save the list as "CSV UTF-8" or as .xlsx`, s.at(l))
		case entries != nil:
		case l.hidden, filled && strings.EqualFold(c.text, header):
		case filled:
			entries = []string{notPath(c.text)}
		default:
			entries = []string{notPath(l.cells[0].text)}
		}
		for _, entry := range entries {
			rows = append(rows, Row{l.number, s.name, entry})
		}
	}
	return rows, nil
}

// column finds the column of paths and the index of its first one. A column of
// remarks may hold a path here and there, and one may repeat another's paths.
func (s sheet) column(j pathTest) (column, first int, err error) {
	type use struct {
		first int
		paths map[int]string // by line
	}
	uses := map[int]use{}
	for i, l := range s.lines {
		for _, c := range l.cells {
			if found := j.paths(c); found != nil {
				if uses[c.column].paths == nil {
					uses[c.column] = use{i, map[int]string{}}
				}
				uses[c.column].paths[i] = found[0]
			}
		}
	}
	columns := slices.Sorted(maps.Keys(uses))
	if len(columns) == 0 {
		return 0, 0, nil
	}
	column = slices.MaxFunc(columns, func(a, b int) int { return len(uses[a].paths) - len(uses[b].paths) })
	best, filled := uses[column], map[int]int{}
	for _, l := range s.lines[best.first:] {
		for _, c := range l.cells {
			filled[c.column]++
		}
	}
	for _, other := range columns {
		paths := uses[other].paths
		if 2*len(paths) < filled[other] {
			continue
		}
		for _, i := range slices.Sorted(maps.Keys(paths)) {
			inTitle := i < best.first && len(paths) == 1 && len(best.paths) > 1
			if !inTitle && paths[i] != best.paths[i] {
				return 0, 0, fmt.Errorf("columns %s and %s both hold paths (see %s); keep only the column that you mean",
					columnName(min(column, other)), columnName(max(column, other)), s.at(s.lines[i]))
			}
		}
	}
	return column, best.first, nil
}

func columnName(column int) string {
	if name, err := excelize.ColumnNumberToName(column); err == nil {
		return name
	}
	return fmt.Sprint(column)
}

// body finds where the entries start, which is above the first path if the
// first entries are mistakes, and the header's text if there is one.
func (s sheet) body(column, first int) (start int, header string) {
	at, widest := -1, 1
	for i, l := range s.lines[:first] {
		c, ok := l.cell(column)
		switch {
		case !ok || isMistypedPath(c.text) && !isHeader(c.text):
		case len(l.cells) > widest, isHeader(c.text) && (len(l.cells) == widest || !isHeader(header)):
			at, widest, header = i, max(widest, len(l.cells)), c.text
		}
	}
	if at >= 0 {
		return at + 1, header
	}
	for i, l := range s.lines[:first] {
		c, _ := l.cell(column)
		if isMistypedPath(c.text) {
			return i, header
		}
		header = c.text
	}
	return first, header
}

// isMistypedPath tells a mistyped path from a title.
func isMistypedPath(text string) bool {
	return !strings.Contains(text, " ") && strings.ContainsAny(text, `/\.#`) && strings.ContainsFunc(text, unicode.IsLetter)
}

// A header in other words is known by its place instead.
var headerWords = strings.Fields(`path paths page pages url urls file files link links
	chemin chemins fichier pfad pfade seite datei ruta rutas página pagina caminho percorso pad`)

func isHeader(text string) bool {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	known := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !slices.Contains(headerWords, word) })
	return len(known) > 0 && (len(known) == len(words) || len(words) <= 3 && !isMistypedPath(text))
}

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

package ledger

import (
	"path"
	"strings"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/watcher"
)

// A format is the extensions that a master and its copies may differ in.
var formats = [][]string{{"md", "mdx", "markdown", "mdown"}, {"html", "htm"}, {"yaml", "yml"}}

// Kindred returns the extensions that count as the same format as ext.
func Kindred(ext string) []string {
	for _, format := range formats {
		for _, known := range format {
			if strings.EqualFold(known, ext) {
				return format
			}
		}
	}
	return []string{strings.ToLower(ext)}
}

// Locate returns a page's place and the name of its family, which is "" for a file that is no page of the site.
func Locate(s *site.Settings, name string) (site.Place, string) {
	if !page.Supported(name) || !utf8.ValidString(name) || watcher.Litter(path.Base(name)) {
		return site.Place{}, ""
	}
	place, ok := s.Locate(name)
	if !ok {
		return place, ""
	}
	return place, place.Page + "." + Kindred(place.Ext)[0]
}

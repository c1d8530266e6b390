package ledger

import (
	"path"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/watcher"
)

// Locate returns a page's place and the name of its family, which is "" for a file that is no page of the site.
func Locate(s *site.Settings, name string) (site.Place, string) {
	if !page.Supported(name) || !utf8.ValidString(name) || watcher.Litter(path.Base(name)) {
		return site.Place{}, ""
	}
	place, ok := s.Locate(name)
	if !ok {
		return place, ""
	}
	return place, place.Page + "." + page.FormatOf(name).Extensions[0]
}

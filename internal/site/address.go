package site

import (
	"path"

	"github.com/signoff/signoff/internal/content/page"
)

// Address returns the path at which the built site serves the page at a site
// path, such as /fr/sale/. It is false for a file that is no web page.
func (s *Settings) Address(name string, _ page.Properties) (string, bool) {
	place, ok := s.Locate(name)
	if !ok || page.FormatOf(name).Class == page.Data {
		return "", false
	}
	if base := path.Base(place.Page); base == "index" || base == "_index" {
		place.Page = path.Dir(place.Page)
	}
	address := path.Join("/", place.Region, place.Page)
	if address != "/" {
		address += "/"
	}
	return address, true
}

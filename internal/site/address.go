package site

import (
	"net/url"
	"strings"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/content/page"
)

// Address returns the path at which the built site serves the page at a site
// path, such as /fr/sale/. It is not escaped, and starts with Project.Base. It
// is false for a file that is no web page, such as data or a partial.
func (s *Settings) Address(name string, properties page.Properties) (string, bool) {
	if s.IsNodePage(name) {
		return NodePath(name) + ".html", true
	}
	file, ok := s.webPage(name, properties)
	if !ok {
		return "", false
	}
	return s.Project.Address(file)
}

// FullAddress is [Settings.Address] on the live site that URL names, escaped. It is "" for no web page.
func (s *Settings) FullAddress(name string, properties page.Properties) string {
	address, ok := s.Address(name, properties)
	if !ok {
		return ""
	}
	file, _ := s.webPage(name, properties)
	top := s.Project.HostOf(file)
	if top == "" {
		top = s.URL
		if own, err := url.Parse(top); err == nil && own.Path != "" { // it says where the site is, in place of the config
			address = strings.TrimPrefix(address, s.Project.Base)
		}
	}
	return top + (&url.URL{Path: address}).EscapedPath()
}

// timing says when the generator builds the file at a site path.
func (s *Settings) timing(name string, properties page.Properties) generator.Timing {
	file, ok := s.webPage(name, properties)
	if !ok { // a data file is built whatever its dates
		return generator.Timing{Draft: generator.SaysDraft(properties)}
	}
	return s.Project.Timing(file)
}

func (s *Settings) webPage(name string, properties page.Properties) (generator.File, bool) {
	place, ok := s.Locate(name)
	if class := page.FormatOf(name).Class; !ok || page.Supported(name) && class != page.Prose && class != page.Markup {
		return generator.File{}, false
	}
	return generator.File{Path: name, Master: s.MasterPath(place), Page: place.Page, Region: place.Region, Values: properties}, true
}

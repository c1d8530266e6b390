package site

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/content/page"
)

func (p *parser) links() {
	if slices.Contains([]string{"", "off", "false"}, strings.ToLower(p.Links)) {
		return
	}
	base, ok := strings.CutSuffix(strings.TrimSuffix(p.Links, "/"), "/{region}")
	base += "/"
	if !ok || !isInternal(base) || strings.ContainsAny(base, "{}") {
		p.refuse(at("links"), `"links" must start with / and end with {region}/, as in /{region}/ or /docs/{region}/`)
	}
	p.s.linkBase = base
}

// Link returns the function that points a master's link into region, or nil if
// the settings leave links alone. With "links: /{region}/", /pod/ and /en/pod/
// become /fr/pod/. External, relative and anchor-only links stay as they are,
// as do those to assets and those already in another language, unless the region follows that one.
func (s *Settings) Link(region string) func(url string) string {
	if s.linkBase == "" {
		return nil
	}
	ancestors := s.Ancestors(region)
	return func(url string) string {
		target, tail := splitURL(url)
		rest, ok := strings.CutPrefix(target, s.linkBase)
		if !ok || !isInternal(target) || IsAssetURL(target) {
			return url
		}
		first, _, _ := strings.Cut(rest, "/")
		in := slices.IndexFunc(s.Regions, func(r Region) bool { return isInside(rest+"/", r.Name) })
		switch {
		case in >= 0 && slices.Contains(ancestors, s.Regions[in].Name):
			return s.linkBase + region + rest[len(s.Regions[in].Name):] + tail
		case in >= 0:
			return url
		case s.masterCountry() != "" && isInside(rest+"/", s.masterCountry()):
			return s.linkBase + region + rest[len(s.masterCountry()):] + tail
		case s.namesMaster(first):
			return s.linkBase + region + rest[len(first):] + tail
		case s.namesLanguage(first):
			return url
		}
		return s.linkBase + region + "/" + rest + tail
	}
}

// namesMaster reports whether a link's first folder stands for the master.
func (s *Settings) namesMaster(folder string) bool {
	sec := s.sections[0]
	return SameLanguage(folder, s.Language) || folder != "" && sec.region.forRegion(folder, s.Language) == sec.master
}

// masterCountry returns the master's country and language, such as us/en, where the layout has them in the place of a region's. Else it is "".
func (s *Settings) masterCountry() string {
	sec := s.sections[0]
	before, after, _ := strings.Cut(sec.region.prefix, "{region}")
	name := strings.TrimSuffix(strings.TrimPrefix(sec.master.prefix, before), after)
	if !strings.Contains(name, "/") || !IsRegionName(name) || sec.region.forRegion(name, s.Language) != sec.master {
		return ""
	}
	return name
}

// splitURL cuts before the query or the fragment.
func splitURL(url string) (target, tail string) {
	if i := strings.IndexAny(url, "?#"); i >= 0 {
		return url[:i], url[i:]
	}
	return url, ""
}

func isInternal(target string) bool {
	return strings.HasPrefix(target, "/") && !strings.HasPrefix(target, "//")
}

// pageExtensions end a link to a web page: one that signoff reads, or one that a server makes.
var pageExtensions = append(page.Extensions(page.Prose, page.Markup), ".php", ".aspx", ".jsp")

// IsAssetURL reports whether a path has an extension that no web page has. A version, as in /v1.2, is no extension.
func IsAssetURL(target string) bool {
	ext := strings.ToLower(path.Ext(target))
	return len(ext) > 1 && len(ext) <= len(".webmanifest") && isExtension(ext[1:]) &&
		strings.ContainsFunc(ext, unicode.IsLetter) && !slices.Contains(pageExtensions, ext)
}

package generator

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/runes"
	"golang.org/x/text/unicode/norm"

	"github.com/signoff/signoff/internal/text/lazy"
)

func (h *hugoSite) address(f File) (string, bool) {
	render := f.value("build.render", "_build.render")
	if isTrue(f.value("headless")) || render == "never" || render == "link" || isFalse(render) {
		return "", false
	}
	p := h.locate(f)
	prefix, top := "", ""
	if locale, _ := h.Locale(p.language); locale.Host != "" {
		top = basePath(h.setting(p.language, "baseURL").string())
	} else if p.language != h.Language || h.config.isOn("defaultContentLanguageInSubdir") {
		prefix = p.language
	}
	if own := f.value("url"); own != "" {
		if strings.HasPrefix(own, "/") {
			prefix = ""
		}
		if own = h.expand(own, p); path.Ext(own) == "" {
			own += "/"
		}
		return top + "/" + prefix + "/" + own, true
	}
	address := p.dir
	switch pattern := h.permalink(p); {
	case pattern != "":
		address = h.expand(pattern, p)
	case p.name != "_index":
		address = path.Join(p.parent(), cmp.Or(h.slug(p), p.baseName()))
	}
	address = strings.Trim(h.sanitise(address), "/")
	ugly := h.setting(p.language, "uglyURLs")
	switch {
	case strings.HasSuffix(address, ".html"):
	case p.name != "_index" && address != "" && (ugly.isOn() || ugly.isOn(p.section())):
		address += ".html"
	default:
		address += "/"
	}
	return top + "/" + prefix + "/" + address, true
}

// parent returns the folder that a page is in. A bundle is in the folder above its own.
func (p hugoPage) parent() string {
	if p.name == "index" {
		return path.Dir(path.Clean("/" + p.dir))[1:]
	}
	return strings.TrimSuffix(p.dir, "/")
}

func (p hugoPage) baseName() string {
	if p.name == "index" || p.name == "_index" {
		return strings.Trim(path.Base("/"+p.dir), "/")
	}
	return p.name
}

func (p hugoPage) section() string {
	section, _, _ := strings.Cut(p.parent(), "/")
	return section
}

// permalink returns the pattern that the config has for a page, in any of its three forms, or "".
func (h *hugoSite) permalink(p hugoPage) string {
	all, kind, section := h.setting(p.language, "permalinks"), "page", cmp.Or(p.section(), "/")
	logical := path.Join("/", p.parent(), p.baseName())
	switch {
	case p.baseName() == "":
		return ""
	case p.name == "_index":
		kind, logical = "section", path.Clean("/"+p.dir)
	}
	for _, rule := range all.list() {
		kinds, paths := cmp.Or(rule.string("target", "kind"), "*"), cmp.Or(rule.string("target", "path"), "/**")
		if doublestar.MatchUnvalidated(kinds, kind) && doublestar.MatchUnvalidated(strings.ToLower(paths), strings.ToLower(logical)) {
			return rule.string("pattern")
		}
	}
	if kind == "section" {
		return all.string(kind, section)
	}
	return cmp.Or(all.string(kind, section), all.string(section))
}

var hugoToken = lazy.Regexp(`\\:|:\w+(\[.+?\])?`)

func (h *hugoSite) expand(pattern string, p hugoPage) string {
	_, written := h.date(p, "date")
	date := timeOf(written, h.zone(p)) // with no date, Hugo too takes the zero time
	return hugoToken().ReplaceAllStringFunc(pattern, func(token string) string {
		name, cut, _ := strings.Cut(token[1:], "[")
		switch name {
		case ":":
			return name
		case "section", "sectionslug":
			return p.section()
		case "sections", "sectionslugs":
			return path.Join(sliceSections(strings.Split(p.parent(), "/"), strings.TrimSuffix(cut, "]"))...)
		case "title":
			return h.sanitise(p.value("title"))
		case "slug":
			return h.sanitise(cmp.Or(h.slug(p), p.value("title")))
		case "filename", "contentbasename":
			return h.sanitise(p.baseName())
		case "slugorfilename", "slugorcontentbasename":
			return h.sanitise(cmp.Or(h.slug(p), p.baseName()))
		case "weekday":
			return strconv.Itoa(int(date.Weekday()))
		case "yearday":
			return strconv.Itoa(date.YearDay())
		}
		return date.Format(cmp.Or(hugoDateLayouts[name], name))
	})
}

var hugoDateLayouts = map[string]string{"year": "2006", "month": "01", "monthname": "January", "day": "02", "weekdayname": "Monday"}

// sliceSections applies the "1:", ":last" or "last" of :sections[…].
func sliceSections(sections []string, cut string) []string {
	index := func(text string, fallback int) int {
		n, err := strconv.Atoi(text)
		switch {
		case text == "last":
			return len(sections) - 1
		case err != nil:
			return fallback
		}
		return min(max(n, 0), len(sections))
	}
	low, high, isRange := strings.Cut(cut, ":")
	from, to := index(low, 0), index(high, len(sections))
	if !isRange && cut != "" {
		to = min(from+1, len(sections))
	}
	return sections[from:max(from, to)]
}

// sanitise drops what Hugo does not put in a path, and makes a hyphen of spaces.
func (h *hugoSite) sanitise(text string) string {
	if h.config.isOn("removePathAccents") {
		text = norm.NFC.String(runes.Remove(runes.In(unicode.Mn)).String(norm.NFD.String(text)))
	}
	if !h.config.isOn("disablePathToLower") {
		text = strings.ToLower(text)
	}
	var kept []rune
	spaced := false
	for _, r := range text {
		switch {
		case unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || strings.ContainsRune(`./\_#+~-@`, r):
			if spaced && r != '-' {
				kept = append(kept, '-')
			}
			kept, spaced = append(kept, r), false
		case unicode.IsSpace(r):
			spaced = len(kept) > 0 && kept[len(kept)-1] != '-'
		}
	}
	return string(kept)
}

// hugoDateKeys are the keys that each of a page's dates is taken from, unless the config's "frontmatter" has others.
var hugoDateKeys = map[string][]string{
	"date":        {"date", "publishdate", "pubdate", "published", "lastmod", "modified"},
	"publishdate": {"publishdate", "pubdate", "published", "date"},
	"expirydate":  {"expirydate", "unpublishdate"},
}

func (h *hugoSite) dateKeys(which string) (keys []string) {
	configured := h.config.strings("frontmatter", which)
	if configured == nil {
		return hugoDateKeys[which]
	}
	for _, key := range configured {
		switch key = strings.ToLower(key); key {
		case ":default":
			keys = append(keys, hugoDateKeys[which]...)
		case "publishdate":
			keys = append(keys, key, "pubdate", "published")
		case "expirydate":
			keys = append(keys, key, "unpublishdate")
		default:
			keys = append(keys, key)
		}
	}
	return keys
}

var datedName = lazy.Regexp(`^(\d{4}-\d\d-\d\d)[-_ ]*(.*)$`)

// date returns one of a page's dates as it is written, and its key, or nothing.
func (h *hugoSite) date(p hugoPage, which string) (key, written string) {
	for _, key := range h.dateKeys(which) {
		written := p.value(key)
		if key == ":filename" && datedName().MatchString(p.baseName()) {
			written = p.baseName()[:len(time.DateOnly)]
		}
		if isDate(written) {
			return key, written
		}
	}
	return "", ""
}

// slug returns the page's own, or what follows the date in its name where Hugo takes the date from there.
func (h *hugoSite) slug(p hugoPage) string {
	named := datedName().FindStringSubmatch(p.baseName())
	if own := p.value("slug"); own != "" || named == nil || !slices.Contains(h.dateKeys("date"), ":filename") {
		return own
	}
	if key, _ := h.date(p, "date"); key != ":filename" {
		return ""
	}
	return named[2]
}

func (h *hugoSite) zone(p hugoPage) *time.Location {
	return zoneNamed(h.setting(p.language, "timeZone").string())
}

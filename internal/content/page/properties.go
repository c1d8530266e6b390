package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/lists"
)

// Properties are a page's front matter, the values of a data page, or the head
// of an HTML page. Keys ignore letter case, and a nested key is a dotted path.
// Values are text as it is written: "no" is never false, nor "01234" a number.
type Properties struct {
	values  map[string][]string
	heading string
	claims  []Claim // those of the front matter
	repeats []Repeat
	lists   map[string]bool // the keys whose value is a list
	fenced  bool            // the page has front matter, even if that is empty
}

func (p *Properties) add(key, value string) {
	key = strings.ToLower(key)
	p.values[key] = append(p.values[key], strings.TrimSpace(value))
}

// addIfUnset sets a value unless the front matter, or an earlier tag, has.
func (p *Properties) addIfUnset(key, value string) {
	if p.lookup(key) == nil {
		p.add(key, value)
	}
}

// lookup also looks under "params", where Hugo keeps a page's own keys.
func (p Properties) lookup(key string) []string {
	key = strings.ToLower(key)
	if values, ok := p.values[key]; ok {
		return values
	}
	return p.values["params."+key]
}

// Get returns a value, with the items of a list joined by ", ".
func (p Properties) Get(key string) string { return strings.Join(p.lookup(key), ", ") }

// Own returns a key's value, or the items of its list. Unlike Get, it does not look under "params".
func (p Properties) Own(key string) []string { return p.values[strings.ToLower(key)] }

// IsList reports whether a key's value is written as a list.
func (p Properties) IsList(key string) bool { return p.lists[strings.ToLower(key)] }

// HasFrontMatter reports whether the page has any, even with no key in it.
func (p Properties) HasFrontMatter() bool { return p.fenced }

// List returns the items of a list, or of a single value cut at its commas.
func (p Properties) List(key string) []string {
	values := p.lookup(key)
	if len(values) == 1 {
		values = strings.Split(values[0], ",")
	}
	return lists.Filter(lists.Map(values, strings.TrimSpace), func(item string) bool { return item != "" })
}

// All returns every property as Get does, with its key in lower case.
func (p Properties) All() map[string]string {
	all := make(map[string]string, len(p.values))
	for key := range p.values {
		all[key] = p.Get(key)
	}
	return all
}

// first returns the first value under any of the keys.
func (p Properties) first(keys ...string) string {
	for _, key := range keys {
		for _, v := range p.lookup(key) {
			if v != "" {
				return v
			}
		}
	}
	return ""
}

var languageKeys = []string{"lang", "language", "locale", "jcr:language"}

func isLanguageKey(key string) bool {
	return slices.Contains(languageKeys, strings.TrimPrefix(strings.ToLower(key), "params."))
}

// Title returns the title on one line, or else the first heading.
func (p Properties) Title() string {
	return cmp.Or(strings.Join(strings.Fields(p.first("title", "jcr:title")), " "), p.heading)
}

// Language returns the language tag as it is written, or "". "language: python" is none.
func (p Properties) Language() string {
	for _, key := range languageKeys {
		if tag := p.first(key); IsLanguage(tag) {
			return tag
		}
	}
	return ""
}

// Campaign returns the campaign's id, or "".
func (p Properties) Campaign() string { return p.first("campaignId", "campaign_id", "campaign-id") }

// Author returns the first author's handle, name or address, or "".
func (p Properties) Author() string {
	return p.first("author", "author.email", "author.name", "authors", "authors.email", "authors.name")
}

// Regions returns the only regions that the page is for, or nil for all.
func (p Properties) Regions() []string { return p.List("regions") }

// ExceptRegions returns the regions that the page is not for.
func (p Properties) ExceptRegions() []string { return p.List("exceptRegions") }

// PublishAt returns when the page is to go live, as it is written.
func (p Properties) PublishAt() string {
	return p.first("publishAt", "publish_at", "onTime", "publishDate")
}

// UnpublishAt returns when the page is to come down, as it is written.
func (p Properties) UnpublishAt() string {
	return p.first("unpublishAt", "unpublish_at", "offTime", "expiryDate")
}

// A slot is where a single value is written, and how.
type slot struct {
	span
	form form
}

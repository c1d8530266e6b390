package page

import (
	"bytes"
	"cmp"
	"html"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
)

// A ClaimKind says what a page claims of an address.
type ClaimKind int

// The kinds of claim.
const (
	ServedAt  ClaimKind = iota // the page is to be served there
	Redirect                   // it is to lead to the page
	Canonical                  // it is the page's original, which may be on another site
	SharedAs                   // it is the page's own, for those who share it: og:url
)

// A Claim is a key or a tag by which a page names an address as its own.
type Claim struct {
	Kind       ClaimKind
	Key        string // in lower case
	URL        string
	Start, End int

	form form
}

var topClaims = map[string]ClaimKind{"url": ServedAt, "permalink": ServedAt, "slug": ServedAt, "aliases": Redirect, "redirect_from": Redirect}

var unpunctuated = strings.NewReplacer("_", "", "-", "", ":", "", ".", "").Replace

// namedClaim knows a name at any depth, whatever its punctuation: canonical_url, seo.canonicalURL, og:url.
func namedClaim(parent, name string) (ClaimKind, bool) {
	name, parent = unpunctuated(strings.ToLower(name)), unpunctuated(strings.ToLower(parent))
	switch {
	case name == "canonical" || name == "canonicalurl" || name == "canonicallink":
		return Canonical, true
	case name == "ogurl" || name == "twitterurl" || name == "url" && (parent == "og" || parent == "opengraph"):
		return SharedAs, true
	}
	return 0, false
}

// addClaims records those of an object in the front matter, whose key is parent.
func (r *reader) addClaims(object *value, parent string, top bool) {
	textOf := func(key string) string {
		if i := slices.IndexFunc(object.children, func(v *value) bool { return v.key == key }); i >= 0 {
			return object.children[i].text
		}
		return ""
	}
	tagName := cmp.Or(textOf("rel"), textOf("property"), textOf("name")) // the "head" of VitePress and Starlight has tags as objects
	for _, v := range object.children {
		key := strings.ToLower(v.key)
		if key == "href" || key == "content" {
			key = strings.ToLower(tagName)
		}
		kind, claims := topClaims[key]
		if claims = claims && top && strings.EqualFold(key, v.key); !claims {
			kind, claims = namedClaim(parent, key)
		}
		if !claims {
			r.addClaims(v, cmp.Or(v.key, parent), false)
			continue
		}
		for _, item := range append([]*value{v}, v.children...) {
			if url := strings.TrimSpace(item.text); item.scalar && item.isString && url != "" {
				r.page.claims = append(r.page.claims, Claim{kind, key, url, item.start, item.end, item.form})
			}
		}
	}
}

var (
	mayClaim    = lazy.Regexp(`(?i)canonical|:url`)
	linkOrMeta  = lazy.Regexp(`(?i)<(?:link|meta)\s[^<>]*>`)
	notLiveHTML = lazy.Regexp(`(?i)^(?:[^<]|<!--|<(?:script|pre|code|textarea)\b)`)
)

// Claims returns the addresses that the page names as its own, in file order.
func (p *Page) Claims() []Claim {
	claims := slices.Clip(p.claims)
	class := FormatOf(p.Name).Class
	if class == Data || class == Nodes || !bytes.Contains(p.Source, []byte("<")) {
		return claims
	}
	for _, b := range p.blocks {
		raw := p.Source[b.Start:b.End]
		if b.Front || b.Segment >= 0 || notLiveHTML().Match(raw) || !mayClaim().Match(raw) {
			continue
		}
		if before := p.Source[:b.Start]; class == Prose && (bytes.HasSuffix(before, []byte("\n\n    ")) || bytes.HasSuffix(before, []byte("\n\r\n    "))) {
			continue // indented code
		}
		for _, at := range linkOrMeta().FindAllIndex(raw, -1) {
			t := parseTag(string(raw[at[0]:at[1]]))
			key := strings.ToLower(cmp.Or(t.value("rel"), t.value("property"), t.value("name")))
			a, found := t.attribute("href")
			if !found {
				a, found = t.attribute("content")
			}
			if kind, ok := namedClaim("", key); ok && found && a.quote != '{' {
				s, _ := attributeSlot(t, a, b.Start+at[0])
				claims = append(claims, Claim{kind, key, html.UnescapeString(t.raw[a.value.start:a.value.end]), s.start, s.end, s.form})
			}
		}
	}
	return claims
}

// Reclaimed returns the source with the claims' addresses, which are some of those
// of Claims in the same order. One that has no place yet is added to the front matter.
func (p *Page) Reclaimed(claims []Claim) []byte {
	var edits []edit
	for _, c := range claims {
		if c.form.syntax == htmlAttribute { // quote would make prose of it
			edits = append(edits, edit{span{c.Start, c.End}, c.form.prefix + c.form.escapeAttribute(c.URL) + c.form.prefix})
		} else if c.End > 0 {
			edits = append(edits, edit{span{c.Start, c.End}, c.form.quote(c.URL, p.eol)})
		} else if at := yamlOpening().FindIndex(p.Source); at != nil {
			edits = append(edits, edit{span{at[1], at[1]}, c.Key + ": " + form{syntax: yamlPlain}.quote(c.URL, p.eol) + p.eol})
		}
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return a.start - b.start })
	return splice(p.Source, edits)
}

var yamlOpening = lazy.Regexp(`^\x{feff}?---[ \t]*\r?\n`)

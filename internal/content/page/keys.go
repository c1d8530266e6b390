package page

import (
	"path"
	"slices"
	"strings"
)

// usualKeys are those whose values are translated unless Options say otherwise, in lower case.
var usualKeys = set(strings.ToLower(`title subtitle linkTitle description summary excerpt abstract body text message
	heading headline subheading tagline teaser lead intro caption alt label cta question answer
	sidebar_label seo_title seoTitle meta_title metaTitle meta_description metaDescription jcr:title jcr:description
	details blurb quote bio overview introduction strapline standfirst subhead subheadline disclaimer placeholder tooltip
	linkText link_text buttonText button_text ctaText cta_text altText alt_text imageAlt image_alt
	shortTitle short_title menuTitle menu_title navTitle nav_title pageTitle page_title ogTitle og_title
	shortDescription short_description longDescription long_description seoDescription seo_description ogDescription og_description`))

// The signs before a key that adjust the usual keys, where a bare key replaces them.
const (
	addedKey   = '+'
	leftOutKey = '-'
)

// translates reports whether the string at a path is prose.
func (r *reader) translates(at valuePath) bool {
	opts := r.page.opts
	if opts.leavesOut(at) {
		return false
	}
	usual := opts.Keys == nil || len(opts.Keys) > 0
	for _, key := range opts.Keys {
		if key == "" || key[0] == leftOutKey {
			continue
		}
		if at.matches(strings.TrimPrefix(key, string(addedKey))) {
			return true
		}
		usual = usual && key[0] == addedKey
	}
	return usual && (usualKeys[at.last] || usualKeys[strings.ToLower(at.keys)] || r.isGeneratorsKey(at))
}

func (r *reader) isGeneratorsKey(at valuePath) bool {
	return r.front > 0 && slices.Contains(r.page.opts.Generator.Markup.Keys, at.keys)
}

func (o Options) leavesOut(at valuePath) bool {
	return slices.ContainsFunc(o.Keys, func(key string) bool { return key != "" && key[0] == leftOutKey && at.matches(key[1:]) })
}

func (t valuePath) matches(key string) bool {
	if strings.Contains(key, "*") {
		// A slash in a key is not a separator, as it is to path.Match.
		flat := func(s string) string { return strings.ReplaceAll(strings.ToLower(s), "/", "\x00") }
		ok, _ := path.Match(flat(key), flat(t.keys)) // a malformed pattern matches nothing
		return ok
	}
	return strings.EqualFold(key, t.last) || strings.EqualFold(key, t.keys)
}

package generator

import "github.com/signoff/signoff/internal/text/lazy"

// Links says what a generator makes of all that points somewhere.
type Links struct {
	Headings Headings
	Syntax   Syntax

	// FromFile is set where a relative picture is looked for beside the page's
	// file, and not from the page's address.
	FromFile bool
	// Strict is set where a link to a page that is not there fails the build.
	Strict bool
	// FallsBack is set where a page that has no translation is served in the
	// master's words, at the region's address.
	FallsBack bool
	// MixesFolders is set where a page that falls back keeps its own folder, so
	// that its link to ./b.md finds nothing once b is translated.
	MixesFolders bool
	// KeepsLanguage is set where a link to a file from the top of the content looks in the page's own language.
	KeepsLanguage bool
	// LocalisesAddresses is set where /b in a French page leads to /fr/b.
	LocalisesAddresses bool
	// SharesFiles is set where a translation may find a picture that is only beside its master.
	SharesFiles bool
	// Lists is set where a folder of pages, or a list in their front matter, may be given a page.
	Lists bool
	// Makes matches the addresses that it serves with no file of their own, less
	// the site's base and the language.
	Makes lazy.Pattern
}

// FallsBack is [Links.FallsBack], which a plugin may also bring.
func (p *Project) FallsBack() bool {
	switch site := p.rules.(type) {
	case *mkDocsSite:
		return site.i18n != nil && !site.i18n.isOff("fallback_to_default")
	case *jekyllSite:
		return site.polyglot
	}
	return p.Generator.Links.FallsBack
}

// A Syntax is a set of ways in which pages name other files.
type Syntax uint8

// The syntaxes.
const (
	HugoRefs       Syntax = 1 << iota // {{< ref "b.md" >}}, and the usual include and readfile
	LiquidTags                        // {% link b.md %}, post_url, include and include_relative
	Modules                           // import and require
	VueIncludes                       // <<< ./a.js and <!--@include: ./a.md-->
	PythonSnippets                    // --8<-- "a.md" and {% include-markdown "./a.md" %}
	OtherIncludes                     // DocFX's [!INCLUDE [a](a.md)] and mdBook's {{#include a.md}}

	everySyntax = HugoRefs | LiquidTags | Modules | VueIncludes | PythonSnippets | OtherIncludes
)

// Has reports whether the set has a syntax.
func (s Syntax) Has(one Syntax) bool { return s&one != 0 }

// IsGuess reports whether the set stands for a generator that is not known.
func (s Syntax) IsGuess() bool { return s == everySyntax }

// made matches what every generator makes or its host serves, and the given patterns.
func made(patterns string) lazy.Pattern {
	const usual = `(?:.*/)?(?:(?:sitemap[\w-]*|feed|rss|atom|index)\.(?:xml|json|xml\.gz)|robots\.txt|llms[\w-]*\.txt|404(?:\.html)?)|\.well-known/.*|search(?:\.html)?`
	return lazy.Regexp(`^/(?:` + usual + `|` + patterns + `)/?$`)
}

const listings = `(?:.*/)?(?:tags?|categories|category|archives?|authors?)(?:/.*)?|(?:.*/)?page/?\d+`

var hugoLinks = Links{
	Headings:      Headings{Slugs: []Slug{hugoSlug, hugoSourceSlug, hugoASCIISlug, blackfridaySlug}, Attribute: " {#", DropsHTML: true},
	Syntax:        HugoRefs,
	KeepsLanguage: true, SharesFiles: true, Lists: true,
	Makes: made(listings),
}

var jekyllLinks = Links{
	Headings: Headings{Slugs: []Slug{typesetSlug, githubSlug, kramdownSlug}, Attribute: " {#", Refuses: lazy.Regexp(`^[^\pL_]`)},
	Syntax:   LiquidTags,
	Makes:    made(listings + `|feed/.*|assets/.*\.(?:css|svg)|redirects\.json`),
}

var docusaurusLinks = Links{
	// Without the backslash, MDX takes the braces for JavaScript unless a compatibility option is on.
	Headings: Headings{Slugs: []Slug{githubSlug}, Attribute: ` \{#`, Refuses: lazy.Regexp(`(?:^|-)_`)},
	Syntax:   Modules,
	FromFile: true, Strict: true, FallsBack: true, MixesFolders: true, KeepsLanguage: true, LocalisesAddresses: true, Lists: true,
	Makes: made(listings),
}

var starlightLinks = Links{
	Headings: Headings{Slugs: []Slug{typesetSlug, trimmedSlug, githubSlug}},
	Syntax:   Modules,
	FromFile: true, FallsBack: true,
	Makes: made(`(?:_astro|pagefind)/.*`),
}

var vitepressLinks = Links{
	Headings: Headings{Slugs: []Slug{vitepressSlug}, Attribute: " {#"},
	Syntax:   Modules | VueIncludes,
	FromFile: true, Strict: true,
	Makes: made(`hashmap\.json`),
}

var mkdocsLinks = Links{
	Headings: Headings{Slugs: []Slug{pythonSlug, pythonWideSlug, githubSlug}}, // an attribute needs the attr_list extension
	Syntax:   PythonSnippets,
	FromFile: true, SharesFiles: true,
	Makes: made(listings + `|feed_\w+\.(?:xml|json)`),
}

var unknownLinks = Links{
	Headings:    Headings{Slugs: []Slug{githubSlug, hugoSourceSlug, blackfridaySlug, kramdownSlug, vitepressSlug, pythonSlug}},
	Syntax:      everySyntax,
	SharesFiles: true, Lists: true,
	Makes: made(listings),
}

// Package generator has what signoff knows of each site generator, as one table
// in a file of its own. It reads a site's config from the files that it is
// handed, and knows nothing of page formats or of signoff's settings.
package generator

// A Generator is the program that builds a site from its pages. Nothing changes one.
type Generator struct {
	Name string // as the settings write it; "" for [Unknown]

	Config       Config
	RedirectKeys []string // in front matter, the other addresses that lead to a page

	Markup  Markup
	Links   Links
	Bundles Bundles
}

// All are the generators that signoff knows. To add one, add its file and name it here.
var All = []*Generator{Hugo, Jekyll, Docusaurus, Starlight, VitePress, MkDocs}

// Package generator has what signoff knows of each site generator, as one table
// in a file of its own. It is data and pure functions, and knows nothing of
// pages, settings or disks.
package generator

// A Generator is the program that builds a site from its pages. Nothing changes one.
type Generator struct {
	Name   string // as the settings write it; "" for [Unknown]
	Markup Markup
}

// All are the generators that signoff knows. To add one, add its file and name it here.
var All = []*Generator{Hugo, Jekyll, Docusaurus, Starlight, VitePress, MkDocs}

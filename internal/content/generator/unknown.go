package generator

// Unknown stands for any other generator, and for none. Its table has what is safe with all of them.
var Unknown = &Generator{
	Config:       Config{read: readUnknown},
	RedirectKeys: []string{"aliases", "redirect_from"},

	Markup:  markupOfAll(),
	Links:   unknownLinks,
	Bundles: Bundles{Searched: true},
}

package generator

// Bundles says what a generator makes of the files in a page's own folder.
type Bundles struct {
	// Searched is set if a template may show a file only because it lies beside the page, as with Hugo's page resources.
	Searched bool
	// Shared is set if a folder with an index page is always that page's
	// bundle, and a translation shows those of its master's files that it lacks.
	Shared bool
}

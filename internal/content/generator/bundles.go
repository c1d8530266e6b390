package generator

// FindsBundleFiles reports whether a template may show a file for no other reason than that
// it lies beside the page, as with Hugo's page resources. Where the generator is unknown, it may.
func (g *Generator) FindsBundleFiles() bool { return g.SharesBundles() || g == Unknown }

// SharesBundles reports whether a folder with an index page is always that page's bundle,
// and whether a translation shows the files of its master's bundle that it lacks itself.
func (g *Generator) SharesBundles() bool { return g == Hugo }

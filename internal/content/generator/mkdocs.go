package generator

// MkDocs is the table for MkDocs.
var MkDocs = &Generator{
	Name: "mkdocs",
}

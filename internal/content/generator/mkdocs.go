package generator

// MkDocs is the table for MkDocs.
var MkDocs = &Generator{
	Name:   "mkdocs",
	Config: mkDocsConfig,

	Markup: Markup{
		// Its admonitions and tabs are Markdown. These tags come with the plugins that include files.
		Components: map[string]Component{
			"include-markdown": {Keep: everyProp},
		},
	},
	Links: mkdocsLinks,
}

package generator

// Docusaurus is the table for Docusaurus.
var Docusaurus = &Generator{
	Name:   "docusaurus",
	Config: docusaurusConfig,

	Markup: Markup{
		Components: map[string]Component{
			"admonition": {Translate: []string{"title"}, Keep: []string{"type", "icon"}, Body: Prose},
			"codeblock":  {Keep: []string{"language", "metastring"}, Body: Code},
			"tabitem":    {Translate: []string{"label"}, Keep: []string{"value"}},
			"tabs":       {Translate: []string{"values.label"}, Keep: []string{"defaultValue", "groupId", "queryString", "values.value"}},
		},
		Keys: []string{"pagination_label"},
	},
	Links: docusaurusLinks,
}

package generator

// Docusaurus is the table for Docusaurus.
var Docusaurus = &Generator{
	Name:   "docusaurus",
	Config: docusaurusConfig,

	Markup: Markup{
		AllIsMDX: true,
		Components: map[string]Component{
			"Admonition": {Translate: []string{"title"}, Keep: []string{"type", "icon"}, Body: Prose},
			"CodeBlock":  {Keep: []string{"language", "metastring"}, Body: Code},
			"TabItem":    {Translate: []string{"label"}, Keep: []string{"value"}},
			"Tabs":       {Translate: []string{"values.label"}, Keep: []string{"defaultValue", "groupId", "queryString", "values.value"}},
		},
		Keys: []string{"pagination_label"},
	},
	Links: docusaurusLinks,
}

package generator

// Jekyll is the table for Jekyll.
var Jekyll = &Generator{
	Name:         "jekyll",
	Config:       jekyllConfig,
	RedirectKeys: []string{"redirect_from"},

	Markup: Markup{
		Components: map[string]Component{
			"highlight": {Keep: everyProp, Body: Code},
			"link":      {Keep: []string{"0"}},
			"post_url":  {Keep: everyProp},
		},
	},
	Links: jekyllLinks,
}

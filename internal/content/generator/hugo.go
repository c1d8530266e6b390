package generator

// Hugo is the table for Hugo.
var Hugo = &Generator{
	Name:         "hugo",
	Config:       hugoConfig,
	RedirectKeys: []string{"aliases"},

	Markup: Markup{
		Components: map[string]Component{
			"details":   {Translate: []string{"summary", "title"}, Keep: []string{"name"}, Body: Prose},
			"figure":    {Translate: []string{"alt", "title", "caption", "attr"}},
			"gist":      {Keep: everyProp},
			"highlight": {Keep: everyProp, Body: Code},
			"instagram": {Keep: everyProp},
			"param":     {Keep: everyProp},
			"qr":        {Translate: []string{"alt", "title"}, Keep: everyProp, Body: Code},
			"ref":       {Keep: everyProp},
			"relref":    {Keep: everyProp},
			"vimeo":     {Translate: []string{"title"}, Keep: everyProp},
			"x":         {Keep: everyProp},
			"youtube":   {Translate: []string{"title"}, Keep: everyProp},
		},
	},
	Links:   hugoLinks,
	Bundles: Bundles{Searched: true, Shared: true},
}

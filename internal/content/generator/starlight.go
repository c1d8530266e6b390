package generator

// Starlight is the table for Starlight.
var Starlight = &Generator{
	Name:   "starlight",
	Config: starlightConfig,

	Markup: Markup{
		Components: map[string]Component{
			"aside":      {Translate: []string{"title"}, Keep: []string{"type", "icon"}, Body: Prose},
			"badge":      {Translate: []string{"text"}},
			"card":       {Translate: []string{"title"}, Keep: []string{"icon"}},
			"code":       {Keep: []string{"code", "meta", "mark", "ins", "del"}, Body: Code},
			"filetree":   {Body: FileList},
			"icon":       {Translate: []string{"label"}, Keep: everyProp},
			"linkbutton": {Keep: []string{"icon", "iconPlacement", "variant"}, Body: Prose},
			"linkcard":   {Translate: []string{"title", "description"}},
			"steps":      {Body: Prose},
			"tabitem":    {Translate: []string{"label"}, Keep: []string{"value", "icon"}},
		},
		Keys: []string{"banner.content", "sidebar.badge", "prev", "next"},
	},
	Links: starlightLinks,
}

package generator

// Starlight is the table for Starlight.
var Starlight = &Generator{
	Name:   "starlight",
	Config: starlightConfig,

	Markup: Markup{
		Components: map[string]Component{
			"Aside":      {Translate: []string{"title"}, Keep: []string{"type", "icon"}, Body: Prose},
			"Badge":      {Translate: []string{"text"}},
			"Card":       {Translate: []string{"title"}, Keep: []string{"icon"}},
			"Code":       {Keep: []string{"code", "meta", "mark", "ins", "del"}, Body: Code},
			"FileTree":   {Body: FileList},
			"Icon":       {Translate: []string{"label"}, Keep: everyProp},
			"LinkButton": {Keep: []string{"icon", "iconPlacement", "variant"}, Body: Prose},
			"LinkCard":   {Translate: []string{"title", "description"}},
			"Steps":      {Body: Prose},
			"TabItem":    {Translate: []string{"label"}, Keep: []string{"value", "icon"}},
		},
		Keys: []string{"banner.content", "sidebar.badge", "prev", "next"},
	},
	Links: starlightLinks,
}

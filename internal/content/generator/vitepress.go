package generator

// VitePress is the table for VitePress.
var VitePress = &Generator{
	Name:   "vitepress",
	Config: vitePressConfig,

	Markup: Markup{
		Components: map[string]Component{
			"Badge":         {Translate: []string{"text"}},
			"VPTeamMembers": {Translate: []string{"members.title", "members.desc"}, Keep: everyProp},
		},
		Keys: []string{"prev", "next"},
	},
	Links: vitepressLinks,
}

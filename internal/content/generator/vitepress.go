package generator

// VitePress is the table for VitePress.
var VitePress = &Generator{
	Name: "vitepress",
}

package generator

// Docusaurus is the table for Docusaurus.
var Docusaurus = &Generator{
	Name: "docusaurus",
}

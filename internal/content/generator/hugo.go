package generator

// Hugo is the table for Hugo.
var Hugo = &Generator{
	Name: "hugo",
}

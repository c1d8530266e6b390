package generator

// Jekyll is the table for Jekyll.
var Jekyll = &Generator{
	Name: "jekyll",
}

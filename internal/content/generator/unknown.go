package generator

// Unknown stands for any other generator, and for none. Its table has what is safe with all of them.
var Unknown = &Generator{
	Markup: markupOfAll(),
}

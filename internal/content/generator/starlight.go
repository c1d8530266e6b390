package generator

// Starlight is the table for Starlight.
var Starlight = &Generator{
	Name: "starlight",
}

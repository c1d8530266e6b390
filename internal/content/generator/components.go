package generator

import (
	"maps"
	"slices"
)

// Markup says where a generator's pages have prose outside their paragraphs.
type Markup struct {
	// Components are its stock shortcodes and tags, in lower case, and its components, with their capitals.
	Components map[string]Component
	// Keys are paths in front matter that it shows to readers, beyond the usual ones.
	Keys []string
	// AllIsMDX is set if it reads a .md file as MDX too.
	AllIsMDX bool
}

// A Component says what is prose in a shortcode, a Liquid tag, a JSX or Vue
// component, or a directive. Whatever it leaves out goes by its name and its look.
//
// A prop is named in any letter case, or by its position from 0 if it has no name.
type Component struct {
	Translate []string
	Keep      []string // "*" stands for every prop that is not in Translate
	Body      Body
}

// A Body says what stands between a component's opening and its closing.
type Body string

// The kinds of body. The zero Body goes by its look.
const (
	Prose    Body = "prose"
	Code     Body = "code"  // or data: it is kept
	FileList Body = "files" // a list in which each item is a file's name, and then prose
)

var everyProp = []string{"*"}

// markupOfAll joins the generators' tables. It is safe for any site, since they agree wherever they share a name.
func markupOfAll() Markup {
	all := Markup{Components: map[string]Component{}}
	for _, g := range All {
		maps.Copy(all.Components, g.Markup.Components)
		for _, key := range g.Markup.Keys {
			if !slices.Contains(ambiguousKeys, key) {
				all.Keys = append(all.Keys, key)
			}
		}
	}
	return all
}

// ambiguousKeys hold a label for one generator, and the name of a page for another's themes.
var ambiguousKeys = []string{"prev", "next"}

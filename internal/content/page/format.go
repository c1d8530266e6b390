package page

import (
	"html"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
)

// A Format is a kind of page file. The zero Format stands for a file that is no page.
type Format struct {
	// Extensions have no dot and are in lower case. A master and its copies may differ
	// in them. The first is stored in the name of each family, so it never changes.
	Extensions []string
	Class      Class
	Empty      string // what to write in a page that is empty on purpose, worded for an error
	Commas     bool   // a comma follows each entry of an object or a list but the last

	name       string
	file       string // the only name that its files have, if they have but one
	read       func(*reader) error
	paragraphs *paragraphSyntax // nil if the format has none
}

// A Class says what the files of a format usually are in a site.
type Class int

// The classes.
const (
	Prose  Class = iota + 1 // written by a person, and served as a web page
	Markup                  // served as a web page, and perhaps generated
	Data                    // keys and values; a link to such a file is not a link to a web page
	Nodes                   // AEM's: a tree of components, in the .content.xml of the page's folder
)

// paragraphSyntax says how a format writes a paragraph.
type paragraphSyntax struct {
	open, close string
	escape      func(typed string) string
	lineEnds    int          // how many separate it from the block above
	blockEnd    lazy.Pattern // group 1 is an offset at which a block may end
}

// formats is the only list of the formats of pages. To add one, add a row and its reader.
var formats = []Format{
	{
		name: "Markdown, MDX", Extensions: []string{"md", "mdx", "markdown", "mdown"}, read: (*reader).markdownPage,
		Class: Prose, Empty: `two lines of "---"`,
		paragraphs: &paragraphSyntax{
			escape: func(typed string) string { return typed }, lineEnds: 2,
			blockEnd: lazy.Regexp(`()(?:\r?\n(?:[ \t]*\r?\n)+\S|\s*\z)`), // what is indented belongs to the block above
		},
	},
	{
		name: "HTML", Extensions: []string{"html", "htm"}, read: (*reader).htmlPage,
		Class: Markup, Empty: `"<!-- empty -->"`,
		paragraphs: &paragraphSyntax{
			open: "<p>", close: "</p>", escape: html.EscapeString, lineEnds: 1,
			blockEnd: lazy.Regexp(`(?i)</(?:p|h[1-6]|[uod]l|table|blockquote)\s*>()`),
		},
	},
	{name: "JSON", Extensions: []string{"json", "arb"}, read: (*reader).jsonPage, Class: Data, Empty: `"{}"`, Commas: true},
	{name: "YAML", Extensions: []string{"yaml", "yml"}, read: (*reader).yamlPage, Class: Data, Empty: `"# empty"`},
	{name: "TOML", Extensions: []string{"toml"}, read: (*reader).tomlPage, Class: Data, Empty: `"# empty"`},
	{name: "gettext", Extensions: []string{"po", "pot"}, read: (*reader).gettextPage, Class: Data, Empty: `"# empty"`},
	{name: "AEM's .content.xml", Extensions: []string{"xml"}, file: docview.FileName, read: (*reader).nodesPage, Class: Nodes, Empty: `its root element`},
}

func extensionOf(name string) string { return strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")) }

// FormatOf returns the format that a file's name implies, or an extension alone with its dot.
func FormatOf(name string) Format {
	ext := extensionOf(name)
	for _, f := range formats {
		if slices.Contains(f.Extensions, ext) && (f.file == "" || path.Base(name) == f.file || name == "."+ext) {
			return f
		}
	}
	return Format{}
}

// Supported reports whether a file of this name is a page.
func Supported(name string) bool { return FormatOf(name).read != nil }

// Extensions returns those of every format of these classes, each with its dot.
func Extensions(classes ...Class) []string {
	var all []string
	for _, f := range formats {
		for _, ext := range f.Extensions {
			if slices.Contains(classes, f.Class) {
				all = append(all, "."+ext)
			}
		}
	}
	return all
}

// Paragraph returns raw, which is in the notation of [Page.Raw], as a paragraph of the format.
func (f Format) Paragraph(raw string) string {
	if f.paragraphs == nil {
		return raw
	}
	return f.paragraphs.open + raw + f.paragraphs.close
}

// formatNames lists the formats for an error.
func formatNames() string {
	names := lists.Map(formats, func(f Format) string { return f.name })
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

// Package page reads a file as properties, segments and references, and writes
// it back with other wording and every other byte as it was.
//
// It knows the formats of pages and nothing else: no disk, no site, no
// translator, and no page but the one that it is given.
package page

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/text/docview"
)

// Version rises whenever the same bytes would be cut into other segments, so
// that what was recorded by segment number can be recognised as stale.
const Version = 2

// Options adjust how a page is read.
type Options struct {
	// Keys name the values that are translated in front matter and in JSON, YAML
	// and TOML pages: a key at any depth ("title"), or a dotted path that may
	// hold wildcards ("nav.*"). Letter case is ignored. Nil means the usual ones,
	// and so does a list in which each key has "+" (translate it too) or "-" (never) before it.
	// One that ends in a wildcard names only the values that are prose.
	Keys []string
	// Strings says that the page holds a site's own strings, so that its prose is none of its Properties.
	Strings bool
	// Languages are the site's, as its settings and file names spell them. The master's is first.
	Languages []string
	like      []guesses // see Like
	// Generator builds the site. Nil means [generator.Unknown].
	Generator *generator.Generator
	// Headings are the rules for ids that the site's config sets. Nil means the generator's usual ones.
	Headings *generator.Headings
	// Components, by name in lower case, override what is known of shortcodes, tags and components.
	Components map[string]generator.Component
	// Timing says when the page at a site path is built. Nil means as by an unknown generator.
	Timing func(name string, properties Properties) generator.Timing
	// Rules say which properties of an AEM page are translated. Nil means the usual ones.
	Rules *Rules
	// Node is the repository path by which Rules judge the page. For a copy it is its master's, so that both are cut alike.
	Node string

	allProse bool // see AllAsProse
}

// A Page is a parsed file. Nothing changes it, so goroutines may share it;
// callers must leave its slices, and those its methods return, alone.
type Page struct {
	Name   string
	Source []byte
	Properties
	Segments []Segment // in file order, never overlapping

	memos          *memos
	opts           Options
	eol            string
	blocks         []Block
	references     []Reference
	headings       []heading // of Markdown
	languages      []slot    // where the language property is written
	direction      span      // the ltr or rtl of <html dir>
	calls          []placedCall
	bodies         []span // of components, that are kept
	doubts         []Doubt
	wordless       map[int]Segment // by start: the headings, items and the like that have nothing to translate
	tableMarks     []tableMark     // in file order
	unclosedFences int
	nodes          *docview.Document

	catalog         *catalog // nil unless the page is keys and values
	gettext         *Gettext
	groups          []Group
	guesses         guesses
	rootKey         *slot  // see RootKey
	arbLocale       *slot  // the value of @@locale
	languageNames   []slot // see isLanguageName
	menuIdentifiers []edit // what a copy gains; see findMenuParents
}

// A Kind says what a segment or a block is.
type Kind string

// The kinds of segment.
const (
	Field     Kind = "field" // a translated value; Key is its path, such as "faq[0].title"
	Prop      Kind = "prop"  // of a tag that is in no sentence; Key is its name, or else its position
	Heading   Kind = "heading"
	Paragraph Kind = "paragraph"
	ListItem  Kind = "item"
	Quote     Kind = "quote"
	Cell      Kind = "cell"
)

// The kinds of block that are not segments.
const (
	Property Kind = "property" // a key with a value that is not translated
	Verbatim Kind = "verbatim" // code, a shortcode, raw HTML, a link definition, an import, a comment
)

// A Segment is a stretch of prose that is translated as one.
type Segment struct {
	Kind       Kind
	Key        string
	Depth      int  // a heading's level, or a list's or quote's nesting, from 1
	Number     int  // of an item in a numbered list, else 0
	Continued  bool // it is a further paragraph of a list's item
	Line       int
	Start, End int // the bytes that are replaced when Text changes
	Text       Text

	form form
}

// A Block is a piece of the page's content: a segment, or something that is not
// prose and still goes live.
type Block struct {
	Start, End int // for a Property, its key and its value
	Line       int
	Segment    int // -1 if it is not one
	Kind       Kind
	Key        string
	Label      string // what to call it, where its key means nothing to a person
	Value      string // a Property's value, unquoted
	Front      bool   // it is in the front matter
	TagEnd     int    // for a part of a tag or a fence that is cut at its props, where the whole ends
	Prominence Prominence

	typed string // see rawNodeBlock
}

// Blocks returns the page's content in file order. Only pure syntax, such as
// list markers and a table's pipes, is in no block.
func (p *Page) Blocks() []Block { return p.blocks }

// References returns every link and asset in file order. A reference link
// counts once, at its definition.
func (p *Page) References() []Reference { return p.references }

// Options returns those that the page was read with. Their Generator is never nil.
func (p *Page) Options() Options { return p.opts }

// LineEnd returns the line end that the page uses.
func (p *Page) LineEnd() string { return p.eol }

// An Error says why a file is not a page.
type Error struct {
	File    string
	Line    int
	Message string // the cause, then the remedy
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message) }

// Parse reads a page in the format that its name implies. The page keeps src,
// which must not change afterwards. Any error is an *Error.
func Parse(name string, src []byte, opts Options) (p *Page, err error) {
	defer func() { // a page that trips one of the parsers must stop only itself
		if fault := recover(); fault != nil {
			p, err = nil, &Error{File: name, Line: 1, Message: fmt.Sprintf("signoff could not read this page (%v); please report it, with the page", fault)}
		}
	}()
	return read(name, src, opts)
}

func read(name string, src []byte, opts Options) (*Page, error) {
	opts.Keys, opts.Generator = slices.Clone(opts.Keys), cmp.Or(opts.Generator, generator.Unknown)
	r := newReader(name, src, opts)
	format := FormatOf(name)
	if format.read == nil {
		return nil, r.errorAt(0, "this kind of file is not a page; use %s", formatNames())
	}
	if err := r.checkBytes(); err != nil {
		return nil, err
	}
	if err := format.read(r); err != nil || r.err != nil {
		return nil, cmp.Or(r.err, err)
	}
	return r.finish(), nil
}

// Renamed returns the page as it is read under another name of the same format.
func (p *Page) Renamed(name string) *Page {
	renamed := *p
	renamed.Name = name
	return &renamed
}

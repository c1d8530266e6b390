package page

import (
	"slices"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/text/lists"
)

// Text is prose with opaque inline codes. Escapes and entities are decoded and
// white space is collapsed, so rewrapping a paragraph leaves its Text as it was.
// The zero Text is empty, and no method changes one.
type Text struct {
	parts []part // properly nested; no two runs of words in a row
}

type role uint8

const (
	words  role = iota
	opens       // a paired code's opening
	closes      // its closing, with the same *Code
	alone       // a code that encloses nothing
)

type part struct {
	role  role
	words string
	code  *Code
}

// markup returns how a code's part is written, or "" for words.
func (p part) markup() string {
	switch p.role {
	case words:
		return ""
	case closes:
		return p.code.Close
	}
	return p.code.Open
}

// A CodeKind says what an inline code stands for.
type CodeKind string

// The kinds of inline code.
const (
	BoldCode        CodeKind = "bold"
	ItalicCode      CodeKind = "italics"
	StrikeCode      CodeKind = "strikethrough"
	LinkCode        CodeKind = "link"
	ImageCode       CodeKind = "image"   // encloses the alt text, if there is any
	TitleCode       CodeKind = "title"   // encloses the title of the Markdown link or image before it
	PropCode        CodeKind = "prop"    // encloses the value of a prop of the tag before it
	LiteralCode     CodeKind = "code"    // a code span, or an element such as <code>
	AddressCode     CodeKind = "address" // an autolink or a bare URL
	TagCode         CodeKind = "tag"     // other HTML or JSX
	ShortcodeCode   CodeKind = "shortcode"
	PlaceholderCode CodeKind = "placeholder"
	ChoiceCode      CodeKind = "choice" // the syntax of an ICU plural or select
	FootnoteCode    CodeKind = "footnote"
	EmojiCode       CodeKind = "emoji" // one that is written by name, as :tada:
	MathCode        CodeKind = "formula"
	BreakCode       CodeKind = "line break"
)

// A Code is a piece of inline markup, as the file spells it.
type Code struct {
	Kind  CodeKind
	Open  string
	Close string // empty unless the code encloses words
	URL   string // decoded; for a reference link, its definition's

	// How a PropCode's value is written.
	quoting syntax
	look    look
}

func (c Code) isEmphasis() bool {
	return c.Close != "" && strings.Trim(c.Open, "*_~") == ""
}

// isControl reports whether a code that encloses nothing still opens, divides or
// closes something, so that it cannot change places with another such.
func (c Code) isControl() bool {
	if c.Close != "" || c.Kind != TagCode && c.Kind != ShortcodeCode {
		return c.Kind == ChoiceCode
	}
	t := parseTag(c.Open)
	return t.closing || isStatement(c.Open) || c.Kind == TagCode && t.opensElement() || goControl[t.name]
}

var goControl = set("if else end range with")

// Codes returns the codes in the order of their ids in XML.
func (t Text) Codes() []Code { return lists.Map(t.codes(), func(c *Code) Code { return *c }) }

func (t Text) codes() []*Code {
	var codes []*Code
	for _, p := range t.parts {
		if p.role == opens || p.role == alone {
			codes = append(codes, p.code)
		}
	}
	return codes
}

// Equal reports whether both have the same words and the same codes.
func (t Text) Equal(u Text) bool {
	return slices.EqualFunc(t.parts, u.parts, func(a, b part) bool {
		return a.role == b.role && a.words == b.words && (a.code == nil || *a.code == *b.code)
	})
}

// Plain returns the words alone. A code that encloses nothing parts the words
// around it as a space does.
func (t Text) Plain() string {
	return t.flatten(func(*Code) string { return " " })
}

// label returns the text as a title is shown, with its code spans.
func (t Text) label() string {
	return t.withoutAsides().flatten(func(c *Code) string {
		if c.Kind == LiteralCode || c.Kind == AddressCode {
			return c.content()
		}
		return " "
	})
}

// size is about how many bytes the text takes when it is written.
func (t Text) size() (n int) {
	const usualCode = 8
	for _, p := range t.parts {
		n += len(p.words) + usualCode
	}
	return n
}

// isBare reports whether the text is words alone, as a builder leaves them. Most are, and need not be built again.
func (t Text) isBare() bool {
	if len(t.parts) != 1 || t.parts[0].role != words {
		return false
	}
	s := t.parts[0].words
	return s != "" && s[0] != ' ' && s[len(s)-1] != ' ' && collapsedLength(s) == len(s)
}

// collapsedLength measures the start of s that has no white space but single spaces.
func collapsedLength(s string) int {
	var before uint8
	for i := range len(s) {
		class := spaceClasses[s[i]]
		if class&(before|mayStartSpace) != 0 && spaceAt(s, i) > 0 {
			return i
		}
		before = class
	}
	return len(s)
}

const plainSpace, mayStartSpace = 1, 2

// spaceClasses spares the processor a wrong guess at the end of each word.
var spaceClasses = [256]uint8{
	' ': plainSpace, '\t': mayStartSpace, '\n': mayStartSpace, '\v': mayStartSpace, '\f': mayStartSpace, '\r': mayStartSpace,
	0xc2: mayStartSpace, 0xe2: mayStartSpace,
}

func (t Text) flatten(show func(*Code) string) string {
	if t.isBare() {
		return t.parts[0].words
	}
	b := builder{run: make([]byte, 0, t.size())}
	for _, p := range t.parts {
		switch {
		case p.role == words:
			b.words(p.words)
		case p.role == alone:
			b.words(show(p.code))
		case p.code.Kind == ImageCode || p.code.isAside():
			b.words(" ")
		}
	}
	if flat := b.text(); len(flat.parts) > 0 {
		return flat.parts[0].words
	}
	return ""
}

func (t Text) hasWords() bool {
	return slices.ContainsFunc(t.parts, func(p part) bool {
		return strings.ContainsFunc(p.words, isWordRune)
	})
}

func isWordRune(c rune) bool { return unicode.IsLetter(c) || unicode.IsNumber(c) }

// mapCodes returns the text with each code replaced by f's, which must be as
// paired as the one it replaces.
func (t Text) mapCodes(f func(*Code) Code) Text {
	if len(t.parts) == 1 && t.parts[0].role == words {
		return t
	}
	parts := slices.Clone(t.parts)
	var open []*Code
	for i := range parts {
		switch p := &parts[i]; p.role {
		case opens:
			p.code = new(f(p.code))
			open = append(open, p.code)
		case closes:
			p.code, open = open[len(open)-1], open[:len(open)-1]
		case alone:
			p.code = new(f(p.code))
		}
	}
	return Text{parts}
}

// A builder makes a Text, collapsing white space and dropping it at both ends
// and around line breaks.
type builder struct {
	parts []part
	run   []byte // words that are not yet a part
}

func (b *builder) words(s string) {
	for s != "" {
		n := spaceAt(s, 0)
		if n == 0 {
			n = collapsedLength(s)
			b.run = append(b.run, s[:n]...)
		} else if len(b.run) > 0 && b.run[len(b.run)-1] != ' ' || len(b.run) == 0 && !b.atLineStart() {
			b.run = append(b.run, ' ')
		}
		s = s[n:]
	}
}

// spaceAt returns the size of the collapsible space at s[i], which includes
// everything that some program takes for the end of a line.
func spaceAt(s string, i int) int {
	switch c := s[i]; {
	case c > ' ' && c != 0xc2 && c != 0xe2:
		return 0
	case c == ' ' || '\t' <= c && c <= '\r':
		return 1
	case strings.HasPrefix(s[i:], "\u0085"):
		return 2
	case strings.HasPrefix(s[i:], "\u2028"), strings.HasPrefix(s[i:], "\u2029"):
		return 3
	}
	return 0
}

func (b *builder) atLineStart() bool {
	return len(b.parts) == 0 || b.parts[len(b.parts)-1].endsLine()
}

func (p part) endsLine() bool {
	return p.role == alone && p.code.Kind == BreakCode && strings.Contains(p.code.Open, "\n")
}

func (b *builder) flush(trim bool) {
	if n := len(b.run); trim && n > 0 && b.run[n-1] == ' ' {
		b.run = b.run[:n-1]
	}
	if len(b.run) > 0 {
		b.parts = append(b.parts, part{words: string(b.run)})
		b.run = b.run[:0]
	}
}

func (b *builder) add(p part) {
	if p.role == words {
		b.words(p.words)
		return
	}
	if b.parts == nil { // a code is mostly one of a pair, with words around and in it
		b.parts = make([]part, 0, 5)
	}
	b.flush(p.endsLine())
	b.parts = append(b.parts, p)
}

func (b *builder) alone(c Code) { b.add(part{role: alone, code: &c}) }

// pair adds a code around whatever inside adds.
func (b *builder) pair(c Code, inside func()) {
	b.add(part{role: opens, code: &c})
	inside()
	b.add(part{role: closes, code: &c})
}

func (b *builder) text() Text {
	b.flush(true)
	return Text{b.parts}
}

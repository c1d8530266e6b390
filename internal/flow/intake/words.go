package intake

import (
	"bytes"
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/frontmatter"
)

// words are a page's prose, and its code and components.
type words struct {
	prose, code string
	source      []byte // nil if it is no page
}

// wordsOf takes a file that could not be parsed for prose.
func wordsOf(p *page.Page, source []byte) *words {
	if p == nil {
		return &words{prose: string(source)}
	}
	var prose, code strings.Builder
	for _, b := range p.Blocks() {
		if b.Segment >= 0 {
			prose.WriteString(p.Segments[b.Segment].Text.Plain())
		} else if b.Kind == page.Verbatim && !b.Front {
			code.Write(p.Source[b.Start:b.End])
		}
	}
	return &words{prose.String(), code.String(), source}
}

// readEarlier returns the words of an earlier version of the page at a site path, or false if its prose is plainly another.
// Most commits either reword a page or change only its front matter, and neither needs its body parsed.
func (w *words) readEarlier(name string, source []byte, opts page.Options) (was *words, mayMatch bool) {
	read := func(source []byte) *words {
		parsed, _ := page.Parse(name[1:], source, opts)
		return wordsOf(parsed, source)
	}
	if !slices.Contains(page.FormatOf(name).Extensions, "md") {
		return read(source), true
	}
	front, _ := frontmatter.Find(source) // a broken one is not read below
	ownFront, _ := frontmatter.Find(w.source)
	if front.Body > 0 && ownFront.Body > 0 && bytes.Equal(source[front.Body:], w.source[ownFront.Body:]) {
		if theirs, own := read(slices.Clip(source[:front.Body])), read(slices.Clip(w.source[:ownFront.Body])); theirs.source != nil && own.source != nil && haveSameLetters(theirs.prose, own.prose) {
			return &words{w.prose, w.code, source}, true
		}
	}
	if cannotSay(source, w.prose) {
		return nil, false
	}
	return read(source), true
}

// haveSameLetters reports whether two texts differ in nothing but spaces and punctuation.
func haveSameLetters(a, b string) bool {
	for a != "" || b != "" {
		x, m := utf8.DecodeRuneInString(a)
		y, n := utf8.DecodeRuneInString(b)
		switch {
		case x == y:
			a, b = a[m:], b[n:]
		case a != "" && !isLetter(x):
			a = a[m:]
		case b != "" && !isLetter(y):
			b = b[n:]
		default:
			return false
		}
	}
	return true
}

func isLetter(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || r > unicode.MaxLatin1 && unicode.IsMark(r)
}

// cannotSay reports whether a Markdown file lacks the letters of some prose, in their order, so that its own prose
// must be another. It takes far less work than to parse the file, and false proves nothing.
func cannotSay(markdown []byte, prose string) bool {
	rest := markdown
	for _, r := range prose {
		if next, size := utf8.DecodeRune(rest); next == r {
			rest = rest[size:]
		} else if isLetter(r) {
			at := bytes.IndexRune(rest, r)
			if at < 0 {
				return spellsOutLetters(markdown)
			}
			rest = rest[at+utf8.RuneLen(r):]
		}
	}
	return false
}

// spellsOutLetters reports whether a Markdown file has each letter as itself, and none as an entity or as an escape in its front matter.
func spellsOutLetters(markdown []byte) bool {
	for _, escape := range []string{`\u`, `\U`, `\x`} {
		if bytes.Contains(markdown, []byte(escape)) {
			return false
		}
	}
	for _, after := range bytes.Split(markdown, []byte("&"))[1:] {
		const longestEntity = 40
		meant := html.UnescapeString("&" + string(after[:min(len(after), longestEntity)]))
		if first, _ := utf8.DecodeRuneInString(meant); isLetter(first) {
			return false
		}
	}
	return utf8.Valid(markdown)
}

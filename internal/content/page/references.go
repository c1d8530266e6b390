package page

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/language"
)

// A ReferenceKind says how a page uses an address.
type ReferenceKind string

// The kinds of reference.
const (
	Link  ReferenceKind = "link"  // a reader may follow it
	Asset ReferenceKind = "asset" // it is part of the page: an image, a style sheet, a download

	// Only AEM's pages have these.
	Fragment ReferenceKind = "fragment" // an experience fragment or a content fragment that the page shows
	Template ReferenceKind = "template" // its template, or a fragment's model
)

// A Reference is an address in a page.
type Reference struct {
	Kind       ReferenceKind
	URL        string // with escapes and entities decoded
	Start, End int    // the address as it is written
	Line       int
	Key        string // in an AEM page, the property that has it; see [SplitKey]
}

// A target is an address within a piece of markup.
type target struct {
	span
	kind ReferenceKind
	url  string
}

// addReferences adds targets that were found in the markup at offset.
func (r *reader) addReferences(offset int, targets ...target) {
	for _, t := range targets {
		if isMedia(t.url) && siteOf(t.url) == "" { // a link to the site's own file is broken without it
			t.kind = Asset
		}
		if t.url != "" {
			r.page.references = append(r.page.references, Reference{Kind: t.kind, URL: t.url, Start: offset + t.start, End: offset + t.end})
		}
	}
}

// addTagReferences adds the addresses in any tags and shortcodes within s.
func (r *reader) addTagReferences(s span) {
	for at := s.start; at < s.end; {
		n := templateTag(r.src[at:s.end])
		if r.src[at] == '<' {
			n = jsxLength(r.src[at:min(s.end, at+4*maxTag)])
		}
		if n > 0 {
			r.addReferences(at, parseTag(r.text(span{at, at + n})).targets()...)
		}
		at += max(n, 1)
	}
}

// MapURLs returns the text with each address replaced by f's. A reference link
// stays as it is, because its address is in a definition: see Page.References.
func (t Text) MapURLs(f func(string) string) Text {
	return t.mapCodes(func(c *Code) Code { return c.mapURLs(f) })
}

var (
	destinationEscaper = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C", "\n", "%0A", "|", "%7C")
	addressEscaper     = strings.NewReplacer(" ", "%20", `"`, "%22", "'", "%27", "<", "%3C", ">", "%3E", "\n", "%0A")
)

func (c Code) mapURLs(f func(string) string) Code {
	mapped := c
	for _, t := range slices.Backward(c.targets()) {
		url := f(t.url)
		if url == t.url {
			continue
		}
		if t.url == c.URL {
			mapped.URL = url
		}
		switch {
		case hasTemplate(url):
		case c.isBracketed():
			url = destinationEscaper.Replace(url)
		default:
			url = addressEscaper.Replace(url)
		}
		if n := len(c.Open); t.start < n {
			mapped.Open = mapped.Open[:t.start] + url + mapped.Open[t.end:]
		} else {
			mapped.Close = mapped.Close[:t.start-n] + url + mapped.Close[t.end-n:]
		}
	}
	return mapped
}

// targets returns the addresses that are written in Open+Close.
func (c Code) targets() []target {
	raw := c.Open + c.Close
	switch {
	case c.Kind == AddressCode:
		start := strings.Index(raw, c.content())
		return []target{{span{start, start + len(c.content())}, Link, c.URL}}
	case c.isBracketed():
		if i := strings.Index(raw, "]("); i >= 0 && (strings.HasSuffix(raw, ")") || strings.Trim(raw[:i], "![ \t") == "") {
			return []target{markdownTarget(raw, i+len("]("), c.Kind)}
		}
	case c.Kind == ShortcodeCode || c.isTag():
		return parseTag(raw).targets()
	}
	return nil
}

// withURL returns the code with its URL set to the first address written in it.
func (c Code) withURL() Code {
	if targets := c.targets(); len(targets) > 0 {
		c.URL = targets[0].url
	}
	return c
}

func markdownTarget(raw string, from int, of CodeKind) target {
	s := destination(raw, from)
	t := target{s, Link, decodeMarkdown(raw[s.start:s.end])}
	if of == ImageCode {
		t.kind = Asset
	}
	return t
}

// destination finds the Markdown link destination at or after raw[from].
func destination(raw string, from int) span {
	for from < len(raw) && (isSpace(raw[from]) || raw[from] == '>') {
		from++
	}
	angled := strings.HasPrefix(raw[from:], "<")
	if angled {
		from++
	}
	depth := 0
	for i := from; i < len(raw); i++ {
		switch c := raw[i]; {
		case c == '\\' && i+1 < len(raw) && isPunct(raw[i+1]):
			i++
		case c == '{':
			i += max(templateTag(raw[i:])-1, 0)
		case angled && c == '>', !angled && (isSpace(c) || c == ')' && depth == 0):
			return span{from, i}
		case c == '(':
			depth++
		case c == ')':
			depth--
		}
	}
	return span{from, len(raw)}
}

var mediaExtensions = set(".png .jpg .jpeg .gif .svg .webp .avif .ico .bmp .tif .tiff .mp4 .webm .mov .mp3 .ogg .wav .vtt .pdf .zip .docx .xlsx .pptx .csv .ics .epub")

func isMedia(url string) bool {
	if i := strings.IndexAny(url, "?#"); i >= 0 {
		url = url[:i]
	}
	return mediaExtensions[strings.ToLower(path.Ext(url))]
}

func set(list string) map[string]bool {
	members := map[string]bool{}
	for name := range strings.FieldsSeq(list) {
		members[name] = true
	}
	return members
}

// Localised returns the source with any language property and direction set for tag, unless
// tag is empty, and with each link but no asset led where link says, unless that
// is nil. Only the start of an address is rewritten, so the rest keeps its escapes.
func (p *Page) Localised(tag string, link func(url string) string) []byte {
	var languages []edit
	if tag != "" {
		languages = p.languageEdits(tag)
	}
	edits, done := slices.Clip(languages), 0
	for _, r := range p.references {
		if link == nil || r.Kind != Link || r.Start < done ||
			slices.ContainsFunc(languages, func(e edit) bool { return e.start < r.End && r.Start < e.end }) {
			continue
		}
		from, to := r.URL, link(r.URL)
		for from != "" && to != "" && from[len(from)-1] == to[len(to)-1] {
			from, to = from[:len(from)-1], to[:len(to)-1]
		}
		if strings.HasPrefix(string(p.Source[r.Start:r.End]), from) {
			edits, done = append(edits, edit{span{r.Start, r.Start + len(from)}, to}), r.End
		}
	}
	return splice(p.Source, edits)
}

func (p *Page) languageEdits(tag string) []edit {
	var edits []edit
	for _, s := range p.languages {
		if said, ok := p.languageInCopy(s, tag); ok {
			if p.nodes != nil {
				said = strings.ReplaceAll(said, "-", "_") // Java's spelling
			}
			edits = append(edits, edit{s.span, s.form.quote(said, p.eol)})
		}
	}
	if s := p.direction; s.start < s.end {
		want := "ltr"
		if RightToLeft(tag) {
			want = "rtl"
		}
		if !strings.EqualFold(string(p.Source[s.start:s.end]), want) {
			edits = append(edits, edit{s, want})
		}
	}
	return edits
}

var rightToLeftScripts = set("Adlm Arab Aran Hebr Mand Nkoo Rohg Samr Syrc Thaa")

// RightToLeft reports whether a language is written from right to left.
func RightToLeft(tag string) bool {
	script, _ := language.Make(tag).Script()
	return rightToLeftScripts[script.String()]
}

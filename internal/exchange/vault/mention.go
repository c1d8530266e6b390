package vault

import (
	"bytes"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/signoff/signoff/internal/content/page"
)

// A mention is one file's naming of another.
type mention struct {
	style style
	text  string
	line  int
}

// A style is a set of rules for finding what is named.
type style int

const (
	address  style = iota // a URL
	pageName              // Hugo's ref and relref, Liquid's link and post_url
	fragment              // an include
	module                // an import
)

// A syntax's one matching group is the name.
type syntax struct {
	style style
	*regexp.Regexp
}

const quoted = "(?:\"([^\"\\n]+)\"|'([^'\\n]+)'|`([^`\\n]+)`"

// Generators expand these even in a code block, so they are sought in the whole file.
var templates = sync.OnceValue(func() []syntax {
	const hugo, liquid, name = `\{\{[<%]\s*`, `\{%-?\s*`, quoted + `|([^\s"'=>%]+)(?:\s|[>%]\}))`
	return []syntax{
		{pageName, regexp.MustCompile(hugo + `(?:rel)?ref\s+(?:(?:[^}]*\s)?path\s*=\s*)?` + name)},
		{fragment, regexp.MustCompile(hugo + `(?i:include|include[-_]\w+|readfile)\s+(?:(?:[^}]*\s)?(?:file|path|page|src)\s*=\s*)?` + name)},
		{fragment, regexp.MustCompile(liquid + `(?:include|include_relative|include_cached|render)\s+` + name)},
		{pageName, regexp.MustCompile(liquid + `(?:link|post_url)\s+` + name)},
		{address, regexp.MustCompile(`\{\{-?\s*` + quoted + `)\s*\|\s*(?:relative_url|absolute_url|url)\b`)},
	}
})

var (
	imports = lazySyntax(module, `(?m)^\s*(?:import\s*|(?:import|export)\b[^;"'`+"`"+`]*?\bfrom\s*)`+quoted+`)`)
	styles  = lazySyntax(address, `(?:url\(\s*|@import\s+)`+quoted+`)|url\(\s*([^\s"')]+)`)
	inert   = lazySyntax(address, `(?s)\{%-?\s*raw\s*-?%\}.*?endraw|\{%-?\s*comment\s*-?%\}.*?endcomment`)
	baseURL = lazySyntax(address, `^(?:\{\{-?\s*site\.(?:base)?url\s*-?\}\})+`)
)

func lazySyntax(s style, expr string) func() syntax {
	return sync.OnceValue(func() syntax { return syntax{s, regexp.MustCompile(expr)} })
}

var scriptExtensions = []string{".js", ".jsx", ".mjs", ".ts", ".tsx"}

func mayRefer(file string) bool {
	ext := strings.ToLower(path.Ext(file))
	return page.Supported(file) || ext == ".css" || ext == ".liquid" || slices.Contains(scriptExtensions, ext)
}

// mentions returns what it can find even in a page that has a fault.
func mentions(file string, src []byte) (found []mention, fault *page.Error) {
	switch ext := strings.ToLower(path.Ext(file)); {
	case ext == ".css":
		return styles().find(src, 1), nil
	case slices.Contains(scriptExtensions, ext):
		return imports().find(src, 1), nil
	case ext == ".liquid":
		file += ".html"
	}
	live := inert().ReplaceAllFunc(src, func(text []byte) []byte {
		return bytes.Repeat([]byte("\n"), bytes.Count(text, []byte("\n")))
	})
	for _, s := range templates() {
		found = append(found, s.find(live, 1)...)
	}
	p, err := page.Parse(file, src, page.Options{})
	if err != nil {
		fault, _ = errors.AsType[*page.Error](err)
		return found, fault
	}
	templated := found
	for _, r := range p.References() {
		// An include's src="…" is not a URL as well.
		if !slices.ContainsFunc(templated, func(m mention) bool { return m.style != address && m.line == r.Line && m.text == r.URL }) {
			found = append(found, mention{address, baseURL().ReplaceAllString(r.URL, ""), r.Line})
		}
	}
	for _, b := range p.Blocks() {
		text := p.Source[b.Start:b.End]
		if b.Kind == page.Verbatim && (bytes.HasPrefix(text, []byte("import")) || bytes.HasPrefix(text, []byte("export"))) {
			found = append(found, imports().find(text, b.Line)...)
		}
	}
	return found, nil
}

func (s syntax) find(src []byte, line int) (found []mention) {
	counted := 0
	for _, groups := range s.FindAllSubmatchIndex(src, -1) {
		for i := 2; i < len(groups); i += 2 {
			if start := groups[i]; start >= 0 {
				line, counted = line+bytes.Count(src[counted:start], []byte("\n")), start
				found = append(found, mention{s.style, string(src[start:groups[i+1]]), line})
			}
		}
	}
	return found
}

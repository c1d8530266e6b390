package vault

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/lazy"
)

// A mention is a place where one file names another.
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
	style   style
	pattern lazy.Pattern
}

const (
	quoted   = "(?:\"([^\"\\n]+)\"|'([^'\\n]+)'|`([^`\\n]+)`"
	hugo     = `\{\{[<%]\s*`
	liquid   = `\{%-?\s*`
	argument = quoted + `|([^\s"'=>%]+)(?:\s|[>%]\}))`
)

// Generators expand these even in a code block, so they are sought in the whole file.
var templates = []syntax{
	{pageName, lazy.Regexp(hugo + `(?:rel)?ref\s+(?:(?:[^}]*\s)?path\s*=\s*)?` + argument)},
	{fragment, lazy.Regexp(hugo + `(?i:include|include[-_]\w+|readfile)\s+(?:(?:[^}]*\s)?(?:file|path|page|src)\s*=\s*)?` + argument)},
	{fragment, lazy.Regexp(liquid + `(?:include|include_relative|include_cached|render)\s+` + argument)},
	{pageName, lazy.Regexp(liquid + `(?:link|post_url)\s+` + argument)},
	{address, lazy.Regexp(`\{\{-?\s*` + quoted + `)\s*\|\s*(?:relative_url|absolute_url|url)\b`)},
}

var (
	imports = syntax{module, lazy.Regexp(`(?m)^\s*(?:import\s*|(?:import|export)\b[^;"'` + "`" + `]*?\bfrom\s*)` + quoted + `)`)}
	styles  = syntax{address, lazy.Regexp(`(?:url\(\s*|@import\s+)` + quoted + `)|url\(\s*([^\s"')]+)`)}
	inert   = lazy.Regexp(`(?s)\{%-?\s*raw\s*-?%\}.*?endraw|\{%-?\s*comment\s*-?%\}.*?endcomment`)
	baseURL = lazy.Regexp(`^(?:\{\{-?\s*site\.(?:base)?url\s*-?\}\})+`)
)

var scriptExtensions = []string{".js", ".jsx", ".mjs", ".ts", ".tsx"}

func mayRefer(file string) bool {
	ext := strings.ToLower(path.Ext(file))
	return page.Supported(file) || ext == ".css" || ext == ".liquid" || slices.Contains(scriptExtensions, ext)
}

// mentions returns what it can find even in a page that has a fault.
func mentions(file string, src []byte) (found []mention, fault *page.Error) {
	switch ext := strings.ToLower(path.Ext(file)); {
	case ext == ".css":
		return styles.find(src, 1), nil
	case slices.Contains(scriptExtensions, ext):
		return imports.find(src, 1), nil
	case ext == ".liquid":
		file += ".html"
	}
	live := inert().ReplaceAllFunc(src, func(text []byte) []byte {
		return bytes.Repeat([]byte("\n"), bytes.Count(text, []byte("\n")))
	})
	for _, s := range templates {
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
			found = append(found, imports.find(text, b.Line)...)
		}
	}
	return found, nil
}

func (s syntax) find(src []byte, line int) (found []mention) {
	counted := 0
	for _, groups := range s.pattern().FindAllSubmatchIndex(src, -1) {
		for i := 2; i < len(groups); i += 2 {
			if start := groups[i]; start >= 0 {
				line += bytes.Count(src[counted:start], []byte("\n"))
				counted = start
				found = append(found, mention{s.style, string(src[start:groups[i+1]]), line})
			}
		}
	}
	return found
}

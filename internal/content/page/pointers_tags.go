package page

import (
	"bytes"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/text/lazy"
)

// A pointerSyntax is one way to name a file that is no link of Markdown or HTML.
type pointerSyntax struct {
	of      generator.Syntax
	form    PointerForm
	hint    string       // is in any page that uses it
	pattern lazy.Pattern // the first group that matches is the path
	// inCode is set where the generator acts before it reads the Markdown, and so within code too.
	inCode bool
}

var pointerSyntaxes = []pointerSyntax{
	{generator.LiquidTags, ProjectPointer, "{%", lazy.Regexp(`\{%-?\s*link\s+([^{}%\n]+?)\s*-?%\}`), true},
	{generator.LiquidTags, PostPointer, "post_url", lazy.Regexp(`\{%-?\s*post_url\s+([^{}%\s]+?)\s*-?%\}`), true},
	{generator.LiquidTags, NestedPointer, "include_relative", lazy.Regexp(`\{%-?\s*include_relative\s+([^{}%\s]+)\s`), true},
	{generator.Modules, ImportPointer, "import", lazy.Regexp(`(?m)^[ \t]*import\s*(?:[\w$*{][\w$*{},\s]*?\bfrom\s*)?["'](?:[\w!-]*!)?(\.\.?/[^"'\n]+)["']`), false},
	{generator.Modules, ImportPointer, "export", lazy.Regexp(`(?m)^export\s*[*{][\w$*{},\s]*?\bfrom\s*["'](\.\.?/[^"'\n]+)["']`), false},
	{generator.Modules, ImportPointer, "require(", lazy.Regexp("\\brequire\\(\\s*[\"'`](?:[\\w!-]*!)?(\\.\\.?/[^\"'`$\n]+)[\"'`]"), false},
	{generator.Modules, ImportPointer, "import(", lazy.Regexp(`\bimport\(\s*["'](\.\.?/[^"'\n]+)["']`), false},
	{generator.VueIncludes, ImportPointer, "<<<", lazy.Regexp(`(?m)^[ \t]*<<<[ \t]*([^\s@/#{\[<][^\s#{\[]*)`), false},
	{generator.VueIncludes, ImportPointer, "@include:", lazy.Regexp(`<!--\s*@include:\s*([^\s@/#{][^\s#{]*?)(?:[#{]\S*?)?\s*-->`), true},
	{generator.PythonSnippets, SnippetPointer, "8<", lazy.Regexp(`(?m)^[ \t]*-+8<-+[ \t]+["']([^"':\n]+)(?::[\w:,-]*)?["']`), true},
	{generator.PythonSnippets, ImportPointer, "{%", lazy.Regexp(`\{%\s*include(?:-markdown)?\s+["'](\.\.?/[^"'*\n]+)["']`), true},
	{generator.PythonSnippets, FragmentPointer, "{%", lazy.Regexp(`\{%\s*include(?:-markdown)?\s+["']([^."'*\n][^"'*\n]*)["']`), true},
	{generator.LiquidTags, PartialPointer, "include", lazy.Regexp(`\{%-?\s*include(?:_cached)?\s+["']?([^{}%\s"']+)["']?\s`), true},
	{generator.HugoRefs, FragmentPointer, "{{", lazy.Regexp(`\{\{[<%]\s*(?i:include(?:[-_]\w+)?|readfile)\s+(?:(?:[^}]*\s)?(?:file|path|page|src)\s*=\s*)?["\x60]([^"\x60\n]+)["\x60]`), true},
	{generator.Modules, FragmentPointer, "import", lazy.Regexp(`(?m)^[ \t]*import\s*[\w$*{][\w$*{},\s]*?\bfrom\s*["'](?:[\w!-]*!)?((?:@site|@|~)/[^"'\n]+)["']`), false},
	{generator.VueIncludes, FragmentPointer, "<<<", lazy.Regexp(`(?m)^[ \t]*<<<[ \t]*(@/[^\s#{\[]+)`), false},
	{generator.VueIncludes, FragmentPointer, "@include:", lazy.Regexp(`<!--\s*@include:\s*(@/[^\s#{]+?)(?:[#{]\S*?)?\s*-->`), true},
	{generator.OtherIncludes, ImportPointer, "[!", lazy.Regexp(`(?i)\[!include\s*\[[^\]\n]*\]\(([^~/)\s][^)\s]*)\)\s*\]`), false},
	{generator.OtherIncludes, ImportPointer, "{{#", lazy.Regexp(`\{\{#include\s+([^/\s:}][^\s:}]*)`), true},
}

var (
	hugoRef    = lazy.Regexp(`\{\{[<%]\s*(?:rel)?ref\s`)
	rawLiquid  = lazy.Regexp(`(?s)\{%-?\s*raw\s*-?%\}.*?(?:endraw|\z)|\{%-?\s*comment\s*-?%\}.*?(?:endcomment|\z)`)
	fenceLine  = lazy.Regexp("^[ \t>]*(?:```|~~~)")
	idAfterTag = lazy.Regexp(`^#([\pL\pM\pN_%-]+)`)
)

// tagPointers finds the pointers in the generator's own tags and statements.
func (p *Page) tagPointers() (found []Pointer) {
	if FormatOf(p.Name).Class == Data || p.nodes != nil {
		return nil
	}
	syntax, examples := p.opts.Generator.Links.Syntax, examples{page: p}
	start := len(p.Source) - len(bytes.TrimPrefix(p.Source, []byte("\ufeff"))) // of the first line
	for _, s := range pointerSyntaxes {
		if !syntax.Has(s.of) || !bytes.Contains(p.Source, []byte(s.hint)) {
			continue
		}
		for _, at := range s.pattern().FindAllSubmatchIndex(p.Source[start:], -1) {
			for i := range at {
				at[i] += start
			}
			isRun := s.inCode && !syntax.IsGuess() || !examples.inCode(at[2])
			if isRun && at[3]-at[2] <= maxAddress && (s.of != generator.LiquidTags || !examples.inRawLiquid(at[0])) {
				pointer := p.withFragmentAt(p.pointerAt(s.form, span{at[2], at[3]}), at[1])
				pointer.isModule = s.of == generator.Modules
				found = append(found, pointer)
			}
		}
	}
	if syntax.Has(generator.HugoRefs) && bytes.Contains(p.Source, []byte("ref")) {
		for _, at := range hugoRef().FindAllIndex(p.Source, -1) {
			if ref, ok := p.hugoRefAt(at[0]); ok && (!syntax.IsGuess() || !examples.inCode(at[0])) {
				found = append(found, ref)
			}
		}
	}
	return found
}

func (p *Page) hugoRefAt(start int) (ref Pointer, ok bool) {
	end := start + templateTag(p.Source[start:])
	t := parseTag(string(p.Source[start:end]))
	for i, a := range t.attributes {
		at := span{start + a.value.start, start + a.value.end}
		if i == 0 && a.name != "" && a.value.start == a.value.end { // a path in backticks or in no quotes, which reads as a name
			at = span{max(at.start-len(a.name), start), at.start}
			if at.end-at.start > 1 && p.Source[at.start] == '`' {
				at = span{at.start + 1, at.end - 1}
			}
		} else if a.name != "path" && (a.name != "" || i > 0) {
			continue
		}
		ref, ok = p.pointerAt(RefPointer, at), at.start < at.end && at.end-at.start <= maxAddress
	}
	ref.Language = t.value("lang")
	return p.withFragmentAt(ref, end), ok
}

// withFragmentAt gives a tag's pointer the fragment that follows the tag.
func (p *Page) withFragmentAt(pointer Pointer, end int) Pointer {
	if at := idAfterTag().FindSubmatchIndex(p.Source[end:]); at != nil && pointer.Fragment == "" && p.Source[end-1] == '}' {
		pointer.fragment = span{end + at[2], end + at[3]}
		pointer.Fragment = unescape(string(p.Source[end+at[2] : end+at[3]]))
	}
	return pointer
}

// examples tells where a page only shows a syntax, and does not use it.
type examples struct {
	page *Page
	raw  [][]int // nil until it is needed
}

func (e *examples) inRawLiquid(offset int) bool {
	if e.raw == nil {
		e.raw = append(rawLiquid().FindAllIndex(e.page.Source, -1), []int{len(e.page.Source), len(e.page.Source)})
	}
	i, _ := slices.BinarySearchFunc(e.raw, offset, func(s []int, offset int) int { return s[1] - offset })
	return e.raw[i][0] <= offset
}

func (e *examples) inCode(offset int) bool {
	p := e.page
	i, _ := slices.BinarySearchFunc(p.blocks, offset+1, func(b Block, end int) int { return b.End - end })
	if i == len(p.blocks) || p.blocks[i].Start > offset {
		return false
	}
	b := p.blocks[i]
	before := p.Source[max(b.Start, offset-maxTag):offset]
	if opening := p.Source[b.Start:min(b.End, b.Start+40)]; fenceLine().Match(opening) {
		return !strings.Contains(string(opening), "mdx-code-block") // which Docusaurus unwraps
	}
	isIndented := b.Kind == Verbatim && bytes.HasSuffix(p.Source[:b.Start], []byte("\n    ")) && p.Source[b.Start] != '<' && p.Source[b.Start] != '{'
	return isIndented || bytes.Count(before, []byte("`"))%2 == 1 && !bytes.HasSuffix(before, []byte("(`"))
}

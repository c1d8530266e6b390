package page

import (
	"bytes"
	"slices"
)

// IsInclude reports whether the generator reads what a pointer names into the page.
func (p Pointer) IsInclude() bool {
	return slices.Contains([]PointerForm{ImportPointer, NestedPointer, SnippetPointer, PartialPointer, FragmentPointer}, p.Form)
}

// Includes returns the pointers to what a reader meets as part of the page: partials, snippets,
// fragments and imported pictures. It leaves out an imported program, which belongs to the theme.
func (p *Page) Includes() []Pointer {
	all := p.tagPointers()
	if p.nodes != nil {
		all = slices.Clone(p.Pointers()) // which the page keeps
	}
	return slices.DeleteFunc(all, func(pointer Pointer) bool {
		return !pointer.IsInclude() || pointer.Path == "" || pointer.isModule && !p.importsContent(pointer)
	})
}

// importsContent reports whether a module is a page, a picture, or a file that is imported as text.
func (p *Page) importsContent(module Pointer) bool {
	before, after := p.Source[:module.path.start], p.Source[module.path.end:]
	return Supported(module.Path) || isMedia(module.Path) || bytes.HasSuffix(before, []byte("raw-loader!")) || bytes.HasPrefix(after, []byte("?raw"))
}

package page

import (
	"bytes"
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
)

// A PointerForm says how a generator looks for what a page names.
type PointerForm string

// The forms.
const (
	LinkPointer    PointerForm = "link"    // an address that a reader may follow
	AssetPointer   PointerForm = "picture" // a file that the page shows or offers
	RefPointer     PointerForm = "ref"     // a page by its file or its name, in Hugo
	ProjectPointer PointerForm = "file"    // a file from the project's folder, as Jekyll's link takes it
	PostPointer    PointerForm = "post"    // a post by its name, in Jekyll
	ImportPointer  PointerForm = "import"  // a file that is read into the page, from the page's folder
	NestedPointer  PointerForm = "include" // the same, but never from a folder above
	SnippetPointer PointerForm = "snippet" // the same, from the project's folder
	// PartialPointer is the same from _includes, unless the theme has it.
	PartialPointer PointerForm = "partial"
	// FragmentPointer is the same where the site's own template or alias says from which folder, or AEM's path of a fragment.
	FragmentPointer PointerForm = "fragment"
)

// A Pointer is a place where a page names something else in its own site.
type Pointer struct {
	Form     PointerForm `json:"form"`
	Path     string      `json:"path,omitempty"` // decoded; "" for the page itself
	Fragment string      `json:"fragment,omitempty"`
	Language string      `json:"language,omitempty"` // if the pointer chooses one
	Line     int         `json:"line"`

	path, fragment span // each is empty unless it can be rewritten
	isModule       bool
}

// String returns the pointer's address.
func (p Pointer) String() string {
	if p.Fragment == "" {
		return p.Path
	}
	return p.Path + "#" + p.Fragment
}

// Pointers returns all that the page names in its own site, in file order.
// It leaves out an address that only running a template would give.
func (p *Page) Pointers() []Pointer { return pointersOf(p) }

var pointersOf = Memo((*Page).findPointers)

func (p *Page) findPointers() []Pointer {
	all := p.tagPointers()
	tagged := map[int]bool{}
	for _, t := range all {
		tagged[t.path.start] = true
	}
	for _, r := range p.references {
		if pointer, ok := p.addressPointer(r); ok && !tagged[r.Start] {
			all = append(all, pointer)
		}
	}
	slices.SortStableFunc(all, func(a, b Pointer) int { return cmp.Compare(a.path.start, b.path.start) })
	line, at := 1, 0
	for i := range all {
		line += bytes.Count(p.Source[at:all[i].path.start], []byte{'\n'})
		at, all[i].Line = all[i].path.start, line
	}
	return all
}

var (
	scheme = lazy.Regexp(`^(?:[a-zA-Z][a-zA-Z0-9+.-]*:|//)`)
	// fromBase matches the ways in which Liquid puts the site's base before a path.
	fromBase = lazy.Regexp(`^\{\{-? *(?:site\.baseurl *-?\}\}(/[^{}]*)|["'](/[^"'{}]*)["'] *\| *(?:relative_url|absolute_url|prepend: *site\.baseurl) *-?\}\})$`)
)

// maxAddress is the length of the longest address that is followed.
const maxAddress = 1024

func (p *Page) addressPointer(r Reference) (Pointer, bool) {
	address, at := r.URL, span{r.Start, r.End}
	if found := fromBase().FindStringSubmatch(address); found != nil {
		address = found[1] + found[2]
		at.start += max(bytes.Index(p.Source[at.start:at.end], []byte(address)), 0)
		at.end = min(at.start+len(address), at.end)
	}
	if r.Kind == Template || len(address) > maxAddress || scheme().MatchString(address) || strings.ContainsAny(address, "{}<>$\x00") {
		return Pointer{}, false
	}
	pointer := p.pointerAt(LinkPointer, at)
	target, fragment, _ := strings.Cut(address, "#")
	target, _, _ = strings.Cut(target, "?")
	pointer.Path, pointer.Fragment = unescape(target), unescape(fragment)
	if r.Kind == Asset {
		pointer.Form, pointer.Fragment = AssetPointer, ""
	}
	if r.Kind == Fragment {
		pointer.Form = FragmentPointer
	}
	return pointer, pointer.Path != "" || pointer.Fragment != ""
}

// pointerAt reads the bytes at s as a path and a fragment.
func (p *Page) pointerAt(form PointerForm, s span) Pointer {
	pointer, raw := Pointer{Form: form, path: s}, p.Source[s.start:s.end]
	if i := bytes.IndexByte(raw, '#'); i >= 0 {
		pointer.fragment = span{s.start + i + 1, s.end}
		pointer.Fragment = unescape(string(raw[i+1:]))
	}
	if i := bytes.IndexAny(raw, "?#"); i >= 0 {
		pointer.path.end = s.start + i
	}
	pointer.Path = string(p.Source[pointer.path.start:pointer.path.end])
	return pointer
}

func unescape(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return s
}

// Repointed returns the source with each pointer's path and fragment as lead
// gives them. What the old and the new path end in alike keeps its escapes.
func (p *Page) Repointed(lead func(Pointer) Pointer) []byte {
	var edits []edit
	done := 0
	for _, old := range p.Pointers() {
		if old.path.start < done {
			continue
		}
		now := lead(old)
		from, to := old.Path, now.Path
		for from != "" && to != "" && from[len(from)-1] == to[len(to)-1] {
			from, to = from[:len(from)-1], to[:len(to)-1]
		}
		if from != to && bytes.HasPrefix(p.Source[old.path.start:old.path.end], []byte(from)) {
			if old.Form == LinkPointer || old.Form == AssetPointer {
				to = destinationEscaper.Replace(to)
			}
			edits, done = append(edits, edit{span{old.path.start, old.path.start + len(from)}, to}), old.path.end
		}
		if now.Fragment != old.Fragment && old.fragment.start < old.fragment.end && pinnable().MatchString(now.Fragment) {
			edits, done = append(edits, edit{old.fragment, now.Fragment}), old.fragment.end
		}
	}
	if edits == nil {
		return p.Source
	}
	return splice(p.Source, edits)
}

// Package merge keeps a regional copy in step with its master without losing
// anybody's words: the three-way merge, the lineage that it rests on, and the
// alignment that gives an existing translation one.
//
// It is pure. It knows pages and nothing of disks, clocks, translators or
// reviews, and no function changes a Copy that it is given.
package merge

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/content/msm"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/lazy"
)

// A Copy is a regional page, the master that it follows, and how the two relate.
type Copy struct {
	Master, Page *page.Page // Master is nil for a page that has none
	Lineage      Lineage
	// Recut is set by Restore if text that was no prose when the lineage was stored now waits for translation.
	Recut bool

	former []formerSegment // likewise, for Untranslate
}

// A Target says what a copy is for.
type Target struct {
	Name     string // the copy's file name, which may differ from the master's in extension
	Language string
	Link     func(url string) string // if not nil, points internal links into the region
	// Relocate, if not nil, gives a pointer of the master with this name as the copy must write it.
	Relocate func(master string, p page.Pointer) page.Pointer
	// MoveClaims, if not nil, gives the addresses that p must have in place of its master's.
	MoveClaims func(master, p *page.Page) []page.Claim

	// Sync ties a new AEM page to its source. Suspended says that a page above it keeps rollouts from it.
	Sync      msm.Sync
	Suspended bool
	// Excluded are the paths of the nodes in an AEM page that its live copy's settings keep rollouts from.
	Excluded []string
	// IsNewFragment, if not nil, reports whether a node is a fragment that was made after the copy last changed.
	IsNewFragment func(node string) bool
}

// New returns the first copy of a master: its source text, pending translation.
func New(master *page.Page, t Target) (Copy, error) {
	if master.Gettext() != nil {
		return newCatalogue(master, t)
	}
	if areNodes(master) {
		return newNodes(master, t)
	}
	v := viewForLanguage(master, t.Language)
	p, err := t.localise(v.Page, v.Source)
	if err != nil {
		return Copy{}, err
	}
	origins := make([]Origin, len(p.Segments))
	for i := range origins {
		origins[i] = untranslated(v.Page, i)
	}
	return v.restore(newCopy(v.Page, p, Lineage{Segments: origins}), t.Language), nil
}

// Unaligned returns a copy that is never written, because it is not known which
// of its segments say what. master may be nil.
func Unaligned(master, p *page.Page) Copy {
	p = p.CutLike(master)
	origins := slices.Repeat([]Origin{{From: Local, Wording: Adopted}}, len(p.Segments))
	return newCopy(master, p, Lineage{Unaligned: true, Segments: origins})
}

// untranslated is the origin of master's segment i, copied as it is.
func untranslated(master *page.Page, i int) Origin {
	if strings.ContainsFunc(master.Segments[i].Text.Plain(), unicode.IsLetter) {
		return Origin{From: i, Wording: Pending}
	}
	return Origin{From: i, Wording: Copied}
}

// editable returns the copy with a lineage that fits it and may be changed.
func (c Copy) editable() Copy {
	c = Restore(c.Master, c.Page, c.Lineage)
	c.Lineage.Segments = slices.Clone(c.Lineage.Segments)
	c.Lineage.Notes = slices.Clone(c.Lineage.Notes)
	c.Lineage.Removed = slices.Clone(c.Lineage.Removed)
	return c
}

// withPage returns the copy with another page that has the same segments.
func (c Copy) withPage(p *page.Page) Copy { return newCopy(c.Master, p, c.Lineage) }

func (c Copy) checkSegment(segment int) error {
	if segment < 0 || segment >= len(c.Lineage.Segments) {
		return fmt.Errorf("the page has no segment %d", segment)
	}
	return nil
}

// localise returns the master as a copy that nobody has translated: under the
// copy's name, in its language, with its links. src is the master's source, but
// for line ends and BOM. The result has the master's segments.
func (t Target) localise(master *page.Page, src []byte) (*page.Page, error) {
	if areNodes(master) {
		return t.localiseNodes(master)
	}
	name := cmp.Or(t.Name, master.Name)
	p := master
	var err error
	if path.Ext(name) != path.Ext(master.Name) || !bytes.Equal(src, master.Source) {
		if p, err = reparse(name, src, master); err != nil {
			return nil, err
		}
	}
	if t.Relocate != nil {
		src = p.Repointed(func(pointer page.Pointer) page.Pointer { return t.Relocate(master.Name, pointer) })
		if !bytes.Equal(src, p.Source) {
			if p, err = reparse(name, src, master); err != nil {
				return nil, err
			}
		}
	}
	if p, err = t.adaptStrings(p, master, name); err != nil {
		return nil, err
	}
	src = p.Localised(t.Language, t.Link)
	if bytes.Equal(src, p.Source) {
		p = p.Renamed(name)
	} else {
		p, err = reparse(name, src, master)
	}
	if err == nil {
		p, err = t.withOwnAddresses(master, p)
	}
	if err != nil {
		return nil, err
	}
	if len(p.Segments) != len(master.Segments) {
		return nil, fmt.Errorf("%s would not read as %s does; give the two the same extension", name, master.Name)
	}
	return p, nil
}

// sources returns the master with the copy's links and paths, for their codes to go into translations.
func (t Target) sources(master *page.Page) *page.Page {
	local, err := Target{Link: t.Link, Relocate: t.Relocate}.localise(master, master.Source)
	if err != nil {
		return master
	}
	return local
}

var listIndex = lazy.Regexp(`\[\d+\]`)

// keyPath returns a key without its positions in lists, which shift.
func keyPath(key string) string {
	if strings.Contains(key, "[") {
		key = strings.TrimPrefix(listIndex().ReplaceAllString(key, ""), ".")
	}
	return strings.ToLower(key)
}

// reparse reads src as the first of the given pages was read. What is prose in any of them is prose in it.
func reparse(name string, src []byte, like ...*page.Page) (*page.Page, error) {
	return page.Parse(name, src, like[0].Options().Like(like...))
}

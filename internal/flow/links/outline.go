package links

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lazy"
)

// An outline is all that a survey needs of a revision. It is stored, so that only what has changed is read again.
type outline struct {
	Stamp     string         `json:"stamp"` // differs whenever the rest may
	Address   string         `json:"address,omitempty"`
	Redirects []string       `json:"redirects,omitempty"`
	Pointers  []page.Pointer `json:"pointers,omitempty"`
	IDs       []string       `json:"ids,omitempty"`
	MoreIDs   bool           `json:"moreIDs,omitempty"` // the built page may have others
	Stems     []string       `json:"stems,omitempty"`   // the ids that it gives to shortcodes, whose templates may add to them
	Lists     []string       `json:"lists,omitempty"`   // the keys of its front matter's lists, which may be taxonomies
}

const outlines store.Table[outline] = "links.outlines" // by page

// outlineVersion rises whenever the same page would be outlined otherwise.
const outlineVersion = 2

func (v *View) stamp(rev ledger.Revision) string {
	usual, _ := v.Address(rev.Path, page.Properties{})
	return fmt.Sprintln(outlineVersion, page.Version, v.Generator.Name, v.Project.Sum[:min(len(v.Project.Sum), 12)], rev.Hash[:12], rev.Path, usual)
}

func (v *View) outline(p ledger.Page, rev ledger.Revision) outline {
	read := v.parse(p, rev.ID)
	o := outline{Stamp: v.stamp(rev), Address: read.Address, Redirects: read.Redirects, MoreIDs: true}
	if read.Page == nil || page.FormatOf(rev.Path).Class == page.Data {
		return o // what a data file's addresses mean is up to the template that reads it
	}
	o.Pointers, o.IDs, o.MoreIDs = read.Pointers(), read.IDs(), hasUnseenIDs(read.Page)
	for _, match := range shortcodeID().FindAllSubmatch(read.Source, -1) {
		o.Stems = append(o.Stems, string(match[1]))
	}
	o.Lists = slices.DeleteFunc(slices.Sorted(maps.Keys(read.All())), func(key string) bool { return !read.IsList(key) || strings.Contains(key, ".") })
	return o
}

// inclusion matches what brings headings into a page from elsewhere: a tag that reads a file, a component
// of the site's own, a loop, or the documentation of a module.
var inclusion = lazy.Regexp(`(?m)\{\{[<%]\s*[\w/-]*(?i:include|read|insert|import|embed|content|api|swagger|list)|\{%-?\s*(?:include|for)|` +
	`^import .* from ['"](?:[.~]|@site|@/)|@include:|-8<-|^::: \w+\.\w`)

func hasUnseenIDs(p *page.Page) bool { return inclusion().Match(p.Source) }

// shortcodeID matches a shortcode or a Liquid tag up to the id that it is given.
var shortcodeID = lazy.Regexp(`\{(?:\{[<%]|%)[^{}]*?\s(?:id|anchor)=["']?([^\s"'{}%>]+)`)

// mayMake reports whether a template may make an id from one of the stems, as it makes def-leaf from leaf.
func (o outline) mayMake(id string) bool {
	return slices.ContainsFunc(o.Stems, func(stem string) bool { return strings.HasPrefix(id, stem) || strings.HasSuffix(id, stem) })
}

// stockID matches the ids that a browser, a theme or a footnote gives a page.
var stockID = lazy.Regexp(`^(?:_*top|main|content|main-content|footer|header|comments|disqus_thread|toc|TableOfContents|footnotes?|(?:user-content-)?(?:fn|fnref|footnote)[:\d-].*|__.*|[!/].*|.*[=:].*)$`)

func isStockID(id string) bool { return stockID().MatchString(id) }

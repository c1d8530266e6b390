package review

import (
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/check"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lazy"
)

var mdxOpening = lazy.Regexp(`^(?:import [^\n]*['"{]|<[A-Z][a-z])`)

// findStrayMDX finds imports and components in a copy that has stayed plain Markdown while its master became MDX.
func (pc *pairedCopy) findStrayMDX() {
	isMDX := func(p *page.Page) bool { return strings.EqualFold(path.Ext(p.Name), ".mdx") }
	p := pc.Page
	if pc.Master == nil || !isMDX(pc.Master) || isMDX(p) || p.Options().Generator.Markup.AllIsMDX {
		return
	}
	if slices.ContainsFunc(p.Blocks(), func(b page.Block) bool { return b.Kind == page.Verbatim && mdxOpening().Match(p.Source[b.Start:b.End]) }) {
		pc.whole.add(check.Markup, desk.Block, "this page has its master's imports or components, which work only in MDX; rename its file to end in .mdx")
	}
}

package review

import (
	"bytes"
	"net/url"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/site"
)

// withoutAddedPins leaves out the heading ids that only the copy writes. They
// keep links working, and a reader of the page sees nothing of them.
func withoutAddedPins(pieces []*piece, master *page.Page) []*piece {
	if master == nil {
		return pieces
	}
	pieces = slices.DeleteFunc(pieces, func(p *piece) bool {
		return p.page.IsPin(p.Block) && !bytes.Contains(master.Source, []byte(p.literal()))
	})
	for i, p := range pieces {
		p.index = i
	}
	return pieces
}

func escaped(path string) string { return (&url.URL{Path: path}).EscapedPath() }

// relocations returns how the region's copy writes those of the master's paths that differ there.
func relocations(master *page.Page, s *site.Settings, region string) map[string]string {
	if master == nil {
		return nil
	}
	moved := map[string]string{}
	for _, p := range master.Pointers() {
		if to := s.Relocate("/"+master.Name, region, p); to.Path != p.Path {
			moved[p.Path], moved[escaped(p.Path)] = to.Path, escaped(to.Path)
		}
	}
	return moved
}

// placeByLine puts each finding on the piece that has its line, or else on the whole page.
func (pc *pairedCopy) placeByLine(findings []desk.Check) {
	for _, f := range findings {
		var at *pair
		for _, p := range pc.pairs {
			if p.target != nil && p.target.Line <= f.Line && (at == nil || p.target.Line > at.target.Line) {
				at = p
			}
			// A line may have many pieces, as AEM's rich text has.
			if at != nil && p.target != nil && p.target.Line == at.target.Line && !namesLinkOf(f, at.target) && namesLinkOf(f, p.target) {
				at = p
			}
		}
		if at == nil || f.Line == 0 {
			pc.whole.checks = append(pc.whole.checks, f)
		} else {
			at.checks = append(at.checks, f)
		}
	}
}

func namesLinkOf(f desk.Check, p *piece) bool {
	return slices.ContainsFunc(linksIn(p).Links, func(link string) bool { return strings.Contains(f.Message, link) })
}

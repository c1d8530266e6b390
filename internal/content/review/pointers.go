package review

import (
	"bytes"
	"slices"

	"github.com/signoff/signoff/internal/content/page"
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

// relocations returns how the region's copy writes those of the master's paths that differ there.
func relocations(master *page.Page, s *site.Settings, region string) map[string]string {
	if master == nil {
		return nil
	}
	moved := map[string]string{}
	for _, p := range master.Pointers() {
		if to := s.Relocate("/"+master.Name, region, p); to.Path != p.Path {
			moved[p.Path] = to.Path
		}
	}
	return moved
}

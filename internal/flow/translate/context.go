package translate

import (
	"strings"

	"github.com/signoff/signoff/internal/content/page"
)

// prose returns a page's segments, one a line, as context for a translator.
// Comments, code and other properties are left out: they may be private, and
// only text that is to be translated may leave the machine.
func prose(p *page.Page) string {
	lines := make([]string, len(p.Segments))
	for i, s := range p.Segments {
		lines[i] = s.Text.XML()
	}
	return strings.Join(lines, "\n")
}

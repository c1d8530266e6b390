package site

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/content/page"
)

// A Serving is how the built site serves a page.
type Serving struct {
	Address   string   // as [Settings.Address] has it; "" for no web page
	Redirects []string // the other paths that lead to it

	settings *Settings
	name     string

	file       generator.File
	isWebPage  bool
	address    string // the generator's, which an AEM page's is not
	hasAddress bool

	findOccupied sync.Once
	occupied     []string
}

// lastServing has what was last asked of a page, since that is asked many times on its way to the live site.
var lastServing = page.Memo(func(*page.Page) *atomic.Pointer[Serving] { return new(atomic.Pointer[Serving]) })

// Serving returns how a page is served if it is at a site path.
func (s *Settings) Serving(name string, p *page.Page) *Serving {
	last := lastServing(p)
	if known := last.Load(); known != nil && known.settings == s && known.name == name {
		return known
	}
	found := &Serving{settings: s, name: name}
	found.file, found.isWebPage = s.webPage(name, p.Properties)
	if found.isWebPage {
		found.address, found.hasAddress = s.Project.Address(found.file)
		found.Address, found.Redirects = found.address, slices.Clip(s.Project.Redirects(found.file))
	}
	if s.IsNodePage(name) {
		found.Address, _ = s.Address(name, p.Properties)
	}
	last.Store(found)
	return found
}

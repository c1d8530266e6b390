package site

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/lists"
)

// Occupied returns where the build writes a file for a page: at its address and at its redirects.
// Spellings that give the same file are one: /sale, /sale/ and /sale/index.html. A draft occupies nothing.
func (s *Settings) Occupied(p *page.Page) []string {
	served := s.Serving("/"+p.Name, p)
	if !served.hasAddress || p.Draft() { // not remembered, since a section's cascade may change it
		return nil
	}
	served.findOccupied.Do(func() {
		host := s.Project.HostOf(served.file)
		served.occupied = slices.Clip(lists.Map(append([]string{served.address}, served.Redirects...), func(a string) string { return host + plainAddress(a) }))
	})
	return served.occupied
}

func plainAddress(address string) string {
	return path.Clean("/" + strings.TrimSuffix(address, "index.html"))
}

// A family is a master and one copy, as the generator sees them.
type family struct {
	*Settings
	master, copy               generator.File
	masterAddress, copyAddress string
}

func (s *Settings) familyOf(master, p *page.Page) (family, bool) {
	source, own := s.Serving("/"+master.Name, master), s.Serving("/"+p.Name, p)
	return family{s, source.file, own.file, source.address, own.address}, source.isWebPage && own.hasAddress && own.file.Region != ""
}

// MoveClaims returns the claims by which a new copy p would take or name an address of its master,
// each moved into the region. A claim that is no longer the master's is left out.
func (s *Settings) MoveClaims(master, p *page.Page) (moved []page.Claim) {
	f, ok := s.familyOf(master, p)
	if !ok {
		return nil
	}
	ofMaster := map[string]bool{}
	for _, c := range master.Claims() {
		ofMaster[c.Key+" "+c.URL] = true
	}
	claims := slices.DeleteFunc(slices.Clone(p.Claims()), func(c page.Claim) bool { return !ofMaster[c.Key+" "+c.URL] })
	sameServer := s.Project.HostOf(f.master) == s.Project.HostOf(f.copy)
	if strings.HasSuffix(f.copyAddress, "/index/") && !strings.HasSuffix(f.masterAddress, "/index/") && f.copy.Own("permalink") == nil {
		f.copyAddress = f.masterAddress // in one of Jekyll's collections, a home page is its folder's only if it says so
	}
	clashes := sameServer && plainAddress(f.masterAddress) == plainAddress(f.copyAddress)
	if clashes {
		f.copyAddress = s.Project.Base + f.intoRegion(strings.TrimPrefix(f.copyAddress, s.Project.Base))
	}
	for _, c := range claims {
		was := c.URL
		switch {
		case c.Kind == page.ServedAt && clashes:
			c.URL = f.moveOwn(c)
		case c.Kind == page.Redirect && sameServer && f.sharesRedirect(c):
			c.URL = f.moveRedirect(c)
		case c.Kind == page.Canonical || c.Kind == page.SharedAs:
			c.URL = f.moveCanonical(c)
		}
		if c.URL != was {
			moved = append(moved, c)
		}
	}
	// A pattern in the config, such as Jekyll's /:title/, gives both files one address.
	if key := s.Generator.Config.AddressKey; clashes && key != "" && !slices.ContainsFunc(moved, func(c page.Claim) bool { return c.Kind == page.ServedAt }) && p.Own(key) == nil {
		address := strings.TrimPrefix(f.copyAddress, s.Project.Base)
		if key == "slug" {
			address = strings.Trim(address, "/")
		}
		moved = append(moved, page.Claim{Key: key, URL: address})
	}
	return moved
}

// moveOwn leaves alone a key that the generator does not take a whole address from.
func (f family) moveOwn(c page.Claim) string {
	switch known := f.Generator != generator.Unknown; {
	case known && c.Key != f.Generator.Config.AddressKey, strings.Contains(c.URL, "//"):
		return c.URL
	case c.Key != "slug" || strings.HasPrefix(c.URL, "/"):
		return f.intoRegion(c.URL)
	case known || f.copy.Own("url") == nil && f.copy.Own("permalink") == nil:
		return strings.Trim(f.intoRegion(c.URL), "/")
	}
	return c.URL
}

func (f family) sharesRedirect(c page.Claim) bool {
	to := f.Project.Redirect(f.copy, c.Key, c.URL)
	return to != "" && to == f.Project.Redirect(f.master, c.Key, c.URL)
}

// moveRedirect writes Hugo's alias from the page's own folder, which all its versions read
// alike. One from the root is the language's in the newer, and the whole site's in the older.
func (f family) moveRedirect(c page.Claim) string {
	to := f.intoRegion(strings.TrimPrefix(f.Project.Redirect(f.copy, c.Key, c.URL), f.Project.Base))
	if f.Generator != generator.Hugo {
		return to
	}
	up, dir := "", path.Dir(path.Clean(strings.TrimPrefix(f.copyAddress, f.Project.Base)))
	for !within(to, dir) {
		up, dir = up+"../", path.Dir(dir)
	}
	if relative := up + strings.TrimPrefix(to[len(dir):], "/"); relative != "" {
		return relative
	}
	return "./"
}

// intoRegion puts the region's folder before an address, in place of the master's if that has one.
func (f family) intoRegion(address string) string {
	address = "/" + strings.TrimPrefix(address, "/")
	if link := f.Link(f.copy.Region); link != nil && f.Generator == generator.Unknown && link(address) != address {
		return link(address)
	}
	if parent := "/" + f.Project.Prefix(f.master); f.master.Region != "" && within(address, parent) {
		address = "/" + strings.TrimPrefix(address[len(parent):], "/")
	} else if first, rest, _ := strings.Cut(address[1:], "/"); f.namesMaster(first) {
		address = "/" + rest
	}
	return "/" + f.Project.Prefix(f.copy) + address
}

func (f family) moveCanonical(c page.Claim) string {
	u, ok := f.parseClaim(c)
	switch {
	case !ok || !f.namesMasterPage(c):
		return c.URL
	case withoutEnding(u.Path) == withoutEnding(f.masterAddress):
		_, ending, _ := strings.Cut(u.Path, withoutEnding(u.Path))
		u.Path = path.Clean(withoutEnding(f.copyAddress) + ending)
		if strings.HasSuffix(ending, "/") || ending == "" && withoutEnding(f.masterAddress) == "" {
			u.Path += "/"
		}
	default:
		base := f.Project.Base
		if own, err := url.Parse(f.URL); err == nil && own.Path != "" {
			base = own.Path
		}
		if rest, inBase := strings.CutPrefix(u.Path, base+"/"); inBase {
			u.Path = base + f.intoRegion(rest)
		} else {
			u.Path = f.intoRegion(u.Path)
		}
	}
	if host, err := url.Parse(f.Project.HostOf(f.copy)); err == nil && host.Host != "" && u.Host != "" {
		u.Host = host.Host
	}
	u.RawPath = ""
	return u.String()
}

// parseClaim is false for a template, and for an address that is relative to the page's own.
func (s *Settings) parseClaim(c page.Claim) (*url.URL, bool) {
	u, err := url.Parse(c.URL)
	return u, err == nil && !strings.Contains(c.URL, "{") && (u.Host != "" || strings.HasPrefix(u.Path, "/"))
}

// namesMasterPage tells the master's own address from that of an original on another site, or of another page.
func (f family) namesMasterPage(c page.Claim) bool {
	u, ok := f.parseClaim(c)
	if !ok || u.Host != "" && f.isOtherSite(u) && c.Kind == page.Canonical {
		return false
	}
	named, address := withoutEnding(u.Path), withoutEnding(f.masterAddress)
	if named == address && (f.masterAddress != f.copyAddress || f.Project.HostOf(f.copy) != "") {
		return true
	}
	if named == withoutEnding(f.copyAddress) && f.masterAddress != f.copyAddress {
		return false
	}
	// With an unknown generator, the master's address is only a guess.
	return c.Kind == page.SharedAs || named == address || f.Generator == generator.Unknown && path.Base(named) == path.Base(address)
}

// isOtherSite is false where nothing says which host is the site's.
func (s *Settings) isOtherSite(u *url.URL) bool {
	hosts := []string{s.Project.Host}
	for _, address := range append(localeHosts(s.Project), s.URL) {
		if own, err := url.Parse(address); err == nil {
			hosts = append(hosts, own.Hostname())
		}
	}
	hosts = slices.DeleteFunc(hosts, func(host string) bool { return host == "" })
	bare := func(host string) string { return strings.TrimPrefix(strings.ToLower(host), "www.") }
	return len(hosts) > 0 && !slices.ContainsFunc(hosts, func(host string) bool { return bare(host) == bare(u.Hostname()) })
}

func localeHosts(p *generator.Project) (hosts []string) {
	for _, l := range p.Locales {
		hosts = append(hosts, l.Host)
	}
	return hosts
}

// withoutEnding drops what servers let a link leave out: a final slash, .html or index.html.
func withoutEnding(address string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(address, "index.html"), ".html"), "/")
}

// A Borrowing is a canonical address that a copy has from its master.
type Borrowing struct {
	page.Claim
	Certain bool // it is the master's own; else it may be another page's or another site's
}

// Borrowings returns the claims by which a copy says that it is its master, or may.
func (s *Settings) Borrowings(master, p *page.Page) (found []Borrowing) {
	f, ok := s.familyOf(master, p)
	if !ok {
		return nil
	}
	ofMaster := map[string]bool{}
	for _, c := range master.Claims() {
		ofMaster[c.URL] = true
	}
	for _, c := range p.Claims() {
		u, ok := s.parseClaim(c)
		if !ok || c.Kind != page.Canonical && c.Kind != page.SharedAs || u.Host != "" && s.isOtherSite(u) {
			continue
		}
		atMaster := withoutEnding(u.Path) == withoutEnding(f.masterAddress) && f.masterAddress != f.copyAddress
		if atMaster || ofMaster[c.URL] {
			found = append(found, Borrowing{c, atMaster || f.namesMasterPage(c)})
		}
	}
	return found
}

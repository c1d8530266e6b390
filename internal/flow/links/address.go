package links

import (
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lists"
)

// addressKey is the same for the spellings that hosts take for one address.
func addressKey(address string) string {
	address = strings.TrimSuffix(strings.TrimSuffix(path.Clean("/"+address), ".html"), ".htm")
	if path.Base(address) == "index" {
		return path.Dir(address)
	}
	return address
}

func (r resolver) isGuess() bool { return r.Generator.Links.Syntax.IsGuess() }

// addresses returns the keys of the addresses that a link may mean, the likeliest first.
func (r resolver) addresses(from entry, link string) []string {
	base := r.Project.Base
	all := []string{link, base + link}
	switch {
	case !path.IsAbs(link) && from.Address == "":
		return nil
	case !path.IsAbs(link):
		all = []string{path.Join(path.Dir(from.Address+"x"), link)}
		if r.isGuess() || r.Generator.Links.FromFile { // the page may be served as a file, or its links be rewritten
			all = append(all, path.Join(path.Dir(path.Clean(from.Address)), link))
		}
	case r.Generator.Links.LocalisesAddresses && from.Region != "":
		all = slices.Insert(all, 0, path.Join(base, "/", from.Region, strings.TrimPrefix(link, base+"/")))
	}
	return lists.Distinct(lists.Map(all, addressKey))
}

// meansWhatMasterDoes reports whether a copy's pointer can only be its master's as it stands, or else its
// own, and finds a page or a file whenever the master's does.
func (r resolver) meansWhatMasterDoes(from entry, p page.Pointer) bool {
	isLocalised := r.Generator.Links.LocalisesAddresses || r.Link(from.Region) != nil || r.IsNodePage(from.Path)
	return isAddress(p) && path.IsAbs(p.Path) && !isLocalised && !r.HasFollowers()
}

func (r resolver) followAddress(c catalog, from entry, p page.Pointer) (entry, bool) {
	for _, key := range r.addresses(from, p.Path) {
		if e, ok := r.servedAt(c, from.Region, key); ok {
			return e, true
		}
	}
	return entry{}, false
}

func (r resolver) servedAt(c catalog, own, key string) (entry, bool) {
	region, rest := r.cutRegion(key)
	var candidates []entry
	for _, in := range lists.Distinct([]string{region, own, ""}) {
		for _, name := range lists.Distinct([]string{ledger.LastName(key), ledger.LastName(rest)}) {
			candidates = append(candidates, c.named(in, name)...)
		}
	}
	isAt := func(address string) bool { return address != "" && addressKey(address) == key }
	if i := slices.IndexFunc(candidates, func(e entry) bool { return isAt(e.Address) }); i >= 0 {
		return candidates[i], true
	}
	if i := slices.IndexFunc(candidates, func(e entry) bool { return slices.ContainsFunc(e.Redirects, isAt) }); i >= 0 {
		return candidates[i], true
	}
	// Where the config is not at hand, it is not known what comes before a page's name.
	var best entry
	for _, e := range candidates {
		_, name := r.cutRegion(addressKey(e.Address))
		fits := strings.EqualFold(rest, name) || name != "/" && strings.HasSuffix(strings.ToLower(rest), strings.ToLower(name))
		if r.Project.File == "" && e.Address != "" && e.Region == region && fits && len(e.Address) > len(best.Address) {
			best = e
		}
	}
	return best, best.Path != ""
}

// cutRegion returns the region that a folder of an address names, or "", and the address without any language's folder.
func (r resolver) cutRegion(key string) (region, rest string) {
	parts := strings.Split(key, "/")
	for i, part := range parts[:min(len(parts), strings.Count(r.Project.Base, "/")+3)] {
		if region, known := r.regionOfLanguage("", part); known && part != "" {
			return region, path.Join("/", path.Join(slices.Delete(parts, i, i+1)...))
		}
	}
	return "", key
}

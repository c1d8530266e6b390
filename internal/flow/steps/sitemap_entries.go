package steps

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// A lister finds the addresses of the live pages.
type lister struct {
	tx       *store.Tx
	settings *site.Settings
	copies   *rollout.Copies
	args     engine.Metadata
	listed   map[string]bool
}

// entries lists a family's live pages, each naming all of them as its alternates.
func (l lister) entries(family ledger.Family) (urls []entry, err error) {
	var alternates []alternate
	for _, region := range append([]site.Region{{Language: l.settings.Language}}, l.settings.Regions...) {
		at, live := ledger.GetLive(l.tx, family[region.Name].ID).Placed()
		if !live {
			continue
		}
		loc, err := l.locate(at, region)
		if err != nil {
			return nil, err
		}
		if loc == "" || l.listed[loc] {
			continue
		}
		l.listed[loc] = true
		urls = append(urls, entry{Loc: loc, Modified: at.Time.UTC().Format(time.RFC3339)})
		// One language can name only one page.
		if !slices.ContainsFunc(alternates, func(a alternate) bool { return a.Language == region.Language }) {
			alternates = append(alternates, alternate{"alternate", region.Language, loc})
		}
		if region.Name == "" {
			alternates = append(alternates, alternate{"alternate", "x-default", loc})
		}
	}
	for i := range urls {
		if len(urls) > 1 && slices.ContainsFunc(alternates, func(a alternate) bool { return a.Href == urls[i].Loc }) {
			urls[i].Alternates = alternates
		}
	}
	return urls, nil
}

// locate returns the full address of a live page, or "" for one that a sitemap leaves out.
func (l lister) locate(at ledger.Placement, region site.Region) (string, error) {
	place, inLayout := l.settings.Locate(at.Path)
	if !inLayout || !page.Supported(at.Path) {
		return "", nil
	}
	parsed, err := l.copies.Page(l.tx, ledger.Revision{Path: at.Path, Hash: at.Hash})
	if err != nil {
		return "", err
	}
	if timing := parsed.Timing(); timing.Draft || !timing.Guessed && timing.From.After(l.tx.Now()) || isUnlisted(parsed, place) {
		return "", nil
	}
	pattern, usual := l.args["regional"], "/{region}/{page}/"
	if region.Name == "" {
		pattern, usual = l.args["master"], "/{page}/"
	}
	// The usual pattern says nothing that the generator's rules do not say better.
	if pattern != "" && pattern != usual {
		return l.settings.URL + address(pattern, at.Path, place, region), nil
	}
	if l.settings.Generator.Bundles.Shared && l.isInBundle(place) {
		return "", nil
	}
	return l.settings.FullAddress(at.Path, parsed.Properties), nil
}

// isUnlisted reports whether a page asks to be left out, as the generators' own sitemaps let it.
func isUnlisted(p *page.Page, place site.Place) bool {
	is := func(key, value string) bool { return strings.EqualFold(p.Get(key), value) }
	return place.Page == "404" || is("sitemap", "false") || is("sitemap.disable", "true") || is("unlisted", "true") ||
		strings.Contains(strings.ToLower(p.Get("robots")), "noindex")
}

// isInBundle reports whether a file is only a part of the index page of a folder above it.
func (l lister) isInBundle(place site.Place) bool {
	for dir := path.Dir(place.Page); dir != "." && dir != "/"; dir = path.Dir(dir) {
		index := ledger.GetMaster(l.tx, dir+"/index.md")
		if index.ID != 0 && !index.Gone && place.Page != dir+"/index" {
			return true
		}
	}
	return false
}

// address fills a pattern in. Where that ends in a slash, an index page is its folder.
func address(pattern, file string, place site.Place, region site.Region) string {
	name := place.Page
	if base := path.Base(name); strings.HasSuffix(pattern, "/") && (base == "index" || base == "_index") {
		name = path.Dir(name)
	}
	filled := path.Join("/", strings.NewReplacer(
		"{region}", region.Name, "{language}", region.Language, "{page}", name, "{ext}", place.Ext, "{path}", file,
	).Replace(pattern))
	if strings.HasSuffix(pattern, "/") && filled != "/" {
		filled += "/"
	}
	return (&url.URL{Path: filled}).EscapedPath()
}

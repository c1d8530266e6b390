package ledger

import (
	"iter"
	"path"
	"slices"
	"unicode/utf8"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/watcher"
)

const (
	pages store.Table[Page] = "ledger.pages"

	// The indexes of pages. Each key ends with the page's id.
	families   store.Bucket = "ledger.families"
	regions    store.Bucket = "ledger.regions"
	campaigns  store.Bucket = "ledger.campaigns"
	assetUsers store.Bucket = "ledger.assetUsers"
	// masters has the path of each master, and its id.
	masters store.Bucket = "ledger.masters"
	// formerly has each path that a page has moved from, and its id.
	formerly store.Bucket = "ledger.formerly"
)

// GetPage returns a page, and whether there is one with that id.
func GetPage(tx *store.Tx, id PageID) (Page, bool) { return pages.Get(tx, store.ID(id)) }

// PageAt returns the page that has a path or, failing that, last had it.
func PageAt(tx *store.Tx, path string) (Page, bool) {
	if f, _ := GetFile(tx, path); f.Page != 0 {
		return GetPage(tx, f.Page)
	}
	if id := formerly.Get(tx, store.Name(path)); id != nil {
		return pages.Get(tx, id)
	}
	return Page{}, false
}

// NewPageID returns an id that no page has had.
func NewPageID(tx *store.Tx) PageID { return PageID(pages.NextID(tx)) }

// PutPage stores a page, and returns it as it was.
func PutPage(tx *store.Tx, p Page) (was Page) {
	key := store.ID(p.ID)
	was, _ = GetPage(tx, p.ID)
	pages.Put(tx, key, p)

	reindex(tx, families, p.ID, named(was.Family), named(p.Family))
	reindex(tx, regions, p.ID, named(was.Region), named(p.Region))
	reindex(tx, campaigns, p.ID, named(was.Campaign), named(p.Campaign))
	reindex(tx, assetUsers, p.ID, was.Wants, p.Wants)
	if was.Path != p.Path || was.Region != p.Region {
		masters.Delete(tx, store.Name(was.Path))
		if p.IsMaster() {
			masters.Put(tx, store.Name(p.Path), key)
		}
	}
	if was.Path != p.Path && was.Path != "" {
		files.Delete(tx, store.Name(was.Path))
		formerly.Put(tx, store.Name(was.Path), key)
	}
	if was.Path != p.Path || was.Disk != p.Disk {
		PutFile(tx, p.Path, File{Page: p.ID, Present: p.Disk != ""})
	}
	return was
}

func named(name string) []string {
	if name == "" {
		return nil
	}
	return []string{name}
}

func mark(tx *store.Tx, index store.Bucket, key store.Key, was, now bool) {
	if now && !was {
		index.Put(tx, key, nil)
	} else if was && !now {
		index.Delete(tx, key)
	}
}

func reindex(tx *store.Tx, index store.Bucket, id PageID, was, now []string) {
	for _, name := range was {
		if !slices.Contains(now, name) {
			index.Delete(tx, store.Name(name).ID(uint64(id)))
		}
	}
	for _, name := range now {
		if !slices.Contains(was, name) {
			index.Put(tx, store.Name(name).ID(uint64(id)), nil)
		}
	}
}

// A Family is a master, under the empty name, and its copies by region.
type Family map[string]Page

// Master returns the family's master, which has no id if there never was one.
func (f Family) Master() Page { return f[""] }

// GetFamily returns the pages that share a [Page.Family].
func GetFamily(tx *store.Tx, name string) Family {
	f := Family{}
	for p := range pages.Via(tx, families.Scan(tx, store.Name(name))) {
		f[p.Region] = p
	}
	return f
}

// GetMaster returns a family's master, which has no id if there never was one.
func GetMaster(tx *store.Tx, family string) Page {
	for p := range pages.Via(tx, families.Scan(tx, store.Name(family))) {
		if p.IsMaster() {
			return p
		}
	}
	return Page{}
}

// Masters yields the path of every master, in order.
func Masters(tx *store.Tx) iter.Seq[string] { return names(masters.Scan(tx, nil)) }

// Pages yields every page but the sets, oldest first.
func Pages(tx *store.Tx) iter.Seq[Page] {
	return func(yield func(Page) bool) {
		for p := range pages.Scan(tx, nil) {
			if !p.IsSet() && !yield(p) {
				return
			}
		}
	}
}

// Regions returns the name of every region that has had a page, in order.
func Regions(tx *store.Tx) (all []string) {
	for from, more := store.Key(nil), true; more; {
		more = false
		for key := range regions.From(tx, from) {
			name, _ := key.CutName()
			all, from, more = append(all, name), store.Name(name).ID(1<<64-1), true
			break
		}
	}
	return all
}

// InRegion yields a region's pages.
func InRegion(tx *store.Tx, region string) iter.Seq[Page] {
	return pages.Via(tx, regions.Scan(tx, store.Name(region)))
}

// Campaigns yields the id of every campaign, in order.
func Campaigns(tx *store.Tx) iter.Seq[string] { return names(campaigns.Scan(tx, nil)) }

// HasCampaigns reports whether any page names a campaign.
func HasCampaigns(tx *store.Tx) bool {
	for range campaigns.Scan(tx, nil) {
		return true
	}
	return false
}

// InCampaign yields the masters and copies whose head names a campaign.
func InCampaign(tx *store.Tx, id string) iter.Seq[Page] {
	return pages.Via(tx, campaigns.Scan(tx, store.Name(id)))
}

// Wanting yields the pages that look for an asset at a path.
func Wanting(tx *store.Tx, path string) iter.Seq[Page] {
	return pages.Via(tx, assetUsers.Scan(tx, store.Name(path)))
}

// IsWanted reports whether any page looks for an asset at a path.
func IsWanted(tx *store.Tx, path string) bool {
	for range assetUsers.Scan(tx, store.Name(path)) {
		return true
	}
	return false
}

// pageIDs yields the ids that an index's keys end with.
func pageIDs(index iter.Seq2[store.Key, []byte]) iter.Seq[PageID] {
	return func(yield func(PageID) bool) {
		for key := range index {
			if !yield(PageID(key.LastID())) {
				return
			}
		}
	}
}

// names yields once each name that an index's keys start with.
func names(index iter.Seq2[store.Key, []byte]) iter.Seq[string] {
	return func(yield func(string) bool) {
		last := ""
		for key := range index {
			if name, _ := key.CutName(); name != last {
				last = name
				if !yield(name) {
					return
				}
			}
		}
	}
}

// Locate returns a page's place and the name of its family, which is "" for a file that is no page of the site.
func Locate(s *site.Settings, name string) (site.Place, string) {
	if !page.Supported(name) || !utf8.ValidString(name) || watcher.Litter(path.Base(name)) && !s.IsNodePage(name) {
		return site.Place{}, ""
	}
	place, ok := s.Locate(name)
	if !ok {
		return place, ""
	}
	return place, place.Page + "." + page.FormatOf(name).Extensions[0]
}

package ledger

import (
	"bytes"
	"iter"
	"path"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/docview"
)

// Which page a link leads to depends on the settings and on the generator's
// config, and both may change. So these indexes go by the last name in a path
// alone, and are never thinned. They give candidates, which the reader checks.
const (
	mentions  store.Bucket = "ledger.mentions" // by region, name, fragment and the page that has the link
	lastNames store.Bucket = "ledger.names"    // by region, name and the page that is served under it
)

// longestName bounds the parts of a key.
const longestName = 200

// LastName returns the name that a path or an address ends in, in lower case and
// without extensions. An index page, or one of AEM's, has its folder's. It is "" where the path does not say.
func LastName(name string) string {
	for range 2 {
		base, _, _ := strings.Cut(strings.ToLower(path.Base(name)), ".")
		if base != "index" && base != "_index" && base != "readme" && path.Base(name) != docview.FileName {
			return keyPart(strings.TrimPrefix(base, "/"))
		}
		name = path.Dir(name)
	}
	return ""
}

func keyPart(s string) string {
	return strings.ReplaceAll(s[:min(len(s), longestName)], "\x00", "")
}

// IndexLinks records the other pages that a revision of p names, and the address that it is served at, if any.
func IndexLinks(tx *store.Tx, p Page, pointers []page.Pointer, address string) {
	add := func(index store.Bucket, key store.Key) {
		index.Put(tx, key.ID(uint64(p.ID)), nil)
	}
	for _, pointer := range pointers {
		if pointer.Path != "" && pointer.Form != page.AssetPointer {
			add(mentions, store.Name(p.Region).Name(LastName(pointer.Path)).Name(keyPart(pointer.Fragment)))
		}
	}
	add(lastNames, store.Name(p.Region).Name(LastName(p.Path)))
	if address != "" {
		add(lastNames, store.Name(p.Region).Name(LastName(address)))
	}
}

// Mentioning yields the pages of a region that have had a link to a last name. A page may come more than once.
func Mentioning(tx *store.Tx, region, name string) iter.Seq[PageID] {
	return pageIDs(mentions.Scan(tx, store.Name(region).Name(name)))
}

// IsMentioned reports whether a page of a region has had a link to a last name with this fragment.
func IsMentioned(tx *store.Tx, region, name, fragment string) bool {
	for range mentions.Scan(tx, store.Name(region).Name(name).Name(keyPart(fragment))) {
		return true
	}
	return false
}

// HasMentionedID is [IsMentioned] for any fragment that is not empty.
func HasMentionedID(tx *store.Tx, region, name string) bool {
	prefix := store.Name(region).Name(name)
	for key := range mentions.From(tx, prefix.Name("\x01")) {
		return bytes.HasPrefix(key, prefix)
	}
	return false
}

// Named yields the pages of a region whose file or address has had a last name.
func Named(tx *store.Tx, region, name string) iter.Seq[Page] {
	return pages.Via(tx, lastNames.Scan(tx, store.Name(region).Name(name)))
}

// indexStoredLinks indexes the newest and the live revision of each page of an earlier format.
func indexStoredLinks(tx *store.Tx) {
	for p := range Pages(tx) {
		revisions := []RevisionID{p.Head}
		if l := GetLive(tx, p.ID); l.IsLive() && l.Current.Revision != p.Head {
			revisions = append(revisions, l.Current.Revision)
		}
		for _, id := range revisions {
			rev := GetRevision(tx, id)
			if parsed, err := page.Parse(rev.Path, PeekBytes(tx, rev.Hash), page.Options{}); err == nil {
				IndexLinks(tx, p, parsed.Pointers(), parsed.Get("slug")+parsed.Get("url")+parsed.Get("permalink"))
			}
		}
	}
}

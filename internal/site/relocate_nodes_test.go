package site

import (
	"testing"

	"github.com/signoff/signoff/internal/content/page"
)

func TestNodeLinksLeadIntoTheRegion(t *testing.T) {
	const english, french = "/content/shop/language-masters/en", "/content/shop/language-masters/fr"
	forEachRoot(t, func(t *testing.T, s *Settings, root string) {
		for _, c := range []struct{ source, region, link, want string }{
			{english, "us/en", english, "/content/shop/us/en"},
			{english, "us/en", english + ".html#top", "/content/shop/us/en.html#top"},
			{english, "us/en", english + "/a/jcr:content/root/text", "/content/shop/us/en/a/jcr:content/root/text"},
			{english, "us/en", english + "-gb/a", ""},
			{english, "us/en", french + "/a", ""},
			{english, "us/en", "/content/dam/shop/en/trips/bali", ""},
			{english, "language-masters/fr", "/content/dam/shop/en/trips/bali", "/content/dam/shop/fr/trips/bali"},
			{english, "language-masters/fr", "/content/dam/shop/en/trips/bali.jpg", ""},
			{"/content/dam/shop/en/trips", "language-masters/fr", english + "/a.html?b=c", french + "/a.html?b=c"},
			{french, "ca/fr", french + "/a", "/content/shop/ca/fr/a"},
			{french, "ca/fr", english + "/a", ""},
			{french, "ca/fr", "/content/dam/shop/fr/trips/bali", ""},
		} {
			if c.want == "" {
				c.want = c.link
			}
			if got := s.Relocate(root+c.source+nodeSuffix, c.region, page.Pointer{Form: page.LinkPointer, Path: c.link}).Path; got != c.want {
				t.Errorf("from %s to %s, %s becomes %s, want %s", c.source, c.region, c.link, got, c.want)
			}
		}
	})
}

package built

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// A website is a generator's output, as a browser finds it. It shares no code with signoff.
type website struct {
	files map[string][]byte  // by path, with a leading slash
	pages map[string]webPage // likewise
}

// A webPage is what a reader gets from a page's own content, without the theme around it.
type webPage struct {
	prose string   // its text and the descriptions of its pictures
	code  string   // what is in its code and script elements
	links []string // and pictures, and where it redirects to
	ids   []string // of the whole page
}

func readWebsite(t *testing.T, dir string) website {
	w := website{map[string][]byte{}, map[string]webPage{}}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := fs.ReadFile(os.DirFS(dir), name)
		w.files["/"+name] = data
		if path.Ext(name) == ".html" {
			w.pages["/"+name] = readWebPage(t, data)
		}
		return err
	}))
	return w
}

func readWebPage(t *testing.T, data []byte) (p webPage) {
	doc, err := html.Parse(bytes.NewReader(data))
	must(t, err)
	for n := range doc.Descendants() {
		if id := attribute(n, "id"); id != "" {
			p.ids = append(p.ids, id)
		}
		if _, to, ok := strings.Cut(attribute(n, "content"), "url="); ok && attribute(n, "http-equiv") == "refresh" {
			p.links = append(p.links, to)
		}
		switch {
		case !isWithin(n, "main") || isWithin(n, "nav", "footer", "style", "svg"):
		case n.Type == html.TextNode && isWithin(n, "code", "pre", "script"):
			p.code += n.Data
		case n.Type == html.TextNode:
			p.prose += n.Data + " "
		case n.Data == "img" || n.Data == "a" && attribute(n, "href") != "":
			p.prose += attribute(n, "alt") + " "
			p.links = append(p.links, attribute(n, "href")+attribute(n, "src"))
		}
	}
	return p
}

func attribute(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func isWithin(n *html.Node, elements ...string) bool {
	for above := range n.Ancestors() {
		if slices.Contains(elements, above.Data) {
			return true
		}
	}
	return false
}

// siteHost is that of every site in testdata.
const siteHost = "shop.example"

// deadLinks lists the links, anchors and pictures that lead nowhere.
func (w website) deadLinks() (dead []string) {
	for _, name := range slices.Sorted(maps.Keys(w.pages)) {
		for _, link := range w.pages[name].links {
			to, err := (&url.URL{Scheme: "https", Host: siteHost, Path: name}).Parse(link)
			if err == nil && to.Host != siteHost {
				continue
			}
			if err != nil || !w.has(to) {
				dead = append(dead, fmt.Sprintf("%s: %s", name, link))
			}
		}
	}
	return dead
}

func (w website) has(u *url.URL) bool {
	for _, name := range []string{u.Path, path.Join(u.Path, "index.html"), u.Path + ".html"} {
		if _, ok := w.files[name]; ok {
			return u.Fragment == "" || slices.Contains(w.pages[name].ids, u.Fragment)
		}
	}
	return false
}

// changesSince lists the files of an earlier build that are gone, and the pages that are no longer what they were.
func (w website) changesSince(earlier website, matters func(name string) bool) (changes []string) {
	for _, name := range slices.Sorted(maps.Keys(earlier.files)) {
		was, now := earlier.pages[name], w.pages[name]
		switch _, kept := w.files[name]; {
		case !matters(name):
		case !kept:
			changes = append(changes, name+" is gone")
		case was.prose != now.prose || was.code != now.code || !slices.Equal(was.links, now.links):
			changes = append(changes, fmt.Sprintf("%s was\n%+v\nand is\n%+v", name, was, now))
		}
	}
	return changes
}

package steps

import (
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// urlsInAFile keeps a file with many alternates under the protocol's 50 MB.
const urlsInAFile = 10_000

const sitemapSpace = "http://www.sitemaps.org/schemas/sitemap/0.9"

type urlSet struct {
	XMLName xml.Name `xml:"urlset"`
	Space   string   `xml:"xmlns,attr"`
	XHTML   string   `xml:"xmlns:xhtml,attr"`
	URLs    []entry  `xml:"url"`
}

type index struct {
	XMLName xml.Name `xml:"sitemapindex"`
	Space   string   `xml:"xmlns,attr"`
	Parts   []entry  `xml:"sitemap"`
}

type entry struct {
	Loc        string      `xml:"loc"`
	Modified   string      `xml:"lastmod,omitempty"`
	Alternates []alternate `xml:"xhtml:link"`
}

type alternate struct {
	Rel      string `xml:"rel,attr"`
	Language string `xml:"hreflang,attr"`
	Href     string `xml:"href,attr"`
}

// sitemap publishes a sitemap of the live pages, as a file that no page shows.
func (s *Steps) sitemap(_ context.Context, call engine.Call) (engine.Record, error) {
	settings, args := s.Setup.Settings(), call.Node.Args
	name := path.Join("/", cmp.Or(args["file"], "sitemap.xml"))
	_, inLayout := settings.Locate(name)
	switch {
	case settings.URL == "":
		return nil, queue.Permanent(fmt.Errorf(`a sitemap needs the live site's address; add "url: https://www.example.com" to %s`, site.File))
	case inLayout || path.Ext(name) != ".xml" || settings.Skip(name, false) || settings.Reserved(name):
		return nil, queue.Permanent(fmt.Errorf("a sitemap cannot be at %s; name an .xml file outside the pages' folders", name))
	case len(settings.AgentsFor("")) == 0:
		return nil, queue.Permanent(fmt.Errorf("no agent takes the sitemap; give one master: true in %s", site.File))
	}
	var urls []entry
	err := s.DB.View(func(tx *store.Tx) error {
		list := lister{tx: tx, settings: settings, copies: s.Copies, args: args, listed: map[string]bool{}}
		for family := range ledger.Families(tx) {
			found, err := list.entries(ledger.GetFamily(tx, family))
			if err != nil {
				return err
			}
			urls = append(urls, found...)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	files, err := render(settings.URL, name, urls, urlsInAFile)
	return func(tx *store.Tx) (engine.Result, error) {
		pub, by := s.Publisher.WithTopic(publish.FileTopic), cmp.Or(call.Instance.Initiator, ledger.System)
		for _, agent := range settings.AgentsFor("") {
			for n, data := range slices.Backward(files) {
				pub.OrderFile(tx, agent.Name, partName(name, n), publish.FileOrder{Hash: ledger.PutBytes(tx, data), By: by})
			}
			for n := len(files); publish.FileAt(tx, agent.Name, partName(name, n)).Hash != ""; n++ {
				pub.OrderFile(tx, agent.Name, partName(name, n), publish.FileOrder{By: by})
			}
		}
		return engine.Result{Set: engine.Metadata{"urls": strconv.Itoa(len(urls))}}, nil
	}, err
}

// partName returns the sitemap's own name for 0, and else that of its nth part.
func partName(name string, n int) string {
	if n == 0 {
		return name
	}
	return fmt.Sprintf("%s-%d.xml", strings.TrimSuffix(name, ".xml"), n)
}

// render returns the sitemap or, if the urls do not fit one file, an index and then its parts.
func render(base, name string, urls []entry, perFile int) (files [][]byte, err error) {
	set := func(urls []entry) ([]byte, error) {
		return document(urlSet{Space: sitemapSpace, XHTML: "http://www.w3.org/1999/xhtml", URLs: urls})
	}
	files = make([][]byte, 1)
	if len(urls) <= perFile {
		files[0], err = set(urls)
		return files, err
	}
	all := index{Space: sitemapSpace}
	for some := range slices.Chunk(urls, perFile) {
		data, err := set(some)
		if err != nil {
			return nil, err
		}
		all.Parts = append(all.Parts, entry{Loc: base + partName(name, len(files))})
		files = append(files, data)
	}
	files[0], err = document(all)
	return files, err
}

func document[T urlSet | index](root T) ([]byte, error) {
	body, err := xml.MarshalIndent(root, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, body), err
}

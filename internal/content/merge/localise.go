package merge

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
)

// localise returns the master as a copy that nobody has translated: under the
// copy's name, in its language, with its links. src is the master's source, but
// for line ends and BOM. The result has the master's segments.
func (t Target) localise(master *page.Page, src []byte) (*page.Page, error) {
	name := cmp.Or(t.Name, master.Name)
	p := master
	var err error
	if path.Ext(name) != path.Ext(master.Name) || !bytes.Equal(src, master.Source) {
		if p, err = reparse(name, src, master); err != nil {
			return nil, err
		}
	}
	language := t.Language
	if p.Language() == "" {
		language = ""
	}
	src = p.Localised(language, t.Link)
	if bytes.Equal(src, p.Source) {
		renamed := *p
		renamed.Name, p = name, &renamed
	} else {
		p, err = reparse(name, src, master)
	}
	if err != nil {
		return nil, err
	}
	if len(p.Segments) != len(master.Segments) {
		return nil, fmt.Errorf("%s would not read as %s does; give the two the same extension", name, master.Name)
	}
	return p, nil
}

// linker returns Link for the master's links, leaving its images alone.
func (t Target) linker(master *page.Page) func(string) string {
	links := map[string]bool{}
	for _, r := range master.References() {
		links[r.URL] = links[r.URL] || r.Kind == page.Link
	}
	return func(url string) string {
		if t.Link != nil && links[url] {
			return t.Link(url)
		}
		return url
	}
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

// keyPath returns a key without its positions in lists, which shift.
func keyPath(key string) string {
	if strings.Contains(key, "[") {
		key = strings.TrimPrefix(listIndex.ReplaceAllString(key, ""), ".")
	}
	return strings.ToLower(key)
}

// reparse reads src with the keys that are translated in the given pages.
func reparse(name string, src []byte, like ...*page.Page) (*page.Page, error) {
	keys, seen := []string{}, map[string]bool{}
	for _, p := range like {
		for _, s := range p.Segments {
			if key := keyPath(s.Key); s.Kind == page.Field && !seen[key] {
				keys, seen[key] = append(keys, key), true
			}
		}
	}
	return page.Parse(name, src, page.Options{Keys: keys})
}

package generator

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/signoff/signoff/internal/text/frontmatter"
)

// Cascades reports whether any of these versions of a page may give values to the pages in its folder and below, as a Hugo section can.
func (p *Project) Cascades(name string, versions ...[]byte) bool {
	_, isHugo := p.rules.(*hugoSite)
	hasCascade := func(src []byte) bool { return bytes.Contains(bytes.ToLower(src), []byte("cascade")) }
	return isHugo && strings.HasPrefix(path.Base(name), "_index.") && slices.ContainsFunc(versions, hasCascade)
}

// cascaded are a page's own values, and then those of its cascades, the nearest first.
type cascaded struct {
	Values
	cascades []*setting
}

func (c cascaded) Own(key string) []string {
	own := c.Values.Own(key)
	for _, cascade := range c.cascades {
		if len(own) == 0 {
			own = cascade.strings(key)
		}
	}
	return own
}

// withCascades returns a page with the values that it takes from the sections above it, and from the config.
func (h *hugoSite) withCascades(p hugoPage) hugoPage {
	values := cascaded{Values: p.Values}
	add := func(cascade *setting) {
		if cascade == nil {
			return
		}
		for _, one := range append([]*setting{cascade}, cascade.list()...) { // one table, or a list of them
			if p.isTargetOf(cmp.Or(one.get("target"), one.get("_target"))) {
				values.cascades = append(values.cascades, one)
			}
		}
	}
	if top := h.mountOf(p.Path).dir; top != "" && strings.HasPrefix(p.Path, top) {
		for dir := path.Dir(p.Path); ; dir = path.Dir(dir) {
			add(h.findCascade(dir, p))
			if asFolder(dir) == top {
				break
			}
		}
	}
	add(h.setting(p.language, "cascade"))
	p.Values = values
	return p
}

func (p hugoPage) isTargetOf(target *setting) bool {
	kind, logical := "page", path.Join("/", p.dir, p.name)
	switch {
	case p.name == "_index" && path.Dir(logical) == "/":
		kind, logical = "home", "/"
	case p.name == "_index":
		kind, logical = "section", path.Dir(logical)
	case p.name == "index":
		logical = path.Dir(logical)
	}
	fits := func(key, value string) bool {
		// In Hugo's patterns, ** also stands within a name.
		pattern := strings.ReplaceAll(strings.ToLower(target.string(key)), "**", "{*,*/**}")
		return pattern == "" || doublestar.MatchUnvalidated(pattern, strings.ToLower(value))
	}
	return fits("kind", kind) && fits("lang", p.language) && fits("environment", "production") &&
		(fits("path", logical) || fits("path", logical+path.Ext(p.Path)))
}

// HoldCascades has each folder's cascade looked up only once, until release is called. A change
// meanwhile may not show before that, so it is for one piece of work on many pages at a time.
func (p *Project) HoldCascades() (release func()) {
	h, isHugo := p.rules.(*hugoSite)
	if !isHugo {
		return func() {}
	}
	h.held.Store(new(sync.Map))
	return func() { h.held.Store(nil) }
}

// A section is a folder's page in one language.
type section struct {
	dir, language string
	isDefault     bool // a file's name need not say the language
}

// findCascade returns the cascade of a folder's page in p's language, or nil.
func (h *hugoSite) findCascade(dir string, p hugoPage) *setting {
	s := section{dir, p.language, p.language == cmp.Or(h.mountOf(p.Path).language, h.Language)}
	held := h.held.Load()
	if held == nil {
		return h.lookUpCascade(s)
	}
	found, known := held.Load(s)
	if !known {
		found, _ = held.LoadOrStore(s, h.lookUpCascade(s))
	}
	cascade, _ := found.(*setting)
	return cascade
}

func (h *hugoSite) lookUpCascade(s section) *setting {
	stems := []string{"_index." + s.language}
	if s.isDefault {
		stems = append(stems, "_index")
	}
	for _, stem := range stems {
		for _, name := range withExtensions(stem, "md", "html") {
			if cascade, found := h.readCascade(path.Join(".", s.dir, name)); found {
				return cascade
			}
		}
	}
	return nil
}

const (
	// cachedSections is more than nearly any site has.
	cachedSections = 4096
	// coarsestClock is the largest tick of a file system's clock: a file changed more recently may change again and keep its time.
	coarsestClock = 2 * time.Second
)

// A sectionFile is the cascade of a section's page, and how the file stood before it was read.
type sectionFile struct {
	info    fs.FileInfo
	cascade *setting
}

func (f sectionFile) isUnchanged(now fs.FileInfo) bool {
	return os.SameFile(f.info, now) && f.info.Size() == now.Size() && f.info.ModTime().Equal(now.ModTime())
}

// readCascade reads a section's page again only if it has changed, since every page below it asks.
func (h *hugoSite) readCascade(name string) (cascade *setting, found bool) {
	if h.tree == nil {
		return nil, false
	}
	began := time.Now()
	info, err := fs.Stat(h.tree, name)
	if err != nil {
		return nil, false
	}
	if known, ok := h.sections.Get(name); ok && known.isUnchanged(info) {
		return known.cascade, true
	}
	src, found, _ := readFile(h.tree, name) // a fault is named when the page is read
	cascade = h.parseCascade(name, src)
	if found && began.Sub(info.ModTime()) > coarsestClock {
		h.sections.Add(name, sectionFile{info, cascade})
	}
	return cascade, found
}

// parseCascade takes a cascade that cannot be read for one that makes drafts.
func (h *hugoSite) parseCascade(name string, src []byte) *setting {
	if front, _ := frontmatter.Find(src); !h.Cascades(name, src[front.Start:front.End]) {
		return nil
	}
	values, err := parseSection(name, src)
	if err != nil {
		unknown := &setting{}
		unknown.set("draft", &setting{text: "true"})
		return unknown
	}
	return values.get("cascade")
}

// CheckSection says why the cascade of the section's page at a site path cannot be read, or is nil.
func CheckSection(name string, src []byte) error {
	if isBlank(src) {
		return explainEmptied(name[1:])
	}
	_, err := parseSection(name[1:], src)
	return err
}

// parseSection returns the front matter of a section's page, or nil if it has none.
func parseSection(name string, src []byte) (*setting, error) {
	front, err := frontmatter.Find(src)
	linesAbove := bytes.Count(src[:front.Start], []byte("\n"))
	switch {
	case front.Syntax == frontmatter.None:
		return nil, nil
	case errors.Is(err, frontmatter.ErrUnclosed):
		return nil, fmt.Errorf("%s:%d: %w; end it with a line of %s", name, max(linesAbove, 1), err, front.Fence)
	}
	inPlace := append(bytes.Repeat([]byte("\n"), linesAbove), src[front.Start:front.End]...) // so that a fault has the file's line
	return parseAs("."+string(front.Syntax), name, inPlace)
}

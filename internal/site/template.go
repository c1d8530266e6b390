package site

import (
	"cmp"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/gettext"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

// template is a path of the layout: prefix, the page, suffix, a dot and the
// extension.
type template struct {
	prefix, suffix string
	ext            string // "" for any
	oneFile        bool   // it has no {page}, so prefix is the whole stem
	nodes          bool   // its pages are AEM's, and the page ends in nodeStem
}

var placeholder = lazy.Regexp(`\{[^{}]*\}`)

func (p *parser) template(text string, where []string) template {
	known := []string{"{page}", "{ext}", "{region}", "{language}", "{locale}"}
	for _, name := range placeholder().FindAllString(text, -1) {
		if !slices.Contains(known, name) {
			p.refuse(where, "unknown placeholder %q; %s", name, yamlfile.Suggest(name, known))
		}
	}
	text = strings.ReplaceAll(text, `\`, "/")
	stem := strings.TrimSuffix(text, path.Ext(text))
	ext := strings.TrimPrefix(path.Ext(text), ".")
	switch {
	case slices.Contains(strings.Split(text, "/"), ".."):
		p.refuse(where, `the path leaves the site; move signoff.yaml above the content, and drop ".."`)
	case strings.ContainsAny(placeholder().ReplaceAllString(text, ""), "{}*"):
		p.refuse(where, "the path has a stray brace or a *; write it like %s", exampleRegion)
	case strings.Count(text, "{page}") > 1:
		p.refuse(where, "the path needs {page} once, as in %s", exampleRegion)
	case ext != "{ext}" && !isExtension(ext) || strings.Contains(stem, "{ext}"):
		p.refuse(where, "the path must end in .{ext}, or in an extension such as .md")
	}
	t := template{ext: strings.TrimPrefix(ext, "{ext}")}
	t.prefix, t.suffix, _ = strings.Cut(path.Clean("/"+stem), "{page}")
	t.oneFile = !strings.Contains(stem, "{page}")
	if path.Base(stem) == nodeStem {
		if t.suffix != "/"+nodeStem || !strings.HasSuffix(t.prefix, "/") {
			p.refuse(where, "a path of AEM's pages ends in /{page}%s", nodeSuffix)
		}
		t.suffix, t.ext, t.nodes = "", "xml", true
	}
	return t
}

func isExtension(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	})
}

// forRegion fills in the region and its language.
func (t template) forRegion(region, language string) template {
	fill := strings.NewReplacer("{region}", region, "{language}", language, "{locale}", gettext.LocaleName(language)).Replace
	t.prefix, t.suffix = fill(t.prefix), fill(t.suffix)
	return t
}

func (t template) variesByRegion() bool { return t != t.forRegion("", "") }

// anyRegion matches a stem of any region, known or not, and captures what
// stands for the region.
func (t template) anyRegion() *regexp.Regexp {
	const name = `([^/.]+)`
	fill := strings.NewReplacer(`\{region\}`, name, `\{language\}`, name, `\{locale\}`, name).Replace
	page := ".+"
	if t.oneFile {
		page = ""
	}
	return regexp.MustCompile("^" + fill(regexp.QuoteMeta(t.prefix)) + page + fill(regexp.QuoteMeta(t.suffix)) + "$")
}

// regionAt returns where each stem names its region, if that is one place before the page. Else it is past any stem's end.
func (t template) regionAt() int {
	if at := strings.Index(t.prefix, "{"); at >= 0 && strings.Count(t.prefix+t.suffix, "{") == 1 {
		return at
	}
	return math.MaxInt
}

// match takes a site path split at the dot of its extension.
func (t template) match(stem, ext string) (page string, ok bool) {
	page, ok = strings.CutPrefix(stem, t.prefix)
	if !ok || !t.takes(ext) {
		return "", false
	}
	if t.oneFile {
		return "", page == ""
	}
	if t.nodes {
		return page, isNodePage(page)
	}
	page, ok = strings.CutSuffix(page, t.suffix)
	return page, ok && page != "" && page[0] != '/'
}

// takes reports whether the template's files may have an extension. One file
// may have any of its format, as fr.yaml beside en.yml.
func (t template) takes(ext string) bool {
	return t.ext == "" || t.ext == ext || t.oneFile && sameFormat(t.ext, ext)
}

func sameFormat(a, b string) bool {
	return slices.Contains(page.FormatOf("."+a).Extensions, strings.ToLower(b))
}

func (t template) path(page, ext string) string {
	return t.prefix + page + t.suffix + "." + cmp.Or(t.ext, ext)
}

// files returns the paths that a template of one file matches, the written one first.
func (t template) files() []string {
	names := []string{t.path("", "")}
	for _, ext := range page.FormatOf(names[0]).Extensions {
		if ext != t.ext {
			names = append(names, t.prefix+"."+ext)
		}
	}
	return names
}

// String returns the template as the settings would write it.
func (t template) String() string {
	if t.oneFile {
		return t.path("", "")[1:]
	}
	if t.nodes {
		return t.prefix[1:] + "{page}" + nodeSuffix
	}
	return t.path("{page}", "{ext}")[1:]
}

// dir is the folder that holds all of the template's pages.
func (t template) dir() string { return path.Dir(t.prefix + "x") }

// specificity ranks the templates that match one path: one file first, then by
// the length of the literal text, then a fixed extension.
func (t template) specificity() int {
	if t.oneFile {
		return math.MaxInt
	}
	return 2*(len(t.prefix)+len(t.suffix)) + min(1, len(t.ext))
}

package site

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/yamlfile"
)

// template is a path of the layout: prefix, the page, suffix, a dot and the
// extension.
type template struct {
	prefix, suffix string
	ext            string // "" for any
}

var placeholder = regexp.MustCompile(`\{[^{}]*\}`)

func (p *parser) template(text string, where []string) template {
	known := []string{"{page}", "{ext}", "{region}", "{language}"}
	for _, name := range placeholder.FindAllString(text, -1) {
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
	case strings.ContainsAny(placeholder.ReplaceAllString(text, ""), "{}*"):
		p.refuse(where, "the path has a stray brace or a *; write it like %s", exampleRegion)
	case strings.Count(text, "{page}") != 1:
		p.refuse(where, "the path needs {page} once, as in %s", exampleRegion)
	case ext != "{ext}" && !isExtension(ext) || strings.Contains(stem, "{ext}"):
		p.refuse(where, "the path must end in .{ext}, or in an extension such as .md")
	}
	t := template{ext: strings.TrimPrefix(ext, "{ext}")}
	t.prefix, t.suffix, _ = strings.Cut(path.Clean("/"+stem), "{page}")
	return t
}

func isExtension(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	})
}

// forRegion fills in the region and its language.
func (t template) forRegion(region, language string) template {
	fill := strings.NewReplacer("{region}", region, "{language}", language).Replace
	return template{fill(t.prefix), fill(t.suffix), t.ext}
}

func (t template) variesByRegion() bool { return t != t.forRegion("", "") }

// anyRegion matches a stem of any region, known or not, and captures what
// stands for the region.
func (t template) anyRegion() *regexp.Regexp {
	fill := strings.NewReplacer(`\{region\}`, `([^/.]+)`, `\{language\}`, `([^/.]+)`).Replace
	return regexp.MustCompile("^" + fill(regexp.QuoteMeta(t.prefix)) + ".+" + fill(regexp.QuoteMeta(t.suffix)) + "$")
}

// match takes a site path split at the dot of its extension.
func (t template) match(stem, ext string) (page string, ok bool) {
	page, ok = strings.CutPrefix(stem, t.prefix)
	if !ok {
		return "", false
	}
	page, ok = strings.CutSuffix(page, t.suffix)
	return page, ok && page != "" && page[0] != '/' && (t.ext == "" || t.ext == ext)
}

func (t template) path(page, ext string) string {
	return t.prefix + page + t.suffix + "." + cmp.Or(t.ext, ext)
}

// dir is the folder that holds all of the template's pages.
func (t template) dir() string { return path.Dir(t.prefix + "x") }

func (t template) specificity() int { return len(t.prefix) + len(t.suffix) }

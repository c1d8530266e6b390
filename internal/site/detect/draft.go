package detect

import (
	"bytes"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/signoff/signoff/internal/site"
)

// draft is a proposal before it is written out. Its exported names are those
// that draft.yaml.tmpl uses.
type draft struct {
	*guess
	Language string
	Admin    string
	Existing bool // the tree has pages
	Branch   string
	Links    string
	Assets   []string
	Ignore   []string
	AllKeys  bool
}

func (d draft) Layout() []section { return d.layout }

func (d draft) NotLanguages() []string {
	return slices.Compact(slices.Sorted(slices.Values(d.notLanguages)))
}

// Regions leaves out a language that is the region's name.
func (d draft) Regions() []site.Region {
	var regions []site.Region
	for _, name := range sortedKeys(d.regions) {
		r := site.Region{Name: name}
		if d.regions[name] != name {
			r.Language = d.regions[name]
		}
		regions = append(regions, r)
	}
	return regions
}

//go:embed draft.yaml.tmpl
var draftText string

var draftTemplate = template.Must(template.New(site.File).Funcs(template.FuncMap{
	"value": func(s string) string { return quote(s, bareValue) },
	"list": func(items []string) string {
		quoted := make([]string, len(items))
		for i, item := range items {
			quoted[i] = quote(item, bareItem)
		}
		return "[" + strings.Join(quoted, ", ") + "]"
	},
	"one": func(s string) []string { return slices.DeleteFunc([]string{s}, func(s string) bool { return s == "" }) },
}).Parse(draftText))

var (
	bareValue = regexp.MustCompile(`^[\w/][\w/.{}-]*$`)
	bareItem  = regexp.MustCompile(`^[\w/][\w/.-]*$`)
)

func quote(s string, bare *regexp.Regexp) string {
	if bare.MatchString(s) && !strings.EqualFold(s, "null") {
		return s
	}
	return strconv.Quote(s)
}

func (d draft) render() []byte {
	var b bytes.Buffer
	if err := draftTemplate.Execute(&b, d); err != nil {
		panic(err) // the template is ours, and a Buffer does not fail
	}
	return b.Bytes()
}

func (d draft) parse() (*site.Settings, error) {
	s, err := site.Parse(d.render())
	if err != nil {
		return nil, fmt.Errorf("propose settings for the pages in %s: write %s by hand, as these would not load: %w", describeFolder(d.dir), site.File, err)
	}
	return s, nil
}

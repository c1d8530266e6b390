package detect

import (
	"bytes"
	_ "embed"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"text/template"

	"github.com/signoff/signoff/internal/site"
)

// draft is a proposal before it is written out. Its exported names are those
// that draft.yaml.tmpl uses.
type draft struct {
	*guess
	Language     string
	NotLanguages []string // sorted
	Admins       []string
	Existing     bool // the tree has pages
	Branch       string
	Links        string
	Assets       []string
	Ignore       []string
	AllKeys      bool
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

// render returns the draft as a settings file, and that file parsed.
func (d draft) render() ([]byte, *site.Settings, error) {
	var b bytes.Buffer
	if err := draftTemplate.Execute(&b, d); err != nil {
		return nil, nil, err
	}
	s, err := site.Parse(b.Bytes())
	if err != nil {
		return nil, nil, fmt.Errorf("propose settings for the pages in %s: write %s by hand, as these would not load: %w", describeFolder(d.dir), site.File, err)
	}
	return b.Bytes(), s, nil
}

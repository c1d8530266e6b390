package sidebyside

import (
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/readable"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/termsafe"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle template.CSS
)

// HTML writes the review as one self-contained page, which runs no script,
// loads nothing and links nowhere. Its pictures are embedded in it. It has the page
// as a reader meets it and the page beside its master, and opens on the one that options ask for.
func HTML(w io.Writer, r desk.Review, options readable.Options, pictures PictureSource) error {
	compared, wording := prepare(r, readable.Options{Clean: options.Clean, Addresses: true})
	if page.FormatOf(r.Item.Page).Class == page.Nodes { // its file is mostly bookkeeping, and the rows have the rest
		compared.Raw, compared.RawMaster = "", ""
	}
	e := &embedder{source: pictures, room: maxEmbedded}
	view := pageView{
		Review: compared, Wording: wording, Tables: tablesOf(compared.Rows), Style: pageStyle, Title: title(r), Facts: facts(r), Notes: notes(r), PageChecks: pageChecks(r),
		Source:  newSide(r.SourceLanguage, page.RightToLeft(r.SourceLanguage)),
		Target:  newSide(r.Item.Language, r.RightToLeft),
		Figures: e.embed(compared.Rows),
	}
	view.Article = writeArticle(r, e)
	view.AsRead = options.AsRead && view.Article != ""
	view.Tally, view.Gravest = tally(r)
	if err := layout().Execute(w, view); err != nil {
		return fmt.Errorf("write the review of %s: %w", r.Item.Page, err)
	}
	return nil
}

type pageView struct {
	desk.Review
	Style          template.CSS
	Title, Tally   string
	Gravest        desk.Level
	Facts, Notes   []string
	PageChecks     []desk.Check
	Source, Target side
	Figures        [][]figure   // of each row
	Tables         []*tableView // of each row that is in one
	Wording        string
	Article        template.HTML
	AsRead         bool // it opens on the article
}

// A tableView is a table whose cells hold both sides.
type tableView struct {
	First int // the index of its first row
	Lines []lineView
}

type lineView struct {
	Header bool
	Cells  [][]*desk.Row
}

// tablesOf leaves out the rows that are a table's tags, which are set like any other.
func tablesOf(rows []desk.Row) []*tableView {
	views := make([]*tableView, len(rows))
	for _, t := range readable.Tables(rows) {
		view := &tableView{}
		for _, l := range t.Lines {
			view.Lines = append(view.Lines, lineView{l.Header, t.Cells(rows, l)})
		}
		for i := t.To() - 1; i >= t.From(); i-- {
			if !rows[i].Place.Markup {
				views[i], view.First = view, i
			}
		}
	}
	return views
}

// versions returns a side's text or, if its change is heavy, the old text and the new.
func versions(text, diff desk.Text) []desk.Text {
	if before, after := readable.SplitHeavy(diff); before != nil {
		return []desk.Text{before, after}
	}
	if len(shown(text, diff)) == 0 {
		return nil
	}
	return []desk.Text{shown(text, diff)}
}

// A side is a column's language and direction.
type side struct{ Lang, Dir string }

func newSide(language string, rightToLeft bool) side {
	s := side{strings.ReplaceAll(language, "_", "-"), "ltr"}
	if rightToLeft {
		s.Dir = "rtl"
	}
	return s
}

// Of returns the side as it applies to a row: code runs left to right on any page.
func (s side) Of(row desk.Row) side {
	if row.Kind == desk.Verbatim || row.Kind == desk.Property {
		s.Dir = "ltr"
	}
	return s
}

var layout = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"versions": versions, "origin": origin, "shown": shown, "level": levelWord, "classes": classes, "words": words,
		"byline": byline, "formerText": formerText, "safe": termsafe.Text,
		"when": func(r *desk.Rejection) string { return r.Time.Format(timeLayout) },
	}).Parse(pageTemplate))
})

func classes(s desk.Span) string {
	var names []string
	for _, style := range []struct {
		on   bool
		name string
	}{{s.Bold, "b"}, {s.Italic, "i"}, {s.Strike, "s"}, {s.Code, "code"}, {s.Link && !s.URL, "link"}, {s.URL, "url"}} {
		if style.on {
			names = append(names, style.name)
		}
	}
	return strings.Join(names, " ")
}

// words leaves prose its marks of direction, which it needs, and shows them in
// code and addresses, where they would only disguise what is there.
func words(s desk.Span) string {
	if s.Code || s.URL {
		return termsafe.Text(s.Text)
	}
	return s.Text
}

// The limits of one web page, beside [desk.MaxPicture].
const (
	maxEmbedded = 40_000_000  // bytes of all its pictures
	maxPixels   = 100_000_000 // of one picture, since a small file can fill a browser's memory
)

// A PictureSource returns the bytes of the asset with a hash.
type PictureSource func(hash string) ([]byte, error)

// A figure is one version of a picture on the web page.
type figure struct {
	Caption string
	Path    string
	URL     template.URL // empty if the picture is left out
	Omitted string       // why it is
}

// embed returns the figures of each row, by the row's index. Changed
// rows are embedded first, in case not all fit.
func (e *embedder) embed(rows []desk.Row) [][]figure {
	figures := make([][]figure, len(rows))
	for _, changed := range []bool{true, false} {
		for i, row := range rows {
			if row.Asset != nil && row.Changed == changed {
				figures[i] = e.figures(row)
			}
		}
	}
	return figures
}

type embedder struct {
	source PictureSource
	room   int // in bytes
}

func (e *embedder) figures(row desk.Row) []figure {
	var all []figure
	if row.Changed {
		all = []figure{e.figure("Before", row.Asset.Before), e.figure("After", row.Asset.After)}
	} else {
		all = []figure{e.figure("", row.Asset.After)}
	}
	return slices.DeleteFunc(all, func(f figure) bool { return f == figure{} })
}

// figure returns the zero figure for a file that is absent or is no picture.
func (e *embedder) figure(caption string, file *desk.AssetFile) figure {
	if file == nil || file.MediaType == "" && !file.Broken {
		return figure{}
	}
	f := figure{Caption: caption, Path: file.Path}
	switch {
	case file.Broken:
		f.Omitted = "it cannot be read as a picture"
	case file.Size > desk.MaxPicture:
		f.Omitted = fmt.Sprintf("it is larger than %d MB", desk.MaxPicture/1_000_000)
	case file.MediaType != "image/svg+xml" && int64(file.Width)*int64(file.Height) > maxPixels:
		f.Omitted = fmt.Sprintf("it has more than %d megapixels", maxPixels/1_000_000)
	case file.Size > e.room:
		f.Omitted = fmt.Sprintf("the pictures on this page would exceed %d MB", maxEmbedded/1_000_000)
	}
	if f.Omitted != "" {
		return f
	}
	data, err := e.source(file.Hash)
	if err != nil {
		f.Omitted = err.Error()
		return f
	}
	e.room -= len(data)
	// This is safe only as the source of an img element, where an SVG runs no script and loads nothing.
	f.URL = template.URL("data:" + file.MediaType + ";base64," + base64.StdEncoding.EncodeToString(data))
	return f
}

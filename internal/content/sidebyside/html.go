package sidebyside

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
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
// loads nothing and links nowhere. Its pictures are embedded in it.
func HTML(w io.Writer, r desk.Review, pictures PictureSource) error {
	view := pageView{
		Review: r, Style: pageStyle, Title: title(r), Facts: facts(r), Notes: notes(r), PageChecks: pageChecks(r),
		Source:  newSide(r.SourceLanguage, page.RightToLeft(r.SourceLanguage)),
		Target:  newSide(r.Item.Language, r.RightToLeft),
		Figures: embedPictures(r.Rows, pictures),
	}
	view.Tally, view.Gravest = tally(r)
	if err := layout.Execute(w, view); err != nil {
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
	Figures        [][]figure // of each row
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

var layout = template.Must(template.New("page").Funcs(template.FuncMap{
	"origin": origin, "shown": shown, "level": levelWord, "classes": classes, "words": words,
	"when": func(r *desk.Rejection) string { return r.Time.Format(timeLayout) },
}).Parse(pageTemplate))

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

package sidebyside

import (
	"cmp"
	"fmt"
	"html/template"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/readable"
	"github.com/signoff/signoff/internal/desk"
)

// An article writes a page as its reader meets it. It is made from the rows and
// never from the file, so every tag in it is ours and all else is escaped.
type article struct {
	strings.Builder
	page     string
	files    []*desk.AssetFile
	pictures *embedder
	lists    []string // the tags of those that are open, each with an open item
}

func writeArticle(r desk.Review, pictures *embedder) template.HTML {
	a := article{page: r.Item.Page, pictures: pictures}
	var rows []desk.Row
	for i, row := range readable.AsRead(r.Rows) {
		switch {
		case row.Asset != nil && row.Asset.After != nil:
			a.files = append(a.files, row.Asset.After)
		case (row.Line > 0 || row.Included != "") && !r.Rows[i].Unseen:
			rows = append(rows, row)
		}
	}
	done := 0
	for _, t := range readable.Tables(rows) {
		a.blocks(rows[done:t.From()])
		a.table(t, rows)
		done = t.To()
	}
	a.blocks(rows[done:])
	return template.HTML(a.String())
}

func (a *article) blocks(rows []desk.Row) {
	for i := range rows {
		switch row := &rows[i]; {
		case row.Kind == desk.ListItem:
			a.item(row)
		case row.Kind == desk.Verbatim && len(a.lists) > 0 && i+1 < len(rows) && rows[i+1].Kind == desk.ListItem:
			a.block(row) // code or a picture between two steps
		default:
			a.closeLists(0)
			a.block(row)
		}
	}
	a.closeLists(0)
}

func (a *article) block(row *desk.Row) {
	tag := "p"
	switch {
	case row.Kind == desk.Heading:
		tag = fmt.Sprintf("h%d", min(max(row.Depth, 1), 6))
	case row.Kind == desk.Quote:
		tag = "blockquote"
	case row.Kind == desk.Verbatim && len(row.Target) == 1 && row.Target[0].Code:
		tag = "pre"
	}
	a.WriteString("<" + tag + ">")
	a.text(row.Target)
	a.WriteString("</" + tag + ">\n")
}

func (a *article) item(row *desk.Row) {
	depth, tag, start := min(max(row.Depth, 1), len(a.lists)+1), "ul", "<li>"
	if row.Number > 0 {
		tag, start = "ol", fmt.Sprintf(`<li value="%d">`, row.Number)
	}
	a.closeLists(depth)
	if len(a.lists) == depth && a.lists[depth-1] != tag {
		a.closeLists(depth - 1)
	}
	switch {
	case len(a.lists) < depth:
		a.lists = append(a.lists, tag)
		a.WriteString("<" + tag + ">" + start)
	case row.Continued:
		a.block(row)
		return
	default:
		a.WriteString("</li>\n" + start)
	}
	a.text(row.Target)
}

func (a *article) closeLists(depth int) {
	for ; len(a.lists) > depth; a.lists = a.lists[:len(a.lists)-1] {
		a.WriteString("</li></" + a.lists[len(a.lists)-1] + ">\n")
	}
}

func (a *article) table(t readable.Table, rows []desk.Row) {
	a.WriteString(`<div class="wide"><table class="grid">`)
	for _, l := range t.Lines {
		a.WriteString("<tr>")
		for _, pieces := range t.Cells(rows, l) {
			tag := "td"
			if len(pieces) > 0 && pieces[0].Place.Header {
				tag = "th"
			}
			a.WriteString("<" + tag + ">")
			for i, piece := range pieces {
				if i > 0 {
					a.WriteString("<br>")
				}
				a.text(piece.Target)
			}
			a.WriteString("</" + tag + ">")
		}
		a.WriteString("</tr>\n")
	}
	a.WriteString("</table></div>\n")
}

func (a *article) text(text desk.Text) {
	for _, s := range text {
		switch class := classes(s); {
		case s.Picture != "":
			a.picture(s)
		case class != "":
			fmt.Fprintf(a, `<span class="%s">%s</span>`, class, template.HTMLEscapeString(words(s)))
		default:
			a.WriteString(template.HTMLEscapeString(s.Text))
		}
	}
}

func (a *article) picture(s desk.Span) {
	f := a.pictures.figure("", a.fileAt(s.Picture))
	alt := template.HTMLEscapeString(s.Text)
	if f.URL != "" {
		fmt.Fprintf(a, `<img src="%s" alt="%s">`, template.HTMLEscapeString(string(f.URL)), alt)
		return
	}
	why := cmp.Or(f.Omitted, "it is not among the files that go live with this page")
	fmt.Fprintf(a, `<span class="no-picture">%s <bdi class="absent" lang="en">%s is not shown: %s.</bdi></span>`,
		alt, template.HTMLEscapeString(s.Picture), template.HTMLEscapeString(why))
}

// fileAt returns the page's file that an address names, or nil. Generators serve files from folders
// that the address leaves out, so one that is not beside the page is known by its end.
func (a *article) fileAt(address string) *desk.AssetFile {
	if _, rest, templated := strings.Cut(address, "}}"); templated {
		address = rest
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "" || parsed.Host != "" {
		return nil
	}
	beside := path.Join(path.Dir(a.page), parsed.Path)
	end := path.Clean("/" + parsed.Path)
	if alias, rest, _ := strings.Cut(parsed.Path, "/"); strings.HasPrefix(alias, "@") || alias == "~" {
		end = "/" + rest
	}
	for _, names := range []func(*desk.AssetFile) bool{
		func(f *desk.AssetFile) bool { return f.Path == beside && !path.IsAbs(parsed.Path) },
		func(f *desk.AssetFile) bool { return strings.HasSuffix(f.Path, end) },
		func(f *desk.AssetFile) bool { return path.Base(f.Path) == path.Base(end) },
	} {
		if i := slices.IndexFunc(a.files, names); i >= 0 {
			return a.files[i]
		}
	}
	return nil
}

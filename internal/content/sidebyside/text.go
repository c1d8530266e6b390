package sidebyside

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/readable"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/cells"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/termsafe"
)

// narrowest is the least width at which two columns are easy to read.
const narrowest = 76

// Text writes the review as plain text for a terminal of the given width, or,
// if width is 0, for a pipe, with no line wrapped and no address folded. The two sides are in columns
// where there is room, and stacked where there is not or where either runs
// right to left, since a terminal would then reorder the columns.
func Text(w io.Writer, r desk.Review, view readable.Options, width int) error {
	p := printer{bufio.NewWriter(w), max(width, 0)}
	view.Addresses = view.Addresses || width <= 0
	shown, wording := prepare(r, view)
	p.header(r, shown.Rows, wording)
	switch {
	case view.AsRead:
		p.alone(shown)
	case width < narrowest || r.Master == "" || r.RightToLeft || page.RightToLeft(r.SourceLanguage):
		p.stacked(shown)
	default:
		p.columns(shown)
	}
	if err := p.out.Flush(); err != nil {
		return fmt.Errorf("write the review of %s: %w", r.Item.Page, err)
	}
	return nil
}

type printer struct {
	out   *bufio.Writer
	width int
}

func (p printer) line(s string) { _, _ = p.out.WriteString(strings.TrimRight(s, " ") + "\n") } // Flush reports an error

// hang writes text after a lead, and indents its further lines to match, so
// that no line of a page can pass for one of ours.
func (p printer) hang(lead, text string) {
	room := 0
	if p.width > 0 {
		room = max(p.width-cells.Width(lead), 4)
	}
	for _, l := range cells.Wrap(termsafe.Text(text), room) {
		p.line(lead + l)
		lead = strings.Repeat(" ", cells.Width(lead))
	}
}

func (p printer) header(r desk.Review, shown []desk.Row, wording string) {
	if title(r) != r.Item.Page {
		p.hang("", termsafe.Line(title(r)))
	}
	p.hang("", termsafe.Line(r.Item.Page))
	if all := facts(r); len(all) > 0 {
		p.hang("", termsafe.Line(strings.Join(all, " · ")))
	}
	p.line("")
	for _, note := range notes(r) {
		p.hang("", termsafe.Line(note))
	}
	if slices.ContainsFunc(shown, func(row desk.Row) bool { return len(row.SourceDiff)+len(row.TargetDiff) > 0 }) {
		p.hang("", "Changes are marked as [-removed-] and {+added+}, or as − old above + new.")
	}
	if wording != "" {
		p.hang("", termsafe.Line(wording))
	}
	if rejection := r.Rejection; rejection != nil {
		p.hang("", "Rejected by "+termsafe.Line(rejection.By)+" on "+rejection.Time.Format(timeLayout)+":")
		p.hang("  ", rejection.Reason)
		if rejection.Quote != "" {
			p.hang("  > ", rejection.Quote)
		}
	}
	summary, _ := tally(r)
	p.hang("", summary+".")
	p.checks("  ", pageChecks(r))
	p.threads("", r.Threads)
}

func (p printer) checks(indent string, checks []desk.Check) {
	for _, c := range checks {
		p.hang(indent+"! ", termsafe.Line(fmt.Sprintf("%s (%s): %s", c.Check, levelWord(c.Level), c.Message)))
	}
}

// remarks writes what goes below a row.
func (p printer) remarks(indent string, row desk.Row) {
	if row.Inherited {
		p.hang(indent, "inherited")
	}
	if len(row.Previous) > 0 {
		p.hang(indent+"before: ", marked(row.Previous))
	}
	if len(row.Proposal) > 0 {
		p.hang(indent+"proposal: ", marked(row.Proposal))
	}
	p.checks(indent, row.Checks)
	p.threads(indent, row.Threads)
}

// tight reports whether row i follows the one before it with no blank line.
func tight(rows []desk.Row, i int) bool {
	kind := rows[i].Kind
	if i > 0 && rows[i-1].Kind == desk.Component {
		return true
	}
	if i > 0 && rows[i].Place != nil && rows[i-1].Place != nil { // a table too wide to be drawn has a paragraph for each line
		return rows[i].Place.Row == rows[i-1].Place.Row
	}
	return i > 0 && rows[i-1].Kind == kind && len(rows[i-1].Checks)+len(rows[i-1].Threads) == 0 &&
		(kind == desk.Property || kind == desk.ListItem)
}

// languageTags returns what stands before the master's text and the page's, in one width.
func languageTags(r desk.Review) (from, to string) {
	from, to = termsafe.Line(cmp.Or(r.SourceLanguage, "master")), termsafe.Line(cmp.Or(r.Item.Language, "page"))
	width := max(cells.Width(from), cells.Width(to))
	return "  " + cells.Pad(from, width) + "  ", "  " + cells.Pad(to, width) + "  "
}

// alone writes the page without its master.
func (p printer) alone(r desk.Review) {
	p.rows(r, func(i int) {
		row := r.Rows[i]
		if !tight(r.Rows, i) {
			p.line("")
		}
		indent := "  "
		if row.Kind == desk.Verbatim {
			indent = "      "
		}
		p.hang(indent, sideText(row, row.Target, row.TargetDiff))
		p.remarks("  ", row)
	})
}

// member writes a row that names a member of a set, with the line that a comment on it takes.
func (p printer) member(rows []desk.Row, i int) {
	row := rows[i]
	if i == 0 || row.SetAs == desk.Heading {
		p.line("")
	}
	text := sideText(row, row.Target, row.TargetDiff)
	if row.SetAs != desk.Heading {
		text += fmt.Sprintf(" (line %d)", row.Line)
	}
	p.hang("", text)
	p.remarks("  ", row)
}

func (p printer) stacked(r desk.Review) {
	from, to := languageTags(r)
	p.rows(r, func(i int) {
		row := r.Rows[i]
		if row.Kind == desk.MemberRow {
			p.member(r.Rows, i)
			return
		}
		if readable.IsCaption(&r, &row) {
			p.line("")
			p.hang("", caption(row))
			return
		}
		place := "only in the master"
		if row.Asset != nil && r.Plain && row.Asset.After != nil && row.Asset.After.Path == r.Item.Page {
			place = "the whole file"
		} else if row.Asset != nil {
			place = "goes with the page"
		} else if row.Included != "" {
			place = "in " + row.Included[1:]
		} else if row.Line > 0 {
			place = "line " + strconv.Itoa(row.Line)
		} else if len(row.TargetDiff) > 0 {
			place = "removed"
		} else if len(row.Source)+len(row.SourceDiff) == 0 && len(row.Checks) > 0 {
			place = "the whole page"
		}
		if row.Origin != "" {
			place += " · " + origin(row)
		}
		if row.Changed {
			place += " · changed"
		}
		p.line("")
		p.hang("", termsafe.Line(place))
		if source := sideText(row, row.Source, row.SourceDiff); source != "" {
			p.hang(from, source)
		}
		if target := sideText(row, row.Target, row.TargetDiff); target != "" {
			p.hang(to, target)
		}
		p.remarks("  ", row)
	})
}

func (p printer) columns(r desk.Review) {
	const rule = " │ "
	digits, origins := len("line"), 0
	var credits []string
	for _, row := range r.Rows {
		digits = max(digits, len(strconv.Itoa(row.Line)))
		origins = max(origins, cells.Width(termsafe.Line(string(row.Origin))))
		if credit := origin(row); row.By != "" && !slices.Contains(credits, credit) {
			credits = append(credits, credit)
		}
	}
	from := ""
	if origins > 0 {
		from = "from"
	}
	gutter := func(line, mark, origin string) string {
		return fmt.Sprintf("%*s%1s %s  ", digits, line, mark, cells.Pad(origin, origins))
	}
	blank := gutter("", "", "")
	room := (p.width - len(blank) - cells.Width(rule)) / 2
	pair := func(lead, source, target string) {
		left, right := cells.Wrap(termsafe.Text(source), room), cells.Wrap(termsafe.Text(target), room)
		for i := range max(len(left), len(right)) {
			left, right = append(left, ""), append(right, "")
			p.line(lead + cells.Pad(left[i], room) + rule + right[i])
			lead = blank
		}
	}

	p.line("")
	pair(gutter("line", "", from), r.SourceLanguage, r.Item.Language)
	p.line(strings.Repeat("─", len(blank)+room) + "─┼─" + strings.Repeat("─", room))
	p.rows(r, func(i int) {
		row := r.Rows[i]
		if row.Kind == desk.MemberRow {
			p.member(r.Rows, i)
			return
		}
		if i > 0 && !tight(r.Rows, i) {
			pair(blank, "", "")
		}
		line, mark := "", ""
		if row.Line > 0 {
			line = strconv.Itoa(row.Line)
		}
		if row.Changed {
			mark = "*"
		}
		if readable.IsCaption(&r, &row) {
			p.hang(gutter(line, mark, ""), caption(row))
			return
		}
		if row.IsOfFile() {
			p.hang(gutter(line, mark, ""), sideText(row, row.Target, row.TargetDiff))
			return
		}
		pair(gutter(line, mark, termsafe.Line(string(row.Origin))), sideText(row, row.Source, row.SourceDiff), sideText(row, row.Target, row.TargetDiff))
		p.remarks(blank, row)
	})
	if len(credits) > 0 {
		p.line("")
		p.hang("Other wording: ", termsafe.Line(strings.Join(credits, ", ")))
	}
}

func caption(row desk.Row) string { return "── " + termsafe.Line(row.Target.String()) + " ──" }

// sideText returns one side of a row, with a sign of the row's kind.
func sideText(row desk.Row, text, diff desk.Text) string {
	if before, after := readable.SplitHeavy(diff); before != nil && row.Asset == nil {
		return "− " + sideText(row, unmarked(before), nil) + "\n+ " + sideText(row, unmarked(after), nil)
	}
	words := marked(shown(text, diff))
	switch {
	case words == "" && (row.Kind != desk.Property || row.Line == 0):
		return ""
	case row.Label != "":
		return row.Name() + ": " + words
	case cmp.Or(row.SetAs, row.Kind) == desk.Heading:
		return strings.Repeat("#", max(row.Depth, 1)) + " " + words
	case cmp.Or(row.SetAs, row.Kind) == desk.ListItem:
		return strings.Repeat("  ", max(row.Depth-1, 0)) + readable.Bullet(&row) + words
	case row.Kind == desk.Quote:
		return "> " + words
	}
	return words
}

func unmarked(text desk.Text) desk.Text {
	return lists.Map(text, func(s desk.Span) desk.Span {
		s.Change = ""
		return s
	})
}

// marked returns text with each run of changes, and of struck words, in brackets.
func marked(text desk.Text) string {
	var b strings.Builder
	for len(text) > 0 {
		n := 1
		for n < len(text) && text[n].Change == text[0].Change && text[n].Strike == text[0].Strike {
			n++
		}
		run := readable.NamePictures(text[:n]).String()
		if text[0].Strike {
			run = "~~" + run + "~~"
		}
		switch text[0].Change {
		case desk.Added:
			run = "{+" + run + "+}"
		case desk.Removed:
			run = "[-" + run + "-]"
		case desk.Familiar:
			run = "[✓ " + run + "]"
		}
		b.WriteString(run)
		text = text[n:]
	}
	return b.String()
}

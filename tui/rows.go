package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/content/readable"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/search"
)

// A rowLayout says how a page's blocks are drawn in a given width.
type rowLayout struct {
	page   *desk.Review
	blocks []block
	view   readable.Options
	usual  readable.Wording
	query  string // what is searched for

	width     int // of prose
	fullWidth int // of a table
	column    int // of either side; 0 puts the source above the translation
	grids     map[*readable.Table]*grid

	raw, alone, rightToLeft, remediable bool
	source, target                      string // the languages

	ago      func(time.Time) string
	isCursor func(block int) bool
	pick     func(block int)

	// Of the block being drawn, if it is one of a table's cells in a list:
	bracket, columnLabel string
}

func (r *review) rowLayout(w int) rowLayout {
	page := &r.shownPage
	s := rowLayout{
		page: page, blocks: r.blocks, view: r.view, usual: r.usual, query: r.search.query,
		width: min(w, 200), fullWidth: min(w, 200), grids: map[*readable.Table]*grid{},
		raw: r.form != prose, alone: page.Master == "" || r.view.AsRead, rightToLeft: r.rightToLeft, remediable: r.decidable(),
		source: cmp.Or(page.SourceLanguage, "src"), target: cmp.Or(page.Item.Language, page.Item.Region),
		isCursor: func(i int) bool { return i == r.drawnCursor }, pick: r.clicked, ago: r.ui.ago,
	}
	switch {
	case s.raw:
	case r.view.AsRead:
		s.width, s.target = min(w, 88), ""
	case w >= 70 && !s.rightToLeft && !s.alone:
		s.column = (s.width - 3) / 2
	default:
		s.width = min(w, 110)
	}
	return s
}

// draw returns the lines of block i. A table's cell has none, unless it is the first of its line.
func (s rowLayout) draw(i int) []line {
	b := s.blocks[i]
	if g := s.grid(b); g != nil {
		if from, to := tableLine(s.blocks, i); from == i {
			return s.gridLine(g, from, to)
		}
		return nil
	}
	s.bracket = bracket(s.blocks, i)
	if b.table != nil && !b.table.Lines[b.line].Header {
		s.columnLabel = b.table.ColumnName(s.page.Rows, b.row.Place.Column)
	}
	return s.block(b, nth(s.blocks, i+1))
}

// block draws b, and the empty line that may separate it from the next.
func (s rowLayout) block(b, next block) []line {
	var lines []line
	switch {
	case s.raw:
		number := put(muted, fmt.Sprintf("%4d  ", b.place+1))
		lines = hang(number, highlightMatches(put(normal, cmp.Or(b.raw, " ")), s.query), s.width)
		return append(lines, indent(gap(number.width()), notes(b.checks, s.width-number.width()))...)
	case b.folded > 0:
		lines = []line{put(muted, "⋯ "+itoa(b.folded)+" unchanged")}
	case b.row == nil:
		lines = append(notes(b.checks, s.width), s.drawThreads(b.threads, false, s.width)...)
	case readable.IsCaption(s.page, b.row):
		name := cat(put(muted, "── "), highlightMatches(put(muted|bold, b.row.Target.String()), s.query), gap(1)).cut(s.width)
		lines = []line{cat(name, put(muted, strings.Repeat("─", max(s.width-name.width(), 0))))}
	case isPlainProperty(b):
		lines = flow(mapped(append([]*desk.Row{b.row}, b.also...), s.property), s.width)
	case b.row.IsOfFile(), b.row.Kind == desk.MemberRow:
		_, target := s.sides(b.row)
		lines = append(s.side(b.row, target, normal, s.width), s.drawThreads(b.row.Threads, false, s.width)...)
	case sameOnBothSides(b.row):
		_, target := s.sides(b.row)
		lines = append(s.side(b.row, target, sharedInk(b.row), s.width), s.remarks(b.row, s.width)...)
	case s.column > 0:
		lines = s.sideBySide(b.row)
	default:
		lines = s.stacked(b.row)
	}
	if len(lines) == 0 {
		lines = []line{gap(1)}
	}
	if b.row != nil && next.row != nil && !flagged(b) && !discussed(b) && s.tight(b, next) {
		return lines
	}
	return append(lines, nil)
}

// property draws a settled property, with the master's value first if that differs.
func (s rowLayout) property(row *desk.Row) line {
	source, target := row.Source.String(), row.Target.String()
	if source != target {
		target = source + " → " + target
	}
	return highlightMatches(put(muted, row.Label+": "+target), s.query)
}

// sameOnBothSides reports whether a row is the same on both sides and not prose, so that once is enough.
func sameOnBothSides(row *desk.Row) bool {
	return (row.Kind == desk.Property || row.Kind == desk.Verbatim) && !readable.Differs(row) && row.Source.String() == row.Target.String()
}

// sharedInk is that of a row which is drawn once for both sides. Only a heading needs to stand out.
func sharedInk(row *desk.Row) ink {
	if row.SetAs == desk.Heading {
		return normal
	}
	return muted
}

// tight reports whether two rows are of a sort that follow each other with no line between.
func (s rowLayout) tight(b, next block) bool {
	if b.table != nil || next.table != nil {
		return b.table == next.table && b.line == next.line
	}
	if b.row.Kind == desk.Component || readable.IsCaption(s.page, next.row) { // a caption is a rule, which parts them enough
		return true
	}
	if b.row.Kind == desk.MemberRow && b.row.SetAs == desk.ListItem {
		return next.row.Kind == desk.MemberRow && next.row.SetAs == desk.ListItem
	}
	isShort := func(row *desk.Row) bool { return row.Kind == desk.Property || row.Kind == desk.Field && s.column > 0 }
	return isShort(b.row) && isShort(next.row) || b.row.Kind == desk.ListItem && next.row.Kind == desk.ListItem && !next.row.Continued
}

func (s rowLayout) sideBySide(row *desk.Row) []line {
	source, target := s.sides(row)
	right := append(withOrigin(s.side(row, target, normal, s.column), s.origin(row), s.column), s.remarks(row, s.column)...)
	s.columnLabel = ""
	return beside(s.side(row, source, normal, s.column), s.column, sideBar(readable.Differs(row)), right)
}

func sideBar(differs bool) line {
	if differs {
		return put(accent|bold, " ~ ")
	}
	return put(muted, " │ ")
}

// tagWidth is that of the languages before sides that are one above the other.
func (s rowLayout) tagWidth() int {
	if s.view.AsRead {
		return 0
	}
	return min(max(len(s.source), len(s.target)), 7) + 1
}

func (s rowLayout) stacked(row *desk.Row) []line {
	source, target := s.sides(row)
	tag := s.tagWidth()
	w := s.width - tag
	var lines []line
	if !s.alone {
		// One bracket runs down both sides of all the cells of a table's row.
		above := s
		above.columnLabel = ""
		above.bracket, s.bracket = strings.Replace(s.bracket, "└", "├", 1), strings.NewReplacer("┌", "│", "├", "│").Replace(s.bracket)
		lines = indent(put(muted, s.source).fit(tag), above.side(row, source, muted, w))
	}
	body, from := s.side(row, target, normal, w), s.origin(row)
	label := put(accent, s.target)
	switch {
	case rightToLeft(target.String()):
		// Nothing shares a line with the text: its origin goes with the source.
		for i := range body {
			body[i] = body[i].right(w)
		}
		label, lines = nil, withOrigin(lines, from, s.width)
	case len(body) > 0:
		body = withOrigin(body, from, w)
	}
	return slices.Concat(lines, indent(label.fit(tag), body), indent(gap(tag), s.remarks(row, w)))
}

// withOrigin puts from at the right of the last line, or below it.
func withOrigin(lines []line, from line, w int) []line {
	switch last := len(lines) - 1; {
	case len(from) == 0:
	case nth(lines, last) != nil && lines[last].width()+from.width()+2 <= w && !rightToLeft(lines[last].String()):
		lines[last] = spread(lines[last], from, w)
	default:
		lines = append(lines, from.right(w))
	}
	return lines
}

// sides returns what to draw of a row. An address that is searched for is not folded.
func (s rowLayout) sides(row *desk.Row) (source, target desk.Text) {
	sought := func(t desk.Span) bool { return t.URL && strings.Contains(search.Fold(t.Text), s.query) }
	if s.query != "" && (slices.ContainsFunc(row.Source, sought) || slices.ContainsFunc(row.Target, sought)) {
		s.view.Addresses = true
	}
	return s.view.Sides(s.page, row)
}

// side draws one side of a row as the prose that it is.
func (s rowLayout) side(row *desk.Row, text desk.Text, base ink, w int) []line {
	lead := put(muted, s.bracket+" ").shownIf(s.bracket != "")
	if len(text) == 0 {
		return []line{cat(lead, put(muted|italic, "(nothing here)"))}
	}
	label := put(muted, row.Name()+": ").shownIf(row.Label != "")
	if s.columnLabel != "" {
		label = cat(put(muted, s.columnLabel).cut(w/2), put(muted, ": "), label)
	}
	switch cmp.Or(row.SetAs, row.Kind) {
	case desk.Heading:
		base |= bold
		if row.Depth <= 1 {
			base |= underline
		}
	case desk.ListItem:
		lead = cat(lead, gap(min(2*(row.Depth-1), w/3)), put(muted, readable.Bullet(row)))
	case desk.Quote:
		lead, base = cat(lead, put(muted, "▏ ")), base|italic
	case desk.Field:
		if strings.EqualFold(row.Label, "title") {
			base |= bold
		}
	}
	paragraph := func(sign, words line) []line {
		words = highlightFigures(words, row.Checks)
		if rightToLeft(text.String()) {
			return append(sign.wrap(w), highlightMatches(words, s.query).wrap(w)...)
		}
		return hang(cat(sign, lead), highlightMatches(cat(label, words), s.query), w)
	}
	if before, after := readable.SplitHeavy(text); before != nil && row.Asset == nil {
		return append(paragraph(put(bad|bold, "− "), styledSpans(before, base&^hues|muted, false)),
			paragraph(put(good|bold, "+ "), styledSpans(after, base, false))...)
	}
	return paragraph(nil, styled(text, base))
}

// remarks are what stands below a row in any layout: its checks, and the wordings on offer, each with its key.
func (s rowLayout) remarks(row *desk.Row, w int) []line {
	lines := notes(mapped(row.Checks, func(c desk.Check) desk.Check {
		// The master's change is marked in the row, and needs no quoting.
		const upTo = "since changed"
		if cause, _, quotes := strings.Cut(c.Message, upTo+" "); quotes && len(row.SourceDiff) > 0 && !s.view.Clean && row.Segment != desk.NoSegment {
			c.Message = cause + upTo
		}
		return c
	}), w)
	if row.Inherited && len(row.Checks) == 0 {
		lines = append(lines, hang(gap(2), put(accent, "inherited from the page's old address"), w)...)
	}
	lead := func(k key) line { return put(accent|bold, k.label).shownIf(s.remediable).fit(2) }
	offer := func(k key, label string, text desk.Text) {
		if len(text) > 0 {
			label += ":" + spaceBefore(text.String())
			lines = append(lines, hang(lead(k), cat(put(muted, label), styled(text, normal)), w)...)
		}
	}
	if row.CanKeep && s.remediable {
		lines = append(lines, hang(lead(keyKeep), put(muted, "keep this wording"), w)...)
	}
	offer(keyProposal, "proposal", row.Proposal)
	struck := slices.DeleteFunc(slices.Clone(row.TargetDiff), func(t desk.Span) bool { return t.Change == desk.Added })
	switch {
	case len(struck) == 0 || struck.String() != row.Previous.String():
		offer(keyPrevious, "previous wording", row.Previous)
	case s.remediable:
		lines = append(lines, hang(lead(keyPrevious), put(muted, "put back the previous wording"), w)...)
	}
	return append(lines, s.drawThreads(row.Threads, len(row.TargetDiff) > 0, w)...)
}

func notes(checks []desk.Check, w int) []line {
	return slices.Concat(mapped(checks, func(c desk.Check) []line { return checkLines(c, w) })...)
}

// origin says where a row's wording came from, if the rest of the page's came from elsewhere.
func (s rowLayout) origin(row *desk.Row) line {
	return wordingLine(s.usual.Unusual(row), s.width > 100)
}

// wordingLine says where wording came from and, at length or if that is a person, from whom.
func wordingLine(w readable.Wording, long bool) line {
	word, hue := string(w.Origin), muted
	switch w.Origin {
	case desk.FromPerson:
		hue, long = accent, true
	case desk.FromPseudo, desk.FromSource:
		hue = caution
	}
	if long && w.By != "" && w.By != word {
		word += " · " + w.By
	}
	return put(hue|italic, word)
}

package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
)

// A rowLayout says how a page's blocks are drawn in a given width.
type rowLayout struct {
	width  int
	column int // of either side; 0 puts the source above the translation
	origin int // of the column that says where the wording came from

	raw, alone, rightToLeft, remediable bool
	source, target                      string // the languages
	bracket                             string // of the block being drawn
}

func (r *review) rowLayout(w int) rowLayout {
	page := r.page.value
	s := rowLayout{
		width: min(w, 200), raw: r.form != prose, alone: page.Master == "", rightToLeft: r.rightToLeft, remediable: r.decidable(),
		source: cmp.Or(page.SourceLanguage, "src"), target: cmp.Or(page.Item.Language, page.Item.Region),
	}
	if w >= 70 && !s.rightToLeft && !s.alone {
		s.origin = 7
		if w >= 150 {
			s.origin = 24
		}
		s.column = (s.width - s.origin - 4) / 2
	} else if !s.raw {
		s.width = min(w, 110)
	}
	return s
}

// block draws b, and the empty line that may separate it from the next.
func (s rowLayout) block(b, next block) []line {
	var lines []line
	s.bracket = b.bracket
	switch {
	case s.raw:
		number := put(muted, fmt.Sprintf("%4d  ", b.place+1))
		lines = hang(number, put(normal, cmp.Or(b.raw, " ")), s.width)
		return append(lines, indent(gap(number.width()), notes(b.checks, s.width-number.width()))...)
	case b.folded > 0:
		lines = []line{put(muted, "⋯ "+itoa(b.folded)+" unchanged")}
	case b.row == nil:
		lines = notes(b.checks, s.width)
	case isPlainProperty(b):
		lines = flow(mapped(append([]*desk.Row{b.row}, b.also...), property), s.width)
	case b.row.Asset != nil:
		_, target := sides(b.row)
		lines = s.side(b.row, target, normal, s.width)
	case sameOnBothSides(b.row):
		lines = append(s.side(b.row, b.row.Target, muted, s.width), notes(b.checks, s.width)...)
	case s.column > 0:
		lines = s.sideBySide(b.row)
	default:
		lines = s.stacked(b.row)
	}
	if len(lines) == 0 {
		lines = []line{gap(1)}
	}
	if b.row != nil && next.row != nil && !flagged(b) && s.tight(b.row) && s.tight(next.row) && isListEntry(b.row) == isListEntry(next.row) {
		return lines
	}
	return append(lines, nil)
}

// property draws a settled property, with the master's value first if that differs.
func property(row *desk.Row) line {
	source, target := row.Source.String(), row.Target.String()
	if source != target {
		target = source + " → " + target
	}
	return put(muted, row.Label+": "+target)
}

// sameOnBothSides reports whether a row is the same on both sides and not prose, so that once is enough.
func sameOnBothSides(row *desk.Row) bool {
	return (row.Kind == desk.Property || row.Kind == desk.Verbatim) && !differs(row) && row.Source.String() == row.Target.String()
}

func isListEntry(row *desk.Row) bool { return row.Kind == desk.ListItem || row.Kind == desk.Cell }

// tight rows follow others of their sort with no line between.
func (s rowLayout) tight(row *desk.Row) bool {
	return row.Kind == desk.Property || isListEntry(row) || row.Kind == desk.Field && s.column > 0
}

func (s rowLayout) sideBySide(row *desk.Row) []line {
	source, target := sides(row)
	right := append(s.side(row, target, normal, s.column), s.remarks(row, s.column+1+s.origin)...)
	if from := origin(row, s.origin > 7); len(from) > 0 && len(right) > 0 {
		right[0] = cat(right[0].fit(s.column), gap(1), from.right(s.origin))
	}
	bar := put(muted, " │ ")
	if differs(row) {
		bar = put(accent|bold, " ~ ")
	}
	return beside(s.side(row, source, normal, s.column), s.column, bar, right)
}

func (s rowLayout) stacked(row *desk.Row) []line {
	source, target := sides(row)
	tag := min(max(len(s.source), len(s.target)), 7) + 1
	w := s.width - tag
	var lines []line
	if !s.alone {
		// One bracket runs down both sides of all the cells of a table's row.
		above := s
		above.bracket, s.bracket = strings.Replace(s.bracket, "└", "├", 1), strings.NewReplacer("┌", "│", "├", "│").Replace(s.bracket)
		lines = indent(put(muted, s.source).fit(tag), above.side(row, source, muted, w))
	}
	body, from := s.side(row, target, normal, w), origin(row, s.width > 80)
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

// sides returns each side's diff where it has one.
func sides(row *desk.Row) (source, target desk.Text) {
	source, target = row.Source, row.Target
	if len(row.SourceDiff) > 0 {
		source = row.SourceDiff
	}
	if len(row.TargetDiff) > 0 {
		target = row.TargetDiff
	}
	return source, target
}

// side draws one side of a row as the prose that it is.
func (s rowLayout) side(row *desk.Row, text desk.Text, base ink, w int) []line {
	if len(text) == 0 {
		return []line{put(muted|italic, "(nothing here)")}
	}
	var lead line
	label := put(muted, row.Name()+": ").shownIf(row.Label != "")
	switch row.Kind {
	case desk.Heading:
		base |= bold
		if row.Depth <= 1 {
			base |= underline
		}
	case desk.ListItem:
		lead = cat(gap(min(2*(row.Depth-1), w/3)), put(muted, "• "))
	case desk.Quote:
		lead, base = put(muted, "▏ "), base|italic
	case desk.Cell:
		lead = put(muted, s.bracket+" ")
	case desk.Field:
		if strings.EqualFold(row.Label, "title") {
			base |= bold
		}
	}
	words := highlightFigures(styled(text, base), row.Checks)
	if rightToLeft(text.String()) {
		return words.wrap(w)
	}
	return hang(lead, cat(label, words), w)
}

// remarks are a row's checks and the wordings on offer, each with its key.
func (s rowLayout) remarks(row *desk.Row, w int) []line {
	lines := notes(mapped(row.Checks, func(c desk.Check) desk.Check {
		// The master's change is marked in the row, and needs no quoting.
		const upTo = "since changed"
		if cause, _, quotes := strings.Cut(c.Message, upTo+" "); quotes && len(row.SourceDiff) > 0 && row.Segment != desk.NoSegment {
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
	return lines
}

func notes(checks []desk.Check, w int) []line {
	return slices.Concat(mapped(checks, func(c desk.Check) []line { return checkLines(c, w) })...)
}

// origin says where a row's wording came from and, at length, from whom.
func origin(row *desk.Row, long bool) line {
	word, hue := string(row.Origin), muted
	switch row.Origin {
	case desk.FromPerson:
		hue = accent
	case desk.FromPseudo, desk.FromSource:
		hue = caution
	}
	if long && row.By != "" && row.By != word {
		word += " · " + row.By
	}
	return put(hue|italic, word)
}

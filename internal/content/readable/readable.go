// Package readable decides how a review's rows are best read: which form a table, which addresses
// are folded, when a change is too heavy to mark in place, and what the site's reader sees.
// The inbox and the reports share it. It knows only the desk's data, and draws nothing.
package readable

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/cells"
	"github.com/signoff/signoff/internal/text/lists"
)

// Options are the ways in which a person may ask to see a page.
type Options struct {
	Clean     bool // the text as it is now, with no change marked
	Addresses bool // every address in full
	AsRead    bool // the page alone, as the site's reader meets it
}

// Differs reports whether a row has changed, or shows a change.
func Differs(row *desk.Row) bool { return row.Changed || len(row.SourceDiff)+len(row.TargetDiff) > 0 }

// Sides returns what to show of a row of the page: each side's diff where it has one, with long addresses folded.
func (o Options) Sides(page *desk.Review, row *desk.Row) (source, target desk.Text) {
	source, target = row.Source, row.Target
	if len(row.FamiliarSource) > 0 && len(row.FamiliarTarget) > 0 && !Differs(row) && !o.Clean && !o.AsRead {
		source, target = row.FamiliarSource, row.FamiliarTarget
	}
	if len(row.SourceDiff) > 0 && !o.Clean {
		source = row.SourceDiff
	}
	if len(row.TargetDiff) > 0 && !o.Clean {
		target = row.TargetDiff
	}
	if isBareCode(row) {
		return row.AsRead, row.AsRead
	}
	if o.Addresses {
		return source, target
	}
	return foldAddresses(page, row, source), foldAddresses(page, row, target)
}

// isBareCode reports whether a row is a cell, a heading or an item that is one piece of code, just as in the master.
func isBareCode(row *desk.Row) bool {
	if row.Place == nil && row.SetAs == "" || row.Kind != desk.Verbatim || len(row.AsRead) != 1 || Differs(row) || !slices.Equal(row.Source, row.Target) {
		return false
	}
	written, code := row.Target.String(), row.AsRead[0].Text
	return written == "`"+code+"`" || written == "<code>"+code+"</code>"
}

// Hides reports whether a row of the page is left out.
func (o Options) Hides(page *desk.Review, row *desk.Row) bool {
	return o.AsRead && row.Unseen || isIdleMarkup(page, row) || IsIdleSetting(row)
}

// IsIdleSetting reports whether a row is a minor one with nothing about it to decide.
func IsIdleSetting(row *desk.Row) bool {
	return row.Minor != "" && len(row.Checks)+len(row.Threads) == 0 && !Differs(row)
}

// IsCaption reports whether a row only names the component below it, and has nothing about it to decide.
func IsCaption(page *desk.Review, row *desk.Row) bool {
	isShared := page.Master == "" || slices.Equal(row.Source, row.Target)
	return row.Kind == desk.Component && len(row.Checks)+len(row.Threads) == 0 && !Differs(row) && isShared
}

// SplitHeavy returns the old and the new text of a diff that has too many marks to be read
// as one. Each keeps its own marks. For any other text both are nil.
func SplitHeavy(diff desk.Text) (before, after desk.Text) {
	size, places := map[desk.Change]int{}, 0
	for i, s := range diff {
		if s.Change != "" && (i == 0 || diff[i-1].Change == "") {
			places++
		}
	}
	if places == 0 {
		return nil, nil
	}
	for _, s := range diff {
		size[s.Change] += cells.Width(s.Text)
	}
	const aLine = 50
	changed := size[desk.Added] + size[desk.Removed]
	total := changed + 2*size[""]
	scattered, rewritten := places >= 3 && 5*changed >= total, changed >= aLine && 5*changed >= 2*total
	if size[desk.Added] == 0 || size[desk.Removed] == 0 || !scattered && !rewritten {
		return nil, nil
	}
	without := func(c desk.Change) desk.Text {
		return slices.DeleteFunc(slices.Clone(diff), func(s desk.Span) bool { return s.Change == c })
	}
	return without(desk.Added), without(desk.Removed)
}

// Bullet returns what stands before a list's item, with the space after it.
func Bullet(row *desk.Row) string {
	bullet := "• "
	if row.Number > 0 {
		bullet = strconv.Itoa(row.Number) + ". "
	}
	if row.Continued {
		return strings.Repeat(" ", cells.Width(bullet))
	}
	return bullet
}

// NamePictures returns text with words in place of each picture, for a terminal.
func NamePictures(text desk.Text) desk.Text {
	return lists.Map(text, func(s desk.Span) desk.Span {
		if s.Picture != "" {
			s = desk.Span{Text: "[picture: " + cmp.Or(s.Text, path.Base(s.Picture)) + "]", Italic: true}
		}
		return s
	})
}

// A Wording says where text came from.
type Wording struct {
	Origin desk.Origin
	By     string
}

// wordingOf is the zero Wording for a row that has nothing to translate, such as a bare price.
func wordingOf(row *desk.Row) Wording {
	if row.Origin == desk.FromSource && !strings.ContainsFunc(row.Target.String(), unicode.IsLetter) {
		return Wording{}
	}
	return Wording{row.Origin, row.By}
}

// UsualWording returns where most of a page's segments came from.
func UsualWording(rows []desk.Row) (usual Wording) {
	count := map[Wording]int{}
	for i := range rows {
		if w := wordingOf(&rows[i]); w.Origin != "" {
			count[w]++
			if count[w] > count[usual] {
				usual = w
			}
		}
	}
	return usual
}

// Unusual returns a row's wording if it came from elsewhere than usual, or from another person, and else the zero one.
func (usual Wording) Unusual(row *desk.Row) Wording {
	w := wordingOf(row)
	if w.Origin == usual.Origin && (w.Origin != desk.FromPerson || w.By == usual.By) {
		return Wording{}
	}
	return w
}

// AsRead returns the rows, one for one, with only what the site's reader meets. A row that they do not
// meet is Unseen, unless it has a check, a comment or a change, which no view of a page may hide.
func AsRead(rows []desk.Row) []desk.Row {
	rows = slices.Clone(rows)
	titled := false
	for i := range rows {
		row := &rows[i]
		unseen := row.Unseen || row.Line == 0
		row.Unseen = unseen && len(row.Checks)+len(row.Threads) == 0 && !Differs(row)
		if unseen {
			continue
		}
		if len(row.AsRead) > 0 {
			row.Target = row.AsRead
		}
		row.Kind = cmp.Or(row.SetAs, row.Kind)
		if row.Kind == desk.Field && strings.EqualFold(row.Label, "title") {
			row.Kind, row.Depth = desk.Heading, 1
			if titled { // it is a component's
				row.Depth = 4
			}
		}
		titled = titled || row.Kind == desk.Heading
		row.Label, row.Source, row.SourceDiff, row.TargetDiff, row.Origin = "", row.Target, nil, nil, ""
	}
	return rows
}

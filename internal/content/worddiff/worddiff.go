// Package worddiff marks what differs between two versions of styled prose,
// word by word. It knows only the desk's text and rows, not the files behind them.
package worddiff

import (
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/rivo/uniseg"

	"github.com/signoff/signoff/internal/desk"
)

// Text returns after with what was removed from before, and what was added to
// it, marked. It returns nil if the two are the same. A word whose style
// changed is removed and added.
func Text(before, after desk.Text) desk.Text {
	if slices.Equal(before, after) {
		return nil
	}
	from, to := Tokens(before), Tokens(after)
	edits := Edits(from, to)
	if len(edits) == 0 {
		return nil
	}
	if scattered(from, to, edits) {
		return appendTokens(appendTokens(nil, from, desk.Removed), to, desk.Added)
	}
	var out desk.Text
	done := 0
	for i := 0; i < len(edits); i++ {
		e := edits[i]
		// Changed words with only a space between them read better as one change.
		for i+1 < len(edits) && edits[i+1].Start == e.End+1 && from[e.End].Text == " " {
			i++
			e.End, e.ReplEnd = edits[i].End, edits[i].ReplEnd
		}
		next := len(from)
		if i+1 < len(edits) {
			next = edits[i+1].Start
		}
		switch {
		case e.Start == e.End:
			e = moved(e, toSentence(to, e.ReplStart, e.ReplEnd, e.Start-done, next-e.End))
		case e.ReplStart == e.ReplEnd:
			e = moved(e, toSentence(from, e.Start, e.End, e.Start-done, next-e.End))
		}
		// Words that come or go between two spaces take the later one.
		if e.End < next && from[e.End].Text == " " && e.ReplEnd < len(to) &&
			from[e.Start] == from[e.End] && to[e.ReplStart] == from[e.End] {
			e = moved(e, 1)
		}
		out = appendTokens(out, from[done:e.Start], "")
		out = appendTokens(out, from[e.Start:e.End], desk.Removed)
		out = appendTokens(out, to[e.ReplStart:e.ReplEnd], desk.Added)
		done = e.End
	}
	return appendTokens(out, from[done:], "")
}

func moved(e lcs.Diff, by int) lcs.Diff {
	return lcs.Diff{Start: e.Start + by, End: e.End + by, ReplStart: e.ReplStart + by, ReplEnd: e.ReplEnd + by}
}

// toSentence returns how far to move the marks around tokens[start:end], which come or go, so that they are
// whole sentences, or 0. The marks can pass only what repeats the stretch's other end, at most back or ahead tokens.
func toSentence(tokens []desk.Span, start, end, back, ahead int) int {
	isStop := func(r rune) bool { return unicode.Is(unicode.Sentence_Terminal, r) }
	by := 0
	for by > -back && tokens[start+by-1] == tokens[end+by-1] {
		by--
	}
	for ; start+by > 0 && strings.TrimFunc(tokens[start+by-1].Text, isStop) != ""; by++ {
		if by == ahead || tokens[start+by] != tokens[end+by] {
			return 0
		}
	}
	return by
}

// scattered reports whether so little is left of a text that the words which
// happen to recur would only make its diff harder to read.
func scattered(from, to []desk.Span, edits []lcs.Diff) bool {
	size := func(tokens []desk.Span) (n int) {
		for _, t := range tokens {
			n += len(strings.TrimSpace(t.Text))
		}
		return n
	}
	kept := size(from)
	for _, e := range edits {
		kept -= size(from[e.Start:e.End])
	}
	return len(edits) > 1 && kept*4 < min(size(from), size(to))
}

// Edits returns the stretches of from that other stretches of to replace.
func Edits[T comparable](from, to []T) []lcs.Diff {
	ids := map[T]rune{}
	numbered := func(items []T) []rune {
		numbers := make([]rune, len(items))
		for i, item := range items {
			if _, ok := ids[item]; !ok {
				ids[item] = rune(len(ids))
			}
			numbers[i] = ids[item]
		}
		return numbers
	}
	return lcs.DiffRunes(numbered(from), numbered(to))
}

// Tokens cuts text into words, or characters where the script has no spaces.
// A number stays whole, and so does an address.
func Tokens(text desk.Text) (all []desk.Span) {
	for _, span := range text {
		if span.URL {
			all = append(all, span)
			continue
		}
		for rest, state := span.Text, -1; rest != ""; {
			span.Text, rest, state = uniseg.FirstWordInString(rest, state)
			// Katakana is the one such script whose runs Unicode keeps together.
			if !strings.ContainsFunc(span.Text, func(r rune) bool { return unicode.Is(unicode.Katakana, r) }) {
				all = append(all, span)
				continue
			}
			for g := uniseg.NewGraphemes(span.Text); g.Next(); {
				span.Text = g.Str()
				all = append(all, span)
			}
		}
	}
	return all
}

// appendTokens marks tokens with a change, and joins neighbours of one style.
func appendTokens(text desk.Text, tokens []desk.Span, change desk.Change) desk.Text {
	style := func(s desk.Span) desk.Span { s.Text = ""; return s }
	for len(tokens) > 0 {
		span, n := tokens[0], 1
		var words strings.Builder
		words.WriteString(span.Text)
		for ; n < len(tokens) && !span.URL && style(tokens[n]) == style(span); n++ {
			words.WriteString(tokens[n].Text)
		}
		span.Text, span.Change = words.String(), change
		text, tokens = append(text, span), tokens[n:]
	}
	return text
}

// Rows returns after with diffs against before, and a row for each that has
// gone. A diff that a row already has is kept, and no row becomes Changed.
func Rows(before, after []desk.Row) []desk.Row {
	var out []desk.Row
	done := 0
	for _, e := range Edits(wordings(before), wordings(after)) {
		out = append(append(out, after[done:e.ReplStart]...), replaced(before[e.Start:e.End], after[e.ReplStart:e.ReplEnd])...)
		done = e.ReplEnd
	}
	return append(out, after[done:]...)
}

// Follow returns the index in after of the row that was before[i], or of what stands in its place.
func Follow(before, after []desk.Row, i int) int {
	if i < 0 || i >= len(before) {
		return i
	}
	from, to := wordings(before), wordings(after)
	shift := 0
	for _, e := range Edits(from, to) {
		if i < e.Start {
			break
		}
		if i < e.End {
			kin := slices.IndexFunc(to[e.ReplStart:e.ReplEnd], func(w wording) bool {
				return w.source != "" && w.source == from[i].source || w.target != "" && w.target == from[i].target
			})
			if kin < 0 {
				kin = max(min(i-e.Start, e.ReplEnd-e.ReplStart-1), 0)
			}
			return min(e.ReplStart+kin, len(after)-1)
		}
		shift = e.ReplEnd - e.End
	}
	return i + shift
}

type wording struct{ label, source, target string }

func wordings(rows []desk.Row) []wording {
	all := make([]wording, len(rows))
	for i, row := range rows {
		all[i] = wording{row.Name(), row.Source.String(), row.Target.String()}
	}
	return all
}

// replaced compares each new row with the old one that has a side in common
// with it, or failing that with the first that is left of its kind.
func replaced(old, rows []desk.Row) []desk.Row {
	old, rows = slices.Clone(old), slices.Clone(rows)
	same := func(a, b desk.Text) bool { return len(a) > 0 && slices.Equal(a, b) }
	was := map[int]desk.Row{}
	for _, loosely := range []bool{false, true} {
		for i, row := range rows {
			if _, paired := was[i]; paired {
				continue
			}
			j := slices.IndexFunc(old, func(o desk.Row) bool {
				return o.Kind == row.Kind && o.Name() == row.Name() && (loosely || same(o.Source, row.Source) || same(o.Target, row.Target))
			})
			if j >= 0 {
				was[i] = old[j]
				old = slices.Delete(old, j, j+1)
			}
		}
	}
	for i := range rows {
		row := &rows[i]
		if row.SourceDiff == nil {
			row.SourceDiff = Text(was[i].Source, row.Source)
		}
		if row.TargetDiff == nil {
			row.TargetDiff = Text(was[i].Target, row.Target)
		}
	}
	for _, o := range old {
		if len(o.Source)+len(o.Target) > 0 {
			rows = append(rows, desk.Row{
				Kind: o.Kind, Label: o.Label, Form: o.Form, Depth: o.Depth, Place: o.Place, Segment: desk.NoSegment, Checks: []desk.Check{},
				Source: desk.Text{}, Target: desk.Text{}, SourceDiff: Text(o.Source, nil), TargetDiff: Text(o.Target, nil),
			})
		}
	}
	return rows
}

package change

import (
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/worddiff"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
)

// A token is a block of a page, or a word of the syntax between blocks, such as a list's marker.
type token struct {
	text  string
	space string      // before it
	block *page.Block // nil for syntax
	page  *page.Page
}

const whiteSpace = " \t\n"

// tokensOf returns all of a page's bytes as tokens. The last is empty, and holds the space at the end.
func tokensOf(p *page.Page) (tokens []token) {
	if p == nil {
		return nil
	}
	read := func(from, to int) string { return strings.ReplaceAll(string(p.Source[from:to]), "\r\n", "\n") }
	addSyntax := func(rest string) (space string) {
		if p.Nodes() != nil {
			rest = withoutBookkeeping(rest)
		}
		for {
			word := strings.TrimLeft(rest, whiteSpace)
			if word == "" {
				return rest
			}
			end := strings.IndexAny(word+" ", whiteSpace)
			tokens, rest = append(tokens, token{text: word[:end], space: rest[:len(rest)-len(word)]}), word[end:]
		}
	}
	at, blocks := 0, p.Blocks()
	for i, b := range blocks {
		space := addSyntax(read(at, max(at, b.Start)))
		tokens, at = append(tokens, token{read(b.Start, b.End), space, &blocks[i], p}), max(at, b.End)
	}
	space := addSyntax(read(at, len(p.Source)))
	return append(tokens, token{space: space})
}

var attribute = lazy.Regexp(`\s+([\w:@.-]+)="[^"]*"`)

// withoutBookkeeping drops from a piece of an AEM page what differs from save to save, whatever was changed.
func withoutBookkeeping(syntax string) string {
	return attribute().ReplaceAllStringFunc(syntax, func(whole string) string {
		name, _, _ := strings.Cut(strings.TrimSpace(whole), "=")
		if page.IsBookkeeping(docview.UnescapeName(name)) {
			return ""
		}
		return whole
	})
}

func isBlock(t token) bool { return t.block != nil }

func (t token) segment() page.Segment { return t.page.Segments[t.block.Segment] }

// identity leaves out a value's key, which the syntax before it has, and which changes with its place in a list.
func (t token) identity() string {
	if t.block == nil {
		return t.text
	}
	return " " + string(t.block.Kind) + " " + t.text
}

// setting says how a block is set.
func (t token) setting() string {
	if !isProse(t.block) {
		return fmt.Sprintf("%s %q", t.block.Kind, t.block.Key)
	}
	return fmt.Sprintf("%s %q %d %t", t.block.Kind, t.block.Key, t.segment().Depth, t.segment().Continued)
}

func (t token) describe() string {
	if isProse(t.block) {
		return fmt.Sprintf("%s %q", t.setting(), spell(t.segment().Text))
	}
	return fmt.Sprintf("%s %q", t.setting(), t.text)
}

// isIndentedOtherwise reports whether two spaces both start a line, with different indentation.
func isIndentedOtherwise(a, b string) bool {
	i, j := strings.LastIndexByte(a, '\n'), strings.LastIndexByte(b, '\n')
	return i >= 0 && j >= 0 && a[i:] != b[j:]
}

// compareStretches returns the edits by which some tokens became others.
func compareStretches(from, to []token) (edits []edit) {
	was, now := lists.Filter(from, isBlock), lists.Filter(to, isBlock)
	next := 0
	addUntil := func(end int) {
		for ; next < end; next++ {
			edits = append(edits, edit{what: "add " + now[next].describe(), now: now[next].block})
		}
	}
	for x, y := range pairBlocks(was, now) {
		if y < 0 {
			edits = append(edits, edit{what: "remove " + was[x].describe(), was: was[x].block})
			continue
		}
		addUntil(y)
		edits, next = append(edits, compareBlocks(was[x], now[y])), y+1
	}
	addUntil(len(now))

	removed, added := syntaxOf(from), syntaxOf(to)
	if len(edits) > 0 { // which of a new block's tags a diff finds before it depends on its neighbours
		slices.Sort(removed)
		slices.Sort(added)
	}
	if !slices.Equal(removed, added) {
		edits = append(edits, edit{what: fmt.Sprintf("syntax %q %q", removed, added)})
	}
	return edits
}

func syntaxOf(tokens []token) (words []string) {
	for _, t := range tokens {
		if t.block == nil {
			words = append(words, t.text)
		}
	}
	return words
}

// mostPairings bounds the work for one stretch. A longer one is paired in order.
const mostPairings = 10_000

// pairBlocks returns, for each earlier block, the later one that it was rewritten as, or -1.
func pairBlocks(was, now []token) []int {
	if len(was)*len(now) > mostPairings {
		pairs := slices.Repeat([]int{-1}, len(was))
		for i := range min(len(was), len(now)) {
			pairs[i] = i
		}
		return pairs
	}
	wordsOf := func(t token) []string { return slices.Compact(slices.Sorted(strings.FieldsSeq(t.text))) }
	before, after := lists.Map(was, wordsOf), lists.Map(now, wordsOf)
	return merge.PairInOrder(len(was), len(now), func(x, y int) float64 {
		if was[x].setting() != now[y].setting() {
			return 0
		}
		shared := lists.Count(before[x], func(word string) bool {
			_, found := slices.BinarySearch(after[y], word)
			return found
		})
		return 0.1 + float64(shared)/float64(len(before[x])+len(after[y])+1)
	})
}

// compareBlocks names the sentences that differ, and nothing of the paragraph around them. It names anything else whole.
func compareBlocks(was, now token) edit {
	e := edit{was: was.block, now: now.block}
	if !isProse(was.block) || !isProse(now.block) || was.setting() != now.setting() {
		e.what = "rewrite " + was.describe() + " " + now.describe()
		return e
	}
	from, to := spellSentences(was.segment().Text), spellSentences(now.segment().Text)
	hunks := worddiff.Edits(from, to)
	if len(hunks) == 0 {
		e.what = fmt.Sprintf("respell %q %q", was.text, now.text)
		return e
	}
	e.what, e.rewords = "reword", true
	if kind := now.block.Kind; kind == page.Heading || kind == page.Field || kind == page.Prop {
		e.what += " " + now.setting()
	}
	for _, h := range hunks {
		e.what += fmt.Sprintf(" %q %q", from[h.Start:h.End], to[h.ReplStart:h.ReplEnd])
	}
	return e
}

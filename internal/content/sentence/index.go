package sentence

import (
	"cmp"
	"hash/fnv"
	"html"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// MinClose is the likeness, in percent, from which two sources are a close match.
const MinClose = 75

const (
	// maxRead and maxCompared bound a search: the entries that are read from the index, and those compared word by word.
	maxRead, maxCompared = 4000, 32
	// maxTokens is the length of the longest text that is indexed.
	maxTokens = 400
)

// Plain returns the words of a source's XML.
func Plain(xml string) string {
	if !strings.Contains(xml, "<") {
		return html.UnescapeString(xml)
	}
	var plain strings.Builder
	plain.Grow(len(xml))
	for piece := range strings.SplitAfterSeq(xml, ">") {
		tag := strings.LastIndexByte(piece, '<')
		switch {
		case tag < 0 || !strings.HasSuffix(piece, ">"):
			plain.WriteString(piece)
		case strings.HasSuffix(piece, "/>"):
			plain.WriteString(piece[:tag] + " ")
		default:
			plain.WriteString(piece[:tag])
		}
	}
	return html.UnescapeString(plain.String())
}

// tokens returns a hash of each word, or of each character of a script that has no spaces.
func tokens(xml string) (all []uint32) {
	add := func(word string) {
		if word != "" {
			h := fnv.New32a()
			h.Write([]byte(word))
			all = append(all, h.Sum32())
		}
	}
	text, start := strings.ToLower(Plain(xml))+" ", 0
	for i, c := range text {
		if unspaced := isUnspaced(c); unspaced || !unicode.In(c, unicode.Letter, unicode.Number, unicode.Mark) {
			add(text[start:i])
			start = i + len(string(c))
			if unspaced {
				add(string(c))
			}
		}
	}
	return all
}

// An Index finds the sources that are close to a given one. The zero Index is empty. It is not safe for concurrent use while it grows.
type Index struct {
	sources []string
	tokens  [][]uint32
	known   map[string]bool
	holders map[uint32][]int32 // the sources that have a token, oldest first
}

// Add indexes a source's XML, unless it is there already.
func (x *Index) Add(source string) {
	if x.known == nil {
		x.known, x.holders = map[string]bool{}, map[uint32][]int32{}
	}
	if x.known[source] {
		return
	}
	own := tokens(source)
	if len(own) > maxTokens {
		return
	}
	for _, t := range slices.Compact(slices.Sorted(slices.Values(own))) {
		x.holders[t] = append(x.holders[t], int32(len(x.sources)))
	}
	x.known[source], x.sources, x.tokens = true, append(x.sources, source), append(x.tokens, own)
}

// A Close is a source that is like another. Percent is the share of words that need no change, and at most 99.
type Close struct {
	Source  string
	Percent int
}

// Find returns the other sources that are close to one, the closest first.
func (x *Index) Find(source string) (found []Close) {
	if len(x.sources) == 0 {
		return nil
	}
	own := tokens(source)
	// A close source lacks few of the words, so it has one of the rarest.
	rarest := slices.SortedFunc(slices.Values(own), func(a, b uint32) int { return cmp.Compare(len(x.holders[a]), len(x.holders[b])) })
	shared, left := map[int32]int{}, maxRead
	for _, t := range rarest[:min(len(own), len(own)*(100-MinClose)/100+2)] {
		holders := x.holders[t][max(0, len(x.holders[t])-left):]
		left -= len(holders)
		for _, i := range holders {
			if n := len(x.tokens[i]); 100*min(n, len(own)) >= MinClose*max(n, len(own)) {
				shared[i]++
			}
		}
	}
	candidates := make([]int64, 0, len(shared))
	for i, n := range shared {
		candidates = append(candidates, int64(n)<<32|int64(i))
	}
	slices.Sort(candidates)
	for _, c := range slices.Backward(candidates[max(0, len(candidates)-maxCompared):]) {
		other := x.tokens[int32(c)]
		longest := max(len(own), len(other))
		if percent := 100 * (longest - distance(own, other)) / longest; percent >= MinClose && x.sources[int32(c)] != source {
			found = append(found, Close{x.sources[int32(c)], min(percent, 99)})
		}
	}
	slices.SortStableFunc(found, func(a, b Close) int { return cmp.Compare(b.Percent, a.Percent) })
	return found
}

// distance is how many tokens must be added, removed or replaced.
func distance(a, b []uint32) int {
	number := map[uint32]rune{}
	spell := func(tokens []uint32) string {
		runes := make([]rune, len(tokens))
		for i, t := range tokens {
			if number[t] == 0 {
				number[t] = rune(len(number) + 1)
			}
			runes[i] = number[t]
		}
		return string(runes)
	}
	return levenshtein.ComputeDistance(spell(a), spell(b))
}

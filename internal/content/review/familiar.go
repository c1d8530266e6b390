package review

import (
	"crypto/sha256"
	"slices"
	"strconv"
	"sync"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/sentence"
	"github.com/signoff/signoff/internal/desk"
)

// shortestFamiliar is the length in words from which a sentence means the same on any page.
const shortestFamiliar = 3

// sumOf stands for a sentence with its source, links and markup. It is nil for one that must be read wherever it stands.
func sumOf(c merge.Copy, segment int, s merge.Sentence) []byte {
	o := c.Lineage.Segments[segment]
	if !s.IsPaired() || s.Wording == merge.Pending || o.Unsure || o.Loose {
		return nil
	}
	source := spelledSources(c.Master)[o.From].spell(s.Source)
	if source == nil {
		return nil
	}
	sum := sha256.Sum256(appendSpelling(append(make([]byte, 0, 512), source...), s.Target))
	return sum[:16]
}

func appendSpelling(all []byte, side page.Text) []byte {
	all = append(append(all, side.XML()...), 0)
	for _, code := range side.Codes() {
		all = strconv.AppendQuote(strconv.AppendQuote(strconv.AppendQuote(all, code.Open), code.Close), code.URL)
	}
	return all
}

// A spelledSegment has the spelling of those parts of a master's segment that its copies have asked for.
type spelledSegment struct {
	mu        sync.Mutex
	texts     []page.Text
	spellings [][]byte
}

var spelledSources = page.Memo(func(master *page.Page) []spelledSegment { return make([]spelledSegment, len(master.Segments)) })

// spell returns nil for a source that is too short to be familiar.
func (s *spelledSegment) spell(source page.Text) (spelling []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.texts, source.Equal); i >= 0 {
		return s.spellings[i]
	}
	if sentence.Words(source.Plain()) >= shortestFamiliar {
		spelling = appendSpelling(nil, source)
	}
	s.texts, s.spellings = append(s.texts, source), append(s.spellings, spelling)
	return spelling
}

// SentenceSums returns what stands for each sentence of an approved copy, for [MarkFamiliar] to know it by.
func SentenceSums(c merge.Copy) (sums [][]byte) {
	for i := range c.Lineage.Segments {
		for _, s := range c.Sentences(i) {
			if sum := sumOf(c, i, s); sum != nil {
				sums = append(sums, sum)
			}
		}
	}
	return sums
}

// MarkFamiliar marks the sentences of a copy's rows that have been approved on other pages. It leaves
// alone a row with a finding or a diff. It returns how many it has marked, and how many there are.
func MarkFamiliar(rows []desk.Row, c merge.Copy, approved func(sum []byte) bool) (marked, all int) {
	for i := range rows {
		row := &rows[i]
		if row.Segment == desk.NoSegment || row.Part != nil || row.Lack != nil {
			continue
		}
		sentences := c.Sentences(row.Segment)
		all += len(sentences)
		hasFinding := slices.ContainsFunc(rows, func(part desk.Row) bool { return part.Segment == row.Segment && len(part.Checks) > 0 })
		if hasFinding || len(row.SourceDiff)+len(row.TargetDiff) > 0 {
			continue
		}
		familiar := make([]bool, len(sentences))
		for k, s := range sentences {
			if sum := sumOf(c, row.Segment, s); sum != nil && approved(sum) {
				familiar[k], marked = true, marked+1
			}
		}
		if slices.Contains(familiar, true) {
			row.FamiliarSource = markSentences(row.Source, sentences, familiar, func(s merge.Sentence) page.Text { return s.Source })
			row.FamiliarTarget = markSentences(row.Target, sentences, familiar, func(s merge.Sentence) page.Text { return s.Target })
		}
	}
	return marked, all
}

// markSentences returns one side of a row with some of its sentences marked, or nil if they do not add up to it.
func markSentences(whole desk.Text, sentences []merge.Sentence, marked []bool, side func(merge.Sentence) page.Text) (text desk.Text) {
	rest, afterMarked := whole.String(), false
	for k, s := range sentences {
		one := styled(side(s))
		if len(one) == 0 {
			continue
		}
		if rest != "" && rest[0] == ' ' && len(text) > 0 {
			text, rest = append(text, desk.Span{Text: " "}), rest[1:]
			if marked[k] && afterMarked {
				text[len(text)-1].Change = desk.Familiar
			}
		}
		rest, afterMarked = rest[min(len(one.String()), len(rest)):], marked[k]
		for _, span := range one {
			if marked[k] {
				span.Change = desk.Familiar
			}
			text = append(text, span)
		}
	}
	if text.String() != whole.String() {
		return nil
	}
	return text
}

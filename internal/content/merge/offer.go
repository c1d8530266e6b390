package merge

import (
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/sentence"
	"github.com/signoff/signoff/internal/text/lazy"
)

// A Slot is a segment, or a sentence of it, for which another wording can be tried.
type Slot struct {
	Source page.Text

	page          *page.Page
	segment       int
	before, after []Sentence
	own           page.Slice
}

// Slots returns a segment's sentences and then, if it has several, the whole. It has none without one plain source.
func (c Copy) Slots(segment int) (slots []Slot) {
	from := c.Lineage.Segments[segment].From
	if from == Local || c.Master.PluralOf(from) != nil || c.Master.HasChoice(from) {
		return nil
	}
	sentences := c.Sentences(segment)
	for k, s := range sentences {
		if s.IsPaired() && len(sentences) > 1 {
			slots = append(slots, Slot{s.Source, c.Page, segment, sentences[:k], sentences[k+1:], joinTargets(sentences[k : k+1])})
		}
	}
	return append(slots, Slot{Source: c.Master.Segments[from].Text, page: c.Page, segment: segment, own: sentence.Alone(c.Page.Segments[segment].Text)})
}

var xmlCode = lazy.Regexp(`</?[gx]\b[^<>]*>`)

// WordsOf returns the words of a text's XML, with no codes.
func WordsOf(xml string) page.Text {
	words, _ := page.Text{}.Fill(xmlCode().ReplaceAllString(xml, "")) // what cannot be read has no words
	return words
}

// Try returns a wording for the slot, and the segment with it as [page.Page.Raw] has it. A wording whose codes
// are not the source's has only its words. ok is false if it changes nothing, or cannot be written there.
func (s Slot) Try(xml string) (wording page.Text, raw string, ok bool) {
	wording, ok = s.own.Text.Refill(s.Source, xml)
	if !ok {
		var err error
		if wording, err = s.Source.Fill(xml); err != nil {
			wording = WordsOf(xml)
		}
	}
	whole := page.Join([]page.Slice{joinTargets(s.before), {Text: wording, Spaced: s.own.Spaced}, joinTargets(s.after)})
	written, _ := s.page.Amend(map[int]page.Text{s.segment: whole})
	return wording, written.Raw(s.segment), written != s.page && wording.Words() != ""
}

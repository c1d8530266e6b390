package wording

import (
	"bytes"
	"slices"
	"unicode"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lazy"
)

// A sieve tells from a source's bytes, with no parsing, that it has none of some sentences.
// It may let through a source that has none, and never stops one that has.
type sieve struct {
	words     map[string]int // numbered
	sentences [][]int
}

func newSieve() *sieve { return &sieve{words: map[string]int{}} }

var xmlMarkup = lazy.Regexp(`<[^>]*>|&\w+;`)

// partsWords is true of all but the letters and digits that no file spells as a named entity.
func partsWords(c rune) bool {
	const cyrillic = 0x400
	return c > unicode.MaxASCII && c < cyrillic || !unicode.IsLetter(c) && !unicode.IsDigit(c)
}

// add takes a sentence as XML.
func (s *sieve) add(xml string) {
	var numbers []int
	for word := range bytes.FieldsFuncSeq(xmlMarkup().ReplaceAll([]byte(xml), []byte(" ")), partsWords) {
		if _, known := s.words[string(word)]; !known {
			s.words[string(word)] = len(s.words)
		}
		numbers = append(numbers, s.words[string(word)])
	}
	s.sentences = append(s.sentences, numbers)
}

// passes reports whether a revision's source has every word of some sentence.
func (s *sieve) passes(tx *store.Tx, rev ledger.Revision) bool {
	if rev.Master == 0 || len(s.sentences) == 0 {
		return false
	}
	source := ledger.PeekBytes(tx, rev.Source(tx).Hash)
	if bytes.Contains(source, []byte("&#")) || bytes.ContainsRune(source, '\\') { // an escape may spell or join words
		return true
	}
	has := make([]bool, len(s.words))
	for word := range bytes.FieldsFuncSeq(source, partsWords) {
		if n, wanted := s.words[string(word)]; wanted {
			has[n] = true
		}
	}
	return slices.ContainsFunc(s.sentences, func(numbers []int) bool {
		return !slices.ContainsFunc(numbers, func(n int) bool { return !has[n] })
	})
}

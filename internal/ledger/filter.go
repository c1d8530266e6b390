package ledger

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/signoff/signoff/engine/store"
)

// A filter is [desk.InboxQuery.Filter], parsed. A card must have each word, and pass one test of
// each clause: region:fr region:de finds both regions.
type filter struct {
	words        []search
	clauses      [][]test
	wantsSnoozed bool
}

type test func(s stub, due time.Time) bool

func (f filter) isEmpty() bool { return len(f.words)+len(f.clauses) == 0 }

// rulesOut reports whether the card at a place in [inbox] is known to lack a word.
func (f filter) rulesOut(place int) bool {
	for i := range f.words {
		if f.words[i].lacking.has(place) {
			return true
		}
	}
	return false
}

// try reports whether a card passes and, if a word that it lacks is why not, returns that word's search.
func (f filter) try(tx *store.Tx, s stub, due time.Time) (passes bool, lacked *search) {
	for _, clause := range f.clauses {
		if !slices.ContainsFunc(clause, func(t test) bool { return t(s, due) }) {
			return false, nil
		}
	}
	for i, sought := range f.words {
		if word := []byte(sought.word); !bytes.Contains(s.words, word) && !textHas(tx, s.id, word) {
			return false, &f.words[i]
		}
	}
	return true, nil
}

func parseFilter(tx *store.Tx, text string, v Viewer) filter {
	now := tx.Now()
	states := map[string]test{
		"overdue":   func(_ stub, due time.Time) bool { return due.Before(now) },
		"blocked":   func(s stub, _ time.Time) bool { return s.flags&blocked != 0 },
		"returned":  func(s stub, _ time.Time) bool { return s.flags&returned != 0 },
		"snoozed":   func(s stub, _ time.Time) bool { return s.flags&snoozed != 0 },
		"flagged":   func(s stub, _ time.Time) bool { return s.flags&flagged != 0 },
		"clean":     func(s stub, _ time.Time) bool { return s.flags&flagged == 0 },
		"escalated": func(s stub, _ time.Time) bool { return s.flags&escalated != 0 },
	}
	var words []search
	f, wantsSnoozed := map[string][]test{}, false
	for term := range strings.FieldsSeq(fold(text)) {
		key, value, _ := strings.Cut(term, ":")
		want := []byte(value)
		switch {
		case key == term || key != "region" && key != "campaign" && key != "change" && key != "is":
			if !slices.ContainsFunc(words, func(s search) bool { return s.word == term }) {
				words = append(words, search{term, v.Searches.lacking(tx.Version(), term)})
			}
		case value == "":
		case key == "region":
			// region:fr is not fr-ca, where a site has both.
			match := bytes.HasPrefix
			if slices.ContainsFunc(v.Regions, func(r string) bool { return fold(r) == value }) {
				match = bytes.Equal
			}
			f[key] = append(f[key], func(s stub, _ time.Time) bool { return match(s.region, want) })
		case key == "change":
			f[key] = append(f[key], func(s stub, _ time.Time) bool { return bytes.HasPrefix(s.change, want) })
		case key == "campaign":
			f[key] = append(f[key], func(s stub, _ time.Time) bool { return bytes.Contains(s.campaign, want) })
		default:
			f[term], wantsSnoozed = nil, wantsSnoozed || strings.HasPrefix("snoozed", value)
			for name, t := range states {
				if strings.HasPrefix(name, value) {
					f[term] = append(f[term], t)
				}
			}
		}
	}
	return filter{words, slices.Collect(maps.Values(f)), wantsSnoozed}
}

// fold drops letter case and accents, so that "ete" finds "Été".
func fold(s string) string {
	latin, isLatin := foldedLatin(), true
	s = strings.Map(func(r rune) rune {
		if int(r) < len(latin) {
			return latin[r]
		}
		isLatin = false
		return r
	}, s)
	if isLatin {
		return s
	}
	return foldAnyScript(s)
}

// foldedLatin has each character before the combining marks, folded. Decomposing text is slow.
var foldedLatin = sync.OnceValue(func() (folded []rune) {
	for r := range '\u0300' {
		folded = append(folded, []rune(foldAnyScript(unsplit(string(r))))[0])
	}
	return folded
})

func foldAnyScript(s string) string {
	return strings.Map(func(r rune) rune {
		if r >= '\u0300' && r <= '\u036f' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(s))
}

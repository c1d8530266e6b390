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

// A filter is [desk.InboxQuery.Filter], parsed. A card must pass one test of
// each clause: region:fr region:de finds both regions.
type filter struct {
	clauses      [][]test
	wantsSnoozed bool
}

type test func(s stub, due time.Time) bool

func (f filter) passes(s stub, due time.Time) bool {
	for _, clause := range f.clauses {
		if !slices.ContainsFunc(clause, func(t test) bool { return t(s, due) }) {
			return false
		}
	}
	return true
}

func parseFilter(tx *store.Tx, text string, regions []string) filter {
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
	f, wantsSnoozed := map[string][]test{}, false
	for term := range strings.FieldsSeq(fold(text)) {
		key, value, _ := strings.Cut(term, ":")
		want := []byte(value)
		switch {
		case key == term || key != "region" && key != "campaign" && key != "change" && key != "is":
			word := []byte(term)
			f[" "+term] = []test{func(s stub, _ time.Time) bool { return bytes.Contains(s.words, word) || textHas(tx, s.id, word) }}
		case value == "":
		case key == "region":
			// region:fr is not fr-ca, where a site has both.
			match := bytes.HasPrefix
			if slices.ContainsFunc(regions, func(r string) bool { return fold(r) == value }) {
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
	return filter{slices.Collect(maps.Values(f)), wantsSnoozed}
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

package generator

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/signoff/signoff/internal/text/lazy"
)

// Headings says how a generator gives a Markdown heading its id, and how a page can set one.
type Headings struct {
	// Slugs are the ways in which it may make an id of a heading's words, by
	// version or by setting. The first is the usual one.
	Slugs []Slug
	// Attribute is what starts an id after a heading, which "}" ends. It is ""
	// where none is sure to be understood, and an HTML anchor must do.
	Attribute string
	// Refuses matches the ids that an attribute cannot hold. It may be nil.
	Refuses lazy.Pattern
	// DropsHTML is set where an HTML anchor does not reach the built page.
	DropsHTML bool
}

// A Slug is one way to make ids.
type Slug struct {
	make     func(words string) string
	OfSource bool   // it takes a heading as it is written, with its markup
	empty    string // the id of a heading that leaves nothing
	repeat   string // stands before the number of a repeated id, if not "-"
	yields   bool   // it steers clear of the ids that the page sets
}

// Namer returns a function that gives each heading of one page its id, in
// order. For a heading that sets its own, that is given as set.
func (s Slug) Namer() func(words, set string) string {
	taken, repeats := map[string]bool{}, map[string]int{}
	return func(words, set string) string {
		if set != "" {
			taken[set] = taken[set] || s.yields
			return set
		}
		base := s.make(words)
		if base == "" {
			base = s.empty
		}
		id := base
		for taken[id] || id == "" && s.repeat != "" {
			repeats[base]++
			id = base + s.separator() + strconv.Itoa(repeats[base])
		}
		taken[id] = true
		return id
	}
}

func (s Slug) separator() string {
	if s.repeat == "" {
		return "-"
	}
	return s.repeat
}

var (
	hugoSlug        = Slug{make: hugoID, empty: "heading", yields: true}
	hugoSourceSlug  = Slug{make: hugoID, empty: "heading", yields: true, OfSource: true} // as older releases have it
	hugoASCIISlug   = Slug{make: hugoASCIIID, empty: "heading", yields: true}
	blackfridaySlug = Slug{make: blackfridayID, empty: "heading", yields: true}
	githubSlug      = Slug{make: githubID}
	typesetSlug     = Slug{make: func(words string) string { return githubID(dashes.Replace(words)) }}
	trimmedSlug     = Slug{make: func(words string) string { return strings.TrimSuffix(githubID(dashes.Replace(words)), "-") }}
	kramdownSlug    = Slug{make: kramdownID, empty: "section", OfSource: true}
	vitepressSlug   = Slug{make: vitepressID, yields: true}
	pythonSlug      = Slug{make: func(words string) string { return pythonID(asciiOf(norm.NFKD.String(words))) }, repeat: "_", yields: true}
	pythonWideSlug  = Slug{make: pythonID, repeat: "_", yields: true}
)

// dashes are typeset before the id is made, and so leave nothing in it.
var dashes = strings.NewReplacer("---", "", "--", "")

// hyphenate makes a hyphen of each space, and drops all else that keep refuses.
func hyphenate(words string, keep func(rune) bool) string {
	return strings.Map(func(c rune) rune {
		switch {
		case c == ' ' || c == '-':
			return '-'
		case keep(c):
			return unicode.ToLower(c)
		}
		return -1
	}, words)
}

func hugoID(words string) string {
	return hyphenate(strings.TrimSpace(words), func(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) })
}

func hugoASCIIID(words string) string { return hugoID(asciiOf(norm.NFD.String(words))) }

func blackfridayID(words string) string {
	runs := strings.FieldsFunc(words, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsNumber(c) })
	return strings.ToLower(strings.Join(runs, "-"))
}

func githubID(words string) string {
	return hyphenate(words, func(c rune) bool { return unicode.In(c, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc) })
}

func kramdownID(words string) string {
	words = strings.TrimLeftFunc(asciiOf(words), func(c rune) bool { return !unicode.IsLetter(c) })
	return hyphenate(words, func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) })
}

func vitepressID(words string) string {
	bare := strings.Map(func(c rune) rune {
		if c < ' ' || 0x300 <= c && c <= 0x36f {
			return -1
		}
		return unicode.ToLower(c)
	}, norm.NFKD.String(words))
	id := strings.Join(strings.FieldsFunc(bare, func(c rune) bool {
		return unicode.IsSpace(c) || strings.ContainsRune("“”‘’", c) || c < unicode.MaxASCII && !unicode.IsLetter(c) && !unicode.IsDigit(c)
	}), "-")
	if id != "" && '0' <= id[0] && id[0] <= '9' {
		return "_" + id
	}
	return id
}

var spacesAndHyphens = lazy.Regexp(`[-\s\p{Z}]+`)

func pythonID(words string) string {
	kept := strings.Map(func(c rune) rune {
		if c == '_' || c == '-' || unicode.IsSpace(c) || unicode.IsLetter(c) || unicode.IsNumber(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, words)
	return spacesAndHyphens().ReplaceAllString(strings.TrimSpace(kept), "-")
}

func asciiOf(s string) string {
	return strings.Map(func(c rune) rune {
		if c > unicode.MaxASCII {
			return -1
		}
		return c
	}, s)
}

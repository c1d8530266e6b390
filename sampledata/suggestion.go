package sampledata

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/text/lazy"
)

var (
	inQuotes = lazy.Regexp(`"([^"]+)"|“([^”]+)”|«([^»]+)»|„([^“”]+)[“”]|「([^」]+)」|(?:^|\s)['‘](.+?)['’](?:$|[\s.,;!?])`)
	// A pair names the wording that goes and the one that takes its place.
	pairs = []lazy.Pattern{
		lazy.Regexp(`(?i)\b(?:replace|change) (?P<old>.+?) (?:with|by|to) (?P<new>.+?)\.?$`),
		lazy.Regexp(`(?i)^(?:.*\b(?:use|say|write|prefer|be) )?(?P<new>.+?),? (?:instead of|rather than) (?P<old>.+?)\.?$`),
		lazy.Regexp(`(?i)\b(?:use|say|write|prefer|be|is) (?P<new>.+?),? not (?P<old>.+?)\.?$`),
		lazy.Regexp(`(?:^|: )(?P<old>[^:]+?) ?(?:->|=>|→) ?(?P<new>.+?)$`),
	}
	afterCue = lazy.Regexp(`(?i)\b(?:should (?:say|read)|suggest(?:ion|ed)?:|say:|use:|write:|better:) *(.+)$`)
	// objection marks a note that quotes what it finds missing or wrong, and so gives no wording.
	objection = lazy.Regexp(`(?i)\b(missing|is new|glossary|master|english|source|why|what)\b`)
	// figureAlone is no wording: the figures are the master's.
	figureAlone = lazy.Regexp(`^[^\pL]*$`)
	word        = lazy.Regexp(`[\pL\pM\pN]+`)
)

// findSuggestion returns which of the segments a note rewords, the part of it that goes, and what takes its place.
// The wording is empty if the note gives none, or does not show where it belongs.
func findSuggestion(note string, segments []string) (segment int, old, wording string) {
	if from, to := pairIn(note); from != "" {
		segment, old = locate(from, segments)
		wording = to
	} else {
		segment, old, wording = findLoneWording(note, segments)
	}
	if old == "" || figureAlone().MatchString(wording) {
		return 0, "", ""
	}
	return segment, old, wording
}

// pairIn returns the two wordings of a note whose grammar says which is to go.
func pairIn(note string) (from, to string) {
	side := func(text string) string { return append(quotesIn(text), strings.TrimSpace(text))[0] }
	for _, pattern := range pairs {
		if m := pattern().FindStringSubmatch(note); m != nil {
			return side(m[pattern().SubexpIndex("old")]), side(m[pattern().SubexpIndex("new")])
		}
	}
	return "", ""
}

// findLoneWording takes the last phrase that the segments lack for the wording, and one that they have for its place.
func findLoneWording(note string, segments []string) (segment int, old, wording string) {
	phrases := quotesIn(note)
	if m := afterCue().FindStringSubmatch(note); m != nil && phrases == nil {
		phrases = m[1:]
	}
	for _, phrase := range phrases {
		i, found := locate(phrase, segments)
		if found == "" {
			wording = phrase
		} else if old == "" {
			segment, old = i, found
		}
	}
	if old == "" && !objection().MatchString(inQuotes().ReplaceAllString(note, " ")) {
		segment, old = placeFor(wording, segments)
	}
	return segment, old, wording
}

func quotesIn(text string) (phrases []string) {
	for _, m := range inQuotes().FindAllStringSubmatch(text, -1) {
		phrases = append(phrases, strings.TrimSpace(strings.Join(m[1:], "")))
	}
	return phrases
}

// locate finds a phrase as people type it: in any case, with any space and either apostrophe.
func locate(phrase string, segments []string) (segment int, found string) {
	loosely := strings.NewReplacer(" ", `[\s\pZ]+`, "'", "['’]", "’", "['’]", "%", `\pZ?%`).Replace(regexp.QuoteMeta(strings.ToValidUTF8(phrase, "")))
	pattern, err := regexp.Compile(`(?i)` + loosely)
	if err != nil { // it is too long to be on the page
		return 0, ""
	}
	for i, s := range segments {
		for _, at := range pattern.FindAllStringIndex(s, -1) {
			before, _ := utf8.DecodeLastRuneInString(s[:at[0]])
			after, _ := utf8.DecodeRuneInString(s[at[1]:])
			if !unicode.Is(unicode.Latin, before) && !unicode.Is(unicode.Latin, after) {
				return i, s[at[0]:at[1]]
			}
		}
	}
	return 0, ""
}

// placeFor returns the segment that a wording is most like, and all of it or the words that the wording stands for.
func placeFor(wording string, segments []string) (segment int, old string) {
	const leastLikeness = 0.4
	best, n := leastLikeness, len(word().FindAllString(wording, -1))
	for i, s := range segments {
		parts := []string{s}
		words := word().FindAllStringIndex(s, -1)
		for from := 0; n > 0 && from+n <= len(words) && 2*n <= len(words); from++ {
			parts = append(parts, s[words[from][0]:words[from+n-1][1]])
		}
		for _, part := range parts {
			if score := likeness(wording, part); score > best {
				best, segment, old = score, i, part
			}
		}
	}
	if old == "" && len(segments) == 1 && 2*len(wording) >= len(segments[0]) {
		return 0, segments[0]
	}
	return segment, old
}

// likeness is the share of pairs of letters that two texts have in common, from 0 to 1.
func likeness(a, b string) float64 {
	pairsOf := func(text string) map[string]bool {
		letters, set := []rune(strings.ToLower(text)), map[string]bool{}
		for i := 1; i < len(letters); i++ {
			set[string(letters[i-1:i+1])] = true
		}
		return set
	}
	inA, inB, common := pairsOf(a), pairsOf(b), 0
	for pair := range inA {
		if inB[pair] {
			common++
		}
	}
	return 2 * float64(common) / float64(max(len(inA)+len(inB), 1))
}

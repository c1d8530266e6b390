package check

import (
	_ "embed"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/signoff/signoff/internal/desk"
)

// Language warns of text that is not in the region's language. The source may
// be empty; if it is not, a translation with the same words counts as
// untranslated, unless those words are only a name.
func (c *Checker) Language(source, target Text) []desk.Check {
	if c.target.script == "" {
		return nil
	}
	prose := norm.NFC.String(withoutAddresses(target.Prose))
	words := wordsOf(prose)
	letters := countScripts(prose)
	own := 0
	for _, s := range scriptsOf(c.target.script) {
		own += letters[s]
	}
	// Names and terms in Latin letters are usual in any script.
	if c.target.script == "Latn" || own*10 <= letters["Latn"] || own >= letters["Latn"] && !unspaced(c.target.script) {
		if other := c.target.otherLanguage(words); other != "" {
			return c.wrongLanguage(other)
		}
	}
	if other := c.target.otherScript(prose, letters, own); other != "" {
		return c.wrongLanguage(other)
	}
	if c.source.base != c.target.base && isUntranslated(words, source.Prose) {
		return warn(Language, "this is still in %s", languageName(c.source.base))
	}
	return nil
}

func (c *Checker) wrongLanguage(other string) []desk.Check {
	if other == languageName(c.source.base) {
		return warn(Language, "this is still in %s", other)
	}
	return warn(Language, "this reads as %s, not %s", other, c.target.name())
}

// isUntranslated reports whether words are the source's, and more than a name.
func isUntranslated(words []string, source string) bool {
	const fewest = 3 // words that start with a small letter
	if len(words) < fewest || !slices.Equal(words, wordsOf(norm.NFC.String(withoutAddresses(source)))) {
		return false
	}
	small := 0
	for word := range strings.FieldsSeq(source) {
		if unicode.IsLower([]rune(word)[0]) {
			small++
		}
	}
	return small >= fewest
}

func wordsOf(prose string) []string {
	return strings.FieldsFunc(strings.ToLower(prose), func(r rune) bool { return !inWord(r) })
}

//go:embed languages.txt
var languagesFile string

// A vocabulary tells languages apart by their commonest words.
type vocabulary struct {
	bases []string
	names map[string]string
	words map[string]uint64 // a bit for each of bases that has the word
}

var commonWords = readVocabulary()

func readVocabulary() vocabulary {
	v := vocabulary{names: map[string]string{}, words: map[string]uint64{}}
	for line := range strings.Lines(norm.NFC.String(languagesFile)) {
		fields := strings.Fields(line)
		if len(fields) < 2 || fields[0] == "#" {
			continue
		}
		v.names[fields[0]] = fields[1]
		if len(fields) > 2 {
			for _, word := range fields[2:] {
				v.words[word] |= 1 << len(v.bases)
			}
			v.bases = append(v.bases, fields[0])
		}
	}
	return v
}

func languageName(base string) string {
	if name, ok := commonWords.names[base]; ok {
		return name
	}
	return "“" + base + "”"
}

func (l locale) name() string {
	switch l.script {
	case "Hans":
		return simplified
	case "Hant":
		return traditional
	}
	return languageName(l.base)
}

// otherLanguage names a language whose common words far outnumber this one's.
// A word that both have counts for neither.
func (l locale) otherLanguage(words []string) (name string) {
	v := commonWords
	var own uint64
	if i := slices.Index(v.bases, l.base); i >= 0 {
		own = 1 << i
	}
	var sets []uint64
	seen := map[string]bool{}
	for _, word := range words {
		if set := v.words[word]; set != 0 && !seen[word] {
			seen[word], sets = true, append(sets, set)
		}
	}
	const fewest = 3
	best := 0
	for i, base := range v.bases {
		// With no list of its own, a language would be taken for its neighbour.
		if own == 0 && !unspaced(l.script) && (base != "en" || len(words) > 4*count(sets, func(set uint64) bool { return set&(1<<i) != 0 })) {
			continue
		}
		pro, contra, all := 0, 0, 0
		for _, set := range sets {
			switch theirs, ours := set&(1<<i) != 0, set&own != 0; {
			case theirs && ours:
				all++
			case theirs:
				pro, all = pro+1, all+1
			case ours:
				contra++
			}
		}
		if pro >= fewest+2*contra && all > best {
			best, name = all, v.names[base]
		}
	}
	return name
}

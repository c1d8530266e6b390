package check

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/signoff/signoff/internal/content/check/words"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
)

// Language warns of text that is not in the region's language. The source may
// be empty; if it is not, a sentence that was copied from it counts as
// untranslated, unless it is only a name.
func (c *Checker) Language(source, target Text) []desk.Check {
	if c.target.script == "" {
		return nil
	}
	from, to := c.withoutKept(source.Prose), c.withoutKept(target.Prose)
	prose := withoutTitles(to, from)
	letters := countScripts(prose)
	own := 0
	for _, s := range scriptsOf(c.target.script) {
		own += letters[s]
	}
	// Names and terms in Latin letters are usual in any script.
	if c.target.script == "Latn" || own*10 <= letters["Latn"] || own >= letters["Latn"] && !unspaced(c.target.script) {
		if other := c.target.otherLanguage(wordsOf(prose)); other != "" {
			return c.wrongLanguage(other)
		}
	}
	if other := c.target.otherScript(prose, letters, own); other != "" {
		return c.wrongLanguage(other)
	}
	return c.copiedSentence(from, to)
}

func (c *Checker) wrongLanguage(other string) []desk.Check {
	if other == languageName(c.source.base) {
		return warn(Language, "this is still in %s", other)
	}
	return warn(Language, "this reads as %s, not %s", other, c.target.name())
}

func wordsOf(prose string) []string {
	return strings.FieldsFunc(strings.ToLower(prose), func(r rune) bool { return !words.InWord(r) })
}

//go:embed languages.txt
var languagesFile string

// A vocabulary tells languages apart by their commonest words.
type vocabulary struct {
	bases []string
	names map[string]string
	words map[string]uint64 // a bit for each of bases that has the word
}

var commonWords = sync.OnceValue(readVocabulary)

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

func languageName(base string) string { return cmp.Or(commonWords().names[base], "“"+base+"”") }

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
func (l locale) otherLanguage(said []string) (name string) {
	v := commonWords()
	var own uint64
	if i := slices.Index(v.bases, l.base); i >= 0 {
		own = 1 << i
	}
	common := lists.Distinct(lists.Filter(said, func(word string) bool { return v.words[word] != 0 }))
	sets := lists.Map(common, func(word string) uint64 { return v.words[word] })
	const fewest = 3
	best := 0
	for i, base := range v.bases {
		// With no list of its own, a language would be taken for its neighbour.
		if own == 0 && !unspaced(l.script) && (base != "en" || len(said) > 4*lists.Count(sets, func(set uint64) bool { return set&(1<<i) != 0 })) {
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

type script struct {
	code, name string
	letters    *unicode.RangeTable
}

var scripts = []script{
	{"Latn", "Latin letters", unicode.Latin},
	{"Hani", "Chinese", unicode.Han},
	{"Hira", "Japanese", unicode.Hiragana},
	{"Kana", "Japanese", unicode.Katakana},
	{"Hang", "Korean", unicode.Hangul},
	{"Cyrl", "Cyrillic script", unicode.Cyrillic},
	{"Arab", "Arabic script", unicode.Arabic},
	{"Deva", "Devanagari script", unicode.Devanagari},
	{"Beng", "Bengali", unicode.Bengali},
	{"Grek", "Greek", unicode.Greek},
	{"Hebr", "Hebrew", unicode.Hebrew},
	{"Thai", "Thai", unicode.Thai},
	{"Taml", "Tamil", unicode.Tamil},
	{"Telu", "Telugu", unicode.Telugu},
	{"Knda", "Kannada", unicode.Kannada},
	{"Mlym", "Malayalam", unicode.Malayalam},
	{"Gujr", "Gujarati", unicode.Gujarati},
	{"Guru", "Punjabi", unicode.Gurmukhi},
	{"Armn", "Armenian", unicode.Armenian},
	{"Geor", "Georgian", unicode.Georgian},
	{"Ethi", "Ethiopic script", unicode.Ethiopic},
	{"Khmr", "Khmer", unicode.Khmer},
}

// scriptsOf returns the scripts that make up a writing system.
func scriptsOf(system string) []string {
	switch system {
	case "Jpan":
		return []string{"Hani", "Hira", "Kana"}
	case "Kore":
		return []string{"Hang"}
	case "Hans", "Hant":
		return []string{"Hani"}
	}
	return []string{system}
}

// unspaced reports whether wordsOf finds no words in a writing system.
func unspaced(system string) bool {
	return slices.Contains([]string{"Jpan", "Kore", "Hans", "Hant", "Thai"}, system)
}

func countScripts(prose string) map[string]int {
	letters := map[string]int{}
	for _, r := range prose {
		if r < 0x80 && !words.InWord(r) {
			continue
		}
		if i := slices.IndexFunc(scripts, func(s script) bool { return unicode.Is(s.letters, r) }); i >= 0 {
			letters[scripts[i].code]++
		}
	}
	return letters
}

// The two ways of writing Chinese, and common characters that only one has.
const (
	simplified, simplifiedOnly   = "Simplified Chinese", "这们为个来时说国对会发过还进动开关实现应与从产业务页网价买卖费订单门东车长见优选间质后"
	traditional, traditionalOnly = "Traditional Chinese", "這們為個來時說國對會發過還進動開關實現應與從產業務頁網價買賣費訂單門東車長見優選間質後"
)

// otherScript names the script of prose if it is not this locale's, of whose
// letters prose has own.
func (l locale) otherScript(prose string, letters map[string]int, own int) string {
	const fewest, sentence = 4, 40
	ours := scriptsOf(l.script)
	if !slices.ContainsFunc(scripts, func(s script) bool { return s.code == ours[0] }) {
		return ""
	}
	kana := letters["Hira"] + letters["Kana"]
	switch {
	case l.script != "Jpan" && kana >= fewest && kana*3 > own:
		return "Japanese"
	case l.script == "Jpan" && kana == 0 && (letters["Hani"] >= 16 || letters["Hani"] >= fewest && strings.ContainsAny(prose, "这们为个说对发过还进动开关实现应从产业务页买卖费订单门")):
		return "Chinese"
	case l.script == "Hans" && countRunesIn(prose, traditionalOnly) >= 2+2*countRunesIn(prose, simplifiedOnly):
		return traditional
	case l.script == "Hant" && countRunesIn(prose, simplifiedOnly) >= 2+2*countRunesIn(prose, traditionalOnly):
		return simplified
	case own == 0 && letters["Latn"] >= sentence && strings.ContainsAny(prose, ".!?"):
		return scripts[0].name
	}
	for _, s := range scripts[1:] {
		if n := letters[s.code]; !slices.Contains(ours, s.code) && n >= fewest && n > own {
			return s.name
		}
	}
	return ""
}

// countRunesIn counts the runes of prose that are in set.
func countRunesIn(prose, set string) int {
	return lists.Count([]rune(prose), func(r rune) bool { return strings.ContainsRune(set, r) })
}

package check

import (
	"slices"
	"strings"
	"unicode"
)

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
	counts := make([]int, len(scripts))
	for _, r := range prose {
		if r < 0x80 && !inWord(r) {
			continue
		}
		if i := slices.IndexFunc(scripts, func(s script) bool { return unicode.Is(s.letters, r) }); i >= 0 {
			counts[i]++
		}
	}
	letters := map[string]int{}
	for i, n := range counts {
		letters[scripts[i].code] = n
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
	return count([]rune(prose), func(r rune) bool { return strings.ContainsRune(set, r) })
}

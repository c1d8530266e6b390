package translator

import (
	"slices"
	"strings"

	"golang.org/x/text/language"
)

// deepLCodes has the languages that DeepL names otherwise than BCP 47 does.
var deepLCodes = map[string]string{"no": "NB", "fil": "TL", "ku": "KMR", "kok": "GOM"}

// deepLSource drops the variant, which DeepL takes only on a target.
func deepLSource(tag string) string {
	t := (language.Default | language.Macro).Make(tag)
	base, _ := t.Base()
	script, _ := t.Script()
	region, _ := t.Region()
	switch code := base.String(); {
	case code == "ku" && script.String() == "Arab":
		return "CKB" // Sorani
	case code == "fa" && region.String() == "AF":
		return "PRS" // Dari
	case deepLCodes[code] != "":
		return deepLCodes[code]
	default:
		return strings.ToUpper(code)
	}
}

// deepLTarget picks the nearest variant that DeepL has.
func deepLTarget(tag string) string {
	t := (language.Default | language.Macro).Make(tag)
	script, _ := t.Script()
	region, stated := t.Region()
	code, country := deepLSource(tag), region.String()
	switch {
	case code == "ZH":
		return "ZH-" + strings.ToUpper(script.String())
	case code == "EN" && slices.Contains([]string{"US", "PH", "PR"}, country):
		return "EN-US"
	case code == "EN":
		return "EN-GB"
	case code == "PT" && country == "BR" && stated == language.Exact:
		return "PT-BR"
	case code == "PT":
		return "PT-PT"
	case code == "ES" && language.MustParseRegion("019").Contains(region): // the Americas
		return "ES-419"
	case code == "FR" && country == "CA", code == "DE" && country == "CH":
		return code + "-" + country
	}
	return code
}

// deepLFullLanguages have both tag handling and glossaries, by DeepL's table of languages.
var deepLFullLanguages = strings.Fields("AR BG CS DA DE EL EN ES ET FI FR HU ID IT JA KO LT LV NB NL PL PT RO RU SK SL SV TR UK ZH")

func deepLTakesTags(code string) bool {
	base, _, _ := strings.Cut(code, "-")
	return slices.Contains(deepLFullLanguages, base) && code != "FR-CA" && code != "DE-CH"
}

// deepLTakesGlossary is for a code without its variant.
func deepLTakesGlossary(code string) bool {
	return slices.Contains(deepLFullLanguages, code) || code == "HE" || code == "VI"
}

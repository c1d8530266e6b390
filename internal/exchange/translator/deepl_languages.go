package translator

import (
	"slices"
	"strings"

	"golang.org/x/text/language"
)

// deepLSource drops the variant, which DeepL takes only on a target.
func deepLSource(tag string) string {
	base, _ := language.Make(tag).Base()
	switch code := strings.ToUpper(base.String()); code {
	case "NO":
		return "NB"
	case "FIL":
		return "TL"
	default:
		return code
	}
}

// deepLTarget picks the nearest variant that DeepL has.
func deepLTarget(tag string) string {
	t := language.Make(tag)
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

// deepLTakesTags is false where DeepL lists tag handling as unsupported. For
// any other such language, its refusal says so.
func deepLTakesTags(code string) bool {
	return !slices.Contains([]string{"HI", "BN", "UR", "FR-CA", "DE-CH"}, code)
}

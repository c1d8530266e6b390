// Command extract writes the word lists that come from Unicode's Common Locale
// Data Repository. Its arguments are CLDR's "common" folder and the folder to write to.
package main

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/content/check/words"
)

// Each language, with the locales whose words are added to its own.
const languages = `ar+ar_SY+ar_MA+ar_DZ bg bn ca cs da de+de_AT+de_CH el en+en_001 es+es_419+es_MX et fa fi fr+fr_CA+fr_CH he hi hr hu id it ja
	ko lt lv ms nl no pl pt+pt_PT ro ru sk sl sr sv th tr uk ur vi zh+zh_Hant`

var (
	currencies = strings.Fields(`AED ARS AUD BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR JPY KRW KWD MAD MXN MYR NOK NZD
		PHP PKR PLN QAR RON RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR`)
	units = strings.Fields(`second minute hour day week month year millimeter centimeter meter kilometer inch foot yard mile milligram gram
		kilogram ounce pound milliliter centiliter liter fluid-ounce gallon kilobyte megabyte gigabyte terabyte megabit gigabit celsius fahrenheit
		watt kilowatt square-meter square-foot kilometer-per-hour mile-per-hour`)
	weekdays = strings.Fields("mon tue wed thu fri sat sun")
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: extract CLDR-COMMON-FOLDER OUTPUT-FOLDER")
	}
	for group := range strings.FieldsSeq(languages) {
		if err := extract(os.Args[1], os.Args[2], strings.Split(group, "+")); err != nil {
			log.Fatal(err)
		}
	}
}

func extract(from, to string, locales []string) error {
	l := &list{lines: map[string]*[2][]string{}}
	for _, locale := range locales {
		for _, folder := range []string{"main", "rbnf"} {
			data, err := os.ReadFile(filepath.Join(from, folder, locale+".xml"))
			if errors.Is(err, fs.ErrNotExist) && (folder == "rbnf" || locale != locales[0]) {
				continue
			}
			var d document
			if err == nil {
				err = xml.Unmarshal(data, &d)
			}
			if err != nil {
				return fmt.Errorf("read %s: %w", locale, err)
			}
			l.addDates(d)
			l.addUnits(d)
			l.addNumbers(d)
		}
	}
	return os.WriteFile(filepath.Join(to, locales[0]+".txt"), []byte(l.String()), 0o644)
}

// An element is any of CLDR's, with the children that are of use here.
type element struct {
	Type     string    `xml:"type,attr"`
	Value    string    `xml:"value,attr"`
	Access   string    `xml:"access,attr"`
	Text     string    `xml:",chardata"`
	Months   []element `xml:"month"`
	Days     []element `xml:"day"`
	Names    []element `xml:"displayName"`
	Units    []element `xml:"unit"`
	Patterns []element `xml:"unitPattern"`
	Rules    []element `xml:"rbnfrule"`
}

type document struct {
	Calendars []struct {
		Type   string    `xml:"type,attr"`
		Months []element `xml:"months>monthContext>monthWidth"`
		Days   []element `xml:"days>dayContext>dayWidth"`
	} `xml:"dates>calendars>calendar"`
	Currencies []element `xml:"numbers>currencies>currency"`
	Scales     []element `xml:"numbers>decimalFormats>decimalFormatLength>decimalFormat>pattern"`
	Lengths    []element `xml:"units>unitLength"`
	Rulesets   []element `xml:"rbnf>rulesetGrouping>ruleset"`
}

// A list has the sure and the doubtful phrases under each heading.
type list struct {
	heads []string
	lines map[string]*[2][]string
}

func (l *list) add(head, phrase string, sure bool) {
	_, folded := words.Fold(phrase)
	phrase = strings.TrimSpace(string(folded))
	if phrase == "" || strings.ContainsAny(phrase, "0123456789,|(){}↑") {
		return
	}
	if l.lines[head] == nil {
		l.heads, l.lines[head] = append(l.heads, head), new([2][]string)
	}
	line := l.lines[head]
	switch {
	case slices.Contains(line[0], phrase):
	case sure:
		line[0], line[1] = append(line[0], phrase), slices.DeleteFunc(line[1], func(p string) bool { return p == phrase })
	case !slices.Contains(line[1], phrase):
		line[1] = append(line[1], phrase)
	}
}

func (l *list) String() string {
	var b strings.Builder
	b.WriteString("# Generated from Unicode CLDR, © Unicode, Inc.; see ../README.md. Do not edit.\n")
	for _, head := range l.heads {
		line := fmt.Sprintf("%s: %s | %s", head, strings.Join(l.lines[head][0], ", "), strings.Join(l.lines[head][1], ", "))
		b.WriteString(strings.Join(strings.Fields(strings.TrimSuffix(line, " | ")), " ") + "\n")
	}
	return b.String()
}

func isHan(r rune) bool { return unicode.Is(unicode.Han, r) }

func (l *list) addDates(d document) {
	for _, calendar := range d.Calendars {
		for _, width := range slices.Concat(calendar.Months, calendar.Days) {
			if calendar.Type != "gregorian" || width.Type != "wide" && width.Type != "abbreviated" {
				continue
			}
			for _, month := range width.Months {
				if !strings.ContainsFunc(month.Text, isHan) { // 六月 is read as a number
					l.add("month "+month.Type, strings.TrimSuffix(month.Text, "."), width.Type == "wide")
				}
			}
			for _, day := range width.Days {
				if len([]rune(day.Text)) > 1 {
					head := fmt.Sprint("weekday ", 1+slices.Index(weekdays, day.Type))
					l.add(head, strings.TrimSuffix(day.Text, "."), width.Type == "wide" || strings.ContainsFunc(day.Text, isHan))
				}
			}
		}
	}
}

var shortLatin = regexp.MustCompile(`^[A-Za-z]{1,2}\.?$`)

func (l *list) addUnits(d document) {
	for _, currency := range d.Currencies {
		for _, name := range currency.Names {
			if slices.Contains(currencies, currency.Type) && name.Text != currency.Type {
				l.add("currency "+currency.Type, inflected(name.Text), true)
			}
		}
	}
	for _, length := range d.Lengths {
		for _, unit := range length.Units {
			_, name, _ := strings.Cut(unit.Type, "-")
			for _, pattern := range unit.Patterns {
				phrase := strings.TrimSpace(strings.TrimPrefix(pattern.Text, "{0}"))
				switch {
				case length.Type == "narrow", shortLatin.MatchString(phrase): // too easily another word
				case name == "percent":
					l.add("percent", phrase, true)
				case slices.Contains(units, name):
					l.add("unit "+name, phrase, true)
				}
			}
		}
	}
}

// inflected lets the longer words of a name take other endings.
func inflected(name string) string {
	parts := strings.Fields(name)
	for i, part := range parts {
		word := []rune(part)
		last := len(word) - 1
		if !words.InWord(word[last]) || len(word) < 4 || len(word) < 6 && len(parts) == 1 {
			continue
		}
		if len(word) > 4 && strings.ContainsRune("aeiouyаеиоыяйь", word[last]) {
			word = word[:last]
		}
		parts[i] = string(word) + "~"
	}
	return strings.Join(parts, " ")
}

var (
	scalePattern = regexp.MustCompile(`^0[\s\p{Zs}]([\pL\pM]{3,})(?:'\.')?$`)
	// A rule that starts with a whole word for its own number: "vingt[-→→];".
	plainRule = regexp.MustCompile(`^([\pL\pM]+)(\[.*\]|→.*→)?;$`)
)

func (l *list) addNumbers(d document) {
	add := func(value, word string, sure bool) {
		if _, err := strconv.Atoi(value); err == nil && len([]rune(word)) > 1 && words.InWord([]rune(word)[0]) {
			l.add("number "+value, word, sure)
		}
	}
	for _, set := range d.Rulesets {
		if set.Access == "private" || !strings.HasPrefix(set.Type, "spellout") || strings.Contains(set.Type, "year") {
			continue
		}
		for _, rule := range set.Rules {
			m := plainRule.FindStringSubmatch(strings.ReplaceAll(rule.Text, "\u00ad", ""))
			if m == nil || len(rule.Value) > 2 && !strings.HasSuffix(rule.Value, "00") { // a rule that only picks a form
				continue
			}
			// The stem of a ten is of use in a cardinal, as in "ventotto", and not in "for|tieth".
			isOrdinal, isStem := strings.Contains(set.Type, "ordinal"), strings.HasPrefix(m[2], "→")
			if (m[2] == "" || strings.HasSuffix(rule.Value, "0")) && (!isOrdinal || !isStem) {
				add(rule.Value, m[1], !isOrdinal)
			}
		}
	}
	for _, scale := range d.Scales {
		if m := scalePattern.FindStringSubmatch(scale.Text); m != nil {
			add(scale.Type, m[1], false)
		}
	}
}

package aem

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	typePrefix  = regexp.MustCompile(`^\{(?:String|Long|Double|Decimal|Boolean|Date|Name|Path|URI)\}`)
	valueEscape = regexp.MustCompile(`\\(?:u[0-9a-fA-F]{4}|[\\,\[{0])`)
	listEntry   = regexp.MustCompile(`(?s)(?:\\.|[^,])+`)
	nameEscape  = regexp.MustCompile(`_x[0-9a-fA-F]{4}_`)
)

// scalar reads a FileVault value as one text.
func scalar(raw string) string { return unescape(typePrefix.ReplaceAllString(raw, "")) }

// list reads a FileVault value as a list, of one entry if it has no brackets.
// Blank entries are dropped.
func list(raw string) (entries []string) {
	raw = strings.TrimSpace(typePrefix.ReplaceAllString(raw, ""))
	parts := []string{raw}
	if strings.HasPrefix(raw, "[") && strings.HasSuffix(raw, "]") {
		parts = listEntry.FindAllString(raw[1:len(raw)-1], -1)
	}
	for _, part := range parts {
		part = strings.TrimSpace(unescape(part))
		if part != "" {
			entries = append(entries, part)
		}
	}
	return entries
}

// unescape leaves any other backslash, as in a regular expression typed by hand.
func unescape(raw string) string {
	return valueEscape.ReplaceAllStringFunc(raw, func(escape string) string {
		switch escape[1] {
		case '0':
			return ""
		case 'u':
			return character(escape[2:])
		}
		return escape[1:]
	})
}

func unescapeName(name string) string {
	return nameEscape.ReplaceAllStringFunc(name, func(escape string) string { return character(escape[2:6]) })
}

func character(hex string) string {
	code, _ := strconv.ParseUint(hex, 16, 16) // the patterns admit four hex digits only
	return string(rune(code))
}

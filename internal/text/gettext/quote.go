package gettext

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/text/lazy"
)

// The letters of C's escapes, and the bytes that they stand for.
const (
	escapeLetters = `ntrabfv"\`
	escapedBytes  = "\n\t\r\a\b\f\v\"\\"
)

var numericEscape = lazy.Regexp(`^(?:([0-7]{1,3})|x([\da-fA-F]{1,2}))`)

// unquote adds what the strings on one line say to value. It returns the cause and the remedy of a fault, or "".
func unquote(value *strings.Builder, quoted string) string {
	inside := false
	for i := 0; i < len(quoted); i++ {
		switch c := quoted[i]; {
		case c == '"':
			inside = !inside
		case !inside && c != ' ' && c != '\t':
			return `the line goes on after its closing quote; write \" for a quote within the text`
		case !inside:
		case c != '\\' || i+1 == len(quoted):
			value.WriteByte(c)
		case strings.IndexByte(escapeLetters, quoted[i+1]) >= 0:
			i++
			value.WriteByte(escapedBytes[strings.IndexByte(escapeLetters, quoted[i])])
		default:
			m := numericEscape().FindStringSubmatch(quoted[i+1:])
			if m == nil {
				return `the text has a backslash that gettext does not know; write \\ for a backslash, and an apostrophe as it is`
			}
			base := 8
			if m[2] != "" {
				base = 16
			}
			n, _ := strconv.ParseUint(m[1]+m[2], base, 16) // the pattern allows only digits
			value.WriteByte(byte(n))
			i += len(m[0])
		}
	}
	if inside {
		return `the text is not closed; end each of its lines with a quote`
	}
	return ""
}

func checkValue(value string) string {
	if !utf8.ValidString(value) || strings.ContainsAny(value, "\x00\x04") {
		return "the text has an escape for a byte that is not UTF-8 text; type the letter itself"
	}
	return ""
}

func escape(text string) string {
	var b strings.Builder
	for _, c := range []byte(text) {
		switch i := strings.IndexByte(escapedBytes, c); {
		case i >= 0:
			b.WriteString(`\` + escapeLetters[i:i+1])
		case c < ' ':
			fmt.Fprintf(&b, `\%03o`, c)
		default:
			b.WriteByte(c)
		}
	}
	return b.String()
}

// pageWidth is where gettext's own tools wrap.
const pageWidth = 79

// Quote writes a value that starts at a column. One that does not fit there, or
// has several lines, starts on the next line and is wrapped at its spaces.
func Quote(value string, column int, lineEnd string) string {
	fits := func(text string, column int) bool { return column+utf8.RuneCountInString(text)+len(`""`) <= pageWidth }
	if whole := escape(value); fits(whole, column) && !strings.Contains(strings.TrimSuffix(value, "\n"), "\n") {
		return `"` + whole + `"`
	}
	lines := []string{""}
	for paragraph := range strings.Lines(value) {
		line := ""
		for word := range strings.SplitAfterSeq(escape(paragraph), " ") {
			if line != "" && word != "" && !fits(line+word, 0) {
				lines, line = append(lines, line), ""
			}
			line += word
		}
		lines = append(lines, line)
	}
	return `"` + strings.Join(lines, `"`+lineEnd+`"`) + `"`
}

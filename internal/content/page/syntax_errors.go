package page

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/text/lazy"
)

// The parsers say where they stopped, in words for programmers. These functions
// look at that place, and say what a person did there and how to put it right.

// explainJSON returns the cause of a syntax error at an offset of src, with the remedy, and where to look.
func explainJSON(src []byte, at int, endedEarly bool) (offset int, explanation string) {
	before := bytes.TrimRight(src[:at], " \t\r\n")
	last, previous := len(before)-1, byte(0)
	if last >= 0 {
		previous = before[last]
	}
	c, _ := utf8.DecodeRune(src[at:])
	rest := string(src[at:min(len(src), at+2)])
	open, inString := scanJSON(src[:at])
	switch {
	case len(bytes.TrimSpace(src)) == 0:
		return 0, `the file is empty; write "{}" for a page with no values`
	case endedEarly:
		if open, inString = scanJSON(src); inString || open < 0 {
			return at, "the file ends in the middle of a value; finish it, and close its brackets"
		}
		return open, "the " + string(src[open]) + " on this line is never closed; add its closing bracket"
	case inString && (c == '\n' || c == '\r'):
		return at, `a quote is not closed on this line; close it, and write a line break as \n`
	case inString && c < ' ':
		return at, `the text holds a tab or another control character; remove it, or write a tab as \t`
	case inString:
		return at, `a backslash starts an escape that JSON does not have; remove it, or write \\ for a backslash`
	case rest == "//" || rest == "/*" || c == '#':
		return at, "JSON has no comments; remove this one"
	case rest == "``":
		return at, "a Markdown fence is not JSON; remove the ``` lines"
	case c == '\'' || c == '`':
		return at, `JSON has only double quotes; write "text"`
	case unicode.In(c, unicode.Pi, unicode.Pf) || c == '„':
		return at, `the quotes are curly ones; type plain double quotes, as in "text"`
	case unicode.IsSpace(c) || unicode.Is(unicode.Cf, c):
		return at, "the line has a no-break space or an invisible character outside quotes; type an ordinary space there"
	case previous == ',' && (c == '}' || c == ']'):
		return last, "a comma follows the last entry; remove it"
	case c == ',' && strings.IndexByte(",{[", previous) >= 0:
		return at, "a comma has no entry before it; remove it"
	case open < 0 && last >= 0:
		return at, "more follows the end of the page; remove it, or the bracket that closes too early"
	case open < 0:
		return at, "the page does not start with { or [; remove what comes before the bracket"
	case previous == ':' && strings.ContainsRune(",}]", c):
		return at, "a key has no value; add one, or remove the key"
	case c == '}' || c == ']':
		if previous != '"' || c != rune(src[open]+2) { // each closing bracket is two after its opening one
			return at, "this bracket does not close the " + string(src[open]) + " before it, or a value is unfinished; correct it"
		}
		return at, `a key has no value; write "key": "value"`
	case src[open] == '{' && (previous == '{' || previous == ','):
		return at, `a key is not in double quotes; write "key": "value"`
	case previous == '"' && src[open] == '{' && jsonKeyEnd().Match(before[max(0, len(before)-maxPath):]):
		return at, `a colon must follow the key; write "key": "value"`
	case previous == '"' && last == at-1 && c != '"':
		return at, `a quote inside the text ends it early; write it as \"`
	case strings.IndexByte(":[,", previous) < 0 && last < at-1:
		return last, "a comma is missing after this entry; add it"
	}
	return at, `this is not a value of JSON; put text in double quotes, and write numbers plainly, as 1200.5`
}

var jsonKeyEnd = lazy.Regexp(`[{,]\s*"(?:[^"\\]|\\.)*"$`)

// scanJSON returns where the innermost bracket that is open at the end of src is, or -1, and whether a string is open there.
func scanJSON(src []byte) (open int, inString bool) {
	brackets := []int{-1}
	for i := 0; i < len(src); i++ {
		switch c := src[i]; {
		case inString && c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{' || c == '[':
			brackets = append(brackets, i)
		case (c == '}' || c == ']') && len(brackets) > 1:
			brackets = brackets[:len(brackets)-1]
		}
	}
	return brackets[len(brackets)-1], inString
}

const tomlKeyPattern = `(?:[\w-]+|"[^"]*"|'[^']*')(?:\s*\.\s*(?:[\w-]+|"[^"]*"|'[^']*'))*`

// tomlSlips are tried in order on the line at which the parser stopped.
var tomlSlips = []struct {
	line        lazy.Pattern
	explanation string
}{
	{lazy.Regexp(`^\s*(?://|/\*|;)|["'\d]\s+//[^"']*$`), "a comment in TOML starts with #; write that"},
	{lazy.Regexp("^\\s*(?:```|---|\\+\\+\\+)"), "this line of fences is not TOML; remove it"},
	{lazy.Regexp(`=\s*[“”„‘’«]`), `the quotes are curly ones; type plain double quotes, as in "text"`},
	{lazy.Regexp(`^\s*(?:\[[^\[\]]*|\[\[[^\[\]]*\]?)\s*$`), "a table's name is not closed; write [name], or [[name]] for an item of a list"},
	{lazy.Regexp(`^\s*\[+[^"'\]]*(?:[^\w\s."'\[\]-]|\w +\w)[^"'\]]*\]+\s*$`), `a table's name holds a space or a symbol; put it in quotes, as in ["my name"]`},
	{lazy.Regexp(`^\s*` + tomlKeyPattern + `\s*:(?:\s|$)`), `TOML has = where YAML has a colon; write key = "value"`},
	{lazy.Regexp(`^\s*[^"'=\[{]*(?:[^\w\s."'=\[{-]|\w +\w)[^"'=]*=`), `a key holds a space or a symbol; put it in quotes, as in "my key" = "value"`},
	{lazy.Regexp(`=\s*(?:#.*)?$`), `a key has no value on its line; write key = "value"`},
	{lazy.Regexp(`"(?:[^"\\]|\\[btnfre"\\]|\\u[\da-fA-F]{4})*\\(?:[^btnfreuU"\\]|[uU][^\da-fA-F])`), `a backslash in double quotes starts an escape; write \\, or use single quotes`},
	{lazy.Regexp(`^[^=]*=\s*(?:"(?:[^"\\]|\\.)*|'[^']*)$`), `a quote is not closed on this line; close it, or put text of several lines between """ and """`},
	{lazy.Regexp(`^[^=]*=\s*(?:"(?:[^"\\]|\\.)*"|'[^']*'|\w+)\s*[,;]\s*$`), "nothing may follow the value; remove the comma or semicolon"},
	{lazy.Regexp(`^[^=]*=\s*'[^']*'\S`), `an apostrophe ends the text early; put the text in double quotes`},
	{lazy.Regexp(`^[^=]*=\s*"(?:[^"\\]|\\.)*"\s*[^\s#]`), `a quote inside the text ends it early, or more follows the value; write the quote as \", and one key on each line`},
	{lazy.Regexp(`^[^=]*=\s*(?:True|False|TRUE|FALSE)\b`), "true and false are in lower case; write them so"},
	{lazy.Regexp(`^[^=]*=\s*[^\s"'\[{]`), `the value is not in quotes, and is no plain number or date; write key = "value"`},
}

// explainTOML returns the cause of a syntax error on a line, with the remedy. cause is the parser's.
func explainTOML(line, cause string) string {
	line = strings.TrimRight(line[:min(len(line), maxPath)], "\r\n")
	switch {
	case strings.Contains(cause, "nested"):
		return "lists or tables are nested too deep; close those that are open"
	case strings.Contains(cause, "multiline") && strings.Contains(cause, "not terminated"):
		return `a text that starts with three quotes is never closed; end it with the same three`
	case strings.Contains(cause, "array") && !strings.Contains(cause, "table"):
		return "a list is not closed, or lacks a comma; add the ] or the comma"
	case strings.Contains(cause, "inline table"):
		return "a { is not closed, or lacks a comma; add the } or the comma"
	}
	for _, slip := range tomlSlips {
		if slip.line().MatchString(line) {
			return slip.explanation
		}
	}
	return `this line is not TOML; write it as key = "value" with the text in quotes, and close any list above it`
}

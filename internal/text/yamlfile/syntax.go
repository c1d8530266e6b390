package yamlfile

import (
	"bytes"
	"errors"
	"io"
	"sort"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/signoff/signoff/internal/text/lazy"
)

// explanations reword the library's syntax errors, by a phrase of each.
var explanations = []struct{ phrase, text string }{
	{"UTF-8", "the text is not UTF-8; save the file as UTF-8"},
	{"max depth", "lists or maps are nested too deep; close those that are open"},
	{"control characters", "the line holds a control character; remove it"},
	{"tab character", "the line is indented with a tab; indent with spaces"},
	{"cannot start any token", "a tab, @, ` or % cannot stand here; indent with spaces, and put such a value in quotes"},
	{"mapping values are not allowed", `a colon cannot stand here; check the indentation, and put a value that holds ": " in quotes`},
	{"could not find expected ':'", `a key has no colon; write "key: value"`},
	{"expected ',' or ']'", "a list is not closed, or lacks a comma; add the ] or the comma, and put values that hold brackets in quotes"},
	{"expected ',' or '}'", "a { is not closed, or lacks a comma; add the } or the comma, and put values that hold braces in quotes"},
	{"expected key", "the line does not fit those above it; check its indentation, and put a value that starts with { or [ in quotes"},
	{"expected '-' indicator", "the line does not fit the list above it; check its indentation"},
	{"expected node content", "a value is missing; add it, or close the bracket"},
	{"end of stream", "a quote is not closed; add the closing quote"},
	{"unknown escape", "a backslash in double quotes starts an escape; use single quotes"},
	{"hexdecimal", "a backslash in double quotes starts an escape; use single quotes"},
	{"unknown anchor", "a value that starts with * refers to an anchor, and there is none by this name; put the value in quotes"},
	{"alphabetic or numeric", "a value that starts with * or & must be in quotes; add them"},
	{"block scalar", "text after | or > must start on the next line; move it there, or put the value in quotes"},
	{"expected comment or line break", "a value starts with |, > or %, which YAML reads as a mark; put it in quotes"},
	{"document indicator", "a quote is not closed; add the closing quote"},
	{"expected whitespace or line break", "a value starts with !, which YAML reads as a tag; put it in quotes"},
	{"sequence entries are not allowed", `a list cannot start here; put each "- " on a line of its own, or the value in quotes`},
	{"<document start>", "the line does not fit those above it; check its indentation"},
}

func syntaxError(src []byte, err error) error {
	line, text := Explain(src, err)
	return &Error{Line: line, Err: errors.New(text)}
}

// Explain returns the line of the library's syntax error in src, and its cause and remedy in plain words.
func Explain(src []byte, err error) (line int, text string) {
	_, cause := splitLine(strings.TrimPrefix(err.Error(), "yaml: "))
	text = `this line is not YAML; check its indentation, and put quotes around a value that holds ": " or starts with a symbol`
	for _, e := range explanations {
		if strings.Contains(cause, e.phrase) {
			text = e.text
			break
		}
	}
	line = faultyLine(src, err)
	// Pasting brings faults that cannot be seen, and may show only a line later.
	lines := strings.Split(string(src), "\n")
	for n := max(1, line-1); n <= min(line, len(lines)); n++ {
		switch written := lines[n-1]; {
		case strings.HasPrefix(written, "```"):
			line, text = n, "a Markdown fence is not YAML; remove the ``` lines"
		case n == line && strings.HasPrefix(strings.TrimLeft(written, " "), "\t"):
			text = "the line is indented with a tab; indent with spaces"
		case n == line && singleQuoteEndsEarly().MatchString(written):
			text = "an apostrophe ends the text early; write it twice, or put the text in double quotes"
		case n == line && doubleQuoteEndsEarly().MatchString(written):
			text = `a quote inside the text ends it early, or more follows the closing one; write it as \", or put the whole text in single quotes`
		case strings.Contains(written, ":\u00a0"), strings.HasPrefix(strings.TrimLeft(written, " -"), "\u00a0"):
			line, text = n, "the line has a no-break space where a space belongs; type the space again"
		}
	}
	return line, text
}

var (
	singleQuoteEndsEarly = lazy.Regexp(`^[^"'{\[]*: +'(?:[^']|'')*' *[^\s#']`)
	doubleQuoteEndsEarly = lazy.Regexp(`^[^"'{\[]*: +"(?:[^"\\]|\\.)*" *[^\s#]`)
)

// faultyLine returns the first line at which the file, cut there, fails as the
// whole does. The library's own line is often that of the enclosing block, or
// one short, or absent.
func faultyLine(src []byte, whole error) int {
	var ends []int
	end := 0
	for line := range bytes.Lines(src) {
		end += len(line)
		ends = append(ends, end)
	}
	return 1 + sort.Search(len(ends)-1, func(i int) bool {
		dec := yaml.NewDecoder(bytes.NewReader(src[:ends[i]]))
		for {
			if err := dec.Decode(new(yaml.Node)); err != nil {
				return !errors.Is(err, io.EOF) && err.Error() == whole.Error()
			}
		}
	})
}

var linePrefix = lazy.Regexp(`^line (\d+): `)

func splitLine(message string) (line int, cause string) {
	m := linePrefix().FindStringSubmatch(message)
	if m == nil {
		return 0, message
	}
	line, _ = strconv.Atoi(m[1])
	return line, message[len(m[0]):]
}

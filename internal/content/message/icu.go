package message

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/signoff/signoff/internal/text/cldr"
	"github.com/signoff/signoff/internal/text/lazy"
)

const icuName = `[\pL\pN_$][\pL\pN_$.-]*`

var (
	icuChoice   = lazy.Regexp(`\{\s*` + icuName + `\s*,\s*(?:plural|select|selectordinal)\s*,`)
	icuOpening  = lazy.Regexp(`^\{\s*(` + icuName + `)\s*(?:,\s*(\pL+)\s*)?([,}])`)
	icuOffset   = lazy.Regexp(`^\s*offset:\s*(\d{1,6})`)
	icuSelector = lazy.Regexp(`^\s*([^\s{}]+)\s*\{`)
	icuExact    = lazy.Regexp(`^=-?\d+(?:\.\d+)?$`)

	icuFormats = strings.Fields("number date time spellout ordinal duration list")
)

func hasICUChoice(value string) bool {
	return strings.Contains(value, "{") && icuChoice().MatchString(value)
}

// An icuParser reads what is left of a message.
type icuParser struct {
	size   int // of the whole
	rest   string
	quoted []string // the stretches that apostrophes make literal
}

func parseICU(value string) (Message, error) {
	p := icuParser{size: len(value), rest: value}
	return p.message("", 0)
}

// message reads up to the brace that closes a branch. counted is the variable that # stands for.
func (p *icuParser) message(counted string, depth int) (m Message, err error) {
	var text strings.Builder
	for p.rest != "" && (p.rest[0] != '}' || depth == 0) {
		n := 1
		switch p.rest[0] {
		case '\'':
			n = p.quoteLength(counted != "")
		case '#':
			if counted != "" {
				text.WriteString(mark(counted))
				p.rest = p.rest[1:]
				continue
			}
		case '{':
			opening := icuOpening().FindStringSubmatch(p.rest)
			if opening == nil {
				return nil, errors.New("a brace opens no variable; write '{' for the brace itself")
			}
			if kind := opening[2]; opening[3] == "," && (kind == "plural" || kind == "selectordinal" || kind == "select") {
				p.rest = p.rest[len(opening[0]):]
				c, err := p.choice(opening[1], kind, counted, depth)
				if err != nil {
					return nil, err
				}
				m = append(m, Node{Text: text.String()}, Node{Choice: c})
				text.Reset()
				continue
			}
			if n, err = p.variableLength(opening[1], opening[2], opening[3]); err != nil {
				return nil, err
			}
		}
		text.WriteString(p.rest[:n])
		p.rest = p.rest[n:]
	}
	return append(m, Node{Text: text.String()}), nil
}

func (p *icuParser) variableLength(name, format, next string) (int, error) {
	end := strings.IndexByte(p.rest, '}')
	switch {
	case (format != "" || next == ",") && !slices.Contains(icuFormats, format):
		return 0, fmt.Errorf("{%s} has the unknown type %q; keep the source's", name, format)
	case end < 0:
		return 0, fmt.Errorf("{%s is never closed; add its }", name)
	}
	return end + 1, nil
}

// quoteLength measures what an apostrophe starts. Before a sign of the syntax, it
// makes all literal up to the next single apostrophe, or else to the message's end.
func (p *icuParser) quoteLength(inPlural bool) int {
	s := p.rest
	switch {
	case strings.HasPrefix(s, "''"):
		return 2
	case len(s) < 2 || !strings.ContainsAny(s[1:2], "{}<>") && (s[1] != '#' || !inPlural):
		return 1
	}
	n := 1
	for n < len(s) && (s[n] != '\'' || strings.HasPrefix(s[n:], "''")) {
		if s[n] == '\'' {
			n++
		}
		n++
	}
	n = min(n+1, len(s))
	p.quoted = append(p.quoted, s[:n])
	return n
}

func (p *icuParser) choice(name, kind, counted string, depth int) (*Choice, error) {
	if depth >= maxDepth {
		return nil, fmt.Errorf("choices are nested more than %d deep; flatten them", maxDepth)
	}
	c := &Choice{Kind: Select, Ordinal: kind == "selectordinal", Variable: "{" + name + "}"}
	if kind != "select" {
		c.Kind, counted = Plural, name
		if offset := icuOffset().FindStringSubmatch(p.rest); offset != nil {
			c.offset, _ = strconv.Atoi(offset[1]) // six digits at most
			p.rest = p.rest[len(offset[0]):]
		}
	}
	for {
		opening := icuSelector().FindStringSubmatch(p.rest)
		if opening == nil {
			break
		}
		selector := opening[1]
		switch {
		case len(c.Branches) == maxForms || len(c.Branches) == maxPlural && c.Kind == Plural:
			return nil, fmt.Errorf("%s has more than %d forms; split the message", c.Variable, len(c.Branches))
		case c.has(selector):
			return nil, fmt.Errorf("%s has the form %q twice; remove one", c.Variable, selector)
		case c.Kind == Plural && !isCategory(selector) && !icuExact().MatchString(selector):
			return nil, fmt.Errorf("%q is no plural form; write zero, one, two, few, many or other, in English", selector)
		}
		p.rest = p.rest[len(opening[0]):]
		start := p.size - len(p.rest)
		body, err := p.message(counted, depth+1)
		if err != nil {
			return nil, err
		}
		c.Branches = append(c.Branches, Branch{selector, body, start, p.size - len(p.rest)})
		p.rest = strings.TrimPrefix(p.rest, "}")
	}
	rest, closed := strings.CutPrefix(strings.TrimLeft(p.rest, " \t\r\n"), "}")
	switch {
	case !closed:
		return nil, fmt.Errorf("the forms of %s are never closed; check the braces", c.Variable)
	case !c.has(other):
		return nil, fmt.Errorf(`%s lacks the form "other"; add it`, c.Variable)
	}
	p.rest = rest
	return c, nil
}

func isCategory(selector string) bool {
	return slices.Contains(cldr.Categories, cldr.Category(selector))
}

// writeICU writes the choice with other forms.
func (c *Choice) writeICU(forms []Form, wordings []string) string {
	kind := "plural"
	if c.Kind == Select {
		kind = "select"
	} else if c.Ordinal {
		kind = "selectordinal"
	}
	s := strings.TrimSuffix(c.Variable, "}") + ", " + kind + ","
	if c.offset != 0 {
		s += " offset:" + strconv.Itoa(c.offset)
	}
	for i, f := range forms {
		s += " " + f.Selector + " {" + wordings[i] + "}"
	}
	return s + "}"
}

// Package message knows the syntax that a site's strings are written in: the
// variables and escapes of the message libraries, and messages that have a
// wording for each plural form.
//
// It is pure, and works on one value at a time. It knows nothing of files, of
// markup or of translators.
package message

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
)

// The limits of a message with choices. Past them it is read as plain text, or keeps its master's forms.
const (
	maxLength = 16 << 10
	maxDepth  = 10
	maxForms  = 300 // in all, and of one select
	maxPlural = 30  // forms of one plural
)

// A Message is text and choices, in order.
type Message []Node

// A Node is a choice or, if that is nil, text as it is written. In text, ICU's
// # is a mark that names its variable, so that it can be read outside its choice.
type Node struct {
	Text   string
	Choice *Choice
}

// A Kind is a way to choose among wordings.
type Kind int

// The kinds of choice.
const (
	Plural   Kind = iota // ICU's {n, plural, …} and {n, selectordinal, …}
	Select               // ICU's {gender, select, …}
	Keyed                // a key for each form, as in i18next, Rails and go-i18n
	VuePipes             // vue-i18n's "a | b"
	PHPPipes             // Laravel's and Symfony's "a|b"
)

// A Choice is the wordings among which a variable chooses.
type Choice struct {
	Kind     Kind
	Ordinal  bool
	Variable string // as [Variable.Name] spells it; empty if no wording shows it
	Branches []Branch

	offset    int
	separator string // between pipes, as it is written
	// hasBase says that i18next finds the singular under the key with no suffix.
	hasBase bool
}

// A Branch is one wording. Its selector is a plural category, a select's key,
// "=0", or a condition such as "[2,*]".
type Branch struct {
	Selector string
	Body     Message

	start, end int // of the body in its value
}

const other = "other"

// Parse reads a value. One whose syntax is broken is plain text.
func Parse(value string, l Library) Message {
	if len(value) > maxLength {
		return plain(value)
	}
	if hasICUChoice(value) {
		if m, err := parseICU(value); err == nil {
			return m
		}
	} else if c := parsePipes(value, l); c != nil {
		return Message{{Choice: c}}
	}
	return plain(value)
}

func plain(text string) Message { return Message{{Text: text}} }

// HasChoice reports whether the message has more than text.
func (m Message) HasChoice() bool { return slices.ContainsFunc(m, Node.isChoice) }

func (n Node) isChoice() bool { return n.Choice != nil }

// choices returns the message's choices at every depth.
func (m Message) choices() (all []*Choice) {
	for _, n := range m {
		if n.isChoice() {
			all = append(all, n.Choice)
			for _, b := range n.Choice.Branches {
				all = append(all, b.Body.choices()...)
			}
		}
	}
	return all
}

// text returns the message as it reads where each choice takes the branch that pick names.
func (m Message) text(pick func(*Choice) string) string {
	var b strings.Builder
	for _, n := range m {
		b.WriteString(n.Text)
		if n.isChoice() {
			b.WriteString(n.Choice.branch(pick(n.Choice)).Body.text(pick))
		}
	}
	return b.String()
}

// general returns the message as it reads for most numbers.
func (m Message) general() string { return m.text(func(*Choice) string { return other }) }

func (c *Choice) has(selector string) bool {
	return slices.ContainsFunc(c.Branches, func(b Branch) bool { return b.Selector == selector })
}

// branch returns the branch with a selector, or else the one for most numbers.
func (c *Choice) branch(selector string) Branch {
	for _, wanted := range []string{selector, other, "many"} {
		if i := slices.IndexFunc(c.Branches, func(b Branch) bool { return b.Selector == wanted }); i >= 0 {
			return c.Branches[i]
		}
	}
	return c.Branches[len(c.Branches)-1]
}

// sameAs reports whether two choices, of a source and its translation, choose by the same thing.
func (c *Choice) sameAs(d *Choice) bool {
	return c.Kind == d.Kind && c.Ordinal == d.Ordinal && c.Variable == d.Variable
}

// markOpening has a character for private use, so that no message has it by chance.
const markOpening = "{#\ue000"

var pound = lazy.Regexp(markOpening + `[^{}\s]+\}`)

// mark returns what stands in text for the # of a variable, or for a choice by its number.
func mark(name string) string { return markOpening + name + "}" }

// Written returns text from a [Node] as a file spells it.
func Written(text string) string { return pound().ReplaceAllString(text, "#") }

package message

import (
	"slices"
	"strconv"
	"strings"

	"github.com/signoff/signoff/internal/text/lists"
)

// A Sentence is text with no choice in it, which is translated as one.
type Sentence struct {
	Text  string
	Forms []Form // that lead to it, the outermost first
	// Hint tells the sentence from others that have the same words, and in
	// which no number can stand: "5", or a select's "female".
	Hint string
}

// Label names the sentence's forms for a person.
func (s Sentence) Label() string { return strings.Join(lists.Map(s.Forms, Form.Describe), ", ") }

// Name is Label without the numbers.
func (s Sentence) Name() string {
	return strings.Join(lists.Map(s.Forms, func(f Form) string { return f.Selector }), " ")
}

// A Draft is a message with a language's forms, in the master's words.
type Draft struct {
	Sentences []Sentence
	// IsPieced says that some sentences are only parts of one, as where a message has two plurals side by side.
	IsPieced bool

	tag  string
	root draftPart
}

// A draftPart is a sentence, in which marks stand for its choices.
type draftPart struct {
	sentence int
	choices  []draftChoice
}

type draftChoice struct {
	*Choice
	forms []Form
	parts []draftPart
}

// Draft returns the message as a language needs it. Words around a choice are moved
// into its forms, since they too may change with the number.
func (m Message) Draft(tag string) *Draft {
	d := &Draft{tag: tag}
	if m.countForms(tag) > maxForms {
		d.tag = ""
	}
	d.root = d.add(m, nil)
	return d
}

// Draft returns the draft of one form of a keyed choice.
func (f Form) Draft(tag string) *Draft {
	d := &Draft{tag: tag}
	body := Parse(f.choice.branch(f.From).Body.general(), Lenient)
	if body.countForms(tag) > maxForms {
		d.tag = ""
	}
	d.root = d.add(body, []Form{f})
	return d
}

// countForms stops counting soon after the limit.
func (m Message) countForms(tag string) int {
	n := 1
	for _, node := range lists.Filter(m, Node.isChoice) {
		for _, f := range node.Choice.Forms(tag) {
			if n <= maxForms {
				n += node.Choice.branch(f.From).Body.countForms(tag)
			}
		}
	}
	return n
}

func (d *Draft) add(m Message, path []Form) draftPart {
	before, after, isAlone := m.around()
	part := draftPart{sentence: len(d.Sentences)}
	d.Sentences = append(d.Sentences, Sentence{})
	d.IsPieced = d.IsPieced || m.HasChoice() && !isAlone
	var text strings.Builder
	for _, n := range m {
		if !n.isChoice() {
			if !isAlone {
				text.WriteString(n.Text)
			}
			continue
		}
		c := draftChoice{Choice: n.Choice, forms: n.Choice.Forms(d.tag)}
		for _, f := range c.forms {
			c.parts = append(c.parts, d.add(slices.Concat(plain(before), c.branch(f.From).Body, plain(after)), append(slices.Clip(path), f)))
		}
		part.choices = append(part.choices, c)
		text.WriteString(mark(strconv.Itoa(len(part.choices))))
	}
	d.Sentences[part.sentence] = Sentence{text.String(), path, hintFor(text.String(), path, d.tag)}
	return part
}

// around returns the text on each side of the message's only choice, and whether it can move into it.
func (m Message) around() (before, after string, ok bool) {
	i := slices.IndexFunc(m, Node.isChoice)
	if i < 0 || m[i+1:].HasChoice() {
		return "", "", false
	}
	before, after = m[:i].general(), m[i+1:].general()
	if strings.Contains(Written(before+after), "#") { // inside the choice, it would mean something else
		return "", "", false
	}
	return before, after, true
}

func hintFor(text string, path []Form, tag string) string {
	var hints []string
	for _, f := range path {
		switch {
		case f.isShownIn(text) || !f.hasTwin(tag):
		case f.Sample != "":
			hints = append(hints, f.Sample)
		default:
			hints = append(hints, f.Selector)
		}
	}
	return strings.Join(hints, ", ")
}

func (f Form) isShownIn(text string) bool {
	return slices.ContainsFunc(Variables(text), func(v Variable) bool { return f.IsCount(v.token) })
}

// Write returns the value that has these wordings, one for each sentence.
func (d *Draft) Write(wordings []string) string { return d.root.write(wordings) }

func (p draftPart) write(wordings []string) string {
	var swaps []string
	for i, c := range p.choices {
		inner := lists.Map(c.parts, func(part draftPart) string { return part.write(wordings) })
		written := c.writeICU
		if c.Kind == VuePipes || c.Kind == PHPPipes {
			written = c.writePipes
		}
		swaps = append(swaps, mark(strconv.Itoa(i+1)), written(c.forms, inner))
	}
	return Written(strings.NewReplacer(swaps...).Replace(wordings[p.sentence]))
}

package message

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/lists"
)

// A Case is one way in which a translation can read, beside its source.
type Case struct {
	Sentence        // the source
	Target   string // the translation
	// Literal is the source's form of the same name. It differs from Text where that
	// form cannot say every number, and a person may have translated either.
	Literal string
	// Start and End are where the translation has the case's own wording.
	Start, End int
}

// A Translation is a value that has been read by the rules of its source.
type Translation struct {
	Cases []Case

	source, target    Message
	original, written string // the two as they are written
	tag               string
	library           Library
}

// Compare reads a translation of a value. The two need not have the same forms, nor nest them alike.
func Compare(source, value, tag string, l Library) *Translation {
	return compare(source, value, tag, l, nil)
}

// Compare reads the translation of one form of a keyed choice.
func (f Form) Compare(value, tag string, l Library) *Translation {
	t := compare(f.choice.branch(f.From).Body.general(), value, tag, l, []Form{f})
	if !t.source.HasChoice() {
		for i := range t.Cases {
			t.Cases[i].Literal = f.choice.branch(f.Selector).Body.general()
		}
	}
	return t
}

func compare(source, value, tag string, l Library, path []Form) *Translation {
	m := Parse(source, l)
	t := &Translation{source: m, target: m.readLike(value, tag, l), original: source, written: value, tag: tag, library: l}
	t.addCases(Branch{Body: t.target, end: len(value)}, path)
	return t
}

func (m Message) pipes() *Choice {
	if c := m[0].Choice; c != nil && (c.Kind == VuePipes || c.Kind == PHPPipes) {
		return c
	}
	return nil
}

// readLike reads a translation. Only the source can tell whether its bars part forms.
func (m Message) readLike(value, tag string, l Library) Message {
	source := m.pipes()
	// A translation may have forms where its source gets by with one, as in "{n} following".
	if variables := Variables(m[0].Text); l == Vue && len(m) == 1 && len(variables) == 1 && isVueName(variables[0].Name) && len(splitPipes(m[0].Text)) == 1 {
		source = &Choice{Kind: VuePipes, Variable: variables[0].Name}
	}
	switch {
	case len(value) > maxLength:
		return plain(value)
	case source != nil && len(splitPipes(value)) > 1:
		c := *source
		c.Branches = source.label(value, tag)
		return Message{{Choice: &c}}
	case hasICUChoice(value):
		return Parse(value, ICU)
	}
	return plain(value)
}

// sourceOf returns the source's choice for one of the translation's, or that itself if the source has none.
func (t *Translation) sourceOf(c *Choice) *Choice {
	choices := t.source.choices()
	if i := slices.IndexFunc(choices, c.sameAs); i >= 0 {
		return choices[i]
	}
	return c
}

func (t *Translation) addCases(within Branch, path []Form) {
	if !within.Body.HasChoice() {
		c := t.caseOf(path)
		c.Start, c.End = within.start, within.end
		t.Cases = append(t.Cases, c)
		return
	}
	for _, n := range lists.Filter(within.Body, Node.isChoice) {
		source := t.sourceOf(n.Choice)
		for _, b := range n.Choice.Branches {
			if len(t.Cases) < maxForms {
				f := source.Form(b.Selector, t.tag)
				if left := n.Choice.Form(b.Selector, t.tag); left.isSingle() { // its own exact forms take the other numbers
					f.Numbers = left.Numbers
				}
				t.addCases(b, append(slices.Clip(path), f))
			}
		}
	}
}

func (t *Translation) caseOf(path []Form) Case {
	pick := func(selector func(*Choice, Form) string) func(*Choice) string {
		return func(c *Choice) string {
			if i := slices.IndexFunc(path, func(f Form) bool { return f.choice.sameAs(c) }); i >= 0 {
				return selector(c, path[i])
			}
			return other
		}
	}
	own := pick(func(_ *Choice, f Form) string { return f.Selector })
	source := strings.TrimSpace(t.source.text(pick(func(c *Choice, f Form) string { return c.Form(f.Selector, t.tag).From })))
	return Case{
		Sentence: Sentence{source, path, hintFor(source, path, t.tag)},
		Target:   strings.TrimSpace(t.target.text(own)), Literal: strings.TrimSpace(t.source.text(own)),
	}
}

// HasForms reports whether the source or the translation has a choice within its value.
func (t *Translation) HasForms() bool { return t.source.HasChoice() || t.target.HasChoice() }

// Missing returns the forms that the language needs and the translation lacks.
func (t *Translation) Missing() (missing []Form) {
	own := t.target.choices()
	for _, source := range t.source.choices() {
		same := lists.Filter(own, source.sameAs)
		if same == nil { // a wording that needs no choice, such as "Hats: {n}"
			continue
		}
		for _, c := range same {
			missing = append(missing, c.lacks(source, t.tag)...)
		}
	}
	seen := map[string]bool{}
	return lists.Filter(missing, func(f Form) bool {
		isNew := !seen[f.Selector]
		seen[f.Selector] = true
		return isNew
	})
}

// lacks returns the forms that a translation's choice should have.
func (c *Choice) lacks(source *Choice, tag string) []Form {
	needed := source.Forms(tag)
	if c.Kind == Plural {
		needed = c.Forms(tag) // by its own exact forms
	}
	return lists.Filter(needed, func(f Form) bool {
		isSaid := c.Kind != Select && (!isCategory(f.Selector) || len(f.Numbers) > 0 && c.takes(f.Numbers))
		return !c.has(f.Selector) && !isSaid && !f.IsRare() // for which "other" will do
	})
}

// takes reports whether conditions with an upper end take all of some numbers.
func (c *Choice) takes(numbers []int) bool {
	var taken []int
	for _, selector := range lists.Filter(c.selectors(), func(s string) bool { return condition().MatchString(s) && !isEndless(s) }) {
		taken = append(taken, numbersOf(selector)...)
	}
	return !slices.ContainsFunc(numbers, func(n int) bool { return !slices.Contains(taken, n) })
}

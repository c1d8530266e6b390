package check

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/message"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
)

// Plural is the check of a message's plural forms.
const Plural = "plural"

// Message is Segment for one of a site's strings: each of its forms is checked
// against its own source, and the whole against its library's syntax.
func (c *Checker) Message(t *message.Translation) []desk.Check {
	if cause := t.Broken(); cause != "" {
		return []desk.Check{{Check: Markup, Level: desk.Block, Message: cause}}
	}
	var found []desk.Check
	if cause := t.MayBreak(); cause != "" {
		found = warn(Markup, "%s", cause)
	}
	var distinct []desk.Check
	forms := map[desk.Check][]string{}
	for _, one := range t.Cases {
		own := c.form(one, one.Text)
		if len(own) > 0 && one.Literal != one.Text {
			if fewer := c.form(one, one.Literal); len(fewer) < len(own) {
				own = fewer
			}
		}
		for _, finding := range own {
			distinct, forms[finding] = append(distinct, finding), append(forms[finding], one.Name())
		}
	}
	for _, finding := range lists.Distinct(distinct) {
		if t.HasForms() && len(t.Cases) > 1 {
			finding.Message = strings.Join(lists.Distinct(forms[finding]), ", ") + ": " + finding.Message
		}
		found = append(found, finding)
	}
	return append(found, MissingForms(t.Missing(), desk.Warn)...)
}

// form checks one case's translation against a source.
func (c *Checker) form(one message.Case, source string) []desk.Check {
	var found []desk.Check
	if lost, gained := one.Changes(source); len(lost)+len(gained) > 0 {
		cause := Difference(lost, gained)
		if slices.Equal(slices.Sorted(slices.Values(lost)), slices.Sorted(slices.Values(gained))) {
			cause = "the variables are filled in by their order, which has changed; keep it, or number them as in %2$s"
		}
		found = []desk.Check{{Check: Markup, Level: desk.Block, Message: cause}}
	}
	found = append(found, c.Segment(formText(one, source), formText(one, one.Target))...)
	// The form for none may say "no items" on one side, and show its number on the other.
	if slices.ContainsFunc(one.Forms, func(f message.Form) bool { return f.Selector == "zero" || slices.Equal(f.Numbers, []int{0}) }) {
		found = slices.DeleteFunc(found, func(c desk.Check) bool { return c.Check == Negation })
	}
	return found
}

var dollarNumber = lazy.Regexp(`^\$\d$`)

// formText leaves out the variables, which the message's own rules compare.
func formText(one message.Case, value string) Text {
	prose := page.CaseText(value)
	text := TextOf(prose)
	text.Prose, text.Variables = one.WithoutOwnNumber(text.Prose), nil
	for _, code := range prose.Codes() {
		if dollarNumber().MatchString(code.Open) { // it may be a price after all
			text.Code += "\n" + code.Open
		}
	}
	return text
}

// MissingForms reports the forms that a message lacks, if any.
func MissingForms(forms []message.Form, level desk.Level) []desk.Check {
	if len(forms) == 0 {
		return nil
	}
	noun := "the form "
	if len(forms) > 1 {
		noun = "the forms "
	}
	return []desk.Check{{Check: Plural, Level: level, Message: noun + listWithVerb(lists.Map(forms, message.Form.Describe)) + " missing"}}
}

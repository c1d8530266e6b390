package message

import (
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/cldr"
	"github.com/signoff/signoff/internal/text/lists"
)

// Doubts returns why a machine's forms of one message may not agree with their numbers.
func Doubts(cases []Case, tag string) (doubts []string) {
	var blind, same []string
	for i, c := range cases {
		if len(c.Forms) == 0 {
			continue
		}
		f := c.Forms[len(c.Forms)-1]
		isShown := f.isShownIn(c.Text)
		switch {
		case f.choice.Kind == Select || f.IsRare():
		case f.choice.rules(tag) == nil:
			return []string{fmt.Sprintf("the plural forms of %q are not known, so these are the master's; check that they are the language's", tag)}
		case f.spansCategories(tag):
			doubts = append(doubts, fmt.Sprintf("the numbers in %s take different forms in this language; divide them, or word it to fit all", f.Selector))
		case !isShown && f.choice.Variable != "" && f.Selector == "one" && slices.Equal(f.Numbers, []int{0, 1}):
			doubts = append(doubts, "the form one is for 0 too in this language, and does not show the number; check that it fits")
		case !isShown && f.hasEverydayTwin(cases, i, func(d Case) bool { return d.Text == c.Text }):
			blind = append(blind, f.Selector)
		case isShown && f.hasEverydayTwin(cases, i, func(d Case) bool { return d.Text == c.Text }) &&
			!f.hasEverydayTwin(cases, i, func(d Case) bool { return d.Text == c.Text && d.Target != c.Target }):
			same = append(same, f.Selector)
		}
	}
	if blind != nil {
		doubts = append(doubts, fmt.Sprintf("the source does not show the number, so the translator could only guess at the forms %s; check them", joined(blind)))
	}
	if same != nil {
		doubts = append(doubts, fmt.Sprintf("the translator gave the same words for the forms %s; check that they agree with each number", joined(same)))
	}
	return lists.Distinct(doubts)
}

func joined(selectors []string) string { return strings.Join(lists.Distinct(selectors), ", ") }

// hasEverydayTwin reports whether another case that passes a test is another category of the same choice, for whole numbers.
func (f Form) hasEverydayTwin(cases []Case, own int, test func(Case) bool) bool {
	for i, c := range cases {
		if i == own || len(c.Forms) == 0 {
			continue
		}
		if g := c.Forms[len(c.Forms)-1]; g.choice.sameAs(f.choice) && g.Selector != f.Selector && isCategory(g.Selector) && isCategory(f.Selector) && !g.IsRare() && test(c) {
			return true
		}
	}
	return false
}

// spansCategories reports whether a condition such as [2,19] takes numbers that the language words differently.
func (f Form) spansCategories(tag string) bool {
	if isCategory(f.Selector) || len(everydayCategories(tag)) <= 2 {
		return false
	}
	return lists.Count(cldr.Cardinal(tag), func(rule cldr.Form) bool {
		return slices.ContainsFunc(f.Numbers, func(n int) bool { return slices.Contains(rule.Integers, n) })
	}) > 1
}

// Caveats returns what a machine's translation of a value with choices needs from people, however well each form is worded.
func (t *Translation) Caveats() (caveats []string) {
	if t.source.HasChoice() && t.source.Draft(t.tag).IsPieced {
		caveats = append(caveats, "this message has several choices, and each was translated apart from the sentence around it; check that they fit together")
	}
	if c := t.target.pipes(); c != nil && c.Kind == VuePipes && len(c.Branches) > 3 {
		caveats = append(caveats, "vue-i18n chooses among these forms only if the site gives it pluralRules for this language, in the order "+joined(c.selectors()))
	}
	return caveats
}

// Unseen returns a warning for each form of a person's that is for many numbers and names none,
// where the master's plural does. Russian's "one" is for 21 too.
func (t *Translation) Unseen() (doubts []string) {
	for _, c := range t.Cases {
		for _, f := range c.Forms {
			if f.Selector == "one" && f.From != f.Selector && !f.isSingle() && f.isShownIn(c.Text) && !shows(c.Target, f.choice.Variable) {
				doubts = append(doubts, fmt.Sprintf("the form %s does not show the number; check that it fits each", f.Describe()))
			}
		}
	}
	return lists.Distinct(doubts)
}

// OldPlural returns a warning if a key is a plural of i18next's third format, "hats_plural",
// and the language needs more forms than the two that it gives.
func OldPlural(key, tag string) []string {
	stem, isOld := strings.CutSuffix(key, "_plural")
	if n := len(everydayCategories(tag)); isOld && n > 2 {
		return []string{fmt.Sprintf("i18next's old format needs the keys %s_0 to %[1]s_%d in this language; add them, or use _one and _other in the master", stem, n-1)}
	}
	return nil
}

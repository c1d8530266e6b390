package message

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
)

// Changes returns, as they are written, the variables that the case's translation has lost and those that it has gained.
func (c Case) Changes(source string) (lost, gained []string) {
	sc := NewScanner(source)
	before := append(sc.variables(source), richTags(source)...)
	sc.isOpaque = false
	after := append(sc.variables(c.Target), richTags(c.Target)...)
	for _, v := range before {
		switch {
		case slices.ContainsFunc(after, v.isSame), v.isRespelledIn(c.Target):
		case len(c.Forms) == 1 && c.isCount(v) && slices.ContainsFunc(after, c.isCount):
		case c.maySpare(v): // if it was renamed instead, the other forms show that
		default:
			lost = append(lost, v.Written)
		}
	}
	breaks := false // printf fails on one too many
	for _, v := range after {
		if !slices.ContainsFunc(before, v.isSame) && !c.isCount(v) {
			gained, breaks = append(gained, v.Written), breaks || printfName().MatchString(v.Name) && isPrintf(source)
		}
	}
	if lost == nil && !breaks { // a region may use variables of its own
		return nil, nil
	}
	return lists.Distinct(lost), lists.Distinct(gained)
}

// Added returns a variable that a translation has and its source has not, or "".
// What is as likely to be prose, such as ":name" or "$1", is let through.
func Added(source, translation string) string {
	before := Variables(source)
	for _, v := range Variables(translation) {
		isProse := v.Name[0] == ':' || v.Name[0] == '$' && isDigit(v.Name[1])
		if !isProse && !slices.ContainsFunc(before, v.isSame) && !strings.Contains(source, strings.TrimLeft(v.token, "$%")) {
			return v.Written
		}
	}
	return ""
}

func (c Case) isCount(v Variable) bool {
	return slices.ContainsFunc(c.Forms, func(f Form) bool {
		isImplicit := f.choice.Kind == VuePipes && (v.Name == "{n}" || v.Name == "{count}") // vue-i18n gives both
		return f.choice.Variable == v.Name || isImplicit && (f.choice.Variable == "{n}" || f.choice.Variable == "{count}")
	})
}

// maySpare reports whether a translation can do without a variable: the number of
// a form that is for one number only, or what may be an emoji's name.
func (c Case) maySpare(v Variable) bool {
	return v.token[0] == ':' && strings.HasSuffix(v.token, ":") ||
		slices.ContainsFunc(c.Forms, func(f Form) bool { return f.isSingle() && f.choice.Variable == v.Name })
}

// isRespelledIn allows for signs that were a currency or a percentage after all, and
// for Laravel, which finds its variables even inside a word.
func (v Variable) isRespelledIn(target string) bool {
	switch rest := v.Name[1:]; v.Name[0] {
	case '$':
		return (rest[0] == '{' || isDigit(rest[0])) && strings.Contains(target, rest) && strings.Contains(strings.ReplaceAll(target, "$"+rest[:1], ""), "$")
	case '{':
		return strings.Contains(target, "%"+v.token) || strings.Contains(target, "$"+v.token)
	case ':':
		_, after, found := strings.Cut(target, strings.TrimSuffix(v.token, ":"))
		return found && (after == "" || !isWordByte(after[0]))
	}
	return false
}

var (
	bareTag  = lazy.Regexp(bareTagPattern)
	htmlTags = strings.Fields("a b big br code del div em h1 h2 h3 h4 h5 h6 hr i ins kbd li mark ol p pre q s small span strong sub sup u ul wbr")
)

// richTags returns the tags that stand for a site's components, such as <1> and <link>.
func richTags(text string) (tags []Variable) {
	for _, at := range bareTag().FindAllStringSubmatchIndex(text, -1) {
		tag, name := text[at[0]:at[1]], text[at[2]:at[3]]
		if !slices.Contains(htmlTags, strings.ToLower(name)) && !strings.HasSuffix(text[:at[0]], "%") {
			tags = append(tags, Variable{Written: tag, Name: strings.ReplaceAll(tag, " ", ""), token: tag})
		}
	}
	return tags
}

// WithoutOwnNumber returns prose without the number that the case is for, since one side may write "1" where the other has "#".
func (c Case) WithoutOwnNumber(prose string) string {
	words := strings.Split(prose, " ")
	for _, f := range c.Forms {
		if len(f.Numbers) > 0 && (f.isSingle() || f.Selector == "one") {
			own := f.Numbers[0]
			if f.Selector == "one" {
				own = 1
			}
			words = lists.Map(words, func(word string) string {
				if rest, ok := strings.CutPrefix(word, strconv.Itoa(own)); ok && !strings.ContainsAny(rest, "0123456789%$€£") {
					return rest
				}
				return word
			})
		}
	}
	return strings.Join(words, " ")
}

// Broken returns why the library could not read the translation as it reads the source, or "".
func (t *Translation) Broken() string {
	source, l := t.original, t.library
	if hasICUChoice(source) {
		l = ICU
	} else if c := t.source.pipes(); c != nil && c.Kind == VuePipes {
		l = Vue
	}
	switch {
	case len(t.written) > maxLength:
		return ""
	case goBalance(source) == 0 && goBalance(t.written) != 0:
		return "each {{ if }}, {{ with }} and {{ range }} needs its {{ end }}"
	case strings.Count(source, "{{") == strings.Count(source, "}}") && l != ICU && !hasICUChoice(t.written) &&
		strings.Count(t.written, "{{") != strings.Count(t.written, "}}"):
		return "each {{ needs its }}"
	case isPrintf(source) && !hasLonePercent(source) && hasLonePercent(t.written):
		return "a percent sign must be written as %% in this message"
	case closesEarly(t.written) != "" && closesEarly(source) == "":
		return closesEarly(t.written) + " comes before the tag that it closes"
	case l == ICU || hasICUChoice(t.written):
		return t.brokenICU(source)
	case l == Vue:
		return t.brokenVue(source)
	}
	return ""
}

// closesEarly returns the first rich tag that closes one which is not open, or "".
func closesEarly(value string) string {
	open := map[string]int{}
	for _, tag := range richTags(value) {
		name, closes := strings.CutPrefix(tag.Name[1:], "/")
		switch {
		case !closes:
			open[name]++
		case open[name] > 0:
			open[name]--
		case strings.Contains(value, "<"+name):
			return tag.Written
		}
	}
	return ""
}

func goBalance(value string) (open int) {
	for i := 0; i < len(value); i++ {
		if value[i] != '{' {
			continue
		}
		switch m := goControl().FindStringSubmatch(value[i:min(len(value), i+maxToken)]); {
		case m == nil || m[1] == "else" || m[1] == "/*":
		case m[1] == "end":
			open--
		default:
			open++
		}
	}
	return open
}

func (t *Translation) brokenICU(source string) string {
	if _, err := parseICU(source); err != nil {
		return ""
	}
	if hint := t.swallowed(); hint != "" {
		return hint
	}
	if _, err := parseICU(t.written); err != nil {
		return err.Error()
	}
	sources, targets := t.source.choices(), t.target.choices()
	for _, c := range targets {
		theirs := t.sourceOf(c)
		isKnown := theirs != c || strings.Contains(source, strings.Trim(c.Variable, "{}"))
		lacksOne := slices.ContainsFunc(sources, func(s *Choice) bool { return !slices.ContainsFunc(targets, s.sameAs) })
		own := lists.Filter(c.selectors(), func(s string) bool { return !theirs.has(s) })
		switch {
		case !isKnown && lacksOne:
			return fmt.Sprintf("the source has no variable %s; keep its name", c.Variable)
		case c.Kind == Select && own != nil && c.lacks(theirs, t.tag) != nil:
			return fmt.Sprintf("%s has no value %q in the source; keep the values in the source's words", c.Variable, own[0])
		case c.offset != theirs.offset:
			return fmt.Sprintf("the offset of %s is %d in the source; keep it", c.Variable, theirs.offset)
		}
	}
	return ""
}

// MayBreak is Broken for a file that may or may not be read by ICU's rules.
func (t *Translation) MayBreak() string {
	if t.library != Braces || t.swallowed() == "" {
		return ""
	}
	return "if the site reads this as an ICU message, " + t.swallowed()
}

// swallowed says which of the source's variables ICU would not fill in because of an apostrophe, or returns "".
func (t *Translation) swallowed() string {
	if !strings.Contains(t.written, "'") {
		return ""
	}
	p := icuParser{rest: t.written}
	_, _ = p.message("", 0) // what is quoted before any fault is enough
	for _, quoted := range p.quoted {
		code := braceToken().FindString(quoted[1:]) + anchoredTag().FindString(quoted[1:])
		if quoted[1] == '#' && quoted != "'#'" {
			code = "#"
		}
		if code != "" && strings.Contains(strings.ReplaceAll(t.original, "'"+code, ""), code) {
			return fmt.Sprintf("an apostrophe before %s makes ICU show it as it is written; type ’ there", code)
		}
	}
	return ""
}

const bareTagPattern = `</?([\w-]+) ?/?>`

var anchoredTag = anchored(bareTagPattern)

func (t *Translation) brokenVue(source string) string {
	if !t.HasForms() && len(splitPipes(source)) > 1 && len(splitPipes(t.written)) == 1 {
		return "the | that parts the source's forms is missing"
	}
	for _, sign := range []string{"@", "{", "}", "|"} {
		if (sign != "|" || !t.HasForms()) && (Style{source: t.written}).hasBare(sign) && !(Style{source: source}).hasBare(sign) {
			return fmt.Sprintf("vue-i18n reads %s as part of its syntax; type {'%[1]s'} for the sign itself", sign)
		}
	}
	return ""
}

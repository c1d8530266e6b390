package page

import (
	"slices"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/text/lazy"
)

// A wildcard in Options.Keys asks for all prose, not for all values. This file
// tells the two apart, by a value's key, its shape and its neighbours.

// A valueRole is what a value's neighbours say of it.
type valueRole uint8

const (
	plainValue     valueRole = iota
	translatorNote           // or other data about a message, with all that is under it
	recordField              // of an item in a list, or of a menu's entry; so its key is no label's name
)

var (
	goI18nForms = set("zero one two few many other translation")
	goI18nData  = set("id description hash leftdelim rightdelim")
	// Chrome, Docusaurus and FormatJS write each message as an object.
	messageTexts = set("message defaultmessage")
	messageData  = set("id description placeholders meaning file start end")
	// metadataKey is ARB's "@hello", "$schema", and what stands for a comment in JSON.
	metadataKey = lazy.Regexp(`^(?:@@?[\w.-]+|\$\w+|//.*|__?comment\w*)$`)
)

// markRoles sets the role of each value under root.
func markRoles(root *value) {
	isMessage := func(v *value) bool { return hasOnlyKeys(v, messageTexts, messageData) }
	// One such object among others may as well be a dialog's message and description.
	allMessages := !slices.ContainsFunc(root.children, func(v *value) bool { return !isMessage(v) && !metadataKey().MatchString(v.key) })
	var mark func(v *value)
	mark = func(v *value) {
		var notes map[string]bool
		switch {
		case hasOnlyKeys(v, goI18nForms, goI18nData):
			notes = goI18nData
		case allMessages && v != root:
			notes = messageData
		}
		isRecord := v != root && (v.item || v.child("pageRef") != nil || v.child("weight") != nil && !v.child("weight").isString)
		for _, child := range v.children {
			switch {
			case v.role == translatorNote, notes[strings.ToLower(child.key)], metadataKey().MatchString(child.key):
				child.role = translatorNote
			case isRecord && !child.item:
				child.role = recordField
			}
			mark(child)
		}
	}
	mark(root)
}

// hasOnlyKeys reports whether v has a string under one of the needed keys, and no keys but those and the allowed ones.
func hasOnlyKeys(v *value, needed, allowed map[string]bool) bool {
	found := false
	for _, child := range v.children {
		key := strings.ToLower(child.key)
		if !needed[key] && !allowed[key] {
			return false
		}
		found = found || needed[key] && child.isString
	}
	return found
}

// child returns the value under a key in any letter case, or nil.
func (v *value) child(key string) *value {
	if i := slices.IndexFunc(v.children, func(c *value) bool { return strings.EqualFold(c.key, key) }); i >= 0 {
		return v.children[i]
	}
	return nil
}

// dataShape matches a value that is no prose under any key.
var dataShape = lazy.Regexp(`^(?:` + strings.Join([]string{
	`true|false|null|-?\d+`,
	`\d{4}-\d\d-\d\d(?:[T ][\d:.]+ ?(?:Z|UTC|[-+][\d:]+)?)?`,
	`#[\w-]+|(?:rgba?|hsla?|oklch|var|calc|url|linear-gradient)\(.*\)`,
	`(?:-?[\d.]+(?:px|r?em|v[hw]|pt|ms)\b ?)+`,
	`(?:\.\.?|~|@)?/[\w.~%#?&=:@+/-]*|[\w.-]+(?:/[\w.-]+)+(?:/|\.[a-z\d]{2,5})`,
	`(?:mailto|tel|sms):\S+|[\w.+-]+@[\w-]+(?:\.[\w-]+)+`,
	`[\w-]+\.(?:md|mdx|html|css|js|json|ya?ml|toml|xml)`,
	`:[a-z_]+|[a-z\d]+(?:_[a-z\d]+)+|[a-z][a-z\d-]*:[a-z][a-z\d-]*`,
	`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|sha\d+-\S+`,
	`(?:fa[srlb]? )?(?:bi )?(?:(?:fa|bi|mdi|octicon)-[a-z\d-]+ ?)+`,
}, "|") + `)$`)

// datePattern matches a date as Go, Unicode or Day.js lays it out.
var datePattern = lazy.Regexp(`^(?:[^\pL]|Jan(?:uary)?|Mon(?:day)?|MST|[PpAa][Mm]|Do|[yYMdDEHhmsaAZT年月日])+$`)

var (
	// perUnit follows a price, and only looks like a path.
	perUnit = set("/month /mo /year /yr /week /wk /day /night /hour /hr /min /user /seat /person /item /each /unit")
	// nameKeys end a key whose value is a name in a program, if it looks like one.
	nameKeys = set(`url uri href link to path permalink slug route ref pageref alias aliases src
		id ids identifier key parent uid code layout template partial component collection section type kind
		icon emoji class classes classname css style color colour bg background variant theme size align position
		target rel dir direction format mode lang language locale currency timezone
		author authors regions campaign handle username`)
	// strictKeys hold a name even if it starts with a capital, as a label does.
	strictKeys = set("identifier pageref layout icon classname slug")
	// recordKeys hold a name in a record, whatever it looks like.
	recordKeys = set("id identifier key parent pageref url href icon class classname slug layout rel")
	classKeys  = set("class classes classname css")

	programName = lazy.Regexp(`^(?:[a-z\d_][\w.:/#-]*|[A-Z][a-z]*[A-Z\d_:/][\w.:/#-]*)$`)
	capitalised = lazy.Regexp(`^[A-Z][\w-]*$`)
	classList   = lazy.Regexp(`^[a-z][a-z\d_:/.\[\] -]*$`)
)

// looksLikeData reports whether a string that a wildcard matches is no prose.
func looksLikeData(v *value, at valuePath) bool {
	text, words := strings.TrimSpace(v.text), keyWords(at.keys[strings.LastIndexByte(at.keys, '.')+1:])
	if len(words) == 0 {
		return dataShape().MatchString(text)
	}
	key, last := strings.Join(words, ""), words[len(words)-1]
	switch label := strings.ToLower(text); {
	case v.role == recordField && recordKeys[key]:
		return true
	case label == key, slices.Contains(words, label), label == "colour" && last == "color", perUnit[label]: // weight: Weight
		return false
	case dataShape().MatchString(text):
		return true
	case datePattern().MatchString(text) && (strings.Contains(text, "2006") || strings.Contains(label, "yy")) && strings.Contains(strings.ToLower(at.keys), "format"):
		return true
	case classKeys[key] && classList().MatchString(text), classKeys[last] && classList().MatchString(text) && strings.Contains(text, "-"):
		return true
	case strictKeys[key] && capitalised().MatchString(text):
		return true
	case last == "to" && key != "to": // reply_to, go_to
		return false
	}
	return nameKeys[last] && programName().MatchString(text)
}

// keyWords cuts a key such as heroImageURL or hero_image_url into its words, in lower case.
func keyWords(key string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, c := range key {
		if unicode.IsUpper(c) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(c))
		previous = c
	}
	return strings.FieldsFunc(spaced.String(), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}

// siteLinkKeys end a key whose value, in a data page, may be an address in the site.
var siteLinkKeys = set("url href link to")

// isSiteLink reports whether a value leads into the site, as a menu's url does. Hugo's
// pageRef does not count, since Hugo looks for that page in the menu's own language.
func (r *reader) isSiteLink(text string, at valuePath) bool {
	if !strings.HasPrefix(text, "/") || strings.ContainsAny(text, " \n") || r.front > 0 {
		return false
	}
	words := keyWords(at.keys)
	isOwnAddress := len(words) == 1 && !r.page.opts.Strings && !strings.Contains(at.exact, "[")
	return len(words) > 0 && siteLinkKeys[words[len(words)-1]] && !isOwnAddress
}

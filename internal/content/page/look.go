package page

import (
	"encoding/json"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/text/lazy"
)

// A look says which values of a prop are prose.
type look uint8

const (
	anyText     look = iota
	unlessName       // all but paths, identifiers and the like
	unlessFile       // the title of code, which may well be a file or a program
	ifSentence       // a parameter with no name
	unknownProp      // none, though a sentence is a Doubt
	neverProse
)

var (
	identifier = lazy.Regexp(`^(?:[.~/#@$_-]\S*|\S*\w[.:_\\@=]\w\S*|[^A-Z]*/[^A-Z]*|[a-z\d]+(?:-[a-z\d]+)+|[a-z]+[A-Z]\w*)$`)
	fileOrTool = lazy.Regexp(`^(?:[^A-Z]*|\w+file|\S*/\S*|[A-Z_]+)$`)
	// switches are words that set something, in a prop that could also hold prose.
	switches = set("true false yes no on off none auto left right center top bottom small medium large primary secondary")
)

// accepts reports whether a value is prose. One that ends in a space has every look but the last two.
func (l look) accepts(value string) bool {
	isToken := !strings.ContainsFunc(value, func(c rune) bool { return c > unicode.MaxASCII || unicode.IsSpace(c) })
	switch {
	case l >= unknownProp, isAddress(value), isToken && isMedia(value):
		return false
	case l == anyText, strings.HasSuffix(value, " "):
		return true
	case l == ifSentence:
		return readsAsSentence(value)
	case isToken:
		return !identifier().MatchString(value) && !switches[value] && (l != unlessFile || !fileOrTool().MatchString(value))
	}
	return strings.IndexAny(value, "{[") != 0 || !json.Valid([]byte(value))
}

var (
	plainWord = lazy.Regexp(`^[("“«¿¡'*]*(\pL[\pL\pM]*(?:['’-][\pL\pM]+)*)[)"”»'*.,:;!?…。]*$`)
	// functionWords are in most English sentences, and in no list of classes or options.
	functionWords = set("a an the of to in for with and or is are was be this that your our you we it from by at not")
	nameParticles = set("de del della der den di da dos du la le van von bin al el")
)

// IsSentence reports whether a text reads as a sentence or a phrase, rather than as a name, a list or code.
func (t Text) IsSentence() bool { return isSentence(t.Plain()) }

func readsAsSentence(value string) bool {
	const longest = 1000 // its start tells
	if !strings.ContainsFunc(strings.TrimSpace(value), func(c rune) bool { return c == ' ' || c > unicode.MaxASCII }) {
		return false
	}
	return fieldText(strings.ToValidUTF8(value[:min(len(value), longest)], "")).IsSentence()
}

func isSentence(plain string) bool {
	if strings.ContainsAny(plain, "{}=\\") {
		return false
	}
	unspaced := 0
	for _, c := range plain {
		if c > unicode.MaxLatin1 && unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer) {
			unspaced++
		}
	}
	if unspaced >= 6 {
		return true
	}
	var wordCount, others, small, function int
	for token := range strings.FieldsSeq(plain) {
		m := plainWord().FindStringSubmatch(token)
		switch {
		case m != nil:
			wordCount++
			if !unicode.IsUpper(firstRune(m[1])) && !nameParticles[m[1]] {
				small++
			}
			if functionWords[strings.ToLower(m[1])] {
				function++
			}
		case strings.ContainsFunc(token, unicode.IsLetter):
			others++
		}
	}
	ends := unicode.Is(unicode.Sentence_Terminal, lastRune(plain)) || lastRune(plain) == '…'
	switch {
	case wordCount < 2 || 2*others > wordCount || 2*strings.Count(plain, ",") >= wordCount && !ends:
		return false
	case unicode.IsLower(firstRune(plain)):
		return wordCount >= 3 && (function > 0 || ends)
	}
	return small > 0 || wordCount >= 3 && (function > 0 || ends) || wordCount >= 5 || strings.ContainsRune("!?", lastRune(plain))
}

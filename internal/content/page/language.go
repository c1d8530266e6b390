package page

import (
	"cmp"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/signoff/signoff/internal/text/lazy"
)

var tagShape = lazy.Regexp(`^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*$`)

// Codes that are some language's by ISO 639, and on a web page a programming language's.
var programmingLanguages = set("ada asm awk bat cpp css csv elm elx erl git ini jsx lua md php pug py rb rs sas sh sql tcl tex ts tsx vb vim vue xml yml zig zsh")

// IsLanguage reports whether a word is the tag of a language that people write: fr, pt_BR or pcm, but not python or php.
func IsLanguage(word string) bool {
	if !tagShape().MatchString(word) || programmingLanguages[strings.ToLower(word)] {
		return false
	}
	tag, err := language.Parse(word)
	base, confidence := tag.Base()
	return err == nil && confidence == language.Exact && display.English.Languages().Name(base) != ""
}

// languageInCopy returns what a copy in the language of tag says where the page has a
// language property. It is false for a value that is about something else, such as python.
func (p *Page) languageInCopy(s slot, tag string) (string, bool) {
	said, master := strings.Trim(string(p.Source[s.start:s.end]), `"' `), p.Language()
	if len(p.opts.Languages) > 0 {
		master = p.opts.Languages[0]
	}
	inEnglish := func(tag string) string {
		base, _ := language.Make(tag).Base()
		return display.English.Languages().Name(base)
	}
	switch {
	case IsLanguage(said):
		return tag, said == p.Language() || sameBaseLanguage(said, master)
	case said != "" && strings.EqualFold(said, inEnglish(master)):
		return cmp.Or(inEnglish(tag), tag), true
	}
	return "", false
}

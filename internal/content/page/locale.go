package page

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/signoff/signoff/internal/text/gettext"
	"github.com/signoff/signoff/internal/text/lazy"
)

// RootKey is the Key of the block for a language that holds a page's values, as
// "en:" does in Rails. It is no part of those values' keys, so that a master and its copies share them.
const RootKey = "(language)"

// namesSiteLanguage reports whether a word is one of Options.Languages, or a variety of one.
func (o Options) namesSiteLanguage(word string) bool {
	return slices.ContainsFunc(o.Languages, func(tag string) bool { return sameBaseLanguage(word, tag) })
}

func sameBaseLanguage(a, b string) bool {
	base := func(tag string) string {
		parsed, err := language.Parse(tag)
		if err != nil {
			return strings.ToLower(tag)
		}
		base, _, _ := parsed.Raw()
		return strings.Replace(base.String(), "nb", "no", 1) // sites use the two alike
	}
	return base(a) == base(b)
}

// liftRootKey takes a root key that names a language out of the tree. Beside it, the root may have only anchors.
func (r *reader) liftRootKey(root *value) {
	at := -1
	for i, v := range root.children {
		switch {
		case v.item || v.scattered:
			return
		case !v.scalar && at < 0 && r.page.opts.namesSiteLanguage(v.key):
			at = i
		case v.start >= len(r.src) || r.src[v.start] != '&':
			return
		}
	}
	if at < 0 || len(root.children[at].children) == 0 || root.children[at].children[0].item {
		return
	}
	v := root.children[at]
	key := slot{span{v.keyStart, v.keyStart + len(v.key)}, form{syntax: yamlPlain}}
	switch r.src[v.keyStart] {
	case '"':
		key.end, key.form.syntax = key.end+len(`""`), doubleQuoted
	case '\'':
		key.end, key.form.syntax = key.end+len(`''`), yamlSingleQuoted
	}
	if key.end > len(r.src) || strings.Trim(r.text(key.span), `"'`) != v.key {
		return
	}
	key.form.value = v.key
	r.page.rootKey = &key
	r.page.blocks = append(r.page.blocks, Block{Start: key.start, End: key.end, Segment: -1, Kind: Property, Key: RootKey, Value: v.key})
	r.addGroup(v, "")
	if strings.EqualFold(v.key, r.page.opts.Languages[0]) { // a copy that has the master's would overwrite the master's strings
		r.page.add("lang", v.key)
	}
	root.children = slices.Replace(root.children, at, at+1, v.children...)
}

// ForCopy returns a master's source with what a file of strings must say differently
// in the copy of that name and language. It is the source itself for any other page.
func (p *Page) ForCopy(masterName, name, tag string) []byte {
	edits := slices.Clone(p.menuIdentifiers)
	if key := p.rootKey; key != nil && (sameBaseLanguage(key.form.value, p.opts.Languages[0]) || strings.Contains(masterName, key.form.value)) {
		edits = append(edits, edit{key.span, key.form.quote(spellLike(key.form.value, masterName, name, tag), p.eol)})
	}
	if key := p.arbLocale; key != nil {
		edits = append(edits, edit{key.span, key.form.quote(gettext.LocaleName(tag), p.eol)})
	}
	for _, own := range p.languageNames {
		edits = append(edits, edit{own.span, own.form.quote(cmp.Or(nameInItself(tag), tag), p.eol)})
	}
	if len(edits) == 0 {
		return p.Source
	}
	return splice(p.Source, edits)
}

var languageNameKey = lazy.Regexp(`^(?:(?:lang|language|locale)(?:native)?name|language)$`)

// isLanguageName reports whether a value is the file's own language as a menu of languages shows
// it: locale_name: English. The French copy must say Français there, and not translate the word.
func (r *reader) isLanguageName(text string, at valuePath) bool {
	opts := r.page.opts
	return opts.Strings && len(opts.Languages) > 0 && languageNameKey().MatchString(strings.Join(keyWords(at.last), "")) &&
		strings.EqualFold(text, nameInItself(strings.Split(opts.Languages[0], "-")[0]))
}

// nameInItself returns what a language's speakers call it, with a capital, or "".
func nameInItself(tag string) string {
	name := display.Self.Name(language.Make(tag))
	first, size := utf8.DecodeRuneInString(name)
	if name == "" {
		return ""
	}
	return string(unicode.ToTitle(first)) + name[size:]
}

// spellLike returns what a copy's name has where the master's has word, as pt-br.yml
// does for en.yml, since that is the name by which the site asks for it. Failing that it is tag.
func spellLike(word, masterName, name, tag string) string {
	parts := func(name string) []string {
		return strings.FieldsFunc(name, func(c rune) bool { return c == '/' || c == '.' })
	}
	master, own := parts(masterName), parts(name)
	for i := range master {
		if len(own) == len(master) && master[i] == word && own[i] != word {
			return own[i]
		}
	}
	return tag
}

// findMenuParents notes the identifiers that a copy of a Hugo menu needs. An entry that has
// none is known to its children by its name, which the copy translates.
func (r *reader) findMenuParents(list *value) {
	parents := map[string]bool{}
	for _, entry := range list.children {
		if parent := entry.child("parent"); entry.item && parent != nil && parent.isString {
			parents[parent.text] = true
		}
	}
	if len(parents) == 0 {
		return
	}
	for _, entry := range list.children {
		name := entry.child("name")
		if name == nil || !name.isString || !parents[name.text] || entry.child("identifier") != nil || name.form.syntax == yamlLiteral || name.form.syntax == yamlFolded {
			continue
		}
		written := strings.Replace(r.text(span{name.keyStart, name.end}), name.key, "identifier", 1)
		lead := r.text(span{r.lineStart(name.keyStart), name.keyStart})
		switch inBraces := !entry.scattered && r.src[entry.start] == '{'; {
		case inBraces && strings.TrimSpace(lead) != "":
			written = ", " + written
		case inBraces:
			written = "," + r.page.eol + lead + written
		default:
			written = r.page.eol + strings.ReplaceAll(lead, "-", " ") + written
		}
		r.page.menuIdentifiers = append(r.page.menuIdentifiers, edit{span{name.end, name.end}, written})
	}
}

// A Group is a value of a data page that holds others, some of which are prose.
type Group struct {
	Key   string // its path, as a Field's; empty for the whole page
	Open  int    // where its key, or else its first value, starts
	Close int    // where its closing bracket is; -1 if it has none
}

// Groups returns a data page's groups, each before those inside it.
func (p *Page) Groups() []Group { return p.groups }

func (r *reader) addGroup(v *value, key string) {
	g := Group{Key: key, Open: v.keyStart, Close: -1}
	if !v.scattered && v.start < v.end && strings.IndexByte("{[", r.src[v.start]) >= 0 {
		g.Close = v.end - 1
	}
	r.page.groups = append(r.page.groups, g)
}

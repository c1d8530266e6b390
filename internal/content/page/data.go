package page

import (
	"bytes"
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
)

var (
	assetKeys = set("image images cover thumbnail banner logo icon poster src video videos audio featured_image featuredimage og_image")
	linkKeys  = set("link href canonical canonicalurl")
)

// A value is a node of YAML, JSON or TOML, with where it is written.
type value struct {
	span             // with its quotes or brackets
	key       string // empty for an item of a list
	keyStart  int    // where its entry starts
	item      bool
	children  []*value
	scalar    bool
	isString  bool
	scattered bool // its entries are not written in one place, as with a TOML table
	role      valueRole
	text      string
	form      form
}

// A valuePath is the way from the root to a value.
type valuePath struct {
	exact string // faq[0].title
	keys  string // faq.title
	last  string // title, in lower case
}

func (t valuePath) to(v *value, index int) valuePath {
	if v.item {
		t.exact += "[" + strconv.Itoa(index) + "]"
		return t
	}
	if t.exact != "" {
		t.exact += "."
	}
	if t.keys != "" {
		t.keys += "."
	}
	return valuePath{t.exact + v.key, t.keys + v.key, strings.ToLower(v.key[strings.LastIndexByte(v.key, '.')+1:])}
}

// addValues adds the values under root, and the comments within the given bytes.
func (r *reader) addValues(root *value, within span) error {
	if err := r.dropRepeats(root); err != nil {
		return err
	}
	if r.page.opts.hasWildcard() || r.page.catalog != nil {
		markRoles(root)
	}
	if _, err := r.addEntries(root, valuePath{}); err != nil {
		return err
	}
	r.showRepeats()
	r.forEachGap(within, func(gap span) {
		if code := beforeComment().Find(r.src[gap.start:gap.end]); code != nil {
			r.addVerbatim(span{gap.start + len(code) - 1, gap.end})
		}
	})
	return nil
}

// beforeComment matches keys and punctuation up to the # of a comment.
var beforeComment = lazy.Regexp(`^(?:"(?:[^"\\]|\\.)*"|\B'[^']*'|\w#+|[^"#])*#`)

// addEntries adds what is under v, and reports whether that made any blocks. An
// entry with no prose in it is left for its parent to show whole.
func (r *reader) addEntries(v *value, at valuePath) (shown bool, err error) {
	if len(at.exact) > maxPath {
		return false, r.errorAt(v.keyStart, "the keys that lead here are longer than %d bytes; shorten them", maxPath)
	}
	if v.scalar {
		return r.addScalar(v, at), nil
	}
	var whole []int
	groups := len(r.page.groups)
	if r.front == 0 {
		r.addGroup(v, at.exact)
	}
	if r.page.opts.Strings {
		r.findMenuParents(v)
	}
	for i, child := range v.children {
		childShown, err := r.addEntries(child, at.to(child, i))
		if err != nil {
			return false, err
		}
		shown = shown || childShown
		if !childShown {
			whole = append(whole, i)
		}
	}
	if !shown && at.exact != "" && !v.scattered {
		r.page.groups = r.page.groups[:groups]
		return false, nil
	}
	for _, i := range whole {
		child := v.children[i]
		r.page.blocks = append(r.page.blocks, Block{
			Start: child.keyStart, End: child.end, Segment: -1, Kind: Property, Key: at.to(child, i).exact, Value: r.display(child),
		})
	}
	return true, nil
}

// display returns a value as a reviewer reads it.
func (r *reader) display(v *value) string {
	if v.scalar {
		return strings.TrimSpace(v.text)
	}
	var items []string
	for _, child := range v.children {
		if !child.item || !child.scalar {
			return strings.ReplaceAll(r.text(v.span), "\r\n", "\n")
		}
		items = append(items, child.text)
	}
	return strings.Join(items, ", ")
}

// addScalar records a value, and reports whether it is a segment.
func (r *reader) addScalar(v *value, at valuePath) bool {
	match := unnamed
	if v.isString {
		match = cmp.Or(r.matchKey(at), r.matchForm(at))
	}
	isProse := match == byWildcard && r.isWildcardProse(v, at)
	// Among a site's strings, language: Language and regions: Regions are labels like any other.
	isLabel := r.page.opts.Strings && (isProse || match == byName || isLanguageKey(at.keys) && !r.page.opts.namesSiteLanguage(v.text))
	if !isLabel {
		r.page.add(at.keys, v.text)
	}
	if !v.isString {
		return false
	}
	if at.keys == "@@locale" {
		r.page.arbLocale = &slot{v.span, v.form}
		return false
	}
	if match == byWildcard && !isProse && r.isLanguageName(v.text, at) {
		r.page.languageNames = append(r.page.languageNames, slot{v.span, v.form})
	}
	if isLanguageKey(at.keys) && !v.item && !isLabel {
		r.page.languages = append(r.page.languages, slot{v.span, v.form})
		return false
	}
	text := strings.TrimSpace(v.text)
	oneWord := !strings.ContainsAny(text, " \n")
	switch isPath := strings.Contains(text, "/") && len(path.Ext(text)) > 1 || isAddress(text); {
	case isProse:
	case isMedia(text) && (oneWord || assetKeys[at.last]), assetKeys[at.last] && oneWord && isPath:
		r.addReferenceIn(&span{v.start, v.end}, text, Asset)
		return false
	case text != "" && oneWord && linkKeys[at.last], isAddress(text), r.isSiteLink(text, at):
		r.addReferenceIn(&span{v.start, v.end}, text, Link)
		return false
	case match == byWildcard, match == unnamed && v.role == translatorNote:
		return false
	case match == unnamed:
		r.doubtValue(v, at)
		return false
	}
	prose := r.valueText(v, at)
	rest := v.span
	for _, c := range prose.codes() {
		for _, t := range c.targets() {
			r.addReferenceIn(&rest, t.url, t.kind)
		}
	}
	if !prose.hasWords() {
		return false
	}
	v.form.value = v.text
	r.addSegment(Segment{Kind: Field, Key: at.exact, Start: v.start, End: v.end, Text: prose, form: v.form})
	return true
}

// addReferenceIn adds the first place where url is written in rest, and moves rest past it.
func (r *reader) addReferenceIn(rest *span, url string, kind ReferenceKind) {
	for _, spelling := range []string{url, strings.ReplaceAll(url, "/", `\/`), strings.ReplaceAll(url, "&", "&amp;"), strings.ReplaceAll(url, "'", "''"), asciiOnly(url)} {
		if i := bytes.Index(r.src[rest.start:rest.end], []byte(spelling)); i >= 0 {
			r.addReferences(rest.start, target{span{i, i + len(spelling)}, kind, url})
			rest.start += i + len(spelling)
			return
		}
	}
}

// dataPage reads a page that is all values.
func (r *reader) dataPage(parse func(span) (*value, error)) error {
	all := span{r.body, len(r.src)}
	if err := r.checkConflicts(all, nil); err != nil {
		return err
	}
	root, err := parse(all)
	if err != nil {
		return r.explainNoBreakSpace(all, err)
	}
	if root.scalar {
		return r.explainNoBreakSpace(all, r.errorAt(root.start, "the page is a single value; write it as keys and values"))
	}
	r.page.catalog = &catalog{}
	r.liftRootKey(root)
	return r.addValues(root, all)
}

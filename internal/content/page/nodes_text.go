package page

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lazy"
)

// This file knows what the properties of AEM's pages hold: text, an address, a setting or bookkeeping.

var (
	bookkeeping = set(`jcr:created jcr:createdBy jcr:lastModified jcr:lastModifiedBy jcr:isCheckedOut jcr:uuid
		jcr:baseVersion jcr:predecessors jcr:versionHistory jcr:lockOwner jcr:lockIsDeep lastFragmentSave synchronizeWithVersion
		@variationCreationDate cq:isTransCreated cq:childrenOrder cq:siblingOrder`)
	bookkeepingPrefixes = []string{"cq:lastModified", "cq:lastRolledout", "cq:lastReplicat", "cq:lastPublished", "cq:lastTranslation", "cq:translation"}
	bookkeepingMixins   = set("cq:ReplicationStatus cq:ReplicationStatus2 mix:versionable mix:referenceable mix:lockable mix:created mix:lastModified")
	inheritanceMixins   = set("cq:LiveRelationship cq:LiveSync cq:LiveSyncCancelled cq:PropertyLiveSyncCancelled cq:BlueprintSync")

	// ownNodes and ownProperties are not content, and differ from copy to copy.
	ownNodes      = set("cq:LiveSyncConfig cq:BlueprintSyncConfig cq:annotations")
	ownProperties = set("cq:name cq:parentPath cq:master")
	// settingNodes have no text, whatever their properties are called.
	settingNodes = set("cq:responsive cq:editConfig rep:policy rep:cugPolicy renditions related model")
)

// IsBookkeeping reports whether AEM writes a property of this name by itself, to record who did what and when.
func IsBookkeeping(name string) bool {
	return bookkeeping[name] || strings.HasSuffix(name, "@LastModified") || strings.HasSuffix(name, "@LastModifiedBy") ||
		slices.ContainsFunc(bookkeepingPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// IsBookkeepingMixin reports whether AEM adds a mixin by itself, as when it versions or publishes a page.
func IsBookkeepingMixin(name string) bool { return bookkeepingMixins[name] }

// IsOwnMixin reports whether a mixin belongs to one page alone. It is false for
// those that content needs, such as the one that allows a closed user group.
func IsOwnMixin(name string) bool { return bookkeepingMixins[name] || inheritanceMixins[name] }

// isShownMixin is false for those that say nothing to a reviewer.
func isShownMixin(name string) bool {
	return !IsOwnMixin(name) && name != "cq:Taggable" && name != "dam:cfVariationNode"
}

// IsInheritanceMark reports whether a property says what a live copy no longer takes from its master.
func IsInheritanceMark(name string) bool {
	return name == "cq:propertyInheritanceCancelled" || name == "cq:isCancelledForChildren"
}

// isFlattenedFragment reports whether a property is the copy of a fragment's words that AEM keeps for its search.
func isFlattenedFragment(n *nodeAt, name string) bool {
	return name == "text" && n.text("fragmentPath") != ""
}

func (r *reader) isNodeLanguage(n *nodeAt, p docview.Property) bool {
	if !p.IsString() || len(p.Items) != 1 {
		return false
	}
	return p.Name == "jcr:language" || p.Name == "cq:language" || r.page.opts.Rules.verdict(r.page.opts.Node, n, p.Name) == holdsLanguage
}

// isNodeText reports whether a property is translated: by the keys, then by the rules, and without those by its name and its look.
func (r *reader) isNodeText(n *nodeAt, p docview.Property) bool {
	if !n.hasText || !p.IsString() || strings.Contains(p.Name, "@") || !slices.ContainsFunc(p.Items, mayBeText) {
		return false
	}
	opts, key := r.page.opts, docview.Join(n.path, p.Name)
	at := valuePath{keys: strings.ReplaceAll(key, "/", "."), last: strings.ToLower(p.Name)}
	isNamed := slices.ContainsFunc(opts.Keys, func(k string) bool {
		return !strings.HasSuffix(k, "*") && at.matches(strings.TrimPrefix(k, string(addedKey)))
	})
	isListed := slices.ContainsFunc(opts.Keys, func(k string) bool { return k != "" && k[0] != addedKey && k[0] != leftOutKey })
	switch {
	case opts.allProse:
		return !isRepositorysOwn(p.Name)
	case opts.leavesOut(at):
		return false
	case isNamed:
		return true
	case isListed && !r.translates(at):
		return false
	case opts.Rules != nil:
		return opts.Rules.verdict(opts.Node, n, p.Name) == holdsText
	case textProperties[p.Name] || usualKeys[at.last] || strings.HasPrefix(n.text(p.Name+"@ContentType"), "text/"):
		return true
	case isProgramsOwn(n, p.Name):
		return false
	}
	return r.guessProse(key, strings.Join(p.Items, "\n"), func() bool {
		return slices.ContainsFunc(p.Items, func(value string) bool { return mayBeText(value) && looksLikeText(p.Name, strings.TrimSpace(value)) })
	})
}

// mayBeText is false for a value that no rule can make text of.
func mayBeText(value string) bool {
	value = strings.TrimSpace(value)
	return strings.ContainsFunc(value, isWordRune) && !isAddress(value) && !isRepositoryPath(value) && value != "true" && value != "false"
}

var repositoryPath = lazy.Regexp(`^/(?:content|conf|apps|libs|etc|etc\.clientlibs|var|bin|system|home)/[^\n<>]*$`)

func isRepositoryPath(value string) bool {
	return strings.HasPrefix(value, "/") && repositoryPath().MatchString(value)
}

var (
	textProperties = set("cq:panelTitle dc:title dc:description dc:rights pretitle occupations tableData")
	// textWords end the name of a property that holds text.
	textWords = set(`title subtitle pretitle text label description message heading headline subheading caption alt placeholder
		tooltip hint summary copy note notice disclaimer question answer quote greeting eyebrow slogan keywords`)
	// programWords end the name of one that never does.
	programWords = set(`class classes classname css style styles script js json html markup query selector regex pattern format expression
		font family icon id ids key token code sku slug alias path url uri href src ref email phone tag tags
		template layout color colour timezone locale currency author by`)
	// choiceWords end the name of one that holds a choice, unless that has several words.
	choiceWords = set(`type kind variant variation theme size align alignment orientation position placement direction mode order
		target method behavior behaviour scope element level status state view display shape source from match name background`)
	personalNames = set("firstname lastname username surname givenname familyname filename")

	opensWithBlock = lazy.Regexp(`(?i)^\s*<(?:p|h[1-6]|[uod]l|div|table|blockquote|section|figure)[\s>]`)
	onlyLayoutTags = lazy.Regexp(`(?i)^(?:\s|&nbsp;|\x{a0}|</?(?:p|h[1-6]|[uod]l|li|dt|dd|div|span|br|hr|b|i|u|strong|em|blockquote|section|figure|table|thead|tbody|tfoot|tr|td|th|colgroup|col|caption)(?:\s[^<>]*)?/?>)+$`)
	capitalWord    = lazy.Regexp(`^\p{Lu}[\p{Ll}\pM]+(?:['’-]\pL+)*[!?.:…]?$`)
)

// isRepositorysOwn reports whether a name has a prefix, as sling:resourceType has, and is not one of the few such that hold text.
func isRepositorysOwn(name string) bool {
	return strings.Contains(name, ":") && !textProperties[name] && !textWords[lastOf(keyWords(name))]
}

// isProgramsOwn reports whether a property is for a program, whatever it looks like.
func isProgramsOwn(n *nodeAt, name string) bool {
	if isRepositorysOwn(name) || personalNames[strings.ToLower(name)] || programWords[lastOf(keyWords(name))] {
		return true
	}
	for ; n != nil && (name == "name" || name == "value"); n = n.parent { // what a form sends
		if strings.Contains(n.resourceType(), "/form/") || n.parent != nil && n.parent.path == "jcr:content/data" && n.Name != "master" && n.text(name) == n.Name {
			return true
		}
	}
	return false
}

func lastOf(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}

// looksLikeText judges a value of a property that is not known.
func looksLikeText(name, value string) bool {
	last, isOneWord := lastOf(keyWords(name)), !strings.ContainsFunc(value, unicode.IsSpace)
	switch {
	case opensWithBlock().MatchString(value):
		return true
	case !strings.ContainsFunc(value, unicode.IsLetter), dataShape().MatchString(value), isOneWord && isMedia(value),
		strings.HasPrefix(value, "${"), strings.IndexAny(value, "{[") == 0 && json.Valid([]byte(value)):
		return false
	case textWords[last]:
		return unlessName.accepts(value)
	case readsAsSentence(value), strings.ContainsFunc(value, func(c rune) bool { return c > unicode.MaxLatin1 && unicode.IsLetter(c) }):
		return true
	case isOneWord:
		return capitalWord().MatchString(value) && !choiceWords[last]
	}
	return !strings.ContainsAny(value, "{}=\\;_") && slices.ContainsFunc(strings.Fields(value), func(word string) bool {
		return capitalWord().MatchString(strings.TrimSuffix(word, ",")) || unicode.IsDigit(firstRune(value)) && len(word) > 3 && plainWord().MatchString(word)
	})
}

func isRichText(n *nodeAt, name, value string) bool {
	if contentType := n.text(name + "@ContentType"); contentType != "" {
		return contentType == "text/html"
	}
	return (name == "text" || name == "jcr:description") && strings.EqualFold(n.text("textIsRich"), "true") || opensWithBlock().MatchString(value)
}

// isContent reports whether a property that is not translated still says something to the page's reader.
func isContent(n *nodeAt, p docview.Property) bool {
	switch {
	case !n.hasText || p.Text() == "" || strings.ContainsAny(p.Name, ":@") && p.Name != "jcr:title" && p.Name != "jcr:description":
		return false
	case n.parent.path == "jcr:content/data", p.Name == "onTime", p.Name == "offTime", strings.Contains(strings.ToLower(p.Name), "price"):
		return true
	}
	return (usualKeys[strings.ToLower(p.Name)] || strings.ContainsAny(p.Text(), " <")) && mayBeText(p.Text())
}

// linkWords are in the name of a property whose value may be any address.
var linkWords = set("link links url href redirect")

// nodeReferenceKind returns how a property uses its value, or "" if that is no address. isAsset says that a rule names the property.
func nodeReferenceKind(name, value string, isAsset bool) ReferenceKind {
	isLocal := strings.HasPrefix(value, "/") && !strings.ContainsAny(value, "\n<>")
	if !isLocal && !strings.HasPrefix(value, "#") && !strings.Contains(value, ":") && !strings.HasPrefix(value, "www.") {
		return ""
	}
	words := keyWords(name)
	isLink := slices.ContainsFunc(words, func(word string) bool { return linkWords[word] })
	isIncluded := slices.Contains(words, "fragment") || slices.Contains(words, "xf") || isAsset || name == "fileReference"
	switch inAssets := strings.HasPrefix(value, "/content/dam/"); {
	case isLocal && (name == "cq:template" || name == "cq:model"):
		return Template
	case isLocal && (isMedia(value) || (inAssets || isIncluded) && path.Ext(value) != "" && path.Ext(value) != ".html"):
		return Asset
	case isLocal && isIncluded && !isLink, inAssets && !isLink && !strings.HasSuffix(strings.ToLower(name), "path"):
		return Fragment
	case isLocal && (strings.HasPrefix(value, "/content/") || isLink && !isRepositoryPath(value)), isAddress(value):
		return Link
	case isLink && (strings.HasPrefix(value, "#") && lastOf(words) != "color" || scheme().MatchString(value)):
		return Link
	}
	return ""
}

// propertyLabels are what authors call the properties whose names say little.
var propertyLabels = map[string]string{
	"alt": "alt text", "fileReference": "file", "fragmentPath": "fragment", "fragmentVariationPath": "fragment", "linkURL": "link",
	"cq:styleIds": "styles", "sling:resourceType": "kind", "jcr:primaryType": "node type", "jcr:mixinTypes": "mixins", "navTitle": "navigation title",
}

// propertyLabel names a property for a person, from its component: "title", "actions link", "layout phone width".
func propertyLabel(n *nodeAt, name string) string {
	label, known := propertyLabels[name]
	if !known {
		label = inWords(name)
	}
	if name == "fileReference" && pictureAddress().MatchString(n.text(name)) {
		label = "picture"
	}
	const mostParts = 3
	isFrame := n.isFrame
	for parts := 0; parts < mostParts && n.parent != nil && n.path != n.component && n.path != "jcr:content" && n.parent.path != "jcr:content/data"; n = n.parent {
		switch parts++; {
		case n.Name == "cq:responsive":
			label = "layout " + label
		case strings.TrimRight(n.Name, "0123456789_") != "item":
			label = inWords(n.Name) + " " + label
		}
	}
	if isFrame {
		return "container " + label
	}
	return label
}

var (
	// frames are the components that only hold others.
	frames         = set("container responsivegrid parsys iparsys")
	componentNames = map[string]string{"contentfragment": "content fragment", "experiencefragment": "experience fragment", "responsivegrid": "container"}
)

func componentName(resourceType string) string {
	return cmp.Or(componentNames[path.Base(resourceType)], inWords(path.Base(resourceType)))
}

// inWords returns a name such as cq:panelTitle as "panel title".
func inWords(name string) string {
	if words := keyWords(name[strings.IndexByte(name, ':')+1:]); len(words) > 0 {
		return strings.Join(words, " ")
	}
	return name
}

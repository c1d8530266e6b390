package page

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/docview"
)

// The limits of a file of rules. AEM's own has some 300 rules and no filter.
const (
	maxRules   = 5000
	maxFilters = 100
)

// Rules are AEM's translation_rules.xml: which properties of its pages are translated.
type Rules struct {
	byName  map[string][]propertyRule // by the last part of the property's name, in file order
	filters []nodeFilter
	assets  map[string][]string // for each property, the resource types in which it names an asset
	count   int
}

// A ruling is what a rule says of a property.
type ruling uint8

const (
	holdsNoText ruling = iota
	holdsText
	holdsLanguage
)

// A ruleScope is what the node elements around a rule ask of a node.
type ruleScope struct {
	path, resourceType string
	contains           []string
}

type propertyRule struct {
	ruleScope
	order     int
	below     string // "image" for image/alt
	inherited bool
	ruling    ruling
}

// A nodeFilter keeps the nodes that have a value from the rules up to the end of its own node element.
type nodeFilter struct {
	ruleScope
	until           int
	property, value string
	isDeep          bool
}

// ParseRules reads a translation_rules.xml. Any error is an *Error.
func ParseRules(name string, src []byte) (*Rules, error) {
	rules := &Rules{byName: map[string][]propertyRule{}, assets: map[string][]string{}}
	document, err := docview.ParseLoosely(src)
	if err == nil && document.Root.Name != "nodelist" {
		err = ruleFault(document.Root, "the file starts with <%s>; put its rules in <nodelist>", document.Root.Name)
	}
	if err == nil {
		err = rules.addChildren(document.Root, ruleScope{})
	}
	if fault, ok := errors.AsType[*docview.Error](err); ok {
		return nil, &Error{File: name, Line: fault.Line, Message: fault.Message}
	}
	return rules, nil
}

func ruleFault(at *docview.Node, format string, args ...any) error {
	return &docview.Error{Line: at.Line, Message: fmt.Sprintf(format, args...)}
}

// ruleAttributes returns an element's attributes, with true and false in lower case. A known one that is
// misspelt only in letter case is read, and any other is refused, since the rule would silently do something else.
func ruleAttributes(e *docview.Node, known ...string) (map[string]string, error) {
	values := map[string]string{}
	for _, p := range e.Properties {
		i := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, p.Name) })
		if i < 0 && p.Name != "xmlns" && !strings.Contains(p.Name, ":") {
			return nil, ruleFault(e, "<%s> has the unknown attribute %q; use %s", e.Name, p.Name, strings.Join(known, ", "))
		}
		if i < 0 {
			continue
		}
		value := strings.TrimSpace(p.Attribute)
		if ruleSwitches[known[i]] {
			value = strings.ToLower(value)
			if value != "true" && value != "false" {
				return nil, ruleFault(e, `%s is %q; write "true" or "false"`, p.Name, p.Attribute)
			}
		}
		values[known[i]] = value
	}
	return values, nil
}

var ruleSwitches = set("translate inherit updateDestinationLanguage isDeep checkInChildNodes createLangCopy")

func (r *Rules) addChildren(parent *docview.Node, scope ruleScope) error {
	firstFilter := len(r.filters)
	for _, e := range parent.Children {
		r.count++
		var err error
		switch {
		case r.count > maxRules:
			err = ruleFault(e, "the file has more than %d rules; remove those for components that the site does not use", maxRules)
		case e.Name == "node":
			err = r.addNode(e, scope)
		case e.Name == "assetNode":
			err = r.addAsset(e)
		case e.Name != "property" && e.Name != "filter":
			err = ruleFault(e, "<%s> is no rule; use node, property, filter or assetNode", e.Name)
		case parent.Name != "node":
			err = ruleFault(e, `<%s> is in no node; put it in <node path="/content">`, e.Name)
		case e.Name == "property":
			err = r.addProperty(e, scope)
		default:
			err = r.addFilters(e, scope)
		}
		if err != nil {
			return err
		}
	}
	for i := firstFilter; i < len(r.filters); i++ {
		if r.filters[i].until == 0 {
			r.filters[i].until = r.count
		}
	}
	return nil
}

func (r *Rules) addNode(e *docview.Node, scope ruleScope) error {
	a, err := ruleAttributes(e, "path", "resourceType", "pathContains")
	switch {
	case err != nil:
		return err
	case a["path"]+a["resourceType"]+a["pathContains"] == "":
		return ruleFault(e, "<node> applies to nothing; give it a path, a resourceType or a pathContains")
	case a["path"] != "" && a["path"][0] != '/':
		return ruleFault(e, "the path %q is not absolute; start it with a slash, as in /content", a["path"])
	}
	if a["path"] != "" {
		scope.path = strings.TrimSuffix(path.Clean(a["path"]), "/")
	}
	if a["resourceType"] != "" {
		scope.resourceType = a["resourceType"]
	}
	if a["pathContains"] != "" {
		scope.contains = append(slices.Clip(scope.contains), a["pathContains"])
	}
	return r.addChildren(e, scope)
}

func (r *Rules) addProperty(e *docview.Node, scope ruleScope) error {
	a, err := ruleAttributes(e, "name", "translate", "inherit", "updateDestinationLanguage")
	if err != nil {
		return err
	}
	below, name := path.Split(strings.TrimPrefix(a["name"], "./"))
	rule := propertyRule{ruleScope: scope, order: r.count, below: strings.Trim(below, "/"), inherited: a["inherit"] != "false"}
	switch {
	case name == "":
		return ruleFault(e, `<property> names none; add name="text" or the like`)
	case a["updateDestinationLanguage"] == "true":
		rule.ruling = holdsLanguage
	case a["translate"] != "false":
		rule.ruling = holdsText
	}
	r.byName[name] = append(r.byName[name], rule)
	return nil
}

func (r *Rules) addFilters(filter *docview.Node, scope ruleScope) error {
	for _, e := range filter.Children {
		a, err := ruleAttributes(e, "containsProperty", "propertyValue", "isDeep")
		switch {
		case err != nil:
			return err
		case e.Name != "node" || a["containsProperty"] == "":
			return ruleFault(e, `a filter holds only the likes of <node containsProperty="draft" propertyValue="true"/>; write it so`)
		case len(r.filters) == maxFilters:
			return ruleFault(e, "the file has more than %d filters; remove some", maxFilters)
		}
		r.filters = append(r.filters, nodeFilter{ruleScope: scope, property: a["containsProperty"], value: a["propertyValue"], isDeep: a["isDeep"] != "false"})
	}
	return nil
}

func (r *Rules) addAsset(e *docview.Node) error {
	a, err := ruleAttributes(e, "resourceType", "assetReferenceAttribute", "checkInChildNodes", "createLangCopy")
	if err == nil && a["resourceType"] == "" {
		return ruleFault(e, "<assetNode> applies to nothing; give it a resourceType")
	}
	name := path.Base(a["assetReferenceAttribute"])
	r.assets[name] = append(r.assets[name], a["resourceType"])
	return err
}

// namesAsset reports whether a rule says that a property is the path of an asset or a fragment. r may be nil.
func (r *Rules) namesAsset(n *nodeAt, name string) bool {
	return r != nil && slices.ContainsFunc(r.assets[name], n.isOfType)
}

// verdict returns what the last rule that applies says of a property, in the page at a repository path. r may be nil.
func (r *Rules) verdict(page string, n *nodeAt, name string) ruling {
	if r == nil {
		return holdsNoText
	}
	for _, rule := range slices.Backward(r.byName[name]) {
		if !rule.applies(page, n) {
			continue
		}
		if slices.ContainsFunc(r.filters, func(f nodeFilter) bool { return f.until >= rule.order && f.excludes(page, n) }) {
			break
		}
		return rule.ruling
	}
	return holdsNoText
}

func (rule propertyRule) applies(page string, n *nodeAt) bool {
	for below := rule.below; below != ""; n = n.parent {
		above, name := path.Split(below)
		if n.Name != name || n.parent == nil {
			return false
		}
		below = strings.TrimSuffix(above, "/")
	}
	// A page's own content counts as the page, and its child pages do not.
	return rule.has(page, n) && (rule.inherited || rule.resourceType != "" || page == rule.path || page+"/"+n.path == rule.path)
}

func (s ruleScope) has(page string, n *nodeAt) bool {
	isElsewhere := !strings.HasPrefix(page, s.path) && !strings.HasPrefix(s.path, page) // known without building the node's path
	if isElsewhere || s.resourceType != "" && !n.isOfType(s.resourceType) {
		return false
	}
	whole := page + "/" + n.path + "/"
	return strings.HasPrefix(whole, s.path+"/") && !slices.ContainsFunc(s.contains, func(part string) bool { return !strings.Contains(whole, part) })
}

func (f nodeFilter) excludes(page string, n *nodeAt) bool {
	if !f.has(page, n) {
		return false
	}
	for ; n != nil; n = n.parent {
		if p := n.values[f.property]; p != nil && (f.value == "" || slices.Contains(p.Items, f.value)) {
			return true
		}
		if !f.isDeep {
			break
		}
	}
	return false
}

// isOfType reports whether the node is a component of a type. Sites use a Core Component through a
// proxy, whose definition is not with the content, so one with the same last name counts as that.
func (n *nodeAt) isOfType(resourceType string) bool {
	relative := func(name string) string { return strings.TrimPrefix(strings.TrimPrefix(name, "/apps/"), "/libs/") }
	own, resourceType := relative(n.resourceType()), relative(resourceType)
	if own == resourceType || relative(n.text("sling:resourceSuperType")) == resourceType {
		return true
	}
	return strings.HasPrefix(resourceType, "core/") && !strings.HasPrefix(own, "core/") && path.Base(own) == path.Base(resourceType) &&
		strings.Contains(own, "/form/") == strings.Contains(resourceType, "/form/")
}

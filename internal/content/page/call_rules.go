package page

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/text/lazy"
)

var (
	// Themes and plugins agree on what these names enclose.
	codeTemplates = set(`highlight code codeblock code-block code-cell code-toggle sourcecode prism terminal console shell script javascript
		stylesheet schema json yaml toml comment rawhtml gist mermaid plantuml goat graphviz d2 kroki wavedrom abc
		chart charts chartjs echarts vega vegalite vega-lite plotly math katex mathjax latex tex`)
	codeComponents = set("Mermaid PlantUML Math InlineMath BlockMath Katex KaTeX Latex Kbd SyntaxHighlighter")
	callouts       = set("admonition admonish attention callout caution danger hint important info note seealso tip warning")

	// steeringTags decide what a template does, or look a text up by its key.
	steeringTags = set(`if elsif elif else unless case when for tablerow cycle with block extends import from load layout section macro
		liquid echo t trans translate i18n`)
	assigningTags = set("assign set")

	// commonLabels are the props without a telling name that hold prose in many themes.
	commonLabels = map[string][]string{"admonition": {"1"}, "details": {"0"}, "expand": {"0"}, "tab": {"0", "name"}}

	// proseWords end the names of props that hold prose, such as "title" and "buttonText".
	proseWords = set(`title subtitle description desc summary excerpt abstract body content text message heading header headline
		subheading tagline teaser lead intro caption alt label cta question answer details blurb quote note legend placeholder tooltip hint bio`)
	// codeWords end the names of props and keys that hold no prose, whatever their values look like.
	codeWords = set(`class classes classname style styles css id ids key keys slug slot ref rel src srcset href url link path file sizes media allow
		sandbox code command cmd script query sql pattern regex format font family options lang language meta mark
		author authors by tags categories keywords aliases date campaign license`)

	// proseAttributes of HTML's own elements are shown or read out to a visitor.
	proseAttributes = set("alt title placeholder label summary abbr aria-label aria-description aria-placeholder aria-roledescription aria-valuetext")
	silentElements  = set("link meta html style script")
	buttonTypes     = set("submit reset button")
)

var lastWordOfName = lazy.Regexp(`(?:[A-Z]?[a-z]+|[A-Z]+)\d*$`)

// lastWord returns "text" for "buttonText", "button_text" and "text2".
func lastWord(name string) string {
	return strings.ToLower(strings.TrimRight(lastWordOfName().FindString(name), "0123456789"))
}

// setting returns what the site's settings say of a call.
func (o Options) setting(c call) generator.Component {
	for _, name := range []string{c.name, strings.TrimSuffix(c.name, path.Ext(c.name)), c.verb} {
		if rule, ok := o.Components[strings.ToLower(name)]; ok {
			return rule
		}
	}
	return generator.Component{}
}

// stock returns what is known of a call on any site of this generator. A component's
// name has a capital, so that <Highlight> is not taken for {{< highlight >}}.
func (o Options) stock(c call) generator.Component {
	if c.kind == elementCall || c.verb != "" {
		return generator.Component{}
	}
	name := c.name
	if c.kind == templateCall {
		name = strings.ToLower(name)
	}
	rule := o.Generator.Markup.Components[name]
	rule.Translate = slices.Concat(rule.Translate, commonLabels[name])
	switch {
	case steeringTags[name]:
		rule.Keep, rule.Body = []string{"*"}, generator.Prose
	case codeTemplates[name], codeComponents[name], name == codeFence, strings.HasSuffix(name, ".inline"):
		rule.Body = generator.Code
	case callouts[name]:
		rule.Body = generator.Prose
	}
	return rule
}

// bodyOf returns what a call encloses, or "" if only the look of that can tell.
func (o Options) bodyOf(c call) generator.Body { return cmp.Or(o.setting(c).Body, o.stock(c).Body) }

// names reports whether a list has a prop or, for a value in an expression, the prop that holds it.
func names(list []string, prop string) bool {
	outer, _, _ := strings.Cut(prop, ".")
	return slices.ContainsFunc(list, func(name string) bool { return strings.EqualFold(name, prop) || strings.EqualFold(name, outer) })
}

// A prop is a param that is prose.
type prop struct {
	param
	text Text
}

// propsOf returns the params of a call that are translated, and those that are kept
// although they read as sentences.
func (o Options) propsOf(c call) (props []prop, doubtful []param) {
	if len(c.params) == 0 || c.broken {
		return nil, nil
	}
	setting, stock := o.setting(c), o.stock(c)
	for _, p := range c.params {
		p.form.look = lookFor(c, p, setting, stock)
		switch {
		case p.form.look == unknownProp && readsAsSentence(p.form.value):
			doubtful = append(doubtful, p)
		case p.form.look.accepts(p.form.value):
			if text := fieldText(p.form.value); text.hasWords() {
				props = append(props, prop{p, text})
			}
		}
	}
	return props, doubtful
}

// lookFor returns what a param's value must look like to be translated.
func lookFor(c call, p param, setting, stock generator.Component) look {
	word, isPositional := lastWord(p.name), p.name[0] >= '0' && p.name[0] <= '9'
	named := unlessName
	if stock.Body == generator.Code {
		named = unlessFile
	}
	switch {
	case names(setting.Keep, p.name):
		return neverProse
	case names(setting.Translate, p.name):
		return anyText
	case slices.Contains(setting.Keep, "*"), names(stock.Keep, p.name):
		return neverProse
	case names(stock.Translate, p.name) && (!p.bare || !isPositional):
		return named
	case slices.Contains(stock.Keep, "*"), codeWords[word]:
		return neverProse
	case c.kind == elementCall:
		return lookForAttribute(c, strings.ToLower(p.name))
	case assigningTags[c.name], strings.HasPrefix(p.name, "data-"):
		return unknownProp
	case proseWords[word]:
		return named
	case isPositional && !p.bare:
		return ifSentence
	case strings.HasPrefix(p.name, "@"), strings.HasPrefix(p.name, "v-"), strings.HasPrefix(p.name, "#"): // Vue's code
		return neverProse
	}
	return unknownProp
}

func lookForAttribute(c call, name string) look {
	isButton := slices.ContainsFunc(c.params, func(p param) bool {
		return strings.EqualFold(p.name, "type") && buttonTypes[strings.ToLower(p.form.value)]
	})
	switch {
	case silentElements[strings.ToLower(c.name)]:
	case proseAttributes[name], name == "value" && isButton:
		return anyText
	case strings.HasPrefix(name, "data-"):
		return unknownProp
	}
	return neverProse
}

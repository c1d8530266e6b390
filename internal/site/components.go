package site

import (
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

type componentFile struct {
	Translate, Keep yamlfile.List
	Body            generator.Body
}

var (
	componentName = lazy.Regexp(`^[\pL\d_][\pL\d_./:-]*$`)
	propName      = lazy.Regexp(`^[\pL\d_$][\pL\d_$.:-]*$`)
)

func (p *parser) components() {
	p.s.Components = map[string]generator.Component{}
	for _, name := range p.doc.Keys("components") {
		written, where := p.Components[name], at("components", name)
		_, twice := p.s.Components[strings.ToLower(name)]
		switch {
		case !componentName().MatchString(name):
			p.refuse(where, `%q is not the name of a component; write the name alone, as in "LinkCard" or "figure"`, name)
		case twice:
			p.refuse(where, "the component %q is given twice, as letter case does not count; join the two", name)
		case written.Translate == nil && written.Keep == nil && written.Body == "":
			p.refuse(where, `nothing is said of the component %q; add "translate: [title]", "keep: [title]", "body: code" or "body: prose"`, name)
		}
		rule := generator.Component{Translate: written.Translate, Keep: written.Keep}
		if p.doc.Has("components", name, "body") {
			rule.Body = choose(p, "kind of body", written.Body, []generator.Body{generator.Code, generator.Prose}, at("components", name, "body"))
		}
		for _, prop := range written.Translate {
			p.checkProp(prop, at("components", name, "translate"))
			if slices.ContainsFunc(written.Keep, equalFoldTo(prop)) {
				p.refuse(at("components", name, "keep"), "%q is in both translate and keep; remove it from one", prop)
			}
		}
		for _, prop := range written.Keep {
			if prop != "*" {
				p.checkProp(prop, at("components", name, "keep"))
			}
		}
		if written.Translate != nil && len(written.Translate) == 0 {
			rule.Keep = []string{"*"}
		}
		p.s.Components[strings.ToLower(name)] = rule
	}
}

func (p *parser) checkProp(name string, where []string) {
	if !propName().MatchString(name) {
		p.refuse(where, "%q is not a prop; list names, or positions counted from 0, as in [title, 1]", name)
	}
}

// Reading differs whenever the same pages would be cut into other segments, or may be built otherwise.
func (s *Settings) Reading() string {
	summary := fmt.Sprintf("%d %s %s %#v %v", page.Version, s.Generator.Name, s.Project.Sum, s.Keys, s.Components)
	summary += string(s.rulesSum)
	for _, sec := range s.sections {
		summary += fmt.Sprintf(" %#v", sec.keys)
	}
	for _, r := range s.Regions {
		if r.From != "" || r.Include != nil || r.Exclude != nil {
			summary += fmt.Sprintf(" %q %q %q %q", r.Name, r.From, r.Include, r.Exclude)
		}
	}
	return string(disk.Sum([]byte(summary)))
}

package engine

import (
	"cmp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/signoff/signoff/internal/text/yamlfile"
)

// yamlValues is metadata, in which a list is kept with commas between.
type yamlValues map[string]yamlfile.List

func (v yamlValues) metadata() (values Metadata) {
	if len(v) > 0 {
		values = Metadata{}
	}
	for key, list := range v {
		values[key] = strings.Join(list, ",")
	}
	return values
}

type yamlField struct {
	Name     string        `yaml:"name"`
	Label    string        `yaml:"label"`
	Kind     string        `yaml:"kind"`
	Options  yamlfile.List `yaml:"options"`
	Required bool          `yaml:"required"`
}

func fields(written []yamlField) (all []Field) {
	for _, f := range written {
		implied := TextField
		if len(f.Options) > 0 {
			implied = ChoiceField
		}
		all = append(all, Field{f.Name, f.Label, cmp.Or(FieldKind(strings.ToLower(f.Kind)), implied), f.Options, f.Required})
	}
	return all
}

// yamlAssign may be written as its names alone.
type yamlAssign struct {
	To      yamlfile.List `yaml:"to"`
	From    string        `yaml:"from"`
	Chooser string        `yaml:"chooser"`
	Else    yamlfile.List `yaml:"else"`
	Need    string        `yaml:"need"`
}

func (a *yamlAssign) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind != yaml.MappingNode {
		return a.To.UnmarshalYAML(n)
	}
	type keys yamlAssign
	return yamlfile.Strict(n, (*keys)(a))
}

// yamlRoute may be written as its step alone.
type yamlRoute struct {
	To      string     `yaml:"to"`
	When    string     `yaml:"when"`
	Means   string     `yaml:"means"`
	Rejects *bool      `yaml:"rejects"`
	Set     yamlValues `yaml:"set"`
}

func (r *yamlRoute) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind != yaml.MappingNode {
		return yamlfile.Strict(n, &r.To)
	}
	type keys yamlRoute
	return yamlfile.Strict(n, (*keys)(r))
}

type yamlBranch struct {
	When string `yaml:"when"`
	To   string `yaml:"to"`
}

type yamlTimeout struct {
	After  yamlfile.Duration `yaml:"after"`
	Then   string            `yaml:"then"`
	To     yamlfile.List     `yaml:"to"`
	Route  string            `yaml:"route"`
	Remind yamlfile.Duration `yaml:"remind"`
}

type yamlWait struct {
	For    yamlfile.Duration `yaml:"for"`
	Until  string            `yaml:"until"`
	Signal string            `yaml:"signal"`
}

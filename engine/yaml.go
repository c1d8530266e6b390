package engine

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/signoff/signoff/internal/text/yamlfile"
)

// The ids of the nodes that a YAML model implies.
const (
	startID = "start"
	endID   = "end"
)

type yamlModel struct {
	Title       string        `yaml:"title"`
	Description string        `yaml:"description"`
	Inputs      []yamlField   `yaml:"inputs"`
	Defaults    yamlValues    `yaml:"defaults"`
	Stages      yamlfile.List `yaml:"stages"`
	Transient   bool          `yaml:"transient"`
	Tool        bool          `yaml:"tool"`
	Steps       []yamlStep    `yaml:"steps"`
}

// ParseModel reads and validates a model in YAML. Its name is the file's,
// without the extension. Errors name the file and line.
func ParseModel(file string, src []byte) (*Model, error) {
	var y yamlModel
	doc, err := yamlfile.Decode(file, src, &y)
	if err != nil {
		return nil, err
	}
	m := &Model{
		Name: strings.TrimSuffix(path.Base(file), path.Ext(file)), Title: y.Title, Description: y.Description, File: file,
		Inputs: fields(y.Inputs), Defaults: y.Defaults.metadata(), Stages: y.Stages, Transient: y.Transient, Tool: y.Tool,
	}
	switch fault := fieldsFault(m.Inputs); {
	case fault != "":
		return nil, doc.Errorf([]string{"inputs"}, "the model %s", fault)
	case len(y.Steps) == 0:
		return nil, doc.Errorf([]string{"steps"}, "the model has no steps; list them under \"steps\"")
	case len(y.Steps) > MaxNodes-2:
		return nil, doc.Errorf([]string{"steps"}, "the model has %d steps, and the limit is %d with its start and end; split it", len(y.Steps), MaxNodes)
	}
	m.Nodes = []Node{{ID: startID, Type: StartNode, Title: "Start"}}
	m.Transitions = []Transition{{From: startID, To: y.Steps[0].ID}}
	for i, step := range y.Steps {
		following := endID
		if i+1 < len(y.Steps) {
			following = y.Steps[i+1].ID
		}
		c := stepCompiler{step, m, doc, []string{"steps", strconv.Itoa(i)}, cmp.Or(step.Next, following)}
		if err := c.compile(); err != nil {
			return nil, err
		}
		if len(y.Stages) == 0 && step.Stage != "" && !slices.Contains(m.Stages, step.Stage) {
			m.Stages = append(m.Stages, step.Stage)
		}
	}
	m.Nodes = append(m.Nodes, Node{ID: endID, Type: EndNode, Title: "End"})
	if err := pairJoins(m, y.Steps); err != nil {
		return nil, err
	}
	if err := m.Validate(); err != nil {
		return nil, err
	}
	return m, nil
}

// pairJoins makes each join of the kind of the split that it names.
func pairJoins(m *Model, steps []yamlStep) error {
	for i, step := range steps {
		join := &m.Nodes[i+1]
		if join.Type != OrJoinNode {
			continue
		}
		switch split := m.Node(step.Join); {
		case split == nil || !slices.Contains([]NodeType{AndSplitNode, OrSplitNode, HumanNode}, split.Type):
			return m.Errorf(join.Line, "step %q joins %q, which is no step with parallel, split or routes; name one", join.ID, step.Join)
		case split.Type != AndSplitNode:
		case split.Join != endID:
			return m.Errorf(join.Line, "the branches of %q already meet at %q; keep one join", split.ID, split.Join)
		default:
			split.Join, join.Type = join.ID, AndJoinNode
		}
	}
	return nil
}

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

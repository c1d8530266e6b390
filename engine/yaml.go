package engine

import (
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/yamlfile"
)

// The ids of the nodes that a YAML model implies.
const (
	startID = "start"
	endID   = "end"
)

type yamlModel struct {
	Title       string     `yaml:"title"`
	Description string     `yaml:"description"`
	Steps       []yamlStep `yaml:"steps"`
}

type yamlStep struct {
	ID      string            `yaml:"id"`
	Title   string            `yaml:"title"`
	Next    string            `yaml:"next"`
	Run     string            `yaml:"run"`
	Command []string          `yaml:"command"`
	With    map[string]string `yaml:"with"`

	Assign *struct {
		To      yamlfile.List `yaml:"to"`
		Chooser string        `yaml:"chooser"`
	} `yaml:"assign"`
	Timeout *struct {
		After yamlfile.Duration `yaml:"after"`
		Then  string            `yaml:"then"`
		To    yamlfile.List     `yaml:"to"`
	} `yaml:"timeout"`
	Routes map[string]string `yaml:"routes"`

	Split []struct {
		When string `yaml:"when"`
		To   string `yaml:"to"`
	} `yaml:"split"`
}

// ParseModel reads and validates a model in YAML. Its name is the file's,
// without the extension. Errors name the file and line.
func ParseModel(file string, src []byte) (*Model, error) {
	var y yamlModel
	doc, err := yamlfile.Decode(file, src, &y)
	if err != nil {
		return nil, err
	}
	if len(y.Steps) == 0 {
		return nil, doc.Errorf([]string{"steps"}, "the model has no steps; list them under \"steps\"")
	}
	m := &Model{
		Name: strings.TrimSuffix(path.Base(file), path.Ext(file)), Title: y.Title, File: file,
		Nodes:       []Node{{ID: startID, Type: StartNode, Title: "Start"}},
		Transitions: []Transition{{From: startID, To: y.Steps[0].ID}},
	}
	for i, step := range y.Steps {
		following := endID
		if i+1 < len(y.Steps) {
			following = y.Steps[i+1].ID
		}
		c := stepCompiler{step, m, doc, []string{"steps", strconv.Itoa(i)}}
		if err := c.compile(following); err != nil {
			return nil, err
		}
	}
	m.Nodes = append(m.Nodes, Node{ID: endID, Type: EndNode, Title: "End"})
	if err := m.Validate(); err != nil {
		return nil, err
	}
	return m, nil
}

// A stepCompiler adds one step of a YAML file to its model.
type stepCompiler struct {
	yamlStep
	m    *Model
	doc  *yamlfile.Doc
	path []string
}

func (c stepCompiler) at(keys ...string) []string { return append(c.path[:2:2], keys...) }

func (c stepCompiler) link(t Transition, keys ...string) {
	t.From, t.Line = c.ID, c.doc.Line(c.at(keys...)...)
	c.m.Transitions = append(c.m.Transitions, t)
}

func (c stepCompiler) compile(following string) error {
	if c.Run == "" && len(c.Command) > 0 {
		c.Run = "command"
	}
	if err := c.check(); err != nil {
		return err
	}
	n := Node{ID: c.ID, Title: c.Title, Type: ProcessNode, Run: c.Run, Args: c.With, Command: c.Command, Line: c.doc.Line(c.path...)}
	if c.Assign != nil {
		n.Type, n.Assign = HumanNode, Assignment{To: c.Assign.To, Chooser: c.Assign.Chooser}
	}
	if c.Timeout != nil {
		n.Timeout = Timeout{After: time.Duration(c.Timeout.After), Then: Escalate, To: c.Timeout.To}
	}
	switch {
	case len(c.Split) > 0:
		n.Type = OrSplitNode
		for i, branch := range c.Split {
			c.link(Transition{To: branch.To, Rule: branch.When, Default: branch.When == ""}, "split", strconv.Itoa(i))
		}
	case len(c.Routes) > 0:
		for _, route := range c.doc.Keys(c.at("routes")...) {
			c.link(Transition{To: c.Routes[route], Route: strings.ToLower(route)}, "routes", route)
			if SoundsRejecting(route) {
				n.Rejects = append(n.Rejects, strings.ToLower(route))
			}
		}
	case c.Next != "":
		c.link(Transition{To: c.Next}, "next")
	default:
		c.link(Transition{To: following})
	}
	c.m.Nodes = append(c.m.Nodes, n)
	return nil
}

// check finds the keys that do not go together.
func (c stepCompiler) check() error {
	kinds := 0
	for _, has := range []bool{c.Run != "", c.Assign != nil, len(c.Split) > 0} {
		if has {
			kinds++
		}
	}
	switch {
	case c.ID == "":
		return c.doc.Errorf(c.path, "the step has no id; give it one")
	case c.ID == startID || c.ID == endID:
		return c.doc.Errorf(c.at("id"), "every model has a %q already; give the step another id", c.ID)
	case kinds != 1:
		return c.doc.Errorf(c.path, "step %q needs exactly one of run, assign and split", c.ID)
	case c.Assign == nil && (c.Timeout != nil || len(c.Routes) > 0):
		return c.doc.Errorf(c.path, "step %q has routes or a timeout, which only a step with assign can have", c.ID)
	case c.Next != "" && len(c.Routes)+len(c.Split) > 0:
		return c.doc.Errorf(c.at("next"), "step %q already says where it leads; remove next", c.ID)
	case c.Timeout != nil && !strings.EqualFold(c.Timeout.Then, string(Escalate)):
		return c.doc.Errorf(c.at("timeout", "then"), "unknown timeout action %q; write \"then: escalate\"", c.Timeout.Then)
	}
	return nil
}

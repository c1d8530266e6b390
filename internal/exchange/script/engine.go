package script

import (
	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
)

// Name is that of the step and the chooser which run a node's script.
const Name = "script"

// Pages ties scripts to an engine. It returns the path and properties of the
// page that an instance is about.
type Pages func(*store.Tx, engine.Instance) (page string, properties map[string]string, err error)

// Rule is for [engine.Options].
func (p Pages) Rule(tx *store.Tx, call engine.Call, rule string) (bool, error) {
	env, err := p.env(tx, call)
	if err != nil {
		return false, err
	}
	return Rule(rule, env)
}

// Register adds the step and the chooser called [Name].
func (p Pages) Register(e *engine.Engine) {
	e.RegisterChooser(engine.Chooser{Name: Name, Choose: func(tx *store.Tx, call engine.Call) ([]string, error) {
		env, err := p.env(tx, call)
		if err != nil {
			return nil, err
		}
		return Choose(call.Node.Script, env)
	}})
	e.RegisterStep(engine.Step{Name: Name, Record: func(tx *store.Tx, call engine.Call) (engine.Result, error) {
		call.Set = engine.Metadata{}
		env, err := p.env(tx, call)
		if err != nil {
			return engine.Result{}, err
		}
		return engine.Result{Set: call.Set}, Run(call.Node.Script, env)
	}})
}

func (p Pages) env(tx *store.Tx, call engine.Call) (Env, error) {
	page, properties, err := p(tx, call.Instance)
	return Env{
		Page: page, Properties: properties, Metadata: call.Instance.Metadata,
		Initiator: call.Instance.Initiator, Args: call.Node.Args, Changes: call.Set,
	}, err
}

// Check compiles every script of a model, and returns the first fault with its file and line.
func Check(m *engine.Model) error {
	for _, t := range m.Transitions {
		if t.Rule == "" {
			continue
		}
		if err := Compile(t.Rule); err != nil {
			return m.Errorf(t.Line, "the rule from %q to %q: %w", t.From, t.To, err)
		}
	}
	for _, n := range m.Nodes {
		if n.Script == "" {
			continue
		}
		if _, err := run(request{compileOnly, n.Script, Env{}}); err != nil {
			return m.Errorf(n.Line, "step %q: %w", n.ID, err)
		}
	}
	return nil
}

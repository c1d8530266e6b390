package site

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/signoff/signoff/internal/text/yamlfile"
)

type runnerFile struct {
	Workers     int
	Retries     int
	RetryDelay  yamlfile.Duration `yaml:"retry_delay"`
	StepTimeout yamlfile.Duration `yaml:"step_timeout"`
	MaxCPU      percent           `yaml:"max_cpu"`
	MaxMemory   percent           `yaml:"max_memory"`
	Cooldown    yamlfile.Duration
}

var defaultRunner = runnerFile{
	Workers:     4,
	Retries:     5,
	RetryDelay:  yamlfile.Duration(2 * time.Second),
	StepTimeout: yamlfile.Duration(10 * time.Minute),
	Cooldown:    yamlfile.Duration(5 * time.Second),
}

// percent is written 75 or 75%.
type percent int

func (p *percent) UnmarshalText(text []byte) error {
	n, err := strconv.Atoi(strings.TrimSpace(strings.TrimSuffix(string(text), "%")))
	if err != nil || n < 1 || n > 100 {
		return errors.New("expected a percentage from 1 to 100, such as 75; leave it out to have no limit")
	}
	*p = percent(n)
	return nil
}

func (p *parser) runner() {
	const maxWorkers = 1024
	r := p.Runner
	switch {
	case r.Workers < 1 || r.Workers > maxWorkers:
		p.refuse(at("runner", "workers"), `"workers" must be from 1 to %d`, maxWorkers)
	case r.Retries < 0:
		p.refuse(at("runner", "retries"), `"retries" must be 0 or more`)
	case r.StepTimeout == 0:
		p.refuse(at("runner", "step_timeout"), `"step_timeout" leaves a step no time; write one such as 10m`)
	case r.Cooldown == 0:
		p.refuse(at("runner", "cooldown"), `"cooldown" leaves the machine no time; write one such as 5s`)
	case p.Limits.Reviews < 0 || p.Limits.Characters < 0:
		p.refuse(at("limits"), "a limit cannot be negative; leave it out to have none")
	}
	p.s.Runner = Runner{
		Workers: r.Workers, Retries: r.Retries, RetryDelay: time.Duration(r.RetryDelay), StepTimeout: time.Duration(r.StepTimeout),
		MaxCPU: int(r.MaxCPU), MaxMemory: int(r.MaxMemory), Cooldown: time.Duration(r.Cooldown),
	}
	p.s.Limits, p.s.Keys = p.Limits, p.Keys
	p.s.PublishMaster, p.s.Branch = p.PublishMaster, strings.TrimPrefix(p.Branch, "refs/heads/")
}

// bindingFile is written as a step's name, or with keys.
type bindingFile Binding

func (b *bindingFile) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode {
		return yamlfile.Strict(n, &b.Step)
	}
	return yamlfile.Strict(n, (*Binding)(b))
}

func (p *parser) bindings() {
	p.s.Bindings = map[string]Binding{}
	for _, name := range p.doc.Keys("bindings") {
		b := Binding(p.Bindings[name])
		switch {
		case b.Step == "" && !isCommand(b.Command):
			p.refuse(at("bindings", name), `%q is bound to nothing; name a step, such as noop, or write "{command: [./step.sh]}"`, name)
		case b.Step != "" && b.Command != nil:
			p.refuse(at("bindings", name), "%q is bound to both a step and a command; keep one of them", name)
		}
		p.s.Bindings[name] = b
	}
}

func isCommand(args []string) bool { return len(args) > 0 && args[0] != "" }

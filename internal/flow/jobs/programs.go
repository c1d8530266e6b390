package jobs

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/exchange/vault"
)

// programs returns the site paths that a command of the settings or of a model
// names. Every argument counts, since the program may be an interpreter.
func (w *activeJob) programs() map[string]bool {
	var args []string
	for _, agent := range w.settings.Agents {
		args = slices.Concat(args, agent.Command, agent.After)
	}
	for _, translator := range w.settings.Translators {
		args = append(args, translator.Command...)
	}
	for _, binding := range w.settings.Bindings {
		args = append(args, binding.Command...)
	}
	for _, model := range w.Setup.Current().Models {
		for _, node := range model.Nodes {
			args = append(args, node.Command...)
		}
	}
	programs := map[string]bool{}
	for _, arg := range args {
		programs[path.Join("/", filepath.ToSlash(strings.TrimPrefix(arg, w.Root)))] = true
	}
	return programs
}

// commandRisk says how adding or replacing a file would change what the site runs, or
// returns "" if it would not. No review sees such a file, and it runs with the
// site's secrets in its environment.
func commandRisk(step vault.Step, programs map[string]bool) (string, error) {
	switch {
	case programs[step.Target]:
		return "one of the site's commands uses this file", nil
	case !isWorkflow(step.Target):
		return "", nil
	}
	src, err := step.File.Read()
	if err != nil {
		return "", err
	}
	if runsCommand(step.Target, src) {
		return "this model runs a command", nil
	}
	return "", nil
}

// runsCommand reports whether src is a YAML model with a command step. A
// command in an AEM model is never run.
func runsCommand(name string, src []byte) bool {
	model, err := engine.ParseModel(name, src)
	return err == nil && slices.ContainsFunc(model.Nodes, func(n engine.Node) bool { return len(n.Command) > 0 })
}

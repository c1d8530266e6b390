package jobs

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/packages"
	"github.com/signoff/signoff/internal/exchange/vault"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// checkPackage plans an install. Unless it is a dry run, it plans from a copy
// of the job's own, so that what was checked is what is installed.
func (w *activeJob) checkPackage(request desk.JobRequest) ([]*activeRow, error) {
	opened, err := packages.Open(request.Package)
	if err == nil && !request.DryRun {
		w.Package = "install-" + rand.Text() + ".zip"
		err = opened.Save(w.inStateDir(w.Package))
		opened.Close()
		if err == nil {
			opened, err = packages.Open(w.inStateDir(w.Package))
		}
	}
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	w.Source = packages.ID(opened.Properties)
	steps, err := vault.Plan(opened.Package, vault.Site{
		Read: func(path string) ([]byte, error) {
			data, _, err := w.folder.Read(path, vault.MaxFile)
			return data, err
		},
		Reserved: func(name string) bool { return !isWorkflow(name+"/") && w.settings.Reserved(name) },
	})
	if err != nil {
		return nil, fmt.Errorf("install %s: %w", path.Base(request.Package), err)
	}
	items := make([]*activeRow, len(steps))
	programs := w.programs()
	for i, step := range steps {
		shown := desk.JobRow{Page: cmp.Or(step.Target, step.File.Path), Result: desk.RowSkipped, Detail: stepDetails[step.Action]}
		items[i] = &activeRow{row: row{JobRow: shown, Entry: step.File.Path, Adds: step.Action == vault.Add}}
		if step.Action != vault.Add && step.Action != vault.Replace {
			continue
		}
		items[i].Result = desk.RowPending
		risk, err := commandRisk(step, programs)
		if err != nil {
			return nil, fmt.Errorf("install %s: %w", path.Base(request.Package), err)
		}
		if risk != "" && !request.AllowCommands {
			items[i].Result, items[i].Detail = desk.RowFailed, risk+"; read it in the package, then install with --allow-commands"
		}
	}
	w.sortForWriting(items)
	for i, it := range items {
		it.Row = i + 1
	}
	return items, nil
}

var stepDetails = map[vault.Action]string{
	vault.Add:     "added",
	vault.Replace: "replaced",
	vault.Same:    "it has those bytes already",
	vault.Kept:    "kept, as its filter merges",
	vault.Outside: "outside the package's filters",
	vault.Skipped: "an AEM node that is no file",
}

// sortForWriting puts pages after what they need, and each master after its
// copies: a watcher that saw it first would make copies of its own.
func (w *activeJob) sortForWriting(items []*activeRow) {
	keys := map[*activeRow]string{} // empty for a file that is no page
	for _, it := range items {
		place, family := ledger.Locate(w.settings, it.Page)
		keys[it] = family
		if family != "" && place.Role == site.Master {
			keys[it] += "\x00" // which sorts right after its family's name
		}
	}
	slices.SortStableFunc(items, func(a, b *activeRow) int { return strings.Compare(keys[a], keys[b]) })
}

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
	// Only a YAML model counts: a command in an AEM model is never run.
	model, invalid := engine.ParseModel(step.Target, src)
	if invalid == nil && slices.ContainsFunc(model.Nodes, func(n engine.Node) bool { return len(n.Command) > 0 }) {
		return "this model runs a command", nil
	}
	return "", nil
}

package jobs

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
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
	"github.com/signoff/signoff/internal/site/detect"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/termsafe"
	"github.com/signoff/signoff/watcher"
)

// checkPackage plans an install. Unless it is a dry run, it plans from a copy
// of the job's own, so that what was checked is what is installed.
func (w *activeJob) checkPackage(request desk.JobRequest) ([]*activeRow, error) {
	opened, err := packages.Open(request.Package)
	if err != nil {
		return nil, err
	}
	w.Source = packages.ID(opened.Properties)
	if !request.DryRun {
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
	steps, err := vault.Plan(opened.Package, w.destination())
	if err == nil && !request.DryRun && !slices.ContainsFunc(steps, vault.Step.Satisfies) {
		err = explainNothing(steps)
	}
	if err != nil {
		return nil, fmt.Errorf("install %s: %w", path.Base(request.Package), err)
	}
	items := make([]*activeRow, len(steps))
	programs := w.programs()
	_, isBlank := detect.IsBlank(w.Root)
	for i, step := range steps {
		items[i] = w.rowOf(step, isBlank)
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

// destination describes the site to a package.
func (w *activeJob) destination() vault.Site {
	return vault.Site{
		Mount: vault.MountOf(w.settings), Find: packages.Finder(w.folder), IsPage: w.isPage,
		Reserved: func(name string) bool { return !isWorkflow(name+"/") && w.settings.Reserved(name) },
		IsEmpty: func() bool {
			files, err := watcher.Tree{Root: w.Root, Dirs: w.settings.Dirs(), Files: w.settings.Files(), Skip: w.settings.Skip}.Walk()
			return (err == nil || errors.Is(err, fs.ErrNotExist)) && !slices.ContainsFunc(files, func(f watcher.File) bool { return w.isPage(f.Path) })
		},
	}
}

// rowOf describes a step. isBlank says that the site has no layout of its own yet, and is to get one from what is installed.
func (w *activeJob) rowOf(step vault.Step, isBlank bool) *activeRow {
	it := &activeRow{row: row{JobRow: describeStep(step), Entry: step.File.Path, Node: step.Node, Adds: step.Action == vault.Add}}
	switch {
	case step.Action == vault.Unreadable:
		it.Result, it.failsAlone = desk.RowFailed, true
	case step.Action != vault.Add && step.Action != vault.Replace, !step.Page, strings.HasPrefix(step.File.Path, "/conf/"): // a template is made of pages too
	case isBlank:
	case !w.settings.HasNodes():
		it.Detail += "; no review sees it until the layout has AEM's pages, so add a section for them to " + site.File + ", or move that away and run \"signoff init\""
	case !w.isPage(it.Page) && !w.settings.IsContent(it.Page):
		it.Detail += "; it is outside the layout, so no review sees it"
	}
	return it
}

func describeStep(step vault.Step) desk.JobRow {
	return desk.JobRow{Page: cmp.Or(step.Target, step.File.Path), Result: desk.RowSkipped, Detail: cmp.Or(step.Fault, stepDetails[step.Action])}
}

var stepDetails = map[vault.Action]string{
	vault.Add:        "added",
	vault.Replace:    "replaced",
	vault.Same:       "it has those bytes already",
	vault.Kept:       "kept, as its filter merges or leaves out what differs",
	vault.Gone:       "the package removes it, and the site does not have it",
	vault.Outside:    "outside the package's filters",
	vault.Stub:       "an ancestor or an empty node, which only holds a place",
	vault.Skipped:    "an AEM node that is no file",
	vault.NoLayout:   "an AEM page, and the layout in " + site.File + " has none; install it in an empty site, or add a section for it",
	vault.SecondForm: "the package also has this model as AEM runs it",
	vault.Security:   "AEM's users or access rights, which signoff does not keep",
	vault.Subpackage: "a package within the package; unzip it, and install that",
	vault.Removal:    `the package removes it, and an install deletes nothing; "signoff delete" does`,
}

// explainNothing is the error for a package that would bring the site nothing, with a count for each cause.
func explainNothing(steps []vault.Step) error {
	if len(steps) == 0 {
		return errors.New("it has no files below jcr_root")
	}
	causes := InstallNotes(lists.Map(steps, describeStep))
	return fmt.Errorf("nothing in it can be installed, so nothing was changed\n%s", strings.Join(causes, "\n"))
}

// InstallNotes has a line for each cause for which an install did not simply write files, with their number.
func InstallNotes(rows []desk.JobRow) (lines []string) {
	counts := map[string]int{stepDetails[vault.Add]: 1, stepDetails[vault.Replace]: 1}
	var firsts []desk.JobRow
	for _, row := range rows {
		if counts[row.Detail] == 0 {
			firsts = append(firsts, row)
		}
		counts[row.Detail]++
	}
	for _, row := range firsts {
		files := row.Page
		if n := counts[row.Detail]; n > 1 {
			files = fmt.Sprintf("%d files, such as %s", n, row.Page)
		}
		if row.Result == desk.RowSkipped || row.Result == desk.RowFailed {
			files = "Passed over " + files
		}
		lines = append(lines, termsafe.Line(files+": "+row.Detail))
	}
	return lines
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

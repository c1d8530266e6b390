package jobs

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"path"
	"slices"
	"strings"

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
			data, _, err := w.folder.Read(path, maxFile)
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

package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/packages"
	"github.com/signoff/signoff/internal/exchange/vault"
	"github.com/signoff/signoff/internal/flow/jobs"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/cells"
	"github.com/signoff/signoff/internal/text/plural"
)

func (a *app) packages() *cobra.Command {
	cmd := commandGroup("package", "Build, keep and install content packages")
	cmd.Long = "Content packages are FileVault zips. A PACKAGE in the library is NAME, or if need be GROUP:NAME:VERSION."
	cmd.Example = "  signoff package build sale " + exampleMaster + " --references -o sale.zip\n  signoff package install sale.zip --dry-run"
	cmd.AddCommand(a.buildPackage(), a.installPackage(), a.uploadPackage(), a.downloadPackage(), a.listPackages(), a.deletePackage())
	return cmd
}

// atLibrary is run for a command on the packages, which is an admin's if it changes them.
func (a *app) atLibrary(changes bool, work func(library packages.Library, args []string) error) runFunc {
	return a.atDesk(func(ctx context.Context, d desk.Desk, args []string) error {
		o, err := d.Overview(ctx, "")
		if err != nil {
			return err
		}
		if changes && !o.Admin {
			return fmt.Errorf("only an admin may change the packages, and %s is not one; use --as with an admin's name", o.Person)
		}
		return work(packages.Library{Root: o.Site}, args)
	})
}

func (a *app) buildPackage() *cobra.Command {
	var r packages.Recipe
	var output, listFile string
	cmd := newCommand("build NAME [PAGE...]", takes(1, many), "Build a package from pages, files and folders, and keep it in the library",
		"package build sale "+exampleMaster+" --references -o sale.zip", "package build offers --list offers.xlsx")
	mode := addChoiceFlag(cmd, "mode", "whether an install replaces files that the site has, or merges and keeps them", vault.ReplaceMode, vault.MergeMode)
	cmd.RunE = a.atLibrary(true, func(library packages.Library, args []string) error {
		rows, _, err := a.readPaths(args[1:], listFile, false)
		if err == nil && output != "" {
			err = a.mayWrite(output, packageFile)
		}
		if err != nil {
			return err
		}
		settings, err := site.Load(library.Root)
		if err != nil {
			return err
		}
		for _, row := range rows {
			r.Paths = append(r.Paths, row.Page)
		}
		r.Name, r.Mode, r.CreatedBy, r.Created = args[0], vault.Mode(mode.value), a.caller().Person, time.Now()
		var packed atomic.Pointer[gauge]
		packed.Store(&gauge{text: "finding the files"})
		stop := a.progress(cmd.Context(), func(context.Context) gauge { return *packed.Load() })
		built, err := library.Build(cmd.Context(), settings, r, func(done, total int) {
			packed.Store(&gauge{done, total, fmt.Sprintf("%d of %d packed", done, total)})
		})
		stop()
		if err == nil && output != "" {
			_, err = copyFile(built.File, output)
			built.File = output
		}
		if err != nil {
			return err
		}
		for _, b := range built.Broken {
			a.warn("%s:%d: %s", b.Page[1:], b.Line, cmp.Or(b.Cause, "broken reference to "+b.Target))
		}
		return report(a, built, func() {
			a.printLine("Built %s with %s (%s): %s", built.ID, plural.Count(built.Files, "file"), byteSize(built.Bytes), built.File)
		})
	})
	flags := cmd.Flags()
	flags.StringVar(&listFile, "list", "", "read the paths from this `file`: text, CSV or .xlsx")
	flags.BoolVar(&r.Children, "children", false, "with all that is below each folder or page")
	flags.BoolVar(&r.References, "references", false, "with every image, page, fragment and template that they refer to, directly or not")
	flags.StringVar(&r.Group, "group", "my_packages", "the package's `group`")
	flags.StringVar(&r.Version, "version", "", "its `version`")
	flags.StringVar(&r.Description, "description", "", "a `text` about it")
	flags.StringVarP(&output, "output", "o", "", "write it to this `file` as well")
	return cmd
}

func (a *app) installPackage() *cobra.Command {
	r := desk.JobRequest{Kind: desk.InstallJob}
	cmd := newCommand("install FILE|PACKAGE", takes(1, 1), "Write a package's files into the site; its pages go through review",
		"package install sale.zip --dry-run", "package install sale")
	cmd.RunE = a.atDesk(func(ctx context.Context, d desk.Desk, args []string) error {
		name, err := a.findExisting(args[0])
		if info, absent := os.Stat(name); (absent != nil || info.IsDir()) && !strings.EqualFold(filepath.Ext(args[0]), ".zip") {
			var entry packages.Entry
			entry, err = packages.Library{Root: a.dir}.Find(args[0])
			name = entry.File
		}
		if err != nil {
			return err
		}
		if r.Package, err = filepath.Abs(name); err != nil {
			return err
		}
		err = a.runJob(ctx, d, r, true)
		if !r.DryRun && (err == nil || errors.Is(err, errReported)) { // one page that cannot be read fails the job, and the others are there
			err = cmp.Or(err, a.initAfterInstall())
		}
		if err != nil || r.DryRun {
			return err
		}
		status, err := d.Status(ctx)
		for _, problem := range status.Problems {
			if strings.HasPrefix(problem, site.WorkflowsDir+"/") {
				a.warn("warning: %s", problem)
			}
		}
		return err
	})
	cmd.Flags().BoolVar(&r.AllowCommands, "allow-commands", false, "also install models that run commands, and files that the site's commands use")
	cmd.Flags().BoolVar(&r.DryRun, "dry-run", false, "say what would become of each file, and change nothing")
	return cmd
}

// warnOfInstall says what an install passed over, by cause. It says nothing of any other job.
func (a *app) warnOfInstall(job desk.JobReport) {
	if job.Kind != desk.InstallJob {
		return
	}
	for _, line := range jobs.InstallNotes(job.Rows) {
		a.warn("%s", line)
	}
}

func (a *app) uploadPackage() *cobra.Command {
	var force bool
	cmd := newCommand("upload FILE", takes(1, 1), "Check a package and keep it in the library", "package upload sale.zip")
	cmd.RunE = a.atLibrary(true, func(library packages.Library, args []string) error {
		name, err := a.findExisting(args[0])
		if err != nil {
			return err
		}
		entry, err := library.Add(name, force)
		if err != nil {
			return err
		}
		return report(a, entry, func() { a.printLine("Uploaded %s, with %s.", entry.ID, plural.Count(entry.Files, "file")) })
	})
	cmd.Flags().BoolVar(&force, "force", false, "replace a package of the same group, name and version")
	return cmd
}

func (a *app) downloadPackage() *cobra.Command {
	var output string
	cmd := newCommand("download PACKAGE", takes(1, 1), "Copy a package out of the library", "package download sale -o sale.zip")
	cmd.RunE = a.atLibrary(false, func(library packages.Library, args []string) error {
		entry, err := library.Find(args[0])
		if err != nil {
			return err
		}
		if _, err := os.Lstat(entry.FileName()); err == nil && output == "" {
			return fmt.Errorf("%s is there already; name the file with -o", entry.FileName())
		}
		output = cmp.Or(output, entry.FileName())
		if err := a.mayWrite(output, packageFile); err != nil {
			return err
		}
		return a.copyAndReport(entry.File, output)
	})
	cmd.Flags().StringVarP(&output, "output", "o", "", "the `file` to write (default NAME-VERSION.zip)")
	return cmd
}

func (a *app) listPackages() *cobra.Command {
	cmd := newCommand("list", takes(0, 0), "List the packages in the library", "package list")
	cmd.RunE = a.atLibrary(false, func(library packages.Library, _ []string) error {
		entries, err := library.List()
		if err != nil {
			return err
		}
		return list(a, entries, "The library has no packages.", "PACKAGE FILES SIZE CREATED BY DESCRIPTION", func(e packages.Entry) []string {
			if columns(a.out) > 0 {
				e.Description = cells.Cut(e.Description, 50)
			}
			return []string{e.ID, strconv.Itoa(e.Files), byteSize(e.Bytes), a.clock(e.Created), e.CreatedBy, cmp.Or(e.Fault, e.Description)}
		})
	})
	return cmd
}

func (a *app) deletePackage() *cobra.Command {
	cmd := newCommand("delete PACKAGE", takes(1, 1), "Remove a package from the library; what it installed stays", "package delete sale")
	cmd.RunE = a.atLibrary(true, func(library packages.Library, args []string) error {
		entry, err := library.Find(args[0])
		if err == nil {
			err = library.Delete(entry)
		}
		if err != nil {
			return err
		}
		return report(a, entry, func() { a.printLine("Deleted %s.", entry.ID) })
	})
	return cmd
}

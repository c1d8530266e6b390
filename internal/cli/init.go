package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/cli/scaffold"
	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/flow/intake"
	"github.com/signoff/signoff/internal/host"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/setup/starter"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/site/detect"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/sys/git"
	"github.com/signoff/signoff/internal/text/yamlfile"
	"github.com/signoff/signoff/sampledata"
)

// An initReport says what init did, and what is left to do.
type initReport struct {
	Found    []string `json:"found"`
	Written  []string `json:"written"`
	Warnings []string `json:"warnings"`
	Next     []string `json:"next"`
}

func (a *app) init() *cobra.Command {
	var sample bool
	cmd := newCommand("init", takes(0, 0), "Write the settings and workflows that a site lacks", "init", "-C sample init --sample")
	cmd.Long = "Proposes settings from the folders that are there, and writes the starter workflows. It changes no page. Of the files that exist, it replaces only the settings that it wrote for a site with no pages, if nobody has edited them."
	cmd.RunE = a.run(func(context.Context, []string) error {
		write := writeSettings
		if sample {
			write = func(dir string) (initReport, error) { return writeSample(dir, sampledata.Write) }
		}
		r, err := write(a.dir)
		if err != nil {
			return err
		}
		return report(a, r, func() { r.print(a.printLine) })
	})
	cmd.Flags().BoolVar(&sample, "sample", false, "write the sample site")
	return cmd
}

func (r initReport) print(printLine lineWriter) {
	printLine.section("Found", r.Found)
	printLine.section("Wrote", r.Written)
	printLine.section("Still to set or check", r.Warnings)
	printLine.section("Next", r.Next)
}

// A lineWriter writes a line to the output, or among the warnings.
type lineWriter func(format string, args ...any)

func (printLine lineWriter) section(title string, lines []string) {
	if len(lines) > 0 {
		printLine("%s:", title)
	}
	for _, line := range lines {
		printLine("  %s", line)
	}
}

// initAfterInstall proposes settings for the pages that a package has brought, if those of the empty site are still in force.
func (a *app) initAfterInstall() error {
	if _, isBlank := detect.IsBlank(a.dir); !isBlank {
		return nil
	}
	r, err := writeSettings(a.dir)
	if err == nil && len(r.Found) > 0 {
		r.print(a.warn)
	}
	return err
}

func lacksSettings(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, site.File))
	return errors.Is(err, fs.ErrNotExist)
}

func writeSettings(dir string) (r initReport, err error) {
	file, write, admin := filepath.Join(dir, site.File), disk.WriteNew, account()
	old, _ := site.Source(dir) // loading the settings says why they cannot be read
	if !lacksSettings(dir) {
		first, isBlank := detect.IsBlank(dir)
		if !isBlank {
			return r.finish(dir)
		}
		write, admin = disk.Write, first
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return r, err
	}
	var checkout git.State
	if repo := git.Open(dir); repo != nil {
		checkout, _ = repo.State() // with no branch known, none is proposed
	}
	proposal, err := detect.Propose(dir, admin, checkout.Branch)
	if err != nil {
		return r, err
	}
	if bytes.Equal(proposal.Settings, old) {
		return r.finish(dir)
	}
	if err := write(file, 0o666, disk.Bytes(proposal.Settings)); err != nil {
		return r, err
	}
	r.Found, r.Warnings, r.Written = proposal.Found, proposal.Warnings, []string{site.File}
	return r.finish(dir)
}

func writeSample(dir string, write func(dir string) error) (r initReport, err error) {
	fresh, file := lacksSettings(dir), filepath.Join(dir, site.File)
	if err := write(dir); err != nil {
		return r, err
	}
	if fresh {
		r.Written = []string{site.File, "content/, memory/ (the sample site)"}
		src, err := os.ReadFile(file)
		if err == nil {
			src = bytes.Replace(src, []byte("admins: [ops]"), []byte("admins: [ops, "+strconv.Quote(account())+"]"), 1)
			err = disk.Write(file, 0o666, disk.Bytes(src))
		}
		if err != nil {
			return r, err
		}
	}
	return r.finish(dir)
}

// finish writes the workflows, and says what to do next.
func (r initReport) finish(dir string) (initReport, error) {
	settings, err := site.Load(dir)
	if err != nil {
		return r, err
	}
	recorded, err := beginRecord(dir)
	if err != nil {
		return r, err
	}
	workflows, err := starter.Write(dir)
	if err != nil {
		return r, err
	}
	r.Found, r.Written = append([]string{}, r.Found...), append([]string{}, slices.Concat(r.Written, workflows, recorded)...)
	r.Warnings = append([]string{}, slices.Concat(r.Warnings, settings.Warnings())...)
	r.Next = []string{"signoff check     after you edit " + site.File}
	if len(settings.Regions) == 0 {
		r.Next = append(r.Next, "signoff sync      once it names a region, and the master has a page", "signoff demo      to try a sample site first")
		return r, nil
	}
	_, ran := os.Stat(filepath.Join(dir, site.StateDir))
	if (ran != nil || len(r.Found) > 0) && intake.HasCopies(dir, settings) {
		r.Next = append(r.Next,
			"signoff adopt     to accept the regional pages that are there as live",
			"signoff rollout   to make the missing ones (--dry-run shows the cost)")
	} else {
		r.Next = append(r.Next, "signoff sync      to roll the master out (--dry-run shows the cost)")
	}
	reviewer := "PERSON"
	if people := settings.Members(settings.Approvers(settings.Regions[0].Name, "")); len(people) > 0 {
		reviewer = people[0]
	}
	r.Next = append(r.Next, "signoff --as "+reviewer+"  to open an approver's inbox")
	return r, nil
}

// beginRecord gives a site that signoff has never set up its empty record of approvals, and returns what it wrote.
func beginRecord(dir string) (written []string, err error) {
	if _, err := os.Lstat(filepath.Join(dir, record.Dir)); err == nil || starter.IsWritten(dir) {
		return nil, nil
	}
	folder, err := disk.Open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return []string{record.Dir + "/ (what is approved; commit it)"}, record.Begin(folder)
}

func (a *app) scaffold() *cobra.Command {
	var model string
	cmd := newCommand("new KIND NAME", takes(2, 2), "Write a working, commented model, launcher, step or tool",
		"new model legal-review", "new launcher legal-review", "new step push-to-cdn", "new tool clear-cache")
	cmd.ValidArgs = scaffold.Kinds()
	cmd.RunE = a.run(func(_ context.Context, args []string) error {
		kind, name := args[0], args[1]
		if !slices.Contains(scaffold.Kinds(), kind) {
			return newUsageError("new cannot write a " + kind + "; " + yamlfile.Suggest(kind, scaffold.Kinds()))
		}
		config, err := setup.Read(a.dir, host.Catalogue())
		if err != nil {
			return err
		}
		if kind == "launcher" {
			if m := config.Models[name]; model == "" && m != nil && !m.Tool {
				model = name
			}
			model = cmp.Or(model, "regional-campaign-approval")
			if _, err := config.Model(model); err != nil {
				return err
			}
		}
		files, err := scaffold.Write(a.dir, kind, name, model)
		if err != nil {
			return err
		}
		return list(a, files, "", "WROTE", func(file string) []string { return []string{file} })
	})
	cmd.Flags().StringVar(&model, "model", "", "the `model` that a launcher starts (default: the one of its name, else regional-campaign-approval)")
	return cmd
}

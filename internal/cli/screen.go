package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/cli/demo"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/host"
	"github.com/signoff/signoff/sampledata"
	"github.com/signoff/signoff/tui"
)

func (a *app) needTerminal() error {
	if columns(a.out) == 0 {
		return errors.New(`the inbox needs a terminal; in a script, use "signoff sync" and "signoff inbox"`)
	}
	return nil
}

func (a *app) inboxScreen(ctx context.Context, _ []string) error {
	if err := a.needTerminal(); err != nil {
		return err
	}
	return a.open(ctx, host.Options{Run: true, AwaitAdoption: true}, func(site *host.Site) error { return a.runScreen(ctx, site.Desk(a.caller()), nil) })
}

func (a *app) runScreen(ctx context.Context, d desk.Desk, sample *tui.Demo) error {
	editor := strings.Fields(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR")))
	return tui.Run(ctx, d, tui.Options{Input: a.in, Output: a.out, Editor: editor, Demo: sample})
}

func (a *app) demo() *cobra.Command {
	var opts demo.Options
	cmd := newCommand("demo [DIR]", takes(0, 1), "Open the inbox on a sample site", "demo", "demo --play", "demo ./sample --as ja1")
	cmd.Long = "Writes the sample site, to a temporary folder by default, and opens the inbox on it as the French approver. " +
		"The author and the other regions' approvers are played. A folder that holds an earlier demo carries on."
	cmd.RunE = a.run(func(ctx context.Context, args []string) (err error) {
		if err := a.needTerminal(); err != nil {
			return err
		}
		opts.Visitor = cmp.Or(strings.TrimSpace(a.person), sampledata.People()[0].Handle)
		if opts.Play && sampledata.RegionOf(opts.Visitor) == "" {
			return newUsageError("--play plays a region's approver, and " + opts.Visitor + " is none; leave out --as, or give one such as de1")
		}
		if len(args) > 0 {
			a.dir = args[0]
		} else if a.dir, err = os.MkdirTemp("", "signoff-demo-"); err != nil {
			return err
		}
		if _, err := writeSample(a.dir, sampledata.WriteEmpty); err != nil {
			return err
		}
		opts.Dir = a.dir
		play := demo.New(opts)
		return a.open(ctx, host.Options{Run: true, TranslationTime: play.TranslationTime}, func(site *host.Site) error {
			as := func(person string) desk.Desk { return site.Desk(desk.Caller{Person: person, Account: account()}) }
			screen, stop := play.Start(ctx, as)
			defer stop()
			err := a.runScreen(ctx, as(opts.Visitor), screen)
			a.warn("The demo site stays in %s; \"signoff demo %[1]s\" takes it up again.", site.Root)
			return err
		})
	})
	cmd.Flags().BoolVar(&opts.Play, "play", false, "play your part too, narrated, until you press a key")
	cmd.Flags().IntVar(&opts.Speed, "speed", 1, "how many `times` faster than people the demo acts")
	_ = cmd.Flags().MarkHidden("speed") // the flag is there
	return cmd
}

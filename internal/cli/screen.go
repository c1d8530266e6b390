package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/host"
	"github.com/signoff/signoff/internal/text/plural"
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
	return a.open(ctx, host.Options{Run: true}, func(site *host.Site) error { return a.runScreen(ctx, site.Desk(a.caller()), nil) })
}

func (a *app) runScreen(ctx context.Context, d desk.Desk, demo *tui.Demo) error {
	editor := strings.Fields(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR")))
	return tui.Run(ctx, d, tui.Options{Input: a.in, Output: a.out, Editor: editor, Demo: demo})
}

func (a *app) demo() *cobra.Command {
	cmd := newCommand("demo [DIR]", takes(0, 1), "Open the inbox on a sample site", "demo", "demo ./sample --as ja1")
	cmd.Long = "Writes the sample site, to a temporary folder by default, and opens the inbox on it as the French approver."
	cmd.RunE = a.run(func(ctx context.Context, args []string) (err error) {
		if err := a.needTerminal(); err != nil {
			return err
		}
		if len(args) > 0 {
			a.dir = args[0]
		} else if a.dir, err = os.MkdirTemp("", "signoff-demo-"); err != nil {
			return err
		}
		if _, err := writeSample(a.dir); err != nil {
			return err
		}
		return a.open(ctx, host.Options{Run: true}, func(site *host.Site) error {
			demo := newDemo(site)
			person := cmp.Or(a.person, demo.People[0].Handle)
			if first := demo.People[0]; person == first.Handle {
				demo.Welcome = "You are " + first.Role + ". Pages with ✗ or ! may have a mistake."
			}
			err := a.runScreen(ctx, site.Desk(desk.Caller{Person: person, Account: account()}), demo)
			a.warn("The demo site stays in %s; \"signoff demo %[1]s\" takes it up again.", site.Root)
			return err
		})
	})
	return cmd
}

// newDemo lets the visitor be anyone, and play the author and marketing by writing real files.
func newDemo(site *host.Site) *tui.Demo {
	as := func(person string) desk.Desk { return site.Desk(desk.Caller{Person: person, Account: account()}) }
	demo := &tui.Demo{As: func(person string) tui.Desk { return as(person) }}
	for _, p := range sampledata.People() {
		demo.People = append(demo.People, tui.Persona{Handle: p.Handle, Role: p.Role})
	}
	demo.Acts = []tui.Act{
		{Key: "F", Help: "the author fixes rejected pages", Run: func(ctx context.Context) (string, error) {
			rejected, err := as(account()).Pages(ctx, desk.PageQuery{Status: desk.Rejected})
			if err != nil || len(rejected) == 0 {
				return "The author has nothing to fix: reject a page first.", err
			}
			var what string
			for _, p := range rejected {
				if what, err = sampledata.Fix(site.Root, p.Page); err != nil {
					return "", err
				}
			}
			if len(rejected) > 1 {
				what = "fixed " + plural.Count(len(rejected), "rejected page")
			}
			return "The author " + what + ".", nil
		}},
		{Key: "N", Help: "marketing pushes next week's campaign", Run: func(context.Context) (string, error) {
			what, err := sampledata.PushCampaign(site.Root)
			return "Marketing " + what + ".", err
		}},
	}
	return demo
}

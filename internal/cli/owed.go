package cli

import (
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/plural"
)

func (a *app) owed() *cobra.Command {
	var region string
	cmd := newCommand("owed", takes(0, 0), "List what agencies have not returned, and when it is due", "owed", "owed --region fr")
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, _ []string) ([]desk.Owed, error) {
		return d.Owed(ctx, region)
	}, func(all []desk.Owed) error {
		const none, wideEnough = "No agency owes anything.", 120
		if width := columns(a.out); width > 0 && width < wideEnough {
			return list(a, all, none, "AGENCY PAGE WORDS DUE STATE", func(o desk.Owed) []string {
				return []string{o.Translator, o.Page, strconv.Itoa(o.Words), a.clock(&o.Due), o.State()}
			})
		}
		return list(a, all, none, "AGENCY PAGE UNITS WORDS SINCE DUE STATE FILE", func(o desk.Owed) []string {
			return []string{o.Translator, o.Page, strconv.Itoa(o.Units), strconv.Itoa(o.Words), a.clock(&o.Since), a.clock(&o.Due), o.State(), strings.Join(o.Files, ",")}
		})
	})
	cmd.Flags().StringVar(&region, "region", "", "only this `region`")
	return cmd
}

// warnOfLateAgencies is for after a launch has moved, since a job that has been sent keeps its due date.
func (a *app) warnOfLateAgencies(ctx context.Context, d desk.Desk) {
	all, _ := d.Owed(ctx, "") // the move stands
	if late := lists.Filter(all, func(o desk.Owed) bool { return o.AfterLaunch }); len(late) > 0 {
		a.warn(`An agency's due date for %s is after the time to go live; ask for it sooner. "signoff owed" has the list.`, plural.Count(len(late), "page"))
	}
}

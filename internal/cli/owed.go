package cli

import (
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/desk"
)

func (a *app) owed() *cobra.Command {
	var region string
	cmd := newCommand("owed", takes(0, 0), "List what agencies have not returned, since when, and when it is due", "owed", "owed --region fr")
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, _ []string) ([]desk.Owed, error) {
		return d.Owed(ctx, region)
	}, func(all []desk.Owed) error {
		return list(a, all, "No agency owes anything.", "AGENCY PAGE UNITS WORDS SINCE DUE STATE FILE", func(o desk.Owed) []string {
			return []string{o.Translator, o.Page, strconv.Itoa(o.Units), strconv.Itoa(o.Words), a.clock(&o.Since), a.clock(&o.Due), o.State(), strings.Join(o.Files, ",")}
		})
	})
	cmd.Flags().StringVar(&region, "region", "", "only this `region`")
	return cmd
}

package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/cli/scaffold"
	"github.com/signoff/signoff/internal/host"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

func (a *app) scaffold() *cobra.Command {
	var model string
	cmd := &cobra.Command{
		Use:       "new KIND NAME",
		Short:     "Write a working, commented model, launcher, step or tool",
		Example:   "  signoff new model legal-review\n  signoff new launcher legal-review\n  signoff new step push-to-cdn\n  signoff new tool clear-cache",
		Args:      takes(2, 2),
		ValidArgs: scaffold.Kinds(),
		RunE: a.run(func(_ context.Context, args []string) error {
			kind, name := args[0], args[1]
			if !slices.Contains(scaffold.Kinds(), kind) {
				return misuse("new cannot write a " + kind + "; " + yamlfile.Suggest(kind, scaffold.Kinds()))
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
		}),
	}
	cmd.Flags().StringVar(&model, "model", "", "the `model` that a launcher starts (default: the one of its name, else regional-campaign-approval)")
	return cmd
}

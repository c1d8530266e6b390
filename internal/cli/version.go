package cli

import (
	"context"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// release is set by the linker in a packaged build.
var release string

// Version names the release, or the commit of a build from source.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); release == "" && ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return release
}

func (a *app) version() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Example: "  signoff version", Args: takes(0, 0),
		RunE: a.run(func(context.Context, []string) error {
			result := struct {
				Version string `json:"version"`
			}{Version()}
			return report(a, result, func() { a.say("signoff %s", result.Version) })
		}),
	}
}

// Package starter holds the models and launchers that a new site starts with.
// It must not know how they are run.
package starter

import (
	"embed"
	"io/fs"
)

//go:embed workflows
var workflows embed.FS

// Files returns the files, at their paths from a site's root.
func Files() fs.FS { return workflows }

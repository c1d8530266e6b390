// Signoff is a terminal inbox for regional approvers over an embedded, durable
// workflow engine. Run "signoff demo" to see it at work.
package main

import (
	"os"

	"github.com/signoff/signoff/internal/cli"
	"github.com/signoff/signoff/internal/sys/quietterm"
)

func main() {
	quietterm.Restore()
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

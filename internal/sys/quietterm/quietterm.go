// Package quietterm keeps Bubble Tea from asking the terminal for its colours
// while the program starts, which stalls every command for five seconds in a
// terminal that does not answer. Bubble Tea does not ask a dumb terminal, so
// TERM is "dumb" from this package's initialisation until Restore.
//
// It must import nothing but os. Go initialises the first package, by import
// path, whose imports are ready; that puts this one ahead of os/exec and
// os/signal, for which Bubble Tea has to wait.
package quietterm

import "os"

var term, wasSet = os.LookupEnv("TERM")

func init() { _ = os.Setenv("TERM", "dumb") }

// Restore puts TERM back as it was. main calls it before anything else.
func Restore() {
	if wasSet {
		_ = os.Setenv("TERM", term)
	} else {
		_ = os.Unsetenv("TERM")
	}
}

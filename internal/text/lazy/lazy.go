// Package lazy puts off the compiling of a package's regular expressions. The
// program has hundreds, of which a command uses a few, and every command would wait for them all.
package lazy

import (
	"regexp"
	"sync"
	"testing"
)

// A Pattern returns its regular expression, which it compiles at the first call.
type Pattern func() *regexp.Regexp

// Regexp is [regexp.MustCompile], later. A test compiles at once, and so meets every fault.
func Regexp(expr string) Pattern {
	if testing.Testing() {
		regexp.MustCompile(expr)
	}
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

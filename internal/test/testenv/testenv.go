// Package testenv finds what tests need from outside the repository. A test
// skips without it, except in CI, where a skip would hide a missing install.
// With -short, such a test always skips, and so do the slow ones.
package testenv

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Corpus returns a path inside the corpus of real sites and AEM files.
func Corpus(t testing.TB, path ...string) string {
	t.Helper()
	Slow(t)
	root := os.Getenv("SIGNOFF_CORPUS")
	if root == "" {
		skipOrFail(t, "SIGNOFF_CORPUS is not set")
	}
	return filepath.Join(root, filepath.Join(path...))
}

// Program returns the path of an installed program.
func Program(t testing.TB, name string) string {
	t.Helper()
	Slow(t)
	path, err := exec.LookPath(name)
	if err != nil {
		skipOrFail(t, name+" is not installed")
	}
	return path
}

// Slow skips a test under -short.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("too slow for -short")
	}
}

// SlowSuite is for the TestMain of a package of slow tests. Under -short, it
// runs only the named ones, unless -run chooses others.
func SlowSuite(except ...string) {
	flag.Parse()
	if testing.Short() && flag.Lookup("test.run").Value.String() == "" {
		_ = flag.Set("test.run", "^("+strings.Join(except, "|")+")$") // a string flag takes any value
	}
}

// InCI reads SIGNOFF_CI, which .ci/run sets, and not CI: a fresh clone
// must pass on anybody's build server.
func InCI() bool { return os.Getenv("SIGNOFF_CI") != "" }

func skipOrFail(t testing.TB, what string) {
	t.Helper()
	if InCI() {
		t.Fatal(what)
	}
	t.Skip(what)
}

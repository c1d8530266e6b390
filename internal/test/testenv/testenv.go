// Package testenv finds what tests need from outside the repository. A test
// skips without it, except in CI, where a skip would hide a missing install.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Corpus returns a path inside the corpus of real sites and AEM files.
func Corpus(t testing.TB, path ...string) string {
	t.Helper()
	root := os.Getenv("SIGNOFF_CORPUS")
	if root == "" {
		skipOrFail(t, "SIGNOFF_CORPUS is not set")
	}
	return filepath.Join(root, filepath.Join(path...))
}

// Program returns the path of an installed program.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		skipOrFail(t, name+" is not installed")
	}
	return path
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

// Package sitetest gives a test a real site in a temporary folder, and the real
// commands to run on it. It knows only what a user could.
package sitetest

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/cli"
	"github.com/signoff/signoff/internal/ledger"
)

// Settings is a small site: English, two regions and a pseudo translator.
// Keys that it lacks can be appended.
const Settings = `language: en
layout:
  master: content/en/{page}.{ext}
  region: content/{region}/{page}.{ext}
regions:
  fr: {approvers: approvers-fr}
  de: {approvers: approvers-de}
groups:
  approvers-fr: [fr1, fr2]
  approvers-de: [de1]
  marketing-approvers-default: [lead]
  admins: [ops]
people:
  maya: {name: Maya Okafor, email: maya@example.com}
translator: pseudo
translators:
  pseudo: {type: pseudo}
`

// A Site is a folder with settings and the starter workflows.
type Site struct {
	testing.TB
	Dir string
}

// New returns a site with the given settings, whose store is checked when the test ends.
func New(t testing.TB, settings string) *Site {
	t.Helper()
	s := &Site{t, t.TempDir()}
	s.Write("signoff.yaml", settings)
	s.Must("init")
	t.Cleanup(func() {
		if err := CheckStore(s.Dir); err != nil {
			t.Error(err)
		}
	})
	return s
}

// CheckStore runs bbolt's own check on a site's store, if it has one that nobody has open.
func CheckStore(dir string) error {
	path := filepath.Join(dir, ".signoff", "state.db")
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	db, err := store.Open(path, queue.Schema(), engine.Schema(), ledger.Schema())
	if errors.Is(err, store.ErrLocked) {
		return nil
	} else if err != nil {
		return err
	}
	return errors.Join(db.Check(), db.Close())
}

// Path returns the name on disk of a path from the site's root.
func (s *Site) Path(name string) string { return filepath.Join(s.Dir, name) }

// Write saves a file, with the folders above it.
func (s *Site) Write(name, content string) {
	s.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(s.Path(name)), 0o755), os.WriteFile(s.Path(name), []byte(content), 0o644)); err != nil {
		s.Fatal(err)
	}
}

// Read returns a file's content, or "" if it is not there.
func (s *Site) Read(name string) string {
	s.Helper()
	data, err := os.ReadFile(s.Path(name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.Fatal(err)
	}
	return string(data)
}

// Replace saves a file with the first occurrence of old, which it must have, replaced.
func (s *Site) Replace(name, old, replacement string) {
	s.Helper()
	content := s.Read(name)
	if !strings.Contains(content, old) {
		s.Fatalf("%s does not have %q:\n%s", name, old, content)
	}
	s.Write(name, strings.Replace(content, old, replacement, 1))
}

// A Result is what a command printed, and its exit code.
type Result struct {
	Out, Err string
	Code     int
}

// Run runs a command in this process, as ops unless it has --as. It is safe for concurrent use.
func (s *Site) Run(args ...string) Result {
	var out, errOut bytes.Buffer
	code := cli.Main(s.withDefaults(args), strings.NewReader(""), &out, &errOut)
	return Result{out.String(), errOut.String(), code}
}

// withDefaults puts the site before a command line, and ops unless the line names a person.
func (s *Site) withDefaults(args []string) []string {
	if slices.Contains(args, "--as") {
		return append([]string{"-C", s.Dir}, args...)
	}
	return append([]string{"-C", s.Dir, "--as", "ops"}, args...)
}

// Must runs a command that must succeed, and returns its output.
func (s *Site) Must(args ...string) string {
	s.Helper()
	r := s.Run(args...)
	if r.Code != 0 {
		s.Fatalf("signoff %s: exit %d\n%s%s", strings.Join(args, " "), r.Code, r.Out, r.Err)
	}
	return r.Out
}

// JSON runs a command that must succeed, and decodes what it prints with --json.
func JSON[T any](s *Site, args ...string) (result T) {
	s.Helper()
	if err := json.Unmarshal([]byte(s.Must(append(args, "--json")...)), &result); err != nil {
		s.Fatal(err)
	}
	return result
}

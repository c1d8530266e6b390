package local_test

import (
	"testing"

	"github.com/signoff/signoff/internal/cli"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/host"
	"github.com/signoff/signoff/internal/test/sitetest"
)

func TestAnInboxWaitsForTheAdoptionAndThenRuns(t *testing.T) {
	s := sitetest.New(t, settings)
	s.Write(master, sale)
	s.Write(french, sale)
	f := fixture{s, must(host.Open(t.Context(), s.Dir, host.Options{Run: true, AwaitAdoption: true, Version: cli.Version()}))}
	t.Cleanup(func() { must(0, f.open.Close()) })
	ops := f.local("ops")
	sitetest.Await(t, ops, "the problem", func(o desk.Overview) bool { return len(o.Problems) == 1 && !o.Watching })
	f.Write("content/en/boots.md", "Boots.\n")
	must(ops.Remedy(t.Context(), findRemedy(f, "", desk.AdoptPages)))
	sitetest.Await(t, ops, "the watcher", func(o desk.Overview) bool { return len(o.Problems) == 0 && o.Watching })
	f.wantStatus(french, desk.Live)
}

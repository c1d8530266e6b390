package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

// parse reads a command line's flags, and runs nothing.
func parse(args ...string) (*app, error) {
	a := new(app)
	root := a.root()
	refuseRepeats(root, args)
	cmd, rest, err := root.Find(args)
	if err != nil {
		return a, err
	}
	return a, cmd.ParseFlags(rest)
}

func TestNoFlagLosesARepeatedValue(t *testing.T) {
	samples := map[string][]string{"bool": {"true", "false"}, "time": {"2031-01-01", "2032-01-01"}, "duration": {"1m", "2m"}, "K=V": {"a=1", "a=2"}}
	for cmd := range commands(new(app).root()) {
		check := func(f *pflag.Flag) {
			values := []string{"1", "2"}
			if c, is := f.Value.(*choiceFlag); is {
				values = c.words
			} else if sample := samples[f.Value.Type()]; sample != nil {
				values = sample
			}
			args := append(strings.Fields(cmd.CommandPath())[1:], "--"+f.Name+"="+values[0], "--"+f.Name+"="+values[1])
			_, err := parse(args...)
			_, collects := f.Value.(pflag.SliceValue)
			refused := err != nil && strings.Contains(err.Error(), "give it once")
			if refused == collects {
				t.Errorf("%q: %v", args, err)
			}
		}
		cmd.LocalFlags().VisitAll(check)
		cmd.InheritedFlags().VisitAll(check)
	}
}

func TestRepeatsThatAreRefused(t *testing.T) {
	for _, line := range []string{
		"unpublish p --agent a --agent b", "reject p --reason r --line 2 --line 6", "complete 1 --comment a --reason b",
		"inbox -C a --site b", "--as a --as b inbox", "--as a inbox --as b --as c",
	} {
		if code := Main(strings.Fields(line), nil, io.Discard, io.Discard); code != exitUsage {
			t.Errorf("%s: exit %d", line, code)
		}
	}
}

func TestRepeatsThatLoseNothing(t *testing.T) {
	for _, line := range []string{
		"--as a --json inbox --as b", "inbox --as b --as b", "approve 1 --as b --set x=1 --set y=2 --force --force",
	} {
		if a, err := parse(strings.Fields(line)...); err != nil || a.person != "b" {
			t.Errorf("%s: as %q: %v", line, a.person, err)
		}
	}
}

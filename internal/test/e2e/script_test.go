package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/signoff/signoff/internal/cli"
	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

func TestMain(m *testing.M) {
	sitetest.Main()
	testscript.Main(suite{m}, map[string]func(){
		"signoff": func() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) },
	})
}

// A suite reads the test flags only once it is sure that the process is not a script's signoff.
type suite struct{ *testing.M }

func (s suite) Run() int {
	testenv.SlowSuite("TestTheReadmesFlow", "TestTheDocsLinksLead", "TestReleasedStoresOpen")
	return s.M.Run()
}

// TestScripts runs each file in testdata as ops, in a folder that has
// [sitetest.Settings] unless the script brings its own.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("SIGNOFF_USER", "ops")
			env.Defer(func() {
				if err := sitetest.CheckStore(env.WorkDir); err != nil {
					env.T().Fatal(err)
				}
			})
			settings := filepath.Join(env.WorkDir, "signoff.yaml")
			if _, err := os.Stat(settings); err == nil {
				return nil
			}
			return os.WriteFile(settings, []byte(sitetest.Settings), 0o644)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"fields": fields, "pick": pick, "replace": replace, "append": appendTo},
	})
}

// rows returns the named fields of each object in the JSON that the last command printed. A field may be a.b.
func rows(ts *testscript.TestScript, names []string) (lines []string) {
	out := strings.TrimSpace(ts.ReadFile("stdout"))
	if !strings.HasPrefix(out, "[") {
		out = "[" + out + "]"
	}
	var objects []json.RawMessage
	ts.Check(json.Unmarshal([]byte(out), &objects))
	for _, object := range objects {
		var values []string
		for _, name := range names {
			value := object
			for key := range strings.SplitSeq(name, ".") {
				var members map[string]json.RawMessage
				ts.Check(json.Unmarshal(value, &members))
				if members[key] == nil {
					ts.Fatalf("no field %s in %s", name, object)
				}
				value = members[key]
			}
			var text string
			if json.Unmarshal(value, &text) != nil {
				compact, err := json.Marshal(value)
				ts.Check(err)
				text = string(compact)
			}
			values = append(values, text)
		}
		lines = append(lines, strings.Join(values, " "))
	}
	return lines
}

// fields NAME... prints a line for each object.
func fields(ts *testscript.TestScript, _ bool, names []string) {
	lines := rows(ts, names)
	out := ts.Stdout()
	for _, line := range lines {
		fmt.Fprintln(out, line)
	}
}

// pick VARIABLE NAME sets a variable to a field of the first object.
func pick(ts *testscript.TestScript, _ bool, args []string) {
	lines := rows(ts, args[1:])
	if len(lines) == 0 {
		ts.Fatalf("the list is empty")
	}
	ts.Setenv(args[0], lines[0])
}

func unescape(text string) string { return strings.ReplaceAll(text, `\n`, "\n") }

// replace FILE OLD NEW saves a file with its first OLD replaced. \n is a line break.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	content, old := ts.ReadFile(args[0]), unescape(args[1])
	if !strings.Contains(content, old) {
		ts.Fatalf("%s does not have %q:\n%s", args[0], old, content)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(content, old, unescape(args[2]), 1)), 0o644))
}

// append FILE TEXT saves a file with one more line. \n is a line break.
func appendTo(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(ts.ReadFile(args[0])+unescape(args[1])+"\n"), 0o644))
}

package cli

import (
	"flag"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/text/lists"
)

var update = flag.Bool("update", false, "rewrite the command reference in the docs")

// commands yields a command and all those under it.
func commands(cmd *cobra.Command) iter.Seq[*cobra.Command] {
	return func(yield func(*cobra.Command) bool) {
		for queue := []*cobra.Command{cmd}; len(queue) > 0 && yield(queue[0]); {
			queue = append(append([]*cobra.Command{}, queue[0].Commands()...), queue[1:]...)
		}
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for cmd := range commands(new(app).root()) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example of itself: %q", cmd.CommandPath(), cmd.Example)
		}
	}
}

func TestTheReferenceIsTheHelp(t *testing.T) {
	const path, begin = "../../docs/commands.md", "go test ./internal/cli -update -->\n"
	manual, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	head, _, _ := strings.Cut(string(manual), begin)
	want, group := head+begin, ""
	for _, top := range new(app).root().Commands() {
		if top.GroupID != group {
			group = top.GroupID
			want += "\n## " + group + "\n\n"
		}
		want += reference(top)
	}
	if *update {
		err = os.WriteFile(path, []byte(want), 0o644)
	} else if want != string(manual) {
		err = fmt.Errorf("%s is out of date; run this test with -update", path)
	}
	if err != nil {
		t.Error(err)
	}
}

// reference is a command's line in the manual. Its flags are left to its help.
func reference(cmd *cobra.Command) string {
	use := cmd.Use
	if cmd.HasSubCommands() {
		use = cmd.Name() + " " + strings.Join(lists.Map(cmd.Commands(), (*cobra.Command).Name), "|")
	}
	return fmt.Sprintf("- `%s`: %s.\n", use, cmd.Short)
}

// Commands in blocks are run by a test in e2e; this one is for those in a sentence.
func TestTheDocsNameOnlyRealCommandsAndFlags(t *testing.T) {
	docs, _ := filepath.Glob("../../docs/*.md")
	root, span, seen := new(app).root(), regexp.MustCompile("`(signoff )?([a-z][^`\n]*)`"), 0
	for _, doc := range append(docs, "../../README.md") {
		text, err := os.ReadFile(doc)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range span.FindAllStringSubmatch(string(text), -1) {
			cmd, rest, err := root.Find(strings.Fields(found[2]))
			if err != nil {
				if found[1] != "" {
					t.Errorf("%s: %s: %v", doc, found[0], err)
				}
				continue
			}
			seen++
			for _, word := range rest {
				if name, is := strings.CutPrefix(strings.Trim(word, "[]"), "--"); is && name != "help" && cmd.Flag(name) == nil {
					t.Errorf("%s: %s: there is no --%s", doc, found[0], name)
				}
			}
		}
	}
	if seen < 100 {
		t.Errorf("found only %d commands", seen)
	}
}

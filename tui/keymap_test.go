package tui

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestTheDocsKeyTableComesFromTheKeyMap(t *testing.T) {
	const path, begin, end = "../docs/inbox.md", "<!-- keys: go test ./tui -update -->\n", "<!-- end of keys -->\n"
	doc, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(string(doc), begin)
	_, after, _ := strings.Cut(rest, end)
	var table strings.Builder
	table.WriteString("| Where | Key | Does |\n|---|---|---|\n")
	for _, g := range append(slices.Clone(keyGroups), keyGroup{"In the demo", everybody, []key{keyPerson}}) {
		for i, k := range g.keys {
			group := ""
			if i == 0 {
				group = g.name
			}
			fmt.Fprintf(&table, "| %s | `%s` | %s |\n", group, strings.ReplaceAll(k.label, " ", "` `"), k.help)
		}
	}
	golden(t, path, before+begin+table.String()+end+after)
}

func TestEveryKeyIsInTheHelp(t *testing.T) {
	source, err := os.ReadFile("keymap.go")
	if err != nil {
		t.Fatal(err)
	}
	listed := 1 // keyPerson, which only the demo lists
	for _, g := range keyGroups {
		listed += len(g.keys)
	}
	if declared := strings.Count(string(source), "= key{"); declared != listed {
		t.Errorf("%d keys are declared and %d listed", declared, listed)
	}
}

package engine_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/exchange/script"
	"github.com/signoff/signoff/watcher"
)

var yamlExample = regexp.MustCompile("(?s)```yaml\n(?:# (workflows/\\S+)\n)?(.*?)```")

// manualExamples returns the manual's models or launchers. Each starts with its file's name.
func manualExamples(t *testing.T, folder string) (files []txtar.File) {
	manual, err := os.ReadFile("../docs/workflows.md")
	must(t, err)
	for _, found := range yamlExample.FindAllStringSubmatch(string(manual), -1) {
		if found[1] == "" {
			t.Fatalf("an example does not start with its file's name:\n%s", found[2])
		}
		if strings.HasPrefix(found[1], "workflows/"+folder+"/") {
			files = append(files, txtar.File{Name: found[1], Data: []byte(found[2])})
		}
	}
	if len(files) == 0 {
		t.Fatalf("the manual has no %s", folder)
	}
	return files
}

func TestTheManualsExamplesLoad(t *testing.T) {
	models := scenarioModels(t, &txtar.Archive{})
	for _, m := range models {
		must(t, script.Check(m))
	}
	for _, err := range engine.CheckModels(models) {
		t.Error(err)
	}
	for _, f := range manualExamples(t, "launchers") {
		l, err := watcher.ParseLauncher(f.Name, f.Data)
		must(t, err)
		if models[l.Workflow] == nil {
			t.Errorf("%s starts %s, which is absent", f.Name, l.Workflow)
		}
	}
}

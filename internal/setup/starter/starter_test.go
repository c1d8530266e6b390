package starter_test

import (
	"io/fs"
	"testing"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/setup/starter"
	"github.com/signoff/signoff/watcher"
)

func load[T any](t *testing.T, folder string, parse func(string, []byte) (T, error)) (all []T) {
	names, _ := fs.Glob(starter.Files(), "workflows/"+folder+"/*")
	for _, name := range names {
		src, _ := fs.ReadFile(starter.Files(), name)
		loaded, err := parse(name, src)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, loaded)
	}
	return all
}

// The engine's scenarios play the models.
func TestEveryLauncherHasItsModel(t *testing.T) {
	models := map[string]bool{}
	for _, m := range load(t, "models", engine.ParseModel) {
		models[m.Name] = true
	}
	launchers := load(t, "launchers", watcher.ParseLauncher)
	if len(models) != 7 || len(launchers) != 2 {
		t.Errorf("there are %d models and %d launchers", len(models), len(launchers))
	}
	for _, l := range launchers {
		if !models[l.Workflow] {
			t.Errorf("%s starts %s, which is absent", l.Name, l.Workflow)
		}
	}
}

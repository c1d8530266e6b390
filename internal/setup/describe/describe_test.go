package describe

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/exchange/aem"
	"github.com/signoff/signoff/internal/setup/starter"
	"github.com/signoff/signoff/internal/test/testenv"
	"github.com/signoff/signoff/internal/text/cells"
	"github.com/signoff/signoff/internal/text/diagram"
)

func TestDetails(t *testing.T) {
	human := func(a engine.Assignment) engine.Node { return engine.Node{Type: engine.HumanNode, Assign: a} }
	for want, n := range map[string]engine.Node{
		"runs Push":                                {Type: engine.ProcessNode, Run: "com.example.Push"},
		"runs ./push.sh -v":                        {Type: engine.ProcessNode, Run: "command", Command: []string{"./push.sh", "-v"}},
		"asks 2 of a, b, c":                        human(engine.Assignment{To: []string{"a", "b", "c"}, Need: engine.NeedSome, Count: 2}),
		"asks reviewers in turn":                   human(engine.Assignment{From: "reviewers", Need: engine.NeedInTurn}),
		"waits 1h30m":                              {Type: engine.WaitNode, Wait: engine.Wait{For: 90 * time.Minute}},
		"runs the model m for each of regions":     {Type: engine.ChildNode, Child: engine.Child{Model: "m", Each: "regions"}},
		"waits for the signal go; fails after 10h": {Type: engine.WaitNode, Wait: engine.Wait{Signal: "go"}, Timeout: engine.Timeout{After: 10 * time.Hour, Then: engine.GiveUp}},
	} {
		if got := detail(n); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLabelsAndUnboundSteps(t *testing.T) {
	got := Model(&engine.Model{
		Nodes: []engine.Node{{ID: "s", Type: engine.OrSplitNode}, {ID: "p", Type: engine.ProcessNode, Run: "x.Y"}},
		Transitions: []engine.Transition{
			{From: "s", To: "p", Rule: "// why\nfunction check() {\n return a == 1;\n}"}, {From: "s", To: "p", Default: true},
		},
		Inputs: []engine.Field{{Name: "size"}}, Defaults: engine.Metadata{"size": "9"},
	}, []string{"x.Y"})
	if got.Transitions[0].Label != "if a == 1" || got.Transitions[1].Label != "otherwise" || got.Nodes[0].Unbound || !got.Nodes[1].Unbound || got.Inputs[0].Value != "9" {
		t.Errorf("got %+v", got)
	}
}

// drawn checks that a model fits 80 columns with nothing cut from its paths. Run with -v to see it.
func drawn(t *testing.T, m *engine.Model) {
	t.Helper()
	shown := map[string]bool{}
	for _, l := range diagram.Lines(Model(m, nil), nil, 80) {
		shown[l.Node] = true
		if cells.Width(strings.TrimRight(l.Graph+l.Title+l.Detail, " ")) > 80 || strings.Contains(l.Graph, "…") {
			t.Errorf("%s: %+v does not fit", m.File, l)
		}
	}
	for _, n := range m.Nodes {
		if !shown[n.ID] {
			t.Errorf("%s: %s is not drawn", m.File, n.ID)
		}
	}
	t.Logf("%s\n%s", m.File, diagram.Text(Model(m, nil), nil, 80))
}

func TestStarterModelsAreDrawn(t *testing.T) {
	files, _ := fs.Glob(starter.Files(), "workflows/models/*")
	if len(files) == 0 {
		t.Fatal("no models")
	}
	for _, file := range files {
		src, _ := fs.ReadFile(starter.Files(), file)
		m, err := engine.ParseModel(file, src)
		if err != nil {
			t.Fatal(err)
		}
		drawn(t, m)
	}
}

func TestRealModelsAreDrawn(t *testing.T) {
	files, _ := filepath.Glob(testenv.Corpus(t, "aem", "models-*", "*.xml"))
	if len(files) == 0 {
		t.Fatal("no models")
	}
	for _, file := range files {
		src, _ := os.ReadFile(file)
		m, _, err := aem.ParseModel(file, src, aem.Options{})
		if err != nil {
			t.Error(err)
			continue
		}
		drawn(t, m)
	}
}

package aem

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/test/testenv"
	"github.com/signoff/signoff/watcher"
)

func corpusFiles(t *testing.T, dir string, count int) []string {
	t.Helper()
	files, err := filepath.Glob(testenv.Corpus(t, "aem", dir, "*.xml"))
	must(t, err)
	if len(files) != count {
		t.Fatalf("%s has %d files, want %d", dir, len(files), count)
	}
	return files
}

func read(t *testing.T, file string) []byte {
	t.Helper()
	src, err := os.ReadFile(file)
	must(t, err)
	return src
}

// realModel loads a model, with noop for all that it leaves unbound.
func (w *world) realModel(dir, name string) *engine.Model {
	w.t.Helper()
	src := read(w.t, testenv.Corpus(w.t, "aem", dir, name+".xml"))
	m, _, err := ParseModel(name+".xml", src, Options{})
	must(w.t, err)
	opts := Options{Bindings: map[string]Binding{}}
	for _, unbound := range w.Unbound(m) {
		opts.Bindings[unbound] = Binding{Step: noop}
	}
	m, _, err = ParseModel(name+".xml", src, opts)
	must(w.t, err)
	return m
}

func TestRealLaunchersLoad(t *testing.T) {
	for _, file := range corpusFiles(t, "launchers", 42) {
		l, reading, err := ParseLauncher(file, read(t, file))
		if err != nil || l.On == 0 || len(l.Include) != 1 || Kind(read(t, file)) != Launcher {
			t.Errorf("%s: %+v, %v", file, l, err)
		}
		t.Log(l.Name, reading)
	}
}

// outline is all of a model that bears on how it runs, a line for each node and transition.
// Route names are left out, since only the design form has them.
func outline(m *engine.Model) (lines []string) {
	for _, n := range m.Nodes {
		lines = append(lines, fmt.Sprintln(n.ID, n.Type, n.Run, n.Args, n.Assign, n.Timeout.After, n.Timeout.Then, n.Wait, n.Child, n.Join, n.Stage, n.Routes, strings.Fields(n.Script)))
	}
	for _, t := range m.Transitions {
		lines = append(lines, fmt.Sprintln(t.From, t.To, t.Default, t.Route != "", strings.Fields(t.Rule)))
	}
	return append(lines, fmt.Sprintln("transient", m.Transient))
}

func TestDesignModelsAgreeWithTheirRuntimeTwins(t *testing.T) {
	outOfStep := []string{"mig11-dam_download_asset", "mig17-update_asset"} // where they were published
	twins := 0
	for _, file := range corpusFiles(t, "models-design", 29) {
		design, _ := load(t, string(read(t, file)), Options{})
		src, err := os.ReadFile(testenv.Corpus(t, "aem", "models-runtime", filepath.Base(file)))
		if err != nil {
			continue
		}
		twins++
		twin, _ := load(t, string(src), Options{})
		a, b := outline(design), outline(twin)
		onlyA := slices.DeleteFunc(slices.Clone(a), func(line string) bool { return slices.Contains(b, line) })
		onlyB := slices.DeleteFunc(b, func(line string) bool { return slices.Contains(a, line) })
		if differ := len(onlyA)+len(onlyB) > 0; differ != slices.Contains(outOfStep, NameOf(file)) {
			t.Errorf("%s:\ndesign\n%.900s\nruntime\n%.900s", NameOf(file), strings.Join(onlyA, ""), strings.Join(onlyB, ""))
		}
	}
	if twins != 26 {
		t.Errorf("%d models have twins", twins)
	}
}

// drive decides items until none is left. At a step's nth visit it takes its
// route number first+n, so that every loop is left in the end.
func (w *world) drive(first int) {
	visits := map[string]int{}
	for turn := 0; turn < 100 && len(w.items()) > 0; turn++ {
		item := w.item()
		w.decide(item.Routes[(first+visits[item.Node])%len(item.Routes)])
		visits[item.Node]++
	}
}

func TestRealModelsRunToTheirEnd(t *testing.T) {
	for _, file := range corpusFiles(t, "models-runtime", 44) {
		t.Run(NameOf(file), func(t *testing.T) {
			w := newWorld(t)
			m := w.realModel("models-runtime", NameOf(file))
			// Two models branch on what their own Java sets, so with noop alone one
			// fails at its split and the other asks its admin for ever. They get the value.
			var metadata engine.Metadata
			switch m.Name {
			case "sk-request_for_activation":
				metadata = engine.Metadata{"status": "APPROVED"}
			case "mig11-publish_to_campaign":
				w.page["acPublishState"] = "prepared"
			}
			for first := range 3 {
				in := w.start(m, metadata)
				w.drive(first)
				in = w.now(in)
				if in.State != engine.Completed {
					t.Fatalf("it is %s at %q: %s", in.State, in.Step, in.Cause)
				}
			}
		})
	}
}

func TestThePageApprovalOfWKNDTakesAllThreeRoutes(t *testing.T) {
	const approved, rejected, changes = "Set Page Status to Approved", "Set Page Status to Rejected", "Set Page Status to Changes Requested"
	w := newWorld(t)
	m := w.realModel("models-runtime", "wkndfork-wknd-page-approval")
	for ran, routes := range map[string][]string{
		"In Review, " + approved + ", Activate Page":         {engine.RouteDone, approved},
		"In Review, " + rejected:                             {engine.RouteDone, rejected},
		"In Review, " + changes + ", In Review, " + rejected: {engine.RouteDone, changes, engine.RouteDone, engine.RouteDone, rejected},
	} {
		in := w.start(m, nil)
		w.decide(routes[0])
		if !slices.Equal(w.item().Rejects, []string{rejected, changes}) {
			t.Errorf("item %+v", w.item())
		}
		w.decide(routes[1:]...)
		w.ended(in, ran)
	}
}

func TestAdobesRequestForActivationPublishesAfterADecision(t *testing.T) {
	w := newWorld(t)
	m, _ := load(t, string(read(t, testenv.Corpus(t, "aem", "models-runtime", "mig11-request_for_activation.xml"))), Options{})
	in := w.start(m, nil)
	if slices.Contains(w.ran, publish) {
		t.Fatal("it published with no decision")
	}
	w.decide(approve)
	in = w.now(in)
	if in.State != engine.Completed || w.ran[len(w.ran)-1] != publish {
		t.Errorf("it is %s at %q after %q", in.State, in.Step, w.ran)
	}
}

func TestTheReferenceFiles(t *testing.T) {
	l, _, err := ParseLauncher("launcher.xml", read(t, testenv.Corpus(t, "aem", "reference", "launcher.xml")))
	must(t, err)
	for page, want := range map[string]bool{
		salePage: true, "/content/mysite/de/campaigns/2026/sale.md": true, "/content/mysite/en/campaigns/sale.md": false, "/content/mysite/de/about.md": false,
	} {
		if got, why := l.Match(watcher.Event{Mask: watcher.Added, Path: page}); got != want {
			t.Errorf("%s: %s", page, why)
		}
	}
	w := newWorld(t)
	m, _ := load(t, string(read(t, testenv.Corpus(t, "aem", "reference", "model.xml"))), Options{})
	for route, ran := range map[string]string{approve: "translate, publish", reject: "translate, notify-rejection"} {
		in := w.start(m, nil)
		w.decide(route)
		w.ended(in, ran)
	}
}

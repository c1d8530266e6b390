package engine_test

import (
	"cmp"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/setup/starter"
)

var update = flag.Bool("update", false, "rewrite the scenarios' expected output")

// TestScenarios plays each file in testdata. A line that starts with ">" is a
// command, and the indented lines below it are the events that it must cause,
// and then the state of the instance started last. The models are the file's
// own, the starter's and the manual's.
func TestScenarios(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("no scenarios")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			archive, err := txtar.ParseFile(file)
			must(t, err)
			var got strings.Builder
			synctest.Test(t, func(t *testing.T) {
				sc := scenario{site: newSite(t, scenarioModels(t, archive))}
				for line := range strings.Lines(string(archive.Comment)) {
					if !strings.HasPrefix(line, " ") {
						got.WriteString(line)
					}
					if command, ok := strings.CutPrefix(line, "> "); ok {
						got.WriteString("  " + strings.Join(sc.play(command), "\n  ") + "\n")
					}
				}
			})
			if want := string(archive.Comment); *update {
				archive.Comment = []byte(got.String())
				must(t, os.WriteFile(file, txtar.Format(archive), 0o644))
			} else if got.String() != want {
				t.Error(udiff.Unified("want", "got", want, got.String()))
			}
		})
	}
}

func scenarioModels(t *testing.T, archive *txtar.Archive) map[string]*engine.Model {
	var files []txtar.File
	names, _ := fs.Glob(starter.Files(), "workflows/models/*")
	for _, name := range names {
		src, err := fs.ReadFile(starter.Files(), name)
		must(t, err)
		files = append(files, txtar.File{Name: name, Data: src})
	}
	for _, f := range manualExamples(t, "models") {
		if slices.Contains(names, f.Name) { // the manual's version of a starter model
			f.Name = strings.TrimSuffix(f.Name, ".yaml") + "-in-manual.yaml"
		}
		files = append(files, f)
	}
	models := map[string]*engine.Model{}
	for _, f := range slices.Concat(files, archive.Files) {
		m, err := engine.ParseModel(f.Name, f.Data)
		must(t, err)
		models[m.Name] = m
	}
	return models
}

type scenario struct {
	*site
	root engine.InstanceID
}

// play runs `VERB WORD… KEY=VALUE… | COMMENT`.
func (sc *scenario) play(line string) (output []string) {
	line, comment, _ := strings.Cut(strings.TrimSpace(line), " | ")
	var words []string
	set := engine.Metadata{}
	for word := range strings.FieldsSeq(line) {
		if key, value, ok := strings.Cut(word, "="); ok {
			set[key] = value
		} else {
			words = append(words, word)
		}
	}
	words = append(words, "", "")
	switch words[0] {
	case "metadata":
		return []string{sc.metadata()}
	case "restart":
		sc.restart()
	case "after":
		d, err := time.ParseDuration(words[1])
		must(sc.t, err)
		sc.pass(d)
	case "break":
		sc.locked(func() { sc.faults, _ = strconv.Atoi(words[1]) })
		return []string{"ok"}
	case "ready":
		sc.locked(func() { sc.ready = true })
		return []string{"ok"}
	case "edit":
		edited := *sc.models[words[2]]
		edited.Name, sc.models[words[1]] = words[1], &edited
		return []string{"ok"}
	default:
		if err := sc.do(func(tx *store.Tx) error { return sc.command(tx, words, set, comment) }); err != nil {
			return []string{"error: " + err.Error()}
		}
	}
	sc.locked(func() {
		for _, ev := range sc.events {
			output = append(output, describe(ev))
		}
		sc.events = nil
	})
	return append(output, sc.standing())
}

func (sc *scenario) command(tx *store.Tx, words []string, set engine.Metadata, comment string) error {
	id := sc.root
	if n, err := strconv.Atoi(words[1]); err == nil {
		id = engine.InstanceID(n)
	}
	who, item := words[1], sc.itemOf(tx, words[1])
	decision := engine.Decision{Actor: who, Route: words[2], Comment: comment, Set: set}
	switch words[0] {
	case "start":
		in, err := sc.Start(tx, engine.Start{Model: sc.models[who], Key: words[2], Initiator: "ivy", Metadata: set})
		sc.root = cmp.Or(in.ID, sc.root)
		return err
	case "decide":
		return sc.Complete(tx, item, decision)
	case "hold":
		return sc.Hold(tx, item, decision, tx.Now().Add(time.Minute))
	case "undo":
		return sc.Undo(tx, item)
	case "delegate":
		return sc.Delegate(tx, item, who, words[2], comment)
	case "back":
		return sc.Back(tx, item, who, comment)
	case "reopen":
		return sc.Reopen(tx, sc.root, engine.List(who), set)
	case "signal":
		return sc.Signal(tx, sc.root, who, "ops", set)
	case "pause":
		return sc.Pause(tx, id, "ops")
	case "resume":
		return sc.Resume(tx, id, "ops")
	case "abort":
		return sc.Abort(tx, id, "ops", comment)
	case "retry":
		return sc.Retry(tx, id, "ops")
	case "poll":
		return sc.Poll(tx, id)
	case "purge":
		return sc.Purge(tx, id)
	}
	return fmt.Errorf("unknown command %q", words[0])
}

// itemOf returns the oldest open item that names somebody, or 0.
func (sc *scenario) itemOf(tx *store.Tx, who string) engine.ItemID {
	for item := range sc.Items(tx) {
		if slices.Contains(item.Assignees, who) {
			return item.ID
		}
	}
	return 0
}

func describe(ev engine.Event) string {
	parts := []string{fmt.Sprint(ev.Instance.ID), string(ev.Kind)}
	if ev.Node != nil {
		parts = append(parts, ev.Node.ID)
	}
	add := func(when bool, format string, args ...any) {
		if when {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	item, opened := ev.Item, ev.Kind == engine.ItemOpened
	add(item.ID != 0, "#%d %s", item.ID, strings.Join(item.Assignees, ","))
	add(opened, "%v", item.Routes)
	add(opened && item.Personal, "personal")
	add(opened && item.CanBack, "can-back")
	add(opened && item.Note != "", "note %q", item.Note)
	add(opened && !item.Due.IsZero(), "due in %s", item.Due.Sub(item.Opened))
	add(ev.Actor != "" && ev.Kind != engine.InstanceStarted, "by %s", ev.Actor)
	add(ev.Decision.Route != "", "%s", ev.Decision.Route)
	add(ev.Cause != "", "(%s)", ev.Cause)
	return strings.Join(parts, " ")
}

func (sc *scenario) standing() (line string) {
	sc.view(func(tx *store.Tx) {
		in, ok := sc.Instance(tx, sc.root)
		if !ok {
			line = fmt.Sprintf("= gone; %d stored", len(slices.Collect(sc.Instances(tx))))
			return
		}
		line = strings.TrimSpace(fmt.Sprintf("= %s %s", in.State, strings.Join(in.At, ",")))
		for _, item := range sc.OpenItems(tx, in.ID) {
			line += fmt.Sprintf(" #%d", item.ID)
		}
		if in.Stage != "" {
			line += " stage " + in.Stage
		}
		if in.Paused {
			line += " paused"
		}
	})
	return line
}

func (sc *scenario) metadata() string {
	var pairs []string
	sc.view(func(tx *store.Tx) {
		in, _ := sc.Instance(tx, sc.root)
		for _, key := range slices.Sorted(maps.Keys(in.Metadata)) {
			pairs = append(pairs, key+"="+in.Metadata[key])
		}
	})
	return "{" + strings.Join(pairs, " ") + "}"
}

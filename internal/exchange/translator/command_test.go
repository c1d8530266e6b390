//go:build unix

package translator

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/test/testenv"
)

func script(t *testing.T, body string) (tr Translator, root string) {
	t.Helper()
	root = t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "t.sh"), []byte("#!/bin/sh\n"+body), 0o755); err != nil {
		t.Fatal(err)
	}
	return open(t, root, site.Translator{Type: site.Command, Command: []string{"./t.sh", "$HOME; a"}}), root
}

func TestCommandGetsEachTextOnceInTheSite(t *testing.T) {
	tr, root := script(t, `tee seen | sed "s/^/$SIGNOFF_SOURCE-$SIGNOFF_TARGET $1 /"`)
	const mark = "en-fr $HOME; a "
	expect(t, tr, french(boots, `A <x id="1"/> B&amp;B`, boots), mark+boots, mark+`A <x id="1"/> B&amp;B`, mark+boots)
	if seen, _ := os.ReadFile(filepath.Join(root, "seen")); string(seen) != boots+"\n"+`A <x id="1"/> <x id="2"/>`+"\n" {
		t.Errorf("the command read %q", seen)
	}
}

func TestCommandOutputAsProgramsWriteIt(t *testing.T) {
	for _, output := range []string{`un\n\ntrois`, `\357\273\277un\r\n\r\ntrois\r\n`, `un\n \ntrois\n\n`} {
		tr, _ := script(t, "printf '"+output+"'")
		expect(t, tr, french("one", "two", "three"), "un", "", "trois")
	}
}

func TestCommandFaults(t *testing.T) {
	for body, want := range map[string]string{
		"head -n 1": "it wrote 1 lines for the 2",
		`seq 1000 >&2; printf 'no \033pair' >&2; exit 3`: "999 1000 no ␛pair",
		`printf 'caf\351\nb\n'`:                          "not UTF-8",
		"yes":                                            "far more than it was given",
	} {
		tr, _ := script(t, body)
		got, err := tr.Translate(t.Context(), french("one", "two"))
		if err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 500 || len(got) != 2 || got[0] != "" {
			t.Errorf("%s: %q, %v", body, got, err)
		}
	}
}

func TestAMissingProgramHolds(t *testing.T) {
	for _, program := range []string{"./absent.sh", "absent-translator -u"} {
		_, err := open(t, t.TempDir(), site.Translator{Type: site.Command, Command: []string{program}}).Translate(t.Context(), french("one"))
		if _, held := errors.AsType[*Held](err); !held {
			t.Errorf("%s: %v", program, err)
		}
	}
}

func TestCancellingEndsTheCommandsChildren(t *testing.T) {
	tr, root := script(t, "sleep 600 >pipe &\nwait")
	if err := syscall.Mkfifo(filepath.Join(root, "pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan error, 1)
	go func() {
		_, err := tr.Translate(ctx, french("one"))
		done <- err
	}()
	pipe, err := os.Open(filepath.Join(root, "pipe")) // returns once the child has started
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	cancel()
	if _, err := io.ReadAll(pipe); err != nil { // returns once the child is gone
		t.Fatal(err)
	}
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestApertiumKeepsTextsApart(t *testing.T) {
	testenv.Program(t, "apertium")
	tr := open(t, t.TempDir(), apertium)
	got, err := tr.Translate(t.Context(), Request{Source: "en", Target: "es", Glossary: glossary, Texts: []string{
		"the red", `house is <x id="1"/>`, `<x id="1"/> and <g id="2">cars</g>`, boots, "Buy an Apple Watch",
	}})
	if err != nil {
		t.Fatal(err)
	}
	for i, wants := range [][]string{{"rojo"}, {"casa", `<x id="1"/>`}, {`<x id="1"/>`, `<g id="2">coches</g>`}, {"tom &amp; jo", "botas &lt; 5 kg"}, {"apple watch"}} {
		for _, want := range wants {
			if !strings.Contains(strings.ToLower(got[i]), want) || strings.Contains(got[i], "p&gt;") {
				t.Errorf("answer %d is %q, without %q", i, got[i], want)
			}
		}
	}
}

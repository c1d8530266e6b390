//go:build unix

package store

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFileCutShortAsATransactionBeginsEndsTheProgramWithAMessage(t *testing.T) {
	if path := os.Getenv("STORE_TO_RUIN"); path != "" {
		f, err := openStore(path)
		if err = errors.Join(err, os.Truncate(path, 0)); err == nil {
			_, err = f.beginOrExit(false)
		}
		t.Fatal("it went on:", err)
	}
	child := exec.Command(os.Args[0], "-test.run", t.Name())
	child.Env = append(os.Environ(), "STORE_TO_RUIN="+filepath.Join(t.TempDir(), "state.db"))
	out, _ := child.CombinedOutput()
	if text := string(out); child.ProcessState.ExitCode() != 1 || !strings.Contains(text, "state.db: the store is damaged") || strings.Count(text, "\n") != 1 {
		t.Errorf("it ended with %d, and said:\n%s", child.ProcessState.ExitCode(), text)
	}
}

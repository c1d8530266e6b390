//go:build unix

package e2e

import (
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/signoff/signoff/internal/test/testenv"
)

func TestACommandThatTimesOutIsEndedWithItsChildren(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "sh")
	s := wfSite(t, "runner: {step_timeout: 300ms, retries: 0}\n",
		map[string]string{"m.yaml": `steps: [{id: hang, command: [sh, -c, "sleep 600 > pipe & wait"]}]`})
	if err := syscall.Mkfifo(s.Path("pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	pipe, err := os.OpenFile(s.Path("pipe"), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	if r := s.Run("start", "m", wfCopy); r.Code != 1 || !strings.Contains(r.Err, "300ms") {
		t.Errorf("want a failure that names the limit: %+v", r)
	}
	// The pipe ends only once the grandchild that holds it is gone.
	if _, err := io.ReadAll(pipe); err != nil {
		t.Error(err)
	}
}

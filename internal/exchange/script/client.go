package script

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"
)

// answerLimit ends a worker that has not kept its own time limit. It allows for a slow start.
const answerLimit = 10 * time.Second

// A worker is the parent's end of the process that runs scripts.
type worker struct {
	cmd      *exec.Cmd
	requests *gob.Encoder
	replies  *gob.Decoder
	stderr   io.Reader
}

// current is the one worker. Scripts run in the store's transaction, so they come one at a time.
var current struct {
	sync.Mutex
	worker *worker // nil until a script needs one
}

// evaluateInWorker runs a script within the limits of time and memory.
func evaluateInWorker(r request) (result, error) {
	current.Lock()
	defer current.Unlock()
	reused := current.worker != nil
	answer, err := askWorker(r)
	if err != nil && reused { // it may have been killed while it was idle
		answer, err = askWorker(r)
	}
	if err == nil && answer.Fault != "" {
		err = errors.New(answer.Fault)
	}
	return answer.Result, err
}

// askWorker starts a worker if there is none, and drops one that has ended. An error means that it gave no reply.
func askWorker(r request) (answer reply, err error) {
	if current.worker == nil {
		current.worker, err = startWorker()
		if err != nil {
			return answer, fmt.Errorf("start the process that runs scripts: %w", err)
		}
	}
	w := current.worker
	overdue := time.AfterFunc(answerLimit, w.kill)
	err = w.requests.Encode(r)
	if err == nil {
		err = w.replies.Decode(&answer)
	}
	inTime := overdue.Stop()
	if err == nil && !answer.Last {
		return answer, nil
	}
	current.worker = nil
	stderr := w.stop()
	switch {
	case err == nil:
		return answer, nil
	case !inTime:
		return answer, errTime
	case bytes.Contains(stderr, []byte("memory")), bytes.Contains(stderr, []byte("stack overflow")):
		return answer, errMemory // the system refused it before it could be measured
	}
	return answer, fmt.Errorf("the process that runs scripts ended (%s); look for a text or a list that grows too large", w.cmd.ProcessState)
}

func startWorker() (*worker, error) {
	program, err := ownProgram()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(program)
	cmd.Args = []string{"signoff: scripts"} // as ps shows it
	cmd.Env = append(os.Environ(), workerVariable+"=1", "GOTRACEBACK=none", "GOMAXPROCS=2")
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	stderr, errErr := cmd.StderrPipe()
	if err := errors.Join(inErr, outErr, errErr); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &worker{cmd, gob.NewEncoder(stdin), gob.NewDecoder(stdout), stderr}, nil
}

// ownProgram returns the running program. On Linux that holds even after an upgrade has replaced its file.
func ownProgram() (string, error) {
	if runtime.GOOS == "linux" {
		return "/proc/self/exe", nil
	}
	return os.Executable()
}

func (w *worker) kill() { _ = w.cmd.Process.Kill() } // it may have ended by itself

// stop ends the worker, and returns what it wrote to standard error.
func (w *worker) stop() []byte {
	w.kill()
	stderr, _ := io.ReadAll(w.stderr) // it only helps to name the cause
	_ = w.cmd.Wait()                  // it fails for a process that was killed
	return stderr
}

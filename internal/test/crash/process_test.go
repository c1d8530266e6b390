package crash

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/cli"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/host/remote"
)

func (w *world) command(args ...string) *exec.Cmd {
	cmd := w.Command(args...)
	if w.program != "" {
		cmd.Path = w.program
	}
	return cmd
}

// start starts a command. What it returns waits for the programs that the command has started, which outlive a kill.
func (w *world) start(cmd *exec.Cmd) (awaitChildren func()) {
	ended, inherited, err := os.Pipe()
	if err != nil {
		w.Fatal(err)
	}
	cmd.ExtraFiles = []*os.File{inherited}
	if err := errors.Join(cmd.Start(), inherited.Close()); err != nil {
		w.Fatal(err)
	}
	return func() { _, _ = io.Copy(io.Discard, ended); _ = ended.Close() }
}

// run runs a command, and kills it at some moment unless it ends first.
func (w *world) run(args ...string) (killed bool, out string) {
	cmd := w.command(args...)
	var stdout strings.Builder
	cmd.Stdout = &stdout
	began := time.Now()
	awaitChildren := w.start(cmd)
	defer awaitChildren()
	// The first third of a command's time goes to starting the process.
	delay := time.Duration(float64(w.pace[args[0]]) * (0.3 + 0.9*w.rand.Float64()))
	if delay > 0 {
		defer time.AfterFunc(delay, func() { _ = cmd.Process.Kill() }).Stop()
	}
	_ = cmd.Wait() // the broken page makes even a whole sync fail
	killed = !cmd.ProcessState.Exited()
	if !killed {
		w.pace[args[0]] = time.Since(began)
	} else {
		w.pace[args[0]] += w.pace[args[0]] / 20
	}
	w.tell("%s: killed=%t after %s: %s", strings.Join(args, " "), killed, delay, stdout.String())
	return killed, stdout.String()
}

// serve approves as an inbox does, with a hold, and comments, and kills the server moments after it has acknowledged that.
func (w *world) serve(items []desk.Item) (killed bool) {
	cmd := w.command("serve")
	log, err := cmd.StderrPipe()
	if err != nil {
		w.Fatal(err)
	}
	awaitChildren := w.start(cmd)
	defer awaitChildren()
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	for lines := bufio.NewScanner(log); !strings.Contains(lines.Text(), "msg=ready"); {
		if !lines.Scan() {
			w.Fatal("serve ended before it was ready")
		}
	}
	client := remote.NewClient(w.version(), func(ctx context.Context) (net.Conn, error) { return remote.Dial(ctx, w.Path(".signoff/socket")) })
	defer client.Close()
	decision := desk.Decision{Route: desk.RouteApprove, Force: true, Hold: time.Duration(1+w.rand.IntN(8)) * time.Millisecond}
	for _, it := range items {
		w.intend(it, "approved")
		decision.Items = append(decision.Items, desk.Ref(it.ID))
	}
	outcomes, err := client.Desk(desk.Caller{Person: "ops"}).Decide(w.Context(), decision)
	if err != nil {
		w.Fatal(err)
	}
	for i, o := range outcomes {
		w.tell("held approval of item %s: %s", o.Item, o.Message)
		if o.Refusal == "" {
			w.promised = append(w.promised, promise{version{items[i].Page, items[i].Revision}, "approved"})
		}
	}
	said := w.newComment(items[0].Page)
	if _, err := client.Desk(desk.Caller{Person: "ops"}).Comment(w.Context(), desk.Posting{Page: desk.Ref(said.page), Remarks: []desk.Remark{{Text: said.text}}}); err != nil {
		w.Fatal(err)
	}
	w.comments[said] = true
	time.Sleep(time.Duration(w.rand.IntN(12_000)) * time.Microsecond) // the moment of the kill
	return true
}

func (w *world) version() string {
	if w.program == "" {
		return cli.Version()
	}
	out, err := w.command("version").Output()
	if err != nil {
		w.Fatal(err)
	}
	return strings.TrimSpace(strings.TrimPrefix(string(out), "signoff "))
}

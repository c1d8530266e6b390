package crash

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os/exec"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/cli"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/host/remote"
	"github.com/signoff/signoff/internal/test/sitetest"
)

const (
	masters = 4
	broken  = "/content/fr/broken.md"
)

// A world is a site, and all that its people did and were told.
type world struct {
	*sitetest.Site
	rand    *rand.Rand
	program string // in place of the test's own binary
	story   []string
	kills   int
	serial  int
	pace    map[string]time.Duration // how long each command takes, left alone

	stock    map[string]int      // the number in each master, which its copies must come to have
	typed    map[string][]string // the paragraphs that people added to each copy
	allowed  map[version]bool    // somebody saw it as it was, and set out to approve it
	promised []promise
	stale    map[desk.ItemID]bool
}

// A version is one revision of a page.
type version struct{ page, revision string }

// A promise is a decision that was acknowledged.
type promise struct {
	version
	event string
}

func newWorld(t *testing.T, seed uint64, program string) *world {
	w := &world{
		Site: sitetest.New(t, sitetest.Settings), rand: rand.New(rand.NewPCG(seed, 0)), program: program, pace: map[string]time.Duration{},
		stock: map[string]int{}, typed: map[string][]string{}, allowed: map[version]bool{}, stale: map[desk.ItemID]bool{},
	}
	w.Must("sync")
	w.Write(broken, "---\ntitle: [\n---\n")
	for n := range masters {
		w.saveMaster(fmt.Sprintf("page%d.md", n))
	}
	return w
}

func (w *world) tell(format string, args ...any) {
	w.story = append(w.story, fmt.Sprintf(format, args...))
}

func (w *world) saveMaster(name string) {
	w.serial++
	w.stock[name] = 1000 + w.serial
	w.Write("content/en/"+name, fmt.Sprintf("---\ntitle: Boots\ncampaignId: autumn\n---\n\nWe have %d pairs left.\n\nCome and try them on.\n", w.stock[name]))
	w.tell("master %s has %d", name, w.stock[name])
}

// edit has somebody save a master or a copy, which puts the items on it out of date.
func (w *world) edit(items []desk.Item) {
	name := fmt.Sprintf("page%d.md", w.rand.IntN(masters))
	page := path.Join("/content", []string{"en", "en", "fr", "de"}[w.rand.IntN(4)], name)
	switch content := w.Read(page); {
	case strings.Contains(page, "/en/"):
		w.saveMaster(name)
		page = name
	case content == "":
		return
	default:
		w.serial++
		words := fmt.Sprintf("Local note number %d.", w.serial)
		w.typed[page] = append(w.typed[page], words)
		w.Write(page, content+"\n"+words+"\n")
		w.tell("%s gets %q", page, words)
	}
	for _, it := range items {
		w.stale[it.ID] = w.stale[it.ID] || strings.HasSuffix(it.Page, page)
	}
}

// survive plays until so many processes have been killed at work, and checks the site after each.
func (w *world) survive(kills int, hits map[string]int) error {
	for w.kills < kills {
		items := sitetest.JSON[[]desk.Item](w.Site, "inbox", "--all")
		for range w.rand.IntN(3) {
			w.edit(items)
		}
		w.rand.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
		items = items[:min(len(items), 1+w.rand.IntN(3))]
		var what string
		var killed bool
		switch n := w.rand.IntN(10); {
		case n < 4 || len(items) == 0:
			what = "sync"
			killed, _ = w.run(what)
		case n < 7:
			what, killed = "approve", w.decide(items, "approved", "approve", "--force")
		case n < 8:
			what, killed = "reject", w.decide(items, "rejected", "reject", "--reason", "no")
		default:
			what, killed = "serve", w.serve(items)
		}
		if !killed {
			continue
		}
		w.kills++
		hits[what]++
		if err := w.check(); err != nil {
			return err
		}
	}
	return nil
}

func (w *world) command(args ...string) *exec.Cmd {
	cmd := w.Command(args...)
	if w.program != "" {
		cmd.Path = w.program
	}
	return cmd
}

// run runs a command, and kills it at some moment unless it ends first.
func (w *world) run(args ...string) (killed bool, out string) {
	cmd := w.command(args...)
	var stdout strings.Builder
	cmd.Stdout = &stdout
	began := time.Now()
	if err := cmd.Start(); err != nil {
		w.Fatal(err)
	}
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

func (w *world) intend(it desk.Item, event string) {
	if event == "approved" && !w.stale[it.ID] {
		w.allowed[version{it.Page, it.Revision}] = true
	}
}

func (w *world) decide(items []desk.Item, event string, args ...string) (killed bool) {
	for _, it := range items {
		w.intend(it, event)
		args = append(args, string(it.ID))
	}
	killed, out := w.run(args...)
	for _, it := range items {
		if strings.Contains(out, event+" "+it.Page+":") {
			w.promised = append(w.promised, promise{version{it.Page, it.Revision}, event})
		}
	}
	return killed
}

// serve approves as an inbox does, with a hold, and kills the server moments after it has acknowledged that.
func (w *world) serve(items []desk.Item) (killed bool) {
	cmd := w.command("serve")
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		w.Fatal(err)
	}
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

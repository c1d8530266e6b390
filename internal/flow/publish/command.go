package publish

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/child"
	"github.com/signoff/signoff/internal/sys/disk"
)

// exitUnavailable is EX_TEMPFAIL. A program exits with it to say that the failure is not caused by any page.
const exitUnavailable = 75

// deliverToCommand hands a program the batch's files in a folder of their own.
func (pub *Publisher) deliverToCommand(ctx context.Context, d *delivery) error {
	dir, err := os.MkdirTemp("", "signoff-batch-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	for _, c := range slices.Concat(d.assets, d.puts) {
		if err := disk.WriteScratch(filepath.Join(dir, c.Path), 0o644, c.Content()); err != nil {
			return err
		}
	}
	err = pub.runProgram(ctx, d, d.agent.Command, dir)
	exit, exited := errors.AsType[*exec.ExitError](err)
	if exited && exit.ExitCode() == exitUnavailable || errors.Is(err, child.ErrNotFound) {
		return outage{err}
	}
	return err
}

// A manifest is what an agent's program reads.
type manifest struct {
	Agent   string          `json:"agent"`
	Dir     string          `json:"dir"`
	Package string          `json:"package,omitempty"`
	Changes []manifestEntry `json:"changes"`
}

type manifestEntry struct {
	Action    desk.Action  `json:"action"`
	Page      string       `json:"page"`
	File      string       `json:"file"` // its bytes, or the package that has them; empty for a take-down
	Revision  disk.Hash    `json:"revision"`
	Region    string       `json:"region"`
	Campaign  string       `json:"campaign"`
	Basis     ledger.Basis `json:"basis"` // empty for an asset, and for a file that is only put back
	Approvers []string     `json:"approvers"`
}

func (d *delivery) manifest(dir string) manifest {
	about := map[string]batchPage{}
	for _, p := range d.pages {
		about[p.page.Path], about[p.was.Path] = p, p
	}
	for _, p := range d.pages { // if one page leaves an address and another takes it, it is the second page's
		about[p.revision.Path] = p
	}
	m := manifest{Agent: d.agent.Name, Dir: dir, Package: d.zip, Changes: d.refilled}
	for _, c := range d.changes() {
		p := about[c.Path]
		entry := manifestEntry{
			Action: desk.Unpublish, Page: c.Path, Region: p.page.Region, Campaign: p.page.Campaign,
			Basis: p.release.Basis, Approvers: append([]string{}, p.release.By...),
		}
		if !c.Remove {
			entry.Action, entry.File, entry.Revision = desk.Publish, cmp.Or(d.zip, filepath.Join(dir, c.Path)), c.Hash()
		}
		m.Changes = append(m.Changes, entry)
	}
	return m
}

// runProgram gives an agent's program the batch, unless it is empty.
func (pub *Publisher) runProgram(ctx context.Context, d *delivery, command []string, dir string) error {
	if len(command) == 0 || len(d.refilled)+len(d.changes()) == 0 {
		return nil
	}
	stdin, err := json.Marshal(d.manifest(dir))
	if err != nil {
		return err
	}
	ctx, cancel := pub.setup.Settings().Runner.Limit(ctx)
	defer cancel()
	env := []string{"SIGNOFF_AGENT=" + d.agent.Name, "SIGNOFF_DIR=" + dir, "SIGNOFF_PACKAGE=" + d.zip}
	_, err = child.Run(ctx, child.Command{Dir: pub.root, Args: command, Stdin: stdin, Env: env})
	return err
}

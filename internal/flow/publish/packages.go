package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/vault"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/plural"
)

// A package agent writes each batch as a FileVault package. The packages are numbered,
// and installing them in that order gives what is live. Whoever installs one may remove it.

// A sentPackage is recorded before its file appears, so no number is ever given to two contents.
type sentPackage struct {
	Number  int       `json:"number"`
	Created time.Time `json:"created"`
	Hash    disk.Hash `json:"hash"`
	// Contents identifies what it holds, until its delivery is recorded. A repeated delivery of the same keeps the number.
	Contents disk.Hash `json:"contents,omitempty"`
	Tasks    []string  `json:"tasks"` // the payloads that would deliver it again
	Removed  []string  `json:"removed,omitempty"`
}

// sentPackages is by agent and number.
const sentPackages store.Table[sentPackage] = "publish.packages"

func packageKey(agent string, number int) store.Key { return store.Name(agent).ID(uint64(number)) }

func lastPackage(tx *store.Tx, agent string) sentPackage {
	for sent := range sentPackages.Backward(tx, store.Name(agent)) {
		return sent
	}
	return sentPackage{}
}

var notInName = lazy.Regexp(`[^A-Za-z0-9_-]+`)

func packageName(agent string, number int) string {
	return fmt.Sprintf("%08d-%s", number, notInName().ReplaceAllString(agent, "-"))
}

// packageNumber returns the number that a package's file name starts with, or 0.
func packageNumber(file string) int {
	digits, _, _ := strings.Cut(file, "-")
	if n, err := strconv.Atoi(digits); err == nil && len(digits) == 8 && filepath.Ext(file) == ".zip" {
		return n
	}
	return 0
}

// deliverAsPackage writes a batch's package into the agent's folder, and then runs its "after" command.
func (pub *Publisher) deliverAsPackage(ctx context.Context, d *delivery) error {
	sources, err := disk.Open(pub.root)
	if err != nil {
		return outage{err}
	}
	defer sources.Close()
	load := &parcel{delivery: d, mount: vault.MountOf(d.settings), sources: sources}
	var sent sentPackage
	var now time.Time
	err = pub.db.View(func(tx *store.Tx) error {
		load.plan(tx)
		sent, now = lastPackage(tx, d.agent.Name), tx.Now()
		return nil
	})
	if err != nil || len(load.files)+len(load.removed) == 0 {
		return err
	}
	if err := pub.claim(d.settings, d.agent); err != nil {
		return outage{err}
	}
	folder, err := pub.openFolder(d.agent)
	if err != nil {
		return outage{err}
	}
	defer folder.Close()
	if contents := load.digest(); sent.Contents != contents {
		highest, err := highestPackage(folder.dir) // which a lost store may have written
		if err != nil {
			return outage{err}
		}
		sent = sentPackage{Number: max(sent.Number, highest) + 1, Created: now, Contents: contents, Tasks: d.tasks(), Removed: load.removed}
	}
	name := packageName(d.agent.Name, sent.Number) + ".zip"
	d.zip = filepath.Join(folder.dir, name)
	if found, err := hashPackage(folder, name); err != nil || found != sent.Hash {
		if err := pub.writePackage(load, sent); err != nil {
			return err
		}
	}
	if err := pub.runProgram(ctx, d, d.agent.After, folder.dir); err != nil {
		return outage{err}
	}
	return nil
}

func highestPackage(dir string) (highest int, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		highest = max(highest, packageNumber(entry.Name()))
	}
	return highest, err
}

// tasks returns the payloads that bring the delivery's pages and files.
func (d *delivery) tasks() (payloads []string) {
	for _, p := range d.pages {
		payloads = append(payloads, p.page.ID.Key())
	}
	for _, c := range d.assets {
		payloads = append(payloads, c.Path)
	}
	return payloads
}

// writePackage returns an outage for a fault of the folder, and a plain error for one of some page.
func (pub *Publisher) writePackage(load *parcel, sent sentPackage) error {
	agent := load.agent.Name
	properties := vault.Properties{
		Name: packageName(agent, sent.Number), Group: "signoff", CreatedBy: "signoff", Created: sent.Created,
		Description: fmt.Sprintf("Publishes %s and takes down %d", plural.Count(len(load.files), "file"), len(load.removed)),
	}
	err := disk.Write(load.zip, 0o666, func(w io.Writer) (err error) {
		sent.Hash, err = disk.SumOf(func(sum io.Writer) error { return vault.Write(io.MultiWriter(w, sum), properties, load.contents()) })
		if err != nil {
			return err
		}
		return pub.db.Update(func(tx *store.Tx) error { sentPackages.Put(tx, packageKey(agent, sent.Number), sent); return nil })
	})
	if at, ok := errors.AsType[*fs.PathError](err); ok && strings.HasPrefix(at.Path, filepath.Dir(load.zip)) {
		return outage{err}
	}
	return err
}

// recordPackage ends the delivery of the agent's last package.
func (d *delivery) recordPackage(tx *store.Tx) {
	if d.zip != "" {
		sent := lastPackage(tx, d.agent.Name)
		sent.Contents = ""
		sentPackages.Put(tx, packageKey(d.agent.Name, sent.Number), sent)
	}
}

// verifyPackages adds a finding for each zip in an agent's folder that the agent did not write so.
func (pub *Publisher) verifyPackages(agent site.Agent, out *desk.Verification) error {
	found := map[string]disk.Hash{}
	entries, err := os.ReadDir(Folder(pub.root, agent))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("read the agent %s: %w", agent.Name, err)
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.IsDir() || !strings.EqualFold(filepath.Ext(e.Name()), ".zip") })
	if len(entries) > 0 {
		folder, err := pub.openFolder(agent)
		if err != nil {
			return err
		}
		defer folder.Close()
		for _, entry := range entries {
			if hash, err := hashPackage(folder, entry.Name()); !errors.Is(err, fs.ErrNotExist) { // else it was taken meanwhile
				found[entry.Name()] = cmp.Or(hash, notAFile)
			}
		}
	}
	return pub.db.View(func(tx *store.Tx) error {
		out.Files += len(deliveredFiles(tx, agent.Name))
		for _, entry := range entries {
			name := entry.Name()
			sent, known := sentPackages.Get(tx, packageKey(agent.Name, packageNumber(name)))
			finding := desk.Finding{Agent: agent.Name, Page: "/" + name, Difference: desk.AddedFile}
			if known && name == packageName(agent.Name, sent.Number)+".zip" {
				finding.Difference = desk.Altered
			}
			if found[name] != "" && (found[name] != sent.Hash || finding.Difference == desk.AddedFile) {
				out.Findings = append(out.Findings, finding)
			}
		}
		return nil
	})
}

// hashPackage hashes a file that may be larger than any that is in it.
func hashPackage(folder agentFolder, name string) (disk.Hash, error) {
	file, _, err := folder.OpenFile(name, 1<<60)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return disk.SumOf(disk.Copy(file))
}

// setAside ends the name of a package that must not be installed.
const setAside = ".set-aside"

// repairPackages renames each package that is not as it was written, and has what it held delivered in a new one.
func (pub *Publisher) repairPackages(agent site.Agent, findings []desk.Finding, by desk.Caller) error {
	for _, f := range findings {
		name := filepath.Join(Folder(pub.root, agent), f.Page)
		aside := name + setAside
		for n := 2; exists(aside); n++ {
			aside = fmt.Sprint(name, setAside, "-", n)
		}
		err := pub.db.Update(func(tx *store.Tx) error {
			comment := fmt.Sprintf("agent %s: it had been %s, and is now %s", f.Agent, f.Difference, filepath.Base(aside))
			ledger.Log(tx, ledger.Entry{Event: ledger.Repaired, Path: f.Page, Agent: agent.Name, Actor: by.Person, Account: by.Account, Comment: comment})
			if f.Difference == desk.Altered {
				sent, _ := sentPackages.Get(tx, packageKey(agent.Name, packageNumber(f.Page[1:])))
				pub.sendAgain(tx, agent.Name, sent, by)
			}
			return nil
		})
		if err == nil {
			err = os.Rename(name, aside)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sendAgain queues all that a package held, as it now stands.
func (pub *Publisher) sendAgain(tx *store.Tx, agent string, sent sentPackage, by desk.Caller) {
	for _, payload := range sent.Tasks {
		pub.queueDelivery(tx, agent, payload)
	}
	for _, path := range sent.Removed {
		if f := FileAt(tx, agent, path); f.Hash == "" && !f.Ordered && ledger.LiveAt(tx, path) == 0 {
			pub.OrderFile(tx, agent, path, FileOrder{By: by.Person, Account: by.Account})
		}
	}
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

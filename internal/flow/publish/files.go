package publish

import (
	"fmt"
	"iter"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
)

// FileTopic is for the deliveries that follow from those of other pages, and for files that belong to no job.
const FileTopic = "files"

// A FileOrder puts live a file that is no page, or takes it down. It never
// displaces the approved bytes that a live regional page shows.
type FileOrder struct {
	Hash    disk.Hash `json:"hash,omitempty"` // of bytes in the ledger; empty for a take-down
	By      string    `json:"by"`
	Account string    `json:"account,omitempty"`
	// Approved is the page whose review pinned these bytes, if one did.
	Approved string `json:"approved,omitempty"`
}

// fileOrders and fileFaults have what is not yet delivered, by agent and path.
const (
	fileOrders store.Table[FileOrder]    = "publish.fileOrders"
	fileFaults store.Table[ledger.Fault] = "publish.fileFaults"
)

// OrderFile queues an order for one agent, in place of any earlier one.
func (pub *Publisher) OrderFile(tx *store.Tx, agent, path string, order FileOrder) {
	fileOrders.Put(tx, assetKey(agent, path), order)
	pub.send(tx, agent, path)
}

// A LiveFile is what an agent has at a path that is no page's.
type LiveFile struct {
	Hash     disk.Hash     // empty for nothing
	ShownBy  ledger.PageID // a live page that shows it, if any does
	Reviewed bool          // a regional page's review pinned it
	Ordered  bool          // an order is on its way
	Fault    ledger.Fault  // what holds that up
}

// FileAt says what an agent has at a path.
func FileAt(tx *store.Tx, agent, path string) (f LiveFile) {
	key := assetKey(agent, path)
	has, _ := placedAssets.Get(tx, key)
	f.Hash, f.Reviewed = has.Hash, has.Reviewed
	for user := range assetUsers.Scan(tx, key) {
		f.ShownBy = ledger.PageID(user.LastID())
		break
	}
	f.Ordered, f.Fault = FileDue(tx, agent, path)
	return f
}

// FileDue reports whether an agent is yet to get an order for a path, and what holds it up.
func FileDue(tx *store.Tx, agent, path string) (due bool, fault ledger.Fault) {
	key := assetKey(agent, path)
	due = store.Bucket(fileOrders).Get(tx, key) != nil
	if due {
		fault, _ = fileFaults.Get(tx, key)
	}
	return due, fault
}

// PageDue is [FileDue] for a page's release.
func PageDue(tx *store.Tx, agent site.Agent, p ledger.Page) (due bool, fault ledger.Fault) {
	return !has(agent, ledger.GetLive(tx, p.ID)), ledger.GetFaults(tx, p.ID)[ledger.Publishing(agent.Name)]
}

// FileProblems has a line for each agent that cannot take some file.
func (pub *Publisher) FileProblems(tx *store.Tx) (lines []string) {
	for _, agent := range pub.setup.Settings().Agents {
		for fault := range fileFaults.Scan(tx, store.Name(agent.Name)) {
			lines = append(lines, fault.Cause)
			break
		}
	}
	return lines
}

func (pub *Publisher) fileFailed(tx *store.Tx, agent, path string, cause error, retrying bool) {
	if due, _ := FileDue(tx, agent, path); due {
		fileFaults.Put(tx, assetKey(agent, path), ledger.Fault{
			Cause: fmt.Sprintf("publish %s to %s: %v; signoff keeps trying", path, agent, cause), Retrying: retrying,
		})
	}
}

// orderedFiles yields the paths that an agent has an order for, with the bytes that each is to hold.
func orderedFiles(tx *store.Tx, agent string) iter.Seq2[string, disk.Hash] {
	return func(yield func(string, disk.Hash) bool) {
		for key := range store.Bucket(fileOrders).Scan(tx, store.Name(agent)) {
			path, _ := key[len(store.Name(agent)):].CutName()
			if order, _ := fileOrders.Get(tx, key); !yield(path, order.Hash) {
				return
			}
		}
	}
}

// A filling is an order in a delivery, and what the agent had before.
type filling struct {
	path  string
	order FileOrder
	was   disk.Hash
}

func (d *delivery) recordOrders(tx *store.Tx) {
	for _, f := range d.orders {
		key := assetKey(d.agent.Name, f.path)
		if newest, _ := fileOrders.Get(tx, key); newest == f.order {
			fileOrders.Delete(tx, key)
		}
		fileFaults.Delete(tx, key)
		now := d.placed[f.path].Hash
		if now == f.was || now != f.order.Hash {
			continue
		}
		entry := ledger.Entry{
			Event: ledger.Published, Path: f.path, Hash: now, Actor: f.order.By, Account: f.order.Account,
			Agent: d.agent.Name, Basis: ledger.Unreviewed, By: []string{f.order.By},
			Comment: "agent " + d.agent.Name + ", unreviewed, by " + f.order.By,
		}
		if now == "" {
			entry.Event, entry.Hash = ledger.Unpublished, f.was
		} else if f.order.Approved != "" {
			entry.Basis, entry.By, entry.Comment = ledger.Reviewed, nil, "agent "+d.agent.Name+", as approved with "+f.order.Approved
		}
		ledger.Log(tx, entry)
	}
}

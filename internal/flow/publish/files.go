package publish

import (
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
)

// FileTopic is the topic of the deliveries that another page's release causes, and of files that no job ordered.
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
	pub.queueDelivery(tx, agent, path)
}

// A LiveFile is what an agent has at a path that is no page's.
type LiveFile struct {
	Hash     disk.Hash     // empty for nothing
	ShownBy  ledger.PageID // a live page that shows it, if any does
	Reviewed bool          // a regional page's review pinned it
	Ordered  bool          // an order is on its way
	Fault    ledger.Fault  // why the order is not delivered yet
}

// FileAt says what an agent has at a path.
func FileAt(tx *store.Tx, agent, path string) (f LiveFile) {
	has, _ := placedAssets.Get(tx, assetKey(agent, path))
	f.Hash, f.Reviewed = has.Hash, has.Reviewed
	f.ShownBy = shownBy(tx, agent, path, 0)
	f.Ordered, f.Fault = FileDue(tx, agent, path)
	return f
}

// FileDue reports whether an agent is yet to get an order for a path, and what holds it up.
func FileDue(tx *store.Tx, agent, path string) (due bool, fault ledger.Fault) {
	key := assetKey(agent, path)
	_, due = fileOrders.Get(tx, key)
	fault, _ = fileFaults.Get(tx, key) // a path has a fault only while it has an order
	return due, fault
}

// PageDue is [FileDue] for a page's release.
func PageDue(tx *store.Tx, agent site.Agent, p ledger.Page) (due bool, fault ledger.Fault) {
	return !hasRelease(agent, ledger.GetLive(tx, p.ID)), ledger.GetFaults(tx, p.ID)[ledger.Publishing(agent.Name)]
}

// FileProblems has a line for each agent that cannot take some file.
func (pub *Publisher) FileProblems(tx *store.Tx) (lines []string) {
	for _, agent := range pub.setup.Settings().Agents {
		for fault := range fileFaults.Scan(tx, store.Name(agent.Name)) {
			lines = append(lines, fault.Cause)
			break // one line is enough for an agent
		}
	}
	return lines
}

// A batchOrder is an order in a delivery, and what the agent had before.
type batchOrder struct {
	path  string
	order FileOrder
	was   disk.Hash
}

// recordOrders ends the batch's orders, except one that a newer order has replaced, and logs those that changed a file.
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

// unlist ends an order that would keep a plain file live after its take-down.
func unlist(tx *store.Tx, agent, path string) {
	if has, _ := placedAssets.Get(tx, assetKey(agent, path)); has.Listed {
		has.Listed = false
		placedAssets.Put(tx, assetKey(agent, path), has)
	}
}

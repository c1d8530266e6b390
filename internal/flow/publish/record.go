package publish

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
)

const (
	// announced has the revision of each page that was last announced as live, or 0.
	announced store.Table[ledger.RevisionID] = "publish.announced"
	// toldOutages has each agent whose outage the admins have been told of.
	toldOutages store.Bucket = "publish.stalled"
)

// recordDelivery notes what an agent has after a delivery that succeeded.
func (pub *Publisher) recordDelivery(tx *store.Tx, d *delivery) {
	name := d.agent.Name
	toldOutages.Delete(tx, store.Name(name))
	refilling.Delete(tx, store.Name(name))
	d.forgetReplaceable(tx)
	d.recordPackage(tx)
	for _, id := range d.held {
		ledger.SetFault(tx, id, ledger.Publishing(name), ledger.Fault{})
	}
	if len(d.refilled) > 0 {
		ledger.Log(tx, ledger.Entry{Event: ledger.Repaired, Agent: name, Comment: fmt.Sprintf("agent %s, whose folder %s was gone or empty, has all that is live again", name, d.agent.Path)})
	}
	for _, placed := range d.pages {
		p, l := placed.page, ledger.GetLive(tx, placed.page.ID)
		was, rev := l.Placements[name], placed.revision
		ledger.SetFault(tx, p.ID, ledger.Publishing(name), ledger.Fault{})
		entry := rev.About(ledger.Published)
		if rev.ID == 0 {
			entry = takeDownEntry(l, name)
			delete(l.Placements, name)
			unlist(tx, name, was.Path)
		} else if was.Revision != rev.ID || was.At != d.agent.Path {
			if l.Placements == nil {
				l.Placements = map[string]ledger.Placement{}
			}
			l.Placements[name] = ledger.Placement{Revision: rev.ID, Hash: rev.Hash, Path: rev.Path, At: d.agent.Path, Time: tx.Now()}
		}
		if l.Placements[name] == was {
			continue
		}
		ledger.PutLive(tx, l)
		entry.Agent, entry.Basis, entry.By = name, placed.release.Basis, placed.release.By
		entry.Comment = fmt.Sprintf("agent %s, %s", name, describeBasis(placed.release))
		pub.updateAssetUsers(tx, name, p.ID, ledger.GetRevision(tx, was.Revision).Assets, rev.Assets)
		if _, isIncluded := d.placed[rev.Path]; isIncluded && !ledger.IsOwnAsset(rev.Path) {
			unlogged.Put(tx, assetKey(name, rev.Path), entry)
		} else {
			pub.logDelivery(tx, d, p, l, entry)
		}
	}
	pub.logIncludedPages(tx, d)
	for _, path := range d.withdrawn { // a crash may have kept its placement from being recorded
		pub.WithTopic(FileTopic).queueDelivery(tx, name, path)
	}
	d.recordAssets(tx)
}

// logDelivery puts in the history that the agent has a page's release, or no longer has the page.
func (pub *Publisher) logDelivery(tx *store.Tx, d *delivery, p ledger.Page, l ledger.Live, entry ledger.Entry) {
	ledger.Log(tx, entry)
	if takesPage(d.settings, d.agent.Name, p) && Delivered(pub.setup.Settings(), p, l) {
		pub.announce(tx, p, l.Placements[d.agent.Name].Revision, entry)
	}
}

// announce tells the webhooks that all of a page's agents have it. It does not
// for an adoption or a master's plain file that nobody reviewed, nor when a new agent gets a revision that was announced before.
func (pub *Publisher) announce(tx *store.Tx, p ledger.Page, live ledger.RevisionID, entry ledger.Entry) {
	campaign := CampaignOf(tx, p)
	pub.Recount(tx, campaign)
	last, known := announced.Get(tx, store.ID(p.ID))
	announced.Put(tx, store.ID(p.ID), live)
	if p.IsPlain() && p.IsMaster() && entry.Basis != ledger.Reviewed || known && last == live || !known && entry.Basis == ledger.ByAdoption {
		return
	}
	about := desk.Item{Page: entry.Path, Region: p.Region, Campaign: campaign, Revision: string(entry.Hash), Title: ledger.GetRevision(tx, entry.Revision).Title}
	pub.notifier.Announce(tx, string(entry.Event), about, strings.Join(entry.By, ", "), "")
}

func describeBasis(r ledger.Release) string {
	by := strings.Join(r.By, ", ")
	switch r.Basis {
	case ledger.Reviewed:
		return "approved by " + by
	case ledger.ByAdoption:
		return "adopted by " + by
	case ledger.Unreviewed:
		return "unreviewed, by " + by
	}
	return "which no longer takes its region"
}

// recordFailure notes a failed delivery of a page or a file. The admins are told of a page once, when its retries are used up.
func (pub *Publisher) recordFailure(tx *store.Tx, t queue.Task, cause error, _ bool) error {
	agent, retries := agentOf(t), pub.setup.Settings().Runner.Retries
	fault := ledger.Fault{
		Cause:    fmt.Sprintf("publish to %s: %v; the approval stands, and signoff keeps trying", agent, cause),
		Retrying: t.Attempts <= retries,
	}
	if due, _ := FileDue(tx, agent, t.Payload); due {
		text := fmt.Sprintf("publish %s to %s: %v; signoff keeps trying", t.Payload, agent, cause)
		fileFaults.Put(tx, assetKey(agent, t.Payload), ledger.Fault{Cause: text, Retrying: fault.Retrying})
	}
	p, _ := ledger.GetPage(tx, ledger.PageOf(t.Payload))
	if ledger.SetFault(tx, p.ID, ledger.Publishing(agent), fault) && t.Attempts == retries+1 {
		pub.notifier.Failure(tx, p, fault.Cause)
	}
	return nil
}

// An outage is a fault of a whole agent, and of no single page.
type outage struct{ error }

// outageWait is how long an agent waits after an outage.
const outageWait = 15 * time.Second

// recordOutage sets the fault of each page in the batch, tells the admins once for each
// outage, and returns the error that puts the agent's lane on hold.
func (pub *Publisher) recordOutage(d *delivery, down outage) error {
	name := d.agent.Name
	cause := fmt.Errorf("agent %s: %w; its pages are not live until this works, and signoff keeps trying", name, down.error)
	err := pub.db.Update(func(tx *store.Tx) error {
		for _, placed := range d.pages {
			ledger.SetFault(tx, placed.page.ID, ledger.Publishing(name), ledger.Fault{Cause: cause.Error(), Retrying: true})
		}
		if toldOutages.Get(tx, store.Name(name)) == nil {
			toldOutages.Put(tx, store.Name(name), []byte{1})
			pub.notifier.Failure(tx, ledger.Page{}, cause.Error())
		}
		return nil
	})
	return cmp.Or(err, queue.Hold(cause, outageWait))
}

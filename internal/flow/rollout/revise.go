package rollout

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/ledger"
)

// WriteLane has a task, whose payload is the page's key, for each intent to
// write. Its handler calls [Write].
const WriteLane = "write"

// Revise makes next the head of p, and stores p. Of rev, the caller gives the
// cause, the actor, and what it pins besides the page. If the file does not
// hold these bytes, the intent to write them is committed with the revision.
func (c *Copies) Revise(tx *store.Tx, p *ledger.Page, next merge.Copy, rev ledger.Revision, entry ledger.Entry) ledger.Revision {
	if p.ID == 0 {
		ledger.PutPage(tx, p)
	}
	parsed := next.Page
	rev.ID, rev.Verdicts, rev.Time, rev.Actor = 0, nil, tx.Now(), cmp.Or(rev.Actor, ledger.System)
	rev.Page, rev.Path, rev.Previous, rev.Hash = p.ID, p.Path, p.Head, ledger.PutBytes(tx, parsed.Source)
	rev.Title, rev.Language, rev.Author = parsed.Title(), parsed.Language(), parsed.Author()
	rev.Except = parsed.ExceptRegions()
	rev.Draft, rev.Regions, rev.Dated = parsed.Draft(), parsed.Regions(), parsed.PublishAt()+parsed.UnpublishAt() != ""
	rev.Unaligned = next.Master != nil && next.Lineage.Unaligned
	ledger.PutRevision(tx, &rev)
	if rev.Cause == ledger.Translated {
		c.forget(ledger.GetRevision(tx, rev.Previous))
	}
	if parsed.Name == strings.TrimPrefix(p.Path, "/") {
		c.keep(rev, next)
	}
	if !p.IsMaster() {
		lineages.Put(tx, store.ID(rev.ID), next.Lineage)
	}
	if !p.IsMaster() && (rev.Previous == 0 || rev.Cause != ledger.Translated && ledger.GetRevision(tx, rev.Previous).Path != p.Path) {
		c.queue.Add(tx, ledger.RecordTask(p.Region, p.Path))
	}

	const longestCampaign = 200 // it is part of keys
	campaign := []rune(strings.ReplaceAll(parsed.Campaign(), "\x00", ""))
	p.Head, p.Campaign, p.Gone = rev.ID, string(campaign[:min(len(campaign), longestCampaign)]), false
	if rev.Hash == p.Disk && len(p.Unwritten)+len(p.Left) == 0 {
		p.Base = rev.ID
	} else {
		p.Unwritten = append(p.Unwritten, ledger.Intent{Revision: rev.ID, Hash: rev.Hash})
		c.queue.Add(tx, queue.Task{Lane: WriteLane, Topic: p.ID.Key(), Payload: p.ID.Key()})
	}
	ledger.PutPage(tx, p)

	logged := rev.About(rev.Cause)
	logged.Actor, logged.Account, logged.Comment = rev.Actor, entry.Account, entry.Comment
	if rev.Commit.Hash != "" && logged.Comment == "" {
		logged.Comment = fmt.Sprintf("commit %s by %s", rev.Commit.Hash, rev.Commit.Author)
	}
	ledger.Log(tx, logged)
	return rev
}

// Successor returns a revision that pins what rev does, for Revise.
func Successor(rev ledger.Revision, cause ledger.Event, actor string) ledger.Revision {
	return ledger.Revision{Master: rev.Master, Assets: rev.Assets, Absent: rev.Absent, Withheld: rev.Withheld, Cause: cause, Actor: actor}
}

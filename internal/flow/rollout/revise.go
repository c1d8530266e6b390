package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/docview"
)

// These lanes have a task, whose payload is the page's key, for each page with revisions to write. Their handler calls [Write].
const (
	WriteLane = "write"
	// WriteLaterLane is for a rollout that its translation is about to replace.
	WriteLaterLane = "write-translated"
)

// FirstDraftID is the lowest id of a revision that is not stored yet. Like any newer revision's, it is above all stored ids.
const FirstDraftID ledger.RevisionID = 1 << 62

// A Draft is a revision that is not stored yet.
type Draft struct {
	Revision         ledger.Revision
	Copy             merge.Copy
	Account, Comment string // for the history
}

func (d Draft) awaitsTranslation() bool {
	isPending := func(o merge.Origin) bool { return o.Wording == merge.Pending }
	return d.Revision.Cause == ledger.RolledOut && slices.ContainsFunc(d.Copy.Lineage.Segments, isPending)
}

// AddDraft makes next the head of p, and stores nothing. Of rev, the caller
// gives a draft's id, the cause, the actor, and what it pins besides the page.
func AddDraft(p *ledger.Page, next merge.Copy, rev ledger.Revision) Draft {
	parsed := next.Page.Renamed(p.Path[1:]) // one that has moved may be a draft by where it is
	rev.Actor, rev.Path, rev.Previous, rev.Hash = cmp.Or(rev.Actor, ledger.System), p.Path, p.Head, parsed.Hash()
	rev.Title, rev.Language, rev.Author = parsed.Title(), parsed.Language(), parsed.Author()
	if rev.Title == "" && parsed.Nodes() != nil { // as in AEM, a node with no title goes by its name
		rev.Title = docview.BaseName(p.Path)
	}
	rev.Draft, rev.Regions, rev.Except = parsed.Draft(), parsed.Regions(), parsed.ExceptRegions()
	rev.Opaque = parsed.IsOpaque()
	if parsed.Nodes() != nil {
		rev.State = ledger.StateHash(parsed.Nodes())
	}
	rev.Dated = parsed.IsDated()
	rev.Unaligned = next.Master != nil && next.Lineage.Unaligned

	const longestCampaign = 200 // it is part of keys
	campaign := []rune(strings.ReplaceAll(parsed.Campaign(), "\x00", ""))
	p.Head, p.Campaign, p.Gone = rev.ID, string(campaign[:min(len(campaign), longestCampaign)]), false
	if rev.Hash == p.Disk && len(p.Unwritten)+len(p.Left) == 0 {
		p.Base = rev.ID
	} else {
		p.Unwritten = append(slices.Clip(p.Unwritten), ledger.Intent{Revision: rev.ID, Hash: rev.Hash})
	}
	return Draft{Revision: rev, Copy: next}
}

// StoredIDs has the ids that drafts were stored under.
type StoredIDs map[ledger.RevisionID]ledger.RevisionID

func (ids StoredIDs) replace(references ...*ledger.RevisionID) {
	for _, id := range references {
		*id = cmp.Or(ids[*id], *id)
	}
}

// Commit stores a page with its drafts, and returns it with the ids that they got, which it also adds to ids.
// A draft that the page's file does not hold is committed with the intent to write it.
func (c *Copies) Commit(tx *store.Tx, p ledger.Page, drafts []Draft, ids StoredIDs) ledger.Page {
	if p.ID == 0 {
		p.ID = ledger.NewPageID(tx)
	}
	for _, d := range drafts {
		rev := d.Revision
		rev.ID, rev.Page, rev.Time = 0, p.ID, tx.Now()
		ids.replace(&rev.Previous, &rev.Master, &rev.SameAs)
		c.storeRevision(tx, p, &rev, d)
		ids[d.Revision.ID] = rev.ID
	}
	ids.replace(&p.Head, &p.Base)
	p.Unwritten = slices.Clone(p.Unwritten)
	hasNewIntent := slices.ContainsFunc(p.Unwritten, func(i ledger.Intent) bool { return i.Revision >= FirstDraftID })
	if len(p.Unwritten) == 0 {
		ledger.SetFault(tx, p.ID, ledger.Writing, ledger.Fault{})
	}
	for i := range p.Unwritten {
		ids.replace(&p.Unwritten[i].Revision)
	}
	was := ledger.PutPage(tx, p)
	for _, set := range ledger.SetsOf(tx, p.ID) {
		c.QueueSet(tx, set)
	}
	if hasNewIntent || len(p.Unwritten) > len(was.Unwritten) || len(p.Unwritten) > 0 && was.Path != p.Path {
		lane := WriteLane
		if len(drafts) > 0 && drafts[len(drafts)-1].awaitsTranslation() {
			lane = WriteLaterLane
		}
		c.queue.Add(tx, queue.Task{Lane: lane, Topic: p.ID.Key(), Payload: p.ID.Key()})
	}
	if !p.IsMaster() && (p.Head != 0 || p.Family == "") && (was.Head == 0 || was.Path != p.Path || was.Region != p.Region) {
		c.queue.Add(tx, ledger.RecordTask(p.Region, p.Path))
	}
	return p
}

// QueueSet has a set brought up to date with its members. That is a task, since a member may change inside a step.
func (c *Copies) QueueSet(tx *store.Tx, set ledger.PageID) { c.queue.Add(tx, ledger.SetTask(set)) }

// Store is [Copies.Commit] for a page with no drafts.
func (c *Copies) Store(tx *store.Tx, p ledger.Page) ledger.Page { return c.Commit(tx, p, nil, nil) }

func (c *Copies) storeRevision(tx *store.Tx, p ledger.Page, rev *ledger.Revision, d Draft) {
	if !d.Copy.Page.IsStandIn() { // whose bytes the caller keeps
		ledger.PutBytes(tx, d.Copy.Page.Source)
	}
	if rev.MadeFrom != "" {
		ledger.PutSource(tx, *rev, d.Copy.Master.Source)
	}
	ledger.PutRevision(tx, rev)
	c.indexLinks(tx, p, d.Copy.Page)
	ledger.IndexAddresses(tx, p.ID, c.setup.Settings().Occupied(d.Copy.Page.Renamed(rev.Path[1:])))
	if !p.IsMaster() {
		lineages.Put(tx, store.ID(rev.ID), d.Copy.Lineage)
	}
	if d.Copy.Page.Name == strings.TrimPrefix(rev.Path, "/") {
		c.cacheCopy(*rev, d.Copy)
	}
	entry := rev.About(rev.Cause)
	entry.Actor, entry.Account, entry.Comment = rev.Actor, d.Account, d.Comment
	if rev.Commit.Hash != "" && entry.Comment == "" {
		entry.Comment = fmt.Sprintf("commit %s by %s", rev.Commit.Hash, cmp.Or(rev.Commit.Author, "an unknown author, as the clone is shallow"))
	}
	ledger.Log(tx, entry)
}

// AddTranslation stores a copy's head, translated, as its next revision.
func (c *Copies) AddTranslation(tx *store.Tx, p ledger.Page, head ledger.Revision, translated merge.Copy, comment string) {
	stored := ledger.GetRevision(tx, c.AddSuccessor(tx, p, head, translated, ledger.Revision{Cause: ledger.Translated}, comment))
	tx.OnCommit(func() { c.Forget(stored) }) // by then it has its card, and waits for people
}

// AddSuccessor stores a copy's next revision, which has its head's master and files. Of why, the caller gives the cause and the actor.
func (c *Copies) AddSuccessor(tx *store.Tx, p ledger.Page, head ledger.Revision, next merge.Copy, why ledger.Revision, comment string) ledger.RevisionID {
	rev := ledger.Revision{ID: FirstDraftID, Cause: why.Cause, Actor: why.Actor, Master: head.Master, MadeFrom: head.MadeFrom, Assets: head.Assets, Absent: head.Absent, Withheld: head.Withheld}
	rev.NamedOnly = head.NamedOnly
	if finished, err := c.finishNodes(tx, p, head, next); err == nil { // else the words matter more than AEM's records
		next = finished
	}
	d := AddDraft(&p, next, rev)
	d.Comment = comment
	c.Forget(head)
	return c.Commit(tx, p, []Draft{d}, StoredIDs{}).Head
}

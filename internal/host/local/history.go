package local

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/dates"
)

// selectHistory returns the page whose history is asked for, or 0 for the site's, and a test for the region's entries.
func (d *Desk) selectHistory(tx *store.Tx, name, region string) (id ledger.PageID, within func(ledger.Entry) bool, err error) {
	file := "" // set if name is a published file that is not a page
	if name != "" {
		var p ledger.Page
		p, err = d.findPage(tx, name)
		if err != nil && d.canReadAll() && historyMentions(tx, d.sitePath(name)) {
			file, err = d.sitePath(name), nil
		}
		id = p.ID
	} else if !d.canReadAll() {
		err = d.mustBeAdmin("read the whole history")
	}
	regions := map[ledger.PageID]string{}
	return id, func(e ledger.Entry) bool {
		_, known := regions[e.Page]
		if region != "" && !known {
			p, _ := ledger.GetPage(tx, e.Page)
			regions[e.Page] = p.Region
		}
		return regions[e.Page] == region && (file == "" || e.Path == file)
	}, cmp.Or(err, d.checkRegion(region))
}

func historyMentions(tx *store.Tx, path string) bool {
	for e := range ledger.HistoryBackward(tx, 0) {
		if e.Path == path {
			return true
		}
	}
	return false
}

// History implements [desk.Reports].
func (d *Desk) History(_ context.Context, q desk.HistoryQuery) ([]desk.Entry, error) {
	return read(d, func(tx *store.Tx) ([]desk.Entry, error) {
		page, within, err := d.selectHistory(tx, q.Page, q.Region)
		if err != nil {
			return nil, err
		}
		return d.listHistory(tx, page, q, func(e ledger.Entry) bool { return e.Event != ledger.Event(engine.StepDone) && within(e) }), nil
	})
}

// listHistory returns the wanted entries, oldest first.
func (d *Desk) listHistory(tx *store.Tx, page ledger.PageID, q desk.HistoryQuery, wanted func(ledger.Entry) bool) []desk.Entry {
	entries := []desk.Entry{}
	for e := range ledger.HistoryBackward(tx, page) {
		if e.ID <= q.After || q.Limit > 0 && len(entries) == q.Limit {
			break
		}
		if wanted(e) {
			entries = append(entries, desk.Entry{
				ID: e.ID, Time: e.Time, Event: string(e.Event), Page: e.Path, Actor: e.Actor, Account: e.Account,
				Revision: string(e.Hash), Comment: e.Comment, Overridden: e.Overridden, Step: e.Step,
			})
			d.withholdFromEntry(&entries[len(entries)-1])
		}
	}
	slices.Reverse(entries)
	return entries
}

// LiveAt implements [desk.Releases].
func (d *Desk) LiveAt(_ context.Context, q desk.ProofQuery) ([]desk.Proof, error) {
	return read(d, func(tx *store.Tx) ([]desk.Proof, error) {
		page, within, err := d.selectHistory(tx, q.Page, q.Region)
		if err != nil {
			return nil, err
		}
		asked, _ := ledger.GetPage(tx, page)
		at, err := dates.Relative(q.At, tx.Now().In(d.settings().Zone(cmp.Or(asked.Region, q.Region))))
		if err != nil {
			return nil, err
		}
		type place struct {
			page  ledger.PageID
			file  string // if it is no page
			agent string
		}
		live := map[place]ledger.Entry{}
		for e := range ledger.History(tx, page) {
			where := place{page: e.Page, agent: e.Agent}
			if e.Page == 0 {
				where.file = e.Path
			}
			switch {
			case e.Time.After(at):
			case e.Event == ledger.Unpublished:
				delete(live, where)
			case e.Event == ledger.Published && within(e):
				live[where] = e
			}
		}
		proofs, last := []desk.Proof{}, ledger.Entry{}
		for _, e := range slices.SortedFunc(maps.Values(live), func(a, b ledger.Entry) int {
			return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Revision, b.Revision), cmp.Compare(a.Hash, b.Hash), cmp.Compare(a.ID, b.ID))
		}) {
			if e.Path != last.Path || e.Revision != last.Revision || e.Hash != last.Hash {
				proofs, last = append(proofs, buildProof(tx, e)), e
			}
			proof := &proofs[len(proofs)-1]
			proof.Agents = append(proof.Agents, e.Agent)
		}
		return proofs, nil
	})
}

// buildProof says who edited and who approved the revision that an entry published.
func buildProof(tx *store.Tx, e ledger.Entry) desk.Proof {
	p, _ := ledger.GetPage(tx, e.Page)
	rev := ledger.GetRevision(tx, e.Revision)
	master := ledger.GetRevision(tx, rev.Master)
	proof := desk.Proof{
		Page: e.Path, Region: p.Region, Revision: string(e.Hash), Since: e.Time, Master: master.Path, MasterRevision: string(master.Hash),
		Basis: string(e.Basis), ApprovedBy: append([]string{}, e.By...), EditedBy: []string{}, Overridden: []string{},
	}
	for _, v := range rev.Verdicts {
		if !v.Time.After(e.Time) {
			proof.Overridden = append(proof.Overridden, v.Overridden...)
		}
	}
	approved := func(v ledger.Verdict) bool { return v.IsApprovalBy(v.Actor) }
	for r := rev; r.ID != 0 && (r.ID == rev.ID || !slices.ContainsFunc(r.Verdicts, approved) && !p.IsMaster()); r = ledger.GetRevision(tx, r.Previous) {
		if (r.Cause == ledger.Saved || r.IsEdit()) && !slices.Contains(proof.EditedBy, r.Actor) {
			proof.EditedBy = append(proof.EditedBy, r.Actor)
		}
	}
	return proof
}

// Content implements [desk.Releases].
func (d *Desk) Content(_ context.Context, q desk.ContentQuery) (desk.Content, error) {
	entry, err := read(d, func(tx *store.Tx) (ledger.Entry, error) {
		name := d.sitePath(q.Page)
		p, err := d.findPage(tx, name)
		if err != nil && !d.canReadAll() {
			return ledger.Entry{}, err
		}
		for e := range ledger.HistoryBackward(tx, p.ID) {
			if e.Hash != "" && (p.ID != 0 || e.Path == name) && strings.HasPrefix(string(e.Hash), strings.ToLower(q.Revision)) {
				return e, nil
			}
		}
		return ledger.Entry{}, fmt.Errorf(`%s has no revision %s; "signoff history" lists them`, name, q.Revision)
	})
	if err != nil {
		return desk.Content{}, err
	}
	content, err := d.readContent(entry.Hash)
	content.Page = entry.Path
	return content, err
}

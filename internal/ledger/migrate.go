package ledger

import (
	"path"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
)

// Schema is the format of the buckets of this package and of those above it.
func Schema() store.Schema {
	return store.Schema{Name: "signoff", Migrations: []func(*store.Tx) error{splitPages}}
}

// pageV1 is a page in format 1, which kept all facts about it in one record.
type pageV1 struct {
	Page
	Owed      Owed                 `json:"owed"`
	Faults    Faults               `json:"faults"`
	Decisions int                  `json:"decisions"`
	Approved  RevisionID           `json:"approved"`
	Rejected  RevisionID           `json:"rejected"`
	Current   *Release             `json:"current"`
	Next      *Release             `json:"next"`
	Before    []Release            `json:"before"`
	Except    map[string]Release   `json:"except"`
	Live      map[string]Placement `json:"live"`
}

// splitPages makes format 2, in which each fact about a page is in the record of its one writer.
func splitPages(tx *store.Tx) error {
	EditSite(tx, func(s *Site) { s.Upgraded, s.Ungrouped, s.Setup = s.Started, s.Started, "" })
	for old := range store.Table[pageV1](pages).Scan(tx, nil) {
		key := store.ID(old.ID)
		pages.Put(tx, key, old.Page)
		reindex(tx, regions, old.ID, nil, named(old.Region))
		if head := GetRevision(tx, old.Head); head.ID != 0 {
			head.NamedOnly = true
			PutRevision(tx, &head)
		}
		PutOwed(tx, old.ID, old.Owed)
		if len(old.Faults) > 0 {
			faults.Put(tx, key, old.Faults)
			store.Bucket("ledger.faulty").Delete(tx, key)
		}
		if old.Decisions > 0 {
			rejections.Put(tx, key, Rejections{old.Decisions, old.Rejected})
		}
		if old.Approved == 0 && old.Current == nil && old.Next == nil && len(old.Except)+len(old.Live) == 0 {
			continue
		}
		l := Live{Page: old.ID, Approved: old.Approved, Next: old.Next, Current: old.Current, Before: old.Before, Except: old.Except, Placements: old.Live}
		for _, r := range l.Releases() {
			old.complete(tx, r)
			l.Changed = NextChange(tx)
		}
		for i := range l.Before {
			old.complete(tx, &l.Before[i])
		}
		for agent, r := range l.Except {
			old.complete(tx, &r)
			l.Except[agent] = r
		}
		l.Basis, l.By = groundOf(tx, l)
		markTakeDowns(tx, l)
		PutLive(tx, l)
	}
	indexStoredLinks(tx)
	indexCards(tx)
	discussRejections(tx)
	return nil
}

// complete gives a release its address and its pins.
func (p pageV1) complete(tx *store.Tx, r *Release) {
	rev := GetRevision(tx, r.Revision)
	r.Path = rev.Path
	if p.IsMaster() || rev.ID == 0 {
		return
	}
	// Format 1 knew only where the head had looked for files, whether it found them or not.
	if rev.ID == GetRevision(tx, p.Head).CountsAs() {
		besideMaster := path.Dir(GetRevision(tx, rev.Master).Path)
		rev.Absent = slices.DeleteFunc(slices.Clone(p.Wants), func(want string) bool {
			found := slices.ContainsFunc(rev.Assets, func(a Asset) bool { return path.Base(a.Path) == path.Base(want) })
			return found || path.Dir(want) == besideMaster && besideMaster != path.Dir(rev.Path)
		})
	}
	r.Pins = rev.Pins()
}

// groundOf finds on whose word a page's last approved revision was released.
func groundOf(tx *store.Tx, l Live) (Basis, []string) {
	for _, r := range l.Releases() {
		if r.Revision == l.Approved {
			return r.Basis, r.By
		}
	}
	rev := GetRevision(tx, l.Approved)
	for _, v := range slices.Backward(rev.Verdicts) {
		if by := rev.Approvers(v.Instance, false); len(by) > 0 {
			return Reviewed, by
		}
	}
	for e := range HistoryBackward(tx, l.Page) {
		if e.Event == Published && e.Revision == rev.ID {
			return e.Basis, e.By
		}
	}
	return "", nil
}

// markTakeDowns sets [Release.WasDown] from the history.
func markTakeDowns(tx *store.Tx, l Live) {
	if len(l.Before) == 0 {
		return
	}
	cameDown := map[RevisionID]bool{}
	for e := range History(tx, l.Page) {
		if e.Event == Published || e.Event == Unpublished {
			cameDown[e.Revision] = e.Event == Unpublished
		}
	}
	for i, r := range l.Before {
		if i+1 < len(l.Before) {
			l.Before[i+1].WasDown = cameDown[r.Revision]
		} else if l.IsLive() {
			l.Current.WasDown = cameDown[r.Revision]
		}
	}
}

// indexCards gives the open cards their place in the inbox's order, and lists the others as decided.
func indexCards(tx *store.Tx) {
	for c := range cards.Scan(tx, nil) {
		c.Signature.Agrees = c.Signature.Route != "" && c.Signature.Route == c.Item.Accepts
		if c.Listed() && c.Item.Kind == desk.ReviewItem && !c.Item.TakeDown && GetRejections(tx, GetLive(tx, c.Page)).Last != 0 {
			c.Item.Returned = desk.AfterRejection
		}
		PutCard(tx, c)
	}
}

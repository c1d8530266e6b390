package launch

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/plural"
)

// StartSet starts a model by hand on several pages as one. paths are what the person named, and
// the same paths name the same set again, so that it keeps its discussion.
func (l *Launcher) StartSet(tx *store.Tx, paths []string, members []ledger.Page, start engine.Start) (engine.Instance, error) {
	set, known := ledger.SetOn(tx, paths...)
	if !known {
		set = ledger.NewSet(tx, paths)
	}
	if err := l.refuseOverlap(tx, set, members, start.Model); err != nil {
		return engine.Instance{}, err
	}
	owed := ledger.GetOwed(tx, set.ID)
	owed.Restarts = slices.DeleteFunc(owed.Restarts, func(r ledger.Restart) bool { return r.Model == start.Model.Name })
	ledger.PutOwed(tx, set.ID, owed)
	set.Members = lists.Map(members, func(p ledger.Page) ledger.PageID { return p.ID })
	if l.Engine.HasLive(tx, set.ID.Key()) {
		ledger.PutSet(tx, set)
	} else {
		set = reviseSet(tx, set, start.Initiator)
	}
	if err := l.RenewSet(tx, set); err != nil {
		return engine.Instance{}, err
	}
	start.Key = set.ID.Key()
	return l.Engine.Start(tx, start)
}

// GatherSet makes a set of some pages as they are now, for releases that are approved already and are to go live together.
func GatherSet(tx *store.Tx, members []ledger.Page) ledger.SetRef {
	set := ledger.NewSet(tx, lists.Map(members, func(p ledger.Page) string { return p.Path }))
	set.Members = lists.Map(members, func(p ledger.Page) ledger.PageID { return p.ID })
	set = reviseSet(tx, set, ledger.System)
	return ledger.SetRef{Page: set.ID, Revision: set.Head}
}

// refuseOverlap keeps a page from having to go live with two sets.
func (l *Launcher) refuseOverlap(tx *store.Tx, set ledger.Page, members []ledger.Page, m *engine.Model) error {
	config := l.Setup.Current()
	for _, in := range l.Engine.Live(tx, set.ID.Key()) {
		if in.Model == m.Name {
			return fmt.Errorf("%s is already live on %s, as instance %d at %s; let it end, or abort it", m.Name, set.Path, in.ID, in.Step)
		}
	}
	for _, p := range members {
		for _, other := range ledger.SetsOf(tx, p.ID) {
			for _, in := range l.Engine.Live(tx, other.Key()) {
				if other != set.ID && config.Runs(m, "publish") && config.Runs(config.Models[in.Model], "publish") {
					return fmt.Errorf("%s is to go live with %s already, by instance %d; leave it out, or abort that instance", p.Path, ledger.SetPath(other), in.ID)
				}
			}
		}
	}
	return nil
}

// RenewSet ends a set's instances if a member has changed, and starts what the set is owed on the members as they are now.
func (l *Launcher) RenewSet(tx *store.Tx, set ledger.Page) error {
	change := ledger.ChangeToSet(tx, set)
	if change != "" {
		if err := l.Interrupt(tx, set.ID, change); err != nil {
			return err
		}
	}
	owed := ledger.GetOwed(tx, set.ID)
	if len(owed.Restarts) == 0 || change == "" && !IsStarting(tx, set.ID) {
		return nil
	}
	for i, r := range owed.Restarts {
		owed.Restarts[i].Note = cmp.Or(r.Note, change)
	}
	ledger.PutOwed(tx, set.ID, owed)
	if !l.Engine.HasLive(tx, set.ID.Key()) {
		set = reviseSet(tx, set, ledger.GetRevision(tx, set.Head).Author)
	}
	_, err := l.Start(tx, set, Change{})
	return err
}

// IsStarting reports whether a set is owed an instance that waits for no change.
func IsStarting(tx *store.Tx, set ledger.PageID) bool {
	return slices.ContainsFunc(ledger.GetOwed(tx, set).Restarts, func(r ledger.Restart) bool { return r.After == 0 })
}

// AwaitChange has an instance that a rejection has ended start anew when a member of its set changes.
func (l *Launcher) AwaitChange(tx *store.Tx, set ledger.Page, in engine.Instance) {
	owe(tx, set.ID, l.successors(tx, set.Head, in))
}

func owe(tx *store.Tx, id ledger.PageID, restarts []ledger.Restart) {
	owed := ledger.GetOwed(tx, id)
	owed.Restarts = append(owed.Restarts, restarts...)
	ledger.PutOwed(tx, id, owed)
}

// repeatSet has a set's live instances, and one that has ended, start anew.
func (l *Launcher) repeatSet(tx *store.Tx, id ledger.PageID, cause string, ended ...engine.Instance) error {
	if err := l.Interrupt(tx, id, cause); err != nil {
		return err
	}
	owed := ledger.GetOwed(tx, id)
	for _, r := range l.successors(tx, 0, ended...) {
		if !slices.ContainsFunc(owed.Restarts, func(was ledger.Restart) bool { return was.Model == r.Model }) {
			owed.Restarts = append(owed.Restarts, r)
		}
	}
	for i := range owed.Restarts {
		owed.Restarts[i].Note = cause
	}
	ledger.PutOwed(tx, id, owed)
	if len(ended) > 0 { // it may have been disbanded
		set, _ := ledger.GetPage(tx, id)
		ledger.PutSet(tx, set)
	}
	l.Copies.QueueSet(tx, id)
	return nil
}

// reviseSet stores a set with a new head, which pins its members as they are now.
func reviseSet(tx *store.Tx, set ledger.Page, author string) ledger.Page {
	rev := ledger.Revision{
		Page: set.ID, Path: set.Path, Previous: set.Head, Opaque: true, Members: ledger.MembersNow(tx, set),
		Cause: ledger.Gathered, Actor: ledger.System, Author: author, Time: tx.Now(),
	}
	var list, revisions strings.Builder // the lines are those of [desk.MemberLine]
	for _, m := range rev.Members {
		list.WriteString(strings.ReplaceAll(m.Path, "\n", " ") + "\n\n")
		fmt.Fprint(&revisions, " ", m.Revision)
	}
	rev.Hash = ledger.PutBytes(tx, []byte(list.String()+"revisions"+revisions.String()+"\n"))
	rev.Title = nameSet(tx, set, rev.Members)
	ledger.PutRevision(tx, &rev)
	entry := rev.About(rev.Cause)
	entry.Comment = rev.Title
	ledger.Log(tx, entry)
	set.Head = rev.ID
	ledger.PutSet(tx, set)
	return set
}

// nameSet starts with the count, since a list cuts the end off.
func nameSet(tx *store.Tx, set ledger.Page, members []ledger.Member) string {
	files := lists.Count(members, func(m ledger.Member) bool {
		p, _ := ledger.GetPage(tx, m.Page)
		return p.IsAsset()
	})
	var counts []string
	if files < len(members) {
		counts = append(counts, plural.Count(len(members)-files, "page"))
	}
	if files > 0 {
		counts = append(counts, plural.Count(files, "file"))
	}
	count := strings.Join(counts, " and ")
	if set.Folder != "" {
		return count + " in " + cmp.Or(set.Folder[1:], "the site")
	}
	const named = 3
	names := lists.Distinct(lists.Map(members, func(m ledger.Member) string {
		return cmp.Or(ledger.GetRevision(tx, m.Revision).Title, path.Base(site.AssetName(m.Path)))
	}))
	if len(names) > named {
		names = append(names[:named], "…")
	}
	return count + ": " + strings.Join(names, ", ")
}

package weeks

import (
	"slices"
)

// withdraw has somebody take back one of their approvals, most often the newest, or try to take back what is not theirs.
func (w *week) withdraw() {
	person := w.somebody()
	if n := len(w.books.approvers); n > 0 && w.chance(90) {
		person = pick(w.random, w.books.approvers[max(n-3, 0):])
	}
	decided := rows[item](w, w.execute("inbox", "--decided", "--json", "--as", person))
	if len(decided) == 0 {
		w.run(person, "withdraw", w.someCopy(), "--reason", "too hasty")
		return
	}
	if w.chance(70) {
		decided = decided[:1]
	}
	it := pick(w.random, decided)
	if w.run(person, "withdraw", it.ID, "--reason", "too hasty").Code == 0 {
		w.books.noteWithdrawal(it, person)
	}
}

// An approvedItem names an item that was approved. A restored store uses ids again, so its revision is part of the name.
type approvedItem struct{ id, pageAndRevision, person string }

// noteWithdrawal ends all of a person's approvals of the versions that an item showed.
func (b *books) noteWithdrawal(it item, person string) {
	for _, v := range b.approvedItems[approvedItem{it.ID, it.Page + " " + it.Revision, person}] {
		ofRegion := b.copies[v.file].region
		lostItsAgent := b.shape.agentPerRegion && !slices.ContainsFunc(b.shape.regions, func(r region) bool { return r.agent() == ofRegion.agent() })
		if lostItsAgent { // an agent that has left the settings keeps its files
			continue
		}
		b.approvals[v] = slices.DeleteFunc(b.approvals[v], func(d decision) bool { return d.person == person })
		b.withdrawn[v] = true
	}
}

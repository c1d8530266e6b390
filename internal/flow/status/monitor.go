package status

import (
	"slices"
	"sync"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// These bound the work of one call, whatever the size of the site.
const (
	pagesAtOnce   = 2_000
	entriesAtOnce = 20_000 // further behind than this, every page is counted again
	faultsAtOnce  = 10
)

// A Monitor keeps every page's status and the latest events in memory. It counts
// the site once, and then only the families that the history names, so it costs
// nothing while nobody looks. The zero Monitor is ready, and safe for concurrent use.
type Monitor struct {
	mu       sync.Mutex
	settings *site.Settings // that the pages were counted under
	version  int            // of the newest snapshot seen
	seen     uint64         // the newest entry of the history that has been read
	counted  bool           // every family has been counted at least once

	families map[string][]standing
	familyOf map[ledger.PageID]string
	stale    map[string]bool // families to count again
	faulty   map[string]bool // families with a failed page
	events   []event         // oldest first
}

// A standing is what a Monitor keeps of one page.
type standing struct {
	id             ledger.PageID
	region, author string
	status         desk.Status // empty for a master
	exists         bool
}

// A Scope is the pages that somebody may know of.
type Scope struct {
	All              bool
	Regions, Authors []string
}

func (s Scope) has(p standing) bool {
	return s.All || slices.Contains(s.Regions, p.region) || slices.Contains(s.Authors, p.author)
}

// Activity catches up with the view, as far as one call may, and reports on the pages in scope.
func (m *Monitor) Activity(v View, scope Scope, limit int) desk.Activity {
	m.mu.Lock()
	defer m.mu.Unlock()
	if v.Tx.Version() >= m.version { // another caller may have brought a newer snapshot
		m.version = v.Tx.Version()
		m.readHistory(v)
		m.recount(v)
	}
	out := desk.Activity{Counting: len(m.stale) > 0, Events: m.feed(v.Settings, scope, limit)}
	if m.counted {
		out.Stages = m.stages(scope)
	}
	return out
}

// readHistory notes the events since the last call, and the families that they may have changed.
func (m *Monitor) readHistory(v View) {
	if m.families == nil {
		m.families, m.familyOf = map[string][]standing{}, map[ledger.PageID]string{}
		m.stale, m.faulty = map[string]bool{}, map[string]bool{}
	}
	recountAll, read := m.settings != v.Settings, 0
	pages := map[ledger.PageID]ledger.Page{}
	var events []event
	for e := range ledger.HistoryBackward(v.Tx, 0) {
		recountAll = recountAll || read == entriesAtOnce
		if e.ID <= m.seen || read == entriesAtOnce || recountAll && len(events) == eventsKept {
			break
		}
		read++
		p, known := pages[e.Page]
		if !known && e.Page != 0 {
			p, _ = ledger.GetPage(v.Tx, e.Page)
			pages[e.Page] = p
			m.stale[p.Family], m.stale[m.familyOf[p.ID]] = true, true // it may have moved
		}
		if len(events) < eventsKept && isNews(e) {
			events = append(events, newEvent(v.Tx, e, p))
		}
	}
	slices.Reverse(events)
	m.events = append(m.events, events...)
	m.events = m.events[max(len(m.events)-eventsKept, 0):]
	m.settings, m.seen = v.Settings, ledger.LastEntry(v.Tx)
	if recountAll {
		m.markAll(v)
	}
	m.markFaults(v)
	delete(m.stale, "")
}

func (m *Monitor) markAll(v View) {
	for name := range m.families {
		m.stale[name] = true
	}
	for _, name := range slices.AppendSeq(slices.Collect(ledger.Families(v.Tx)), ledger.PlainFamilies(v.Tx)) {
		m.stale[name] = true
	}
}

// markFaults covers the faults that come and go with no entry in the history.
func (m *Monitor) markFaults(v View) {
	n := 0
	for p := range ledger.Faulty(v.Tx) {
		m.stale[p.Family] = true
		n++
		if n == faultsAtOnce {
			break
		}
	}
	for name := range m.faulty { // in another order each time
		m.stale[name] = true
		n++
		if n == 2*faultsAtOnce {
			break
		}
	}
}

func (m *Monitor) recount(v View) {
	pages := 0
	for name := range m.stale {
		if pages >= pagesAtOnce {
			return
		}
		delete(m.stale, name)
		delete(m.faulty, name)
		family := v.standings(name)
		m.families[name] = family
		for _, p := range family {
			m.familyOf[p.id] = name
			if p.status == desk.Failed {
				m.faulty[name] = true
			}
		}
		pages += max(len(family), 1)
	}
	m.counted = true
}

// standings returns a family's master, and then its copies.
func (v View) standings(name string) []standing {
	master := ledger.GetMaster(v.Tx, name)
	author := v.Notifier.Author(v.Tx, ledger.GetRevision(v.Tx, master.Head))
	family := []standing{{id: master.ID, author: author, exists: master.ID != 0 && !master.Gone && !master.IsPlain()}}
	for _, c := range v.Family(name) {
		status, _ := v.status(c, slices.Collect(ledger.OpenCards(v.Tx, c.Page.ID)))
		p := standing{id: c.Page.ID, region: c.Page.Region, status: status, exists: !c.Page.Gone}
		if c.Head.ID != 0 {
			p.author = v.Notifier.Author(v.Tx, c.Head)
		}
		family = append(family, p)
	}
	return family
}

func (m *Monitor) stages(scope Scope) *desk.Stages {
	var s desk.Stages
	for _, family := range m.families {
		if family[0].exists && slices.ContainsFunc(family, scope.has) {
			s.Masters++
		}
		for _, p := range family[1:] {
			if scope.has(p) {
				addToStage(&s, p)
			}
		}
	}
	return &s
}

func addToStage(s *desk.Stages, p standing) {
	if p.exists {
		s.Copies++
	}
	switch p.status {
	case desk.Translating:
		s.Translating++
	case desk.InReview:
		s.InReview++
	case desk.Rejected:
		s.Rejected++
	case desk.Failed:
		s.Failed++
	case desk.Scheduled:
		s.Scheduled++
	case desk.Live:
		s.Live++
	}
}

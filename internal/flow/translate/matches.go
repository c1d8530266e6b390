package translate

import (
	"slices"
	"sync"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/sentence"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
)

// The memory is keyed by hashes, so its sources are listed apart, once for all languages.
const (
	// sources has each source under an ascending id, and listed has its hash.
	sources store.Bucket = "translate.sources"
	listed  store.Bucket = "translate.listed"
	// marks has allListed, once no wording in the memory is from before sources were listed.
	marks store.Bucket = "translate.marks"
)

var allListed = store.Name("listed")

func listSource(tx *store.Tx, source string) {
	if key := keyOf(nil, source); listed.Get(tx, key) == nil {
		listed.Put(tx, key, nil)
		sources.Put(tx, store.ID(sources.NextID(tx)), []byte(source))
	}
}

func isEmpty(tx *store.Tx, b store.Bucket) bool {
	for range b.Scan(tx, nil) {
		return false
	}
	return true
}

// listOlderSources finds the sources of a store's older wording in its approved pages, and learns their sentences.
func (s *Service) listOlderSources() error {
	var lives []ledger.Live
	err := s.DB.View(func(tx *store.Tx) error {
		if marks.Get(tx, allListed) == nil && !isEmpty(tx, memory) {
			lives = slices.Collect(ledger.Lives(tx))
		}
		return nil
	})
	if err != nil || lives == nil {
		return err
	}
	for some := range slices.Chunk(lives, 50) {
		err := s.DB.Update(func(tx *store.Tx) error {
			for _, l := range some {
				s.listSourcesOf(tx, ledger.GetLive(tx, l.Page))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return s.DB.Update(func(tx *store.Tx) error { marks.Put(tx, allListed, nil); return nil })
}

func (s *Service) listSourcesOf(tx *store.Tx, l ledger.Live) {
	page, _ := ledger.GetPage(tx, l.Page)
	for rev := ledger.GetRevision(tx, l.Approved); rev.Master != 0; rev = ledger.GetRevision(tx, rev.Previous) {
		if len(rev.Verdicts) == 0 {
			continue
		}
		c, err := s.Copies.Load(tx, rev)
		if err != nil { // a page that can no longer be read must not keep the others out
			continue
		}
		p := s.pairOf(page.Region, c)
		for _, learned := range merge.Pairs(merge.Accepted(c)) {
			key := p.memoryKey(learned.Source)
			if memory.Get(tx, key) == nil && rev.ID == l.Approved {
				memory.Put(tx, key, []byte(learned.Target))
			}
			if memory.Get(tx, key) != nil {
				listSource(tx, learned.Source)
			}
		}
	}
}

// A sourceIndex has the memory's sources in this process, and catches up whenever it is asked.
type sourceIndex struct {
	mu     sync.Mutex
	index  sentence.Index
	last   uint64       // the newest id in sources that it has
	folder *setup.Setup // whose memory folder it has
}

func (x *sourceIndex) find(tx *store.Tx, current *setup.Setup, source string) []sentence.Close {
	x.mu.Lock()
	defer x.mu.Unlock()
	for key, xml := range sources.From(tx, store.ID(x.last+1)) {
		x.index.Add(string(xml))
		x.last = key.LastID()
	}
	if x.folder != current {
		x.folder = current
		for _, xml := range current.Memory.Sources() {
			x.index.Add(xml)
		}
	}
	return x.index.Find(source)
}

// A Match is the memory's wording for a source. Both are XML.
type Match struct {
	Source, Target string
	By             string // where it is from, such as "approved before"
	Percent        int    // 100 for the very source that was asked about
}

// Matches returns at most so many wordings that the memory has, for a region's copy c, of a source and of those that are close to it. The best comes first.
func (s *Service) Matches(tx *store.Tx, region string, c merge.Copy, source string, most int) []Match {
	return s.matches(tx, s.pairOf(region, c), source, most)
}

func (s *Service) matches(tx *store.Tx, p pair, source string, most int) (found []Match) {
	for _, near := range slices.Insert(s.index.find(tx, s.Setup.Current(), source), 0, sentence.Close{Source: source, Percent: 100}) {
		if len(found) == most {
			break
		}
		if answer, ok := s.remember(tx, p, near.Source); ok {
			found = append(found, Match{near.Source, answer.XML, answer.By, near.Percent})
		}
	}
	return found
}

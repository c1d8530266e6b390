package translate

import (
	"cmp"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/sentence"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// A usage counts source words for one region and translator.
type usage struct {
	Translator string `json:"translator"`
	// What the translator was sent.
	New        int `json:"new"`
	Close      int `json:"close"`
	Characters int `json:"characters"`
	// What pages took from the memory, and from the translator's answers.
	Matched  int `json:"matched"`
	Answered int `json:"answered"`
}

const usages store.Table[usage] = "translate.usage"

func (u *usage) add(more usage) {
	*u = usage{u.Translator, u.New + more.New, u.Close + more.Close, u.Characters + more.Characters, u.Matched + more.Matched, u.Answered + more.Answered}
}

func (u usage) bill(rate *site.Rate) desk.Bill {
	b := desk.Bill{Words: desk.Words{Repeated: max(u.Answered-u.New-u.Close, 0), Matched: u.Matched, Close: u.Close, New: u.New}, Characters: u.Characters}
	if rate != nil {
		b.Cost, b.Currency = new(rate.Price(u.New, u.Close, u.Characters)), rate.Currency
	}
	return b
}

func recordUsage(tx *store.Tx, region, translator string, more usage) {
	if more != (usage{}) {
		key := store.Name(region).Name(translator)
		u, _ := usages.Get(tx, key)
		u.Translator = translator
		u.add(more)
		usages.Put(tx, key, u)
	}
}

func countWords(xml string) int { return sentence.Words(sentence.Plain(xml)) }

// usageOfSending counts a source that the translator gets.
func (s *Service) usageOfSending(tx *store.Tx, p pair, source string) usage {
	if len(s.matches(tx, p, source, 1)) > 0 {
		return usage{Close: countWords(source), Characters: utf8.RuneCountInString(source)}
	}
	return usage{New: countWords(source), Characters: utf8.RuneCountInString(source)}
}

// usageOfTaking counts a source whose answer a page takes.
func usageOfTaking(source string, answer merge.Answer) usage {
	if answer.Wording == merge.Memory {
		return usage{Matched: countWords(source)}
	}
	return usage{Answered: countWords(source)}
}

// A charge is what sending one source adds to a region's usage.
type charge struct {
	region string
	usage
}

// charges has those of a batch by source. A source that two regions wait for is the first one's.
type charges map[string]charge

func (s *Service) addCharges(tx *store.Tx, c charges, j job) {
	for _, source := range j.missing {
		if _, known := c[source]; !known {
			c[source] = charge{j.page.Region, s.usageOfSending(tx, j.pair, source)}
		}
	}
}

// record counts the sources that a translator has been paid for.
func (c charges) record(tx *store.Tx, translator string, paid []string) {
	byRegion := map[string]usage{}
	for _, source := range paid {
		u := byRegion[c[source].region]
		u.add(c[source].usage)
		byRegion[c[source].region] = u
	}
	for region, u := range byRegion {
		recordUsage(tx, region, translator, u)
	}
}

// A Quote is the text that some copies need translated. It counts each source
// once for each language, as it would be billed.
type Quote struct {
	Characters       int // that a translator would be sent
	MemoryCharacters int // that are known already
	// ByTranslator divides Characters among the translators; those of regions with none are in no entry.
	ByTranslator map[string]int

	seen   map[string]bool
	usages map[[2]string]usage // by language and translator
}

// Quote adds a region's copy to q.
func (s *Service) Quote(tx *store.Tx, q *Quote, region string, c merge.Copy) {
	if q.seen == nil {
		q.seen, q.ByTranslator, q.usages = map[string]bool{}, map[string]int{}, map[[2]string]usage{}
	}
	p := s.pairOf(region, c)
	if p.replacesPseudo() {
		c = merge.PendingPseudo(c)
	}
	known, account := s.knownTo(tx, p, 0), [2]string{p.target, p.translator.Name}
	u := q.usages[account]
	for need := range merge.Needs(c, known) {
		answer, ok := known(need.Source)
		u.add(usageOfTaking(need.Source, answer))
		key := string(p.answerKey(need.Source))
		if q.seen[key] {
			continue
		}
		q.seen[key] = true
		characters := utf8.RuneCountInString(need.Source)
		if ok {
			q.MemoryCharacters += characters
			continue
		}
		u.add(s.usageOfSending(tx, p, need.Source))
		q.Characters += characters
		if p.translator.Name != "" {
			q.ByTranslator[p.translator.Name] += characters
		}
	}
	if u != (usage{}) {
		q.usages[account] = u
	}
}

// Bills returns the quote by language, in the order of their tags.
func (q *Quote) Bills(settings *site.Settings) (bills []desk.LanguageBill) {
	for _, account := range slices.SortedFunc(maps.Keys(q.usages), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		if len(bills) == 0 || bills[len(bills)-1].Language != account[0] {
			bills = append(bills, desk.LanguageBill{Language: account[0]})
		}
		bills[len(bills)-1].Add(q.usages[account].bill(settings.Translators[account[1]].Rate))
	}
	return bills
}

func share(part, all int) *float64 {
	if all == 0 {
		return nil
	}
	return new(float64(part) / float64(all))
}

// AddWork fills in what a region's translators have done, at their rates of today.
func (s *Service) AddWork(tx *store.Tx, report *desk.RegionReport) {
	work := map[string]desk.TranslatorWork{}
	for u := range usages.Scan(tx, store.Name(report.Region)) {
		bill := u.bill(s.Setup.Settings().Translators[u.Translator].Rate)
		report.Add(bill)
		work[u.Translator] = desk.TranslatorWork{Bill: bill}
	}
	reviewed, edited := 0, 0
	for p := range ledger.InRegion(tx, report.Region) {
		for _, o := range s.reviewedOrigins(tx, p) {
			name := cmp.Or(o.Corrects, o.Translator())
			if name == "" {
				continue
			}
			w := work[name]
			w.Reviewed, reviewed = w.Reviewed+1, reviewed+1
			if o.Corrects != "" {
				w.Edited, edited = w.Edited+1, edited+1
			}
			work[name] = w
		}
	}
	delete(work, "")
	report.EditRate, report.Translators = share(edited, reviewed), []desk.TranslatorWork{}
	for _, name := range slices.Sorted(maps.Keys(work)) {
		w := work[name]
		w.Name, w.EditRate = name, share(w.Edited, w.Reviewed)
		report.Translators = append(report.Translators, w)
	}
}

// reviewedOrigins returns the origins of a copy's newest revision if a person made it, or else of its approved one.
func (s *Service) reviewedOrigins(tx *store.Tx, p ledger.Page) []merge.Origin {
	if p.Gone || p.IsPlain() {
		return nil
	}
	rev := ledger.GetLive(tx, p.ID).Approved
	if rev != p.Head && ledger.GetRevision(tx, p.Head).IsOwnWork() {
		rev = p.Head
	}
	return s.Copies.Origins(tx, rev)
}

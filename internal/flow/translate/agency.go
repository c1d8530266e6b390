package translate

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/sentence"
	"github.com/signoff/signoff/internal/exchange/xliff"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/lists"
)

// An order is when and how an agency was last sent a source.
type order struct {
	Source string        `json:"source"`
	Page   ledger.PageID `json:"page"`
	File   string        `json:"file"`
	Sent   time.Time     `json:"sent"`
	Due    time.Time     `json:"due"`
}

const (
	// ordered has the answer key of each source that an agency has and has not returned.
	ordered store.Bucket = "translate.ordered"
	// orders outlive their delivery. A source that was sent under format 1 has none.
	orders store.Table[order] = "translate.orders"
	// jobCounts has how many documents each lane has written.
	jobCounts store.Table[int] = "translate.jobCounts"
)

func (p pair) orderKey(source string) store.Key { return p.answerKey(xliff.Key(source)) }

// diskWait is the wait after a folder or the store could not be written, which is no failure of any page.
const diskWait = 15 * time.Second

// turnaround is how long an agency has for a job.
func (p pair) turnaround() time.Duration {
	return cmp.Or(time.Duration(p.translator.Due), 7*24*time.Hour)
}

// gatheringTime is how long an order waits for the author to stop saving. An agency charges for each wording, and an order
// cannot be called back. So a first save is ordered at once, but one that follows it closely waits until the page has rested.
func (s *Service) gatheringTime(tx *store.Tx, j job) time.Duration {
	if j.translator.Type != site.XLIFF || j.head.Cause != ledger.RolledOut || s.IsWatched == nil || !s.IsWatched() {
		return 0
	}
	gather := time.Duration(*j.translator.Gather)
	if before := ledger.GetRevision(tx, j.head.Previous); before.Cause != ledger.RolledOut || j.head.Time.Sub(before.Time) >= gather {
		return 0
	}
	return max(j.head.Time.Add(gather).Sub(tx.Now()), 0)
}

// OrderNow ends the gathering of saves for the agencies.
func (s *Service) OrderNow(tx *store.Tx) {
	for name, t := range s.Setup.Settings().Translators {
		if t.Type == site.XLIFF {
			s.Queue.Hasten(tx, requestLanes+"/"+name)
		}
	}
}

// hasUnsent reports whether a page lacks a source that the agency has not been sent.
func (j job) hasUnsent(tx *store.Tx) bool {
	return slices.ContainsFunc(j.missing, func(source string) bool { return ordered.Get(tx, j.answerKey(source)) == nil })
}

func (j job) fitsXLIFF() bool {
	units := make([]xliff.Unit, len(j.missing))
	for i, source := range j.missing {
		units[i] = xliff.Unit{ID: strconv.Itoa(i + 1), Source: source}
	}
	return xliff.Write(io.Discard, []xliff.File{{Original: j.page.Path, Source: j.source, Target: j.target, Units: units}}) == nil
}

// fillJob returns the pages for an agency's next job: those of a batch that have anything to send, and others that
// wait in its lane. A batch can start while the rest of a push is being taken in, and an agency charges by the job.
// The tasks of the others stay queued, and then find nothing left to send.
func (s *Service) fillJob(batch []job, owed charges) (jobs []job, err error) {
	if s.AwaitIntake != nil {
		s.AwaitIntake()
	}
	lane, seen := batch[0].lane(), map[ledger.PageID]bool{}
	err = s.DB.View(func(tx *store.Tx) error {
		for _, j := range batch {
			seen[j.page.ID] = true
			if j.hasUnsent(tx) {
				jobs = append(jobs, j)
			}
		}
		for t := range s.Queue.DueIn(tx, lane) {
			if len(jobs) == 0 || len(jobs) >= batchPages {
				break
			}
			id := ledger.PageOf(t.Topic)
			if _, waits := s.waitingInstance(tx, t); !waits || seen[id] {
				continue
			}
			seen[id] = true
			// A page that cannot be loaded or written fails in its own batch.
			if j, err := s.loadJob(tx, id); err == nil && j.hasUnsent(tx) && j.lane() == lane && j.fitsXLIFF() {
				jobs = append(jobs, j)
				s.addCharges(tx, owed, j)
			}
		}
		return nil
	})
	return jobs, err
}

// export writes one file with all that the agency has not been sent yet. Its name comes from
// its sources and its place among the jobs, so writing it again after a crash doubles nothing.
func (s *Service) export(jobs []job, owed charges) error {
	p := jobs[0].pair
	var files []xliff.File
	var count int
	sent := map[string]order{}
	err := s.DB.View(func(tx *store.Tx) error {
		count, _ = jobCounts.Get(tx, store.Name(p.lane()))
		for _, j := range jobs {
			if file := s.describeOrder(tx, j, sent); len(file.Units) > 0 {
				files = append(files, file)
			}
		}
		return nil
	})
	if err != nil || len(files) == 0 {
		return err
	}
	sources := slices.Sorted(maps.Keys(sent))
	name := fmt.Sprintf("%s-%.10s", p.target, disk.Sum(fmt.Append(nil, p.lane(), count, sources)))
	for i := range files {
		files[i].Job = name
	}
	if err := s.updateOrHold(func(tx *store.Tx) error { markOurNotes(tx, files); return nil }); err != nil {
		return err
	}
	if err := s.writeJob(p.translator, name+".xlf", files); err != nil {
		return err
	}
	return s.updateOrHold(func(tx *store.Tx) error {
		for source, o := range sent {
			o.File = path.Join(p.translator.Outbox, name+".xlf")
			ordered.Put(tx, p.answerKey(source), nil)
			orders.Put(tx, p.orderKey(source), o)
		}
		jobCounts.Put(tx, store.Name(p.lane()), count+1)
		owed.record(tx, p.translator.Name, sources)
		return nil
	})
}

func (s *Service) writeJob(t site.Translator, name string, files []xliff.File) error {
	var document bytes.Buffer
	if err := xliff.Write(&document, files); err != nil {
		return err
	}
	outbox := disk.Resolve(s.Root, t.Outbox)
	err := disk.Explain(os.MkdirAll(outbox, 0o755))
	if err == nil {
		err = disk.Write(filepath.Join(outbox, name), 0o666, disk.Bytes(document.Bytes()))
	}
	if err != nil {
		return queue.Hold(fmt.Errorf("write to the outbox of %s: %w; signoff keeps trying", t.Name, err), diskWait)
	}
	if err := os.MkdirAll(disk.Resolve(s.Root, t.Inbox), 0o755); err != nil {
		return queue.Hold(fmt.Errorf("make the inbox of %s: %w; signoff keeps trying", t.Name, disk.Explain(err)), diskWait)
	}
	return nil
}

// dueDate is after the agency's usual time, or else early enough to review a page that is to go live sooner.
func (s *Service) dueDate(tx *store.Tx, j job) time.Time {
	due := tx.Now().Add(j.turnaround())
	if when, err := s.Publisher.Planned(tx, j.page, j.head); err == nil && when.From.After(tx.Now()) {
		forReview := min(24*time.Hour, when.From.Sub(tx.Now())/2)
		if latest := when.From.Add(-forReview); latest.Before(due) {
			due = latest
		}
	}
	return due.Truncate(time.Second)
}

// describeOrder returns a page's units that the agency does not have yet, and adds them to sent.
func (s *Service) describeOrder(tx *store.Tx, j job, sent map[string]order) xliff.File {
	settings, due, places := s.Setup.Settings(), s.dueDate(tx, j), merge.Places(j.copy)
	file := xliff.File{Original: j.page.Path, Source: j.source, Target: j.target}
	file.Notes = []string{"Due: " + due.In(settings.Zone(j.page.Region)).Format("2006-01-02 15:04 -07:00")}
	glossary := glossaryFor(settings.Glossary, j.target)
	for _, source := range j.missing {
		if _, isSent := sent[source]; isSent || ordered.Get(tx, j.answerKey(source)) != nil {
			continue
		}
		sent[source] = order{Source: source, Page: j.page.ID, Sent: tx.Now(), Due: due}
		words := strings.ToLower(sentence.Plain(source))
		terms := lists.Filter(glossary, func(t xliff.Term) bool { return strings.Contains(words, strings.ToLower(t.Source)) })
		file.Glossary = lists.Distinct(append(file.Glossary, terms...))
		file.Units = append(file.Units, xliff.Unit{
			ID: strconv.Itoa(len(file.Units) + 1), Source: source, Alternatives: s.earlierWording(tx, j, source),
			Notes: slices.Concat(j.describeObjections(tx, source), j.describeContext(tx, source), lists.Map(terms, describeTerm), describeCodes(places[source].Codes)),
		})
	}
	return file
}

// glossaryFor returns a language's terms, and the names that stay as terms that translate to themselves.
func glossaryFor(g site.Glossary, language string) []xliff.Term {
	terms, translations := lists.Map(g.Keep, func(name string) xliff.Term { return xliff.Term{Source: name, Target: name} }), g.For(language)
	for _, term := range slices.Sorted(maps.Keys(translations)) {
		terms = append(terms, xliff.Term{Source: term, Target: translations[term]})
	}
	return terms
}

func describeTerm(t xliff.Term) string {
	if t.Source == t.Target {
		return "Glossary: never translate “" + t.Source + "”."
	}
	return "Glossary: “" + t.Source + "” is “" + t.Target + "”."
}

// describeCodes says where links lead. Of other codes it gives only the kind, since code may be private.
func describeCodes(codes []page.Code) (notes []string) {
	for i, c := range codes {
		switch {
		case c.URL != "":
			notes = append(notes, fmt.Sprintf("Tag %d (%s) leads to %s", i+1, c.Kind, c.URL))
		case c.Close == "" || c.Kind == page.TitleCode:
			notes = append(notes, fmt.Sprintf("Tag %d: %s", i+1, c.Kind))
		}
	}
	return notes
}

func (j job) describeObjections(tx *store.Tx, source string) (notes []string) {
	for _, o := range j.objections(tx, source) {
		if o.Wording != "" {
			notes = append(notes, "Rejected in review: "+bareWords(o.Wording))
		}
		notes = append(notes, lists.Map(o.Reasons, func(reason string) string { return "Reason: " + reason })...)
	}
	return lists.Distinct(notes)
}

// describeContext is also the one note that a unit had under format 1.
func (j job) describeContext(tx *store.Tx, source string) []string {
	context := j.needs[source].Note
	if paragraph := j.needs[source].Paragraph; paragraph != "" {
		context = "One sentence of this paragraph: " + paragraph
	}
	if xml := j.suggestion(tx, source); xml != "" {
		context = strings.TrimSpace(context + " An existing page has: " + xml)
	}
	if context == "" {
		return nil
	}
	return []string{context}
}

// earlierWording returns what the page said before a source changed, and the memory's wording of sources like it.
func (s *Service) earlierWording(tx *store.Tx, j job, source string) (found []xliff.Alternative) {
	const mostMatches = 3
	earlier, ok := j.copy.Earlier(j.needs[source].Segment)
	if ok && !isRejected(tx, earlier.Target, j.memoryKey(earlier.Source)) {
		found = append(found, xliff.Alternative{Source: earlier.Source, Target: earlier.Target, Origin: "this page"})
	}
	for _, m := range s.matches(tx, j.pair, source, mostMatches) {
		if m.Source != earlier.Source || m.Target != earlier.Target {
			found = append(found, xliff.Alternative{Source: m.Source, Target: m.Target, Origin: m.By, Percent: m.Percent})
		}
	}
	return found
}

// Package translate gets a copy's pending segments translated: from the
// memory, from answers already paid for, or by the region's translator, whom
// it waits for. It must not know what follows a translation.
package translate

import (
	"context"
	"crypto/sha256"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/text/language"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/flow/launch"
	"github.com/signoff/signoff/internal/flow/links"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/flow/outage"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
)

// The lifecycle fields in an instance's metadata.
const (
	jobKey       = "translationJobId"
	statusKey    = "translationStatus"
	submittedKey = "translationSubmittedAt"
	completedKey = "translationCompletedAt"
)

// A Service translates one site.
type Service struct {
	Parts
	// LeastTime, if set, is how long a rollout waits for answers that are there already. It lets the demo show the stage.
	LeastTime func() time.Duration
	// Foresee, if set, is given a region's translated copy outside any transaction, before that is stored.
	Foresee func(region string, c merge.Copy)
	// AwaitIntake, if set, returns once the saves that are being taken in are all on record.
	AwaitIntake func()
	// IsWatched, if set, reports whether each save is taken in as it is made.
	IsWatched func() bool

	problems atomic.Pointer[[]string] // with the files in the XLIFF inboxes
	index    sourceIndex
	pairs    atomic.Pointer[knownPairs]
}

// Parts are what a Service works with.
type Parts struct {
	Root      string
	DB        *store.DB
	Queue     *queue.Queue
	Engine    *engine.Engine
	Setup     *setup.Loader
	Copies    *rollout.Copies
	Notifier  *notify.Notifier
	Publisher *publish.Publisher
	Launcher  *launch.Launcher
	Outages   *outage.Services
}

// New returns the site's service, and defines its lanes.
func New(parts Parts) *Service {
	s := &Service{Parts: parts}
	s.Queue.Define(queue.Lane{
		Name: requestLanes, Batch: batchPages, Handle: s.request, Failed: s.requestFailed,
		Retry: func() queue.Retry {
			runner := s.Setup.Settings().Runner
			return queue.Retry{Times: runner.Retries, Delay: runner.RetryDelay}
		},
	})
	s.defineReworkLane()
	return s
}

// A job is what one page's head needs translated.
type job struct {
	page ledger.Page
	head ledger.Revision
	copy merge.Copy
	pair
	answers map[string]merge.Answer
	taken   usage // of the answers
	missing []string
	needs   map[string]merge.Need // the first for each missing source

	// The copy with the answers in it, and the sources whose answers were of no use.
	merged  *merge.Copy
	useless []string
}

// A pair is a region's translator, which has no name if there is none, and its languages.
type pair struct {
	translator     site.Translator
	source, target string
	// What the keys of its memory and of its answers start with.
	memoryPrefix, answerPrefix store.Key
	// variants are the other languages whose memory serves the target where its own has nothing, the nearest first.
	variants []string
}

// isAsked reports whether there is a translator to send requests to.
func (p pair) isAsked() bool { return p.translator.Name != "" && p.translator.Type != site.Manual }

// replacesPseudo reports whether the translator is a real one, and so is asked again for pseudo text.
func (p pair) replacesPseudo() bool {
	return p.isAsked() && p.translator.Type != site.Pseudo
}

// knownPairs are the pairs that have been asked for under some settings.
type knownPairs struct {
	settings *site.Settings
	found    sync.Map // by region and source language
}

// pairOf returns a region's translator, and the languages of its copy c.
func (s *Service) pairOf(region string, c merge.Copy) pair {
	settings, known := s.Setup.Settings(), s.pairs.Load()
	if known == nil || known.settings != settings {
		known = &knownPairs{settings: settings}
		s.pairs.Store(known)
	}
	source := settings.Language
	if c.Master != nil {
		source = settings.SourceLanguage(c.Master.Name)
	}
	p, ok := known.found.Load([2]string{region, source})
	if !ok {
		p, _ = known.found.LoadOrStore([2]string{region, source}, newPair(settings, region, source))
	}
	return p.(pair)
}

// newPair keys a translator's answers by all the settings that shape them, so that one which is set up anew under the same name is asked again.
func newPair(settings *site.Settings, region, source string) pair {
	r, _ := settings.Region(region)
	t := settings.Translators[r.Translator]
	shape := append([]string{t.Name, string(t.Type), t.URL, t.Model, t.Formality, t.Instructions}, t.Command...)
	sum := sha256.Sum256([]byte(strings.Join(shape, "\x00")))
	languages := languagesKey(source, r.Language)
	return pair{t, source, r.Language, languages, slices.Concat(sum[:8], languages), settings.Variants(r)}
}

func languagesKey(source, target string) store.Key {
	return store.Name(language.Make(source).String()).Name(language.Make(target).String())
}

func (s *Service) loadJob(tx *store.Tx, id ledger.PageID) (job, error) {
	j, err := s.openJob(tx, id)
	if err == nil && j.head.Master != 0 {
		j.findAnswers(s.knownTo(tx, j.pair, id))
	}
	return j, err
}

// openJob is loadJob, with no answer looked for yet.
func (s *Service) openJob(tx *store.Tx, id ledger.PageID) (j job, err error) {
	j.page, _ = ledger.GetPage(tx, id)
	j.head = ledger.GetRevision(tx, j.page.Head)
	if j.head.Master == 0 {
		return j, nil
	}
	if j.copy, err = s.Copies.Load(tx, j.head); err != nil {
		return j, err
	}
	j.pair = s.pairOf(j.page.Region, j.copy)
	if j.replacesPseudo() {
		j.copy = merge.PendingPseudo(j.copy)
	}
	return j, nil
}

func isKnown(known merge.Known, source string) bool {
	answer, ok := known(source)
	return ok && answer.Wording != merge.Pending
}

// findAnswers divides what the copy needs into what is known and what is missing.
func (j *job) findAnswers(known merge.Known) {
	type answered struct {
		source  string
		segment int
		answer  merge.Answer
	}
	found, incomplete := make([]answered, 0, usualSources), map[int]bool{}
	j.needs = map[string]merge.Need{}
	for need := range merge.Needs(j.copy, known) {
		if answer, ok := known(need.Source); ok && answer.Wording != merge.Pending {
			found = append(found, answered{need.Source, need.Segment, answer})
			continue
		}
		if !j.isAsked() { // nobody will supply the rest, so its segment takes no answer
			incomplete[need.Segment] = true
		}
		if _, seen := j.needs[need.Source]; !seen {
			j.needs[need.Source], j.missing = need, append(j.missing, need.Source)
		}
	}
	j.answers = make(map[string]merge.Answer, len(found))
	for _, f := range found {
		if !incomplete[f.segment] {
			j.answers[f.source] = f.answer
			j.taken.add(usageOfTaking(f.source, f.answer))
		}
	}
}

// Awaited reports whether an instance waits for its translation.
func Awaited(in engine.Instance) bool { return in.Metadata[statusKey] == "submitted" }

// Advance is the translate step: it applies the translation if all of it is
// back, and otherwise sees that the rest is asked for.
func (s *Service) Advance(tx *store.Tx, call engine.Call) (engine.Result, error) {
	j, err := s.openJob(tx, ledger.PageOf(call.Instance.Subject))
	if err != nil {
		return engine.Result{}, err
	}
	if j.head.Master == 0 {
		return s.advance(tx, call, j)
	}
	known := s.knownTo(tx, j.pair, j.page.ID)
	for need := range merge.Needs(j.copy, known) {
		if j.isAsked() && !isKnown(known, need.Source) { // the request finds the others
			j.missing = []string{need.Source}
			return s.advance(tx, call, j)
		}
	}
	j.findAnswers(known)
	return s.advance(tx, call, j)
}

// Poll is Advance for a step that waits. It merges outside the transaction, so
// that a campaign's pages use every processor.
func (s *Service) Poll(_ context.Context, call engine.Call) (engine.Record, error) {
	var j job
	err := s.DB.View(func(tx *store.Tx) (err error) {
		j, err = s.loadJob(tx, ledger.PageOf(call.Instance.Subject))
		if err == nil && len(j.missing) == 0 {
			s.prepare(tx, &j)
		}
		return err
	})
	return func(tx *store.Tx) (engine.Result, error) {
		j.page, _ = ledger.GetPage(tx, j.page.ID)
		if j.merged == nil || j.page.Head != j.head.ID {
			return s.Advance(tx, call)
		}
		return s.advance(tx, call, j)
	}, err
}

// prepare does for a job that has all its answers what needs no write.
func (s *Service) prepare(tx *store.Tx, j *job) {
	s.mergeAnswers(j)
	if len(j.answers) == 0 {
		return
	}
	j.merged = new(s.keepIDs(tx, *j)) // apply then has only to heed the links that come meanwhile
	if s.Foresee != nil {
		s.Foresee(j.page.Region, *j.merged)
	}
}

func (s *Service) keepIDs(tx *store.Tx, j job) merge.Copy {
	return merge.KeepIDs(j.copy, *j.merged, s.Copies.IDRule(tx, j.page, j.merged.Page))
}

func (s *Service) advance(tx *store.Tx, call engine.Call, j job) (engine.Result, error) {
	in, now := call.Instance, tx.Now().Format(time.RFC3339)
	result := engine.Result{Set: engine.Metadata{statusKey: "submitted", completedKey: ""}}
	if in.Metadata[submittedKey] == "" {
		result.Set[submittedKey], result.Set[jobKey] = now, "translation-"+strconv.FormatUint(uint64(in.ID), 10)
	}
	manual := j.translator.Type == site.Manual
	var delay time.Duration
	if s.LeastTime != nil && !Awaited(in) && j.head.Cause == ledger.RolledOut {
		delay = s.LeastTime()
	}
	if (len(j.missing) > 0 || delay > 0) && j.isAsked() {
		s.submit(tx, in.ID, j, max(delay, s.gatheringTime(tx, j)))
		result.Wait = true
		return result, nil
	}
	ledger.SetFault(tx, j.page.ID, ledger.Translating, ledger.Fault{}) // an earlier request may still wait for its retry
	if err := s.apply(tx, in.Root, j); err != nil {
		return engine.Result{}, err
	}
	if err := s.postNotes(tx, j.page.ID); err != nil {
		return engine.Result{}, err
	}
	isHandedBack := handBacks.Get(tx, store.ID(j.page.ID)) != nil
	if (len(j.missing) > 0 && manual || isHandedBack) && call.DoneBy == "" {
		owed := charges{}
		s.addCharges(tx, owed, j)
		owed.record(tx, j.translator.Name, j.missing)
		result.HandTo = humanTranslators(s.Setup.Settings(), j.page.Region)
		return result, nil
	}
	if isHandedBack {
		handBacks.Delete(tx, store.ID(j.page.ID))
	}
	result.Set[statusKey], result.Set[completedKey] = "completed", now
	return result, nil
}

// mergeAnswers writes the answers into the copy, and leaves only the usable ones among them.
func (s *Service) mergeAnswers(j *job) {
	for source, answer := range j.answers {
		if answer.XML == "" {
			j.useless = append(j.useless, source)
			delete(j.answers, source)
		}
	}
	j.merged = &j.copy
	if len(j.answers) > 0 {
		next, damaged := merge.Translate(j.copy, s.Copies.Target(j.page), j.answers)
		j.merged, j.useless = &next, append(j.useless, damaged...)
	}
}

// apply makes the answers the page's next revision, to which the instance moves on.
func (s *Service) apply(tx *store.Tx, instance engine.InstanceID, j job) error {
	if j.merged == nil {
		s.mergeAnswers(&j)
	}
	for _, source := range j.useless { // so that the next round asks again
		j.dropAnswer(tx, source, j.page.ID)
	}
	if j.head.Master == 0 || len(j.answers) == 0 && j.head.Cause != ledger.RolledOut {
		return nil
	}
	translated, comment := *j.merged, "links led to the region's own headings"
	if len(j.answers) > 0 {
		translated, comment = s.keepIDs(tx, j), describeSources(j.answers)
	}
	if len(j.missing) > 0 {
		partly := merge.KeepSentences(translated, s.Copies.Target(j.page), s.knownTo(tx, j.pair, j.page.ID))
		if partly.Page != translated.Page && len(j.answers) == 0 {
			comment = "the unchanged sentences keep their wording"
		}
		translated = partly
	}
	translated = links.NewView(tx, s.Setup, s.Copies).Repair(j.page, translated)
	if len(j.answers) == 0 && translated.Page == j.merged.Page {
		return nil
	}
	recordUsage(tx, j.page.Region, j.translator.Name, j.taken)
	s.Copies.AddTranslation(tx, j.page, j.head, translated, comment)
	holdNotes(tx, j.page.ID, j.dropRepeats(tx))
	// Another model's reviewers must not decide on the words that these replace.
	for _, other := range s.Engine.Live(tx, j.page.ID.Key()) {
		if other.ID != instance {
			if err := s.Engine.Reopen(tx, other.ID, nil, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// Problems lists what is wrong with the files in the XLIFF inboxes.
func (s *Service) Problems() []string {
	if problems := s.problems.Load(); problems != nil {
		return *problems
	}
	return nil
}

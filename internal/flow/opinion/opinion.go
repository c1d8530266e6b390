// Package opinion gets a second opinion on the translations that are in
// review, and keeps it. It must not know of decisions: no review waits for it.
package opinion

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/review"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/translator"
	"github.com/signoff/signoff/internal/flow/outage"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
)

const (
	// lanes has a lane under it for each language. Each has one batch at a time, so no two ask
	// about the same passage. A task's payload is a work item. It has no topic, so no decision waits for it.
	lanes = "opinion"
	// serviceName starts the cause of a hold.
	serviceName = "the second opinion"
	// unread is the finding on a passage that the model would not judge. Silence would say that it is sound.
	unread = "the model gave no verdict on this text"
)

// findings has, for each passage that a model has read, what it found: nothing for a sound one.
const findings store.Bucket = "opinion.findings"

// A Service gets one site's second opinions.
type Service struct {
	DB      *store.DB
	Queue   *queue.Queue
	Setup   *setup.Loader
	Copies  *rollout.Copies
	Outages *outage.Services
	// Recheck brings an open card's checks up to date.
	Recheck func(*store.Tx, ledger.Card) error
}

// DefineLane must be called before the queue runs.
func (s *Service) DefineLane() {
	s.Queue.Define(queue.Lane{Name: lanes, Batch: 10, Handle: s.handle, Retry: s.Setup.Forever})
}

// IsHold reports whether a problem of the site is the second opinion's hold, which delays no page.
func IsHold(problem string) bool { return strings.HasPrefix(problem, serviceName+" ") }

// A reader is the model, and the languages that it reads.
type reader struct {
	server         site.Translator
	source, target string
}

// readerOf returns who reads a revision of a copy, and whether anybody does.
func (s *Service) readerOf(tx *store.Tx, rev ledger.Revision) (reader, bool) {
	settings := s.Setup.Settings()
	if settings.SecondOpinion == nil || rev.Master == 0 {
		return reader{}, false
	}
	p, _ := ledger.GetPage(tx, rev.Page)
	region, _ := settings.Region(p.Region)
	source := settings.SourceLanguage(ledger.GetRevision(tx, rev.Master).Path)
	return reader{settings.SecondOpinion.Server, source, region.Language}, settings.SecondOpinion.Reads(region.Name)
}

// key has all that shapes a finding, so that another model is asked anew.
func (r reader) key(text string) store.Key {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{r.server.URL, r.server.Model, r.server.Instructions, r.source, r.target, text}))
	return sum[:16]
}

// Findings returns what has been found in a revision's passages so far, or nil if nobody reads it.
func (s *Service) Findings(tx *store.Tx, rev ledger.Revision) func(review.Passage) string {
	r, isRead := s.readerOf(tx, rev)
	if !isRead {
		return nil
	}
	return func(p review.Passage) string {
		return string(findings.Get(tx, r.key(translator.Beside(p.Source, p.Target))))
	}
}

// Ask has a card's new passages read later, if it is a review that the settings want read.
func (s *Service) Ask(tx *store.Tx, c ledger.Card) {
	if c.Item.Kind != desk.ReviewItem || c.Item.TakeDown || !s.Setup.Settings().SecondOpinion.Reads(c.Item.Region) {
		return
	}
	if r, isRead := s.readerOf(tx, ledger.GetRevision(tx, c.Revision)); isRead {
		s.Queue.Add(tx, queue.Task{Lane: lanes + "/" + r.target, Payload: strconv.FormatUint(uint64(c.ID), 10)})
	}
}

// undecidedCard returns a task's card, and whether it still waits for a decision.
func undecidedCard(tx *store.Tx, t queue.Task) (ledger.Card, bool) {
	id, _ := strconv.ParseUint(t.Payload, 10, 64)
	c, found := ledger.GetCard(tx, engine.ItemID(id))
	return c, found && c.Ended.IsZero() && !c.Held
}

// A question is the texts that one reader has not read yet.
type question struct {
	reader
	texts []string
}

func (s *Service) handle(ctx context.Context, batch []queue.Task) (queue.Record, error) {
	var questions []question
	err := s.DB.View(func(tx *store.Tx) error {
		for _, t := range batch {
			if c, waits := undecidedCard(tx, t); waits {
				questions = s.addQuestion(tx, questions, ledger.GetRevision(tx, c.Revision))
			}
		}
		return nil
	})
	recheck := func(tx *store.Tx) error {
		for _, t := range batch {
			if c, waits := undecidedCard(tx, t); waits {
				if err := s.Recheck(tx, c); err != nil {
					return err
				}
			}
		}
		return nil
	}
	for _, q := range questions {
		if err == nil {
			err = s.ask(ctx, q, recheck)
		}
	}
	return recheck, err
}

// addQuestion adds the passages of a revision that are neither read nor in the page's last approval.
func (s *Service) addQuestion(tx *store.Tx, questions []question, rev ledger.Revision) []question {
	r, isRead := s.readerOf(tx, rev)
	if !isRead {
		return questions
	}
	i := slices.IndexFunc(questions, func(q question) bool { return q.source == r.source && q.target == r.target })
	if i < 0 {
		i, questions = len(questions), append(questions, question{reader: r})
	}
	isApproved := map[review.Passage]bool{}
	for _, p := range s.passagesOf(tx, ledger.GetRevision(tx, ledger.GetLive(tx, rev.Page).Approved)) {
		isApproved[p] = true
	}
	for _, p := range s.passagesOf(tx, rev) {
		if text := translator.Beside(p.Source, p.Target); !isApproved[p] && findings.Get(tx, r.key(text)) == nil {
			questions[i].texts = append(questions[i].texts, text)
		}
	}
	return questions
}

// passagesOf returns none for the zero revision, or for one that cannot be read, which its review reports.
func (s *Service) passagesOf(tx *store.Tx, rev ledger.Revision) []review.Passage {
	if rev.Master == 0 {
		return nil
	}
	loaded, err := s.Copies.Load(tx, rev)
	if err != nil {
		return nil
	}
	return review.Passages(loaded)
}

// ask keeps each verdict as it comes, and has the cards show it.
func (s *Service) ask(ctx context.Context, q question, recheck queue.Record) error {
	keep := func(texts, answers []string) error {
		if !slices.ContainsFunc(answers, func(answer string) bool { return answer != "" }) {
			return nil
		}
		return s.DB.Update(func(tx *store.Tx) error {
			hasFinding := false
			for i, answer := range answers {
				if answer != "" {
					finding := translator.Finding(answer)
					findings.Put(tx, q.key(texts[i]), []byte(finding))
					hasFinding = hasFinding || finding != ""
				}
			}
			if hasFinding {
				_ = tx.Try(func() error { return recheck(tx) }) // the verdicts are paid for, and the task's end checks again
			}
			return nil
		})
	}
	for len(q.texts) > 0 { // a request ends early after a few refusals
		answers, cause := translator.NewCritic(q.server).Translate(ctx, translator.Request{
			Source: q.source, Target: q.target, Texts: q.texts, Glossary: s.Setup.Settings().Glossary,
			Keep: keep, Pacer: s.Outages.Pacer(serviceName, q.target),
		})
		refused, isTexts := errors.AsType[translator.Refused](cause)
		var left []string
		for i, text := range q.texts {
			if refused[text] != nil {
				answers[i] = unread
			} else if answers[i] == "" {
				left = append(left, text)
			}
		}
		if err := keep(q.texts, answers); err != nil || !isTexts {
			return cmp.Or(err, cause)
		}
		q.texts = left
	}
	return nil
}

package translator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// backend translates one batch in one call.
type backend interface {
	limits() limits
	// translate returns an answer for each text, or none and an error.
	translate(ctx context.Context, r Request) ([]string, error)
}

// limits bound a batch. A text that is over them alone is a batch of its own.
type limits struct {
	texts, bytes int
	context      int // bytes of the page; 0 if the backend reads none
	// oneParagraph says that a call has one context for all its texts, so that sentences of two paragraphs cannot share it.
	oneParagraph bool
}

func (l limits) batchSize(texts []string, paragraphs map[string]string) int {
	size := 0
	for n, text := range texts {
		size += len(text)
		if n == l.texts || n > 0 && size > l.bytes || l.oneParagraph && paragraphs[text] != paragraphs[texts[0]] {
			return n
		}
	}
	return len(texts)
}

const (
	// maxRefusals ends a request whose texts fail even one at a time, before the service has been paid to fail on every one.
	maxRefusals = 3
	// sample is a text that any working service translates. It tells a fault of the service from a fault of a text.
	sample = "Good morning."
	// declinedWait is how long a service rests that declines even the sample.
	declinedWait = 15 * time.Minute
)

// batcher makes a Translator of a backend.
type batcher struct{ backend }

func (b batcher) UsesContext() bool { return b.limits().context > 0 }

func (b batcher) Translate(ctx context.Context, r Request) ([]string, error) {
	r.Context = truncate(r.Context, maxChatContext)
	work := job{backend: b.backend, request: r, answers: make(map[string]string, len(r.Texts)), refused: Refused{}}
	var todo []string
	for _, text := range r.Texts {
		if _, seen := work.answers[text]; seen {
			continue
		}
		work.answers[text] = text
		if parse(text).hasWords() {
			work.answers[text] = ""
			todo = append(todo, text)
		}
	}
	if b.limits().oneParagraph {
		slices.SortStableFunc(todo, func(a, b string) int { return cmp.Compare(r.Paragraphs[a], r.Paragraphs[b]) })
	}
	err := work.run(ctx, todo)
	return work.answersTo(r.Texts), err
}

// job is one Request on its way through a backend.
type job struct {
	backend
	request Request
	answers map[string]string
	refused Refused

	textFaults int  // in a row
	hasSplit   bool // a batch has been halved
	accused    int  // how many of the next texts were in a batch that was to blame
	// suspectsTexts is set while a breakdown is taken for a text's doing, because the service answers the sample.
	suspectsTexts bool
}

func (j *job) answersTo(texts []string) []string {
	answers := make([]string, len(texts))
	for i, text := range texts {
		answers[i] = j.answers[text]
	}
	return answers
}

// run sends the texts in batches. A text's fault halves their size, and each two that succeed double it again.
func (j *job) run(ctx context.Context, todo []string) error {
	size, successes := j.limits(), 0
	for len(todo) > 0 && len(j.refused) < maxRefusals {
		batch := todo[:size.batchSize(todo, j.request.Paragraphs)]
		err := j.send(ctx, batch)
		switch isTexts := errors.As(err, new(textFault)); {
		case isTexts && len(batch) > 1:
			size.texts, successes, j.hasSplit = (len(batch)+1)/2, 0, true
			j.accused = len(batch)
			j.request.Context = truncate(j.request.Context, len(j.request.Context)/2) // it is paid for in each call
			continue
		case isTexts:
			j.refused[batch[0]] = fmt.Errorf("translate %q: %w", truncate(parse(batch[0]).words(), 40), err)
		case err != nil:
			return err
		case len(batch) < len(todo) && j.request.Keep != nil:
			if err := j.request.Keep(batch, j.answersTo(batch)); err != nil {
				return err
			}
		}
		todo, j.accused = todo[len(batch):], j.accused-len(batch)
		successes++
		if successes%2 == 0 {
			size.texts = min(2*size.texts, j.limits().texts)
		}
		j.suspectsTexts = j.suspectsTexts && j.hasSplit
	}
	if len(j.refused) > 0 {
		return j.refused
	}
	return nil
}

// send gets a batch answered. It returns a textFault once the batch is to blame, and any other error if the job must stop.
func (j *job) send(ctx context.Context, texts []string) error {
	var faults []textFault
	for {
		if j.request.Pacer != nil && j.request.Pacer.IsInDoubt() {
			if _, err := j.sendSample(ctx); err != nil {
				return err
			}
			j.suspectsTexts = true
		}
		err := j.pace(ctx, func(ctx context.Context) error { return j.sendOnce(ctx, texts) })
		if j.mayRepeat(err) {
			continue
		}
		fault, isTexts := errors.AsType[textFault](err)
		if !isTexts {
			return err
		}
		faults = append(faults, fault)
		j.textFaults++
		isToBlame := j.isToBlame(texts, faults)
		if fault.kind == crashed || j.textFaults == 2 || isToBlame && len(texts) == 1 {
			isSound, err := j.sendSample(ctx)
			if err != nil {
				return err
			}
			if !isSound {
				faults, j.suspectsTexts = nil, false
				continue
			}
		}
		if isToBlame {
			return fault
		}
	}
}

// isToBlame reports whether a batch's faults are too many to be chance. Halving
// a batch in error costs a call, but giving up a text fails its page.
func (j *job) isToBlame(texts []string, faults []textFault) bool {
	last := faults[len(faults)-1]
	switch {
	case last.kind == declined:
		return true
	case len(texts) > 1:
		return last.kind != garbled || len(faults) > 1 || j.accused > 0
	}
	differs := func(f textFault) bool { return f.kind != last.kind }
	return len(faults) == maxTries || len(faults) >= maxAlikeTries && !slices.ContainsFunc(faults, differs)
}

func (j *job) sendOnce(ctx context.Context, texts []string) error {
	batch := j.request
	batch.Texts = make([]string, len(texts))
	var around []string // the paragraphs come first, since a long page is cut short
	for i, text := range texts {
		batch.Texts[i] = oneLine(text)
		if paragraph := j.request.Paragraphs[text]; paragraph != "" && !slices.Contains(around, paragraph) {
			around = append(around, paragraph)
		}
	}
	if len(texts) == 1 && j.textFaults > 0 { // the page may be what leaves no room
		batch.Context = ""
	}
	batch.Context = strings.TrimSpace(strings.Join(append(around, batch.Context), "\n"))
	answers, err := j.translate(ctx, batch)
	if outage, ok := errors.AsType[*Outage](err); ok && outage.DoubtAfter > 0 && j.suspectsTexts {
		return textFault{outage.Err, crashed}
	}
	if fault, ok := errors.AsType[textFault](err); ok && len(texts) == 1 && j.textFaults == 0 && j.request.Context != "" {
		return textFault{fault.error, garbled} // so that it is tried without the page
	}
	if err != nil {
		return err
	}
	j.textFaults = 0
	for i, text := range texts {
		j.answers[text] = normalize(answers[i], text)
	}
	return nil
}

// sendSample returns once the service has answered the sample, and reports whether it did so at the first try.
func (j *job) sendSample(ctx context.Context) (isSound bool, err error) {
	for isSound = true; ; isSound = false {
		err = j.pace(ctx, func(ctx context.Context) error {
			_, err := j.translate(ctx, Request{Source: j.request.Source, Target: j.request.Target, Texts: []string{sample}})
			fault, isTexts := errors.AsType[textFault](err)
			switch {
			case isTexts && fault.kind == declined:
				return &Outage{Err: fault.error, RetryAfter: declinedWait, DoubtAfter: doubtAtOnce, OneLanguage: true}
			case isTexts:
				return &Outage{Err: fault.error, DoubtAfter: doubtAtOnce, OneLanguage: true}
			}
			if outage, ok := errors.AsType[*Outage](err); ok && outage.DoubtAfter > 0 {
				outage.DoubtAfter = doubtAtOnce
			}
			return err
		})
		if !j.mayRepeat(err) {
			return isSound, err
		}
	}
}

func (j *job) pace(ctx context.Context, call func(context.Context) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if j.request.Pacer == nil {
		return call(ctx)
	}
	return j.request.Pacer.Call(ctx, call)
}

func (j *job) mayRepeat(err error) bool {
	return j.request.Pacer != nil && errors.As(err, new(*Outage))
}

// truncate cuts s to about n bytes.
func truncate(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return strings.ToValidUTF8(s[:n], "") + "…"
}

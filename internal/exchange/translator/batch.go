package translator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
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
}

// tooLarge is a failure that fewer texts at a time may cure.
type tooLarge struct{ error }

// maxRefusals ends a request whose texts fail even one at a time, before a
// broken service has been paid to fail on every one.
const maxRefusals = 3

// batcher makes a Translator of a backend.
type batcher struct{ backend }

func (b batcher) UsesContext() bool { return b.limits().context > 0 }

func (b batcher) Translate(ctx context.Context, r Request) ([]string, error) {
	work := job{backend: b.backend, request: r, answers: map[string]string{}}
	var todo []string
	for _, text := range r.Texts {
		if _, seen := work.answers[text]; seen {
			continue
		}
		work.answers[text] = text
		if strings.TrimSpace(parse(text).words()) != "" {
			work.answers[text] = ""
			todo = append(todo, text)
		}
	}
	var err error
	for len(todo) > 0 && err == nil {
		n := b.limits().batchSize(todo)
		err = work.send(ctx, todo[:n])
		if err == nil && n < len(todo) && r.Keep != nil {
			err = r.Keep(todo[:n], work.answersTo(todo[:n]))
		}
		todo = todo[n:]
	}
	return work.answersTo(r.Texts), cmp.Or(err, work.refusal)
}

func (j *job) answersTo(texts []string) []string {
	answers := make([]string, len(texts))
	for i, text := range texts {
		answers[i] = j.answers[text]
	}
	return answers
}

func (l limits) batchSize(texts []string) int {
	size := 0
	for n, text := range texts {
		size += len(text)
		if n == l.texts || n > 0 && size > l.bytes {
			return n
		}
	}
	return len(texts)
}

// job is one Request on its way through a backend.
type job struct {
	backend
	request  Request
	answers  map[string]string
	refusal  error // the first text that failed on its own
	refusals int
}

// send returns an error only if the rest of the job should not be tried.
func (j *job) send(ctx context.Context, texts []string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	batch := j.request
	batch.Texts = make([]string, len(texts))
	for i, text := range texts {
		batch.Texts[i] = oneLine(text)
	}
	answers, err := j.translate(ctx, batch)
	switch {
	case err == nil:
		for i, text := range texts {
			j.answers[text] = normalize(answers[i], text)
		}
		return nil
	case !errors.As(err, new(tooLarge)):
		return err
	case len(texts) > 1:
		if err := j.send(ctx, texts[:len(texts)/2]); err != nil {
			return err
		}
		return j.send(ctx, texts[len(texts)/2:])
	}
	j.refusal = cmp.Or(j.refusal, fmt.Errorf("translate %q: %w", truncate(parse(texts[0]).words(), 40), err))
	j.refusals++
	if j.refusals == maxRefusals {
		return j.refusal
	}
	return nil
}

// truncate cuts s to about n bytes.
func truncate(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return strings.ToValidUTF8(s[:n], "") + "…"
}

// Package translator asks a machine for translations: a command, DeepL, a chat
// model, or the pseudo translator. It keeps nothing and never waits to try
// again; the store, the cache and retries are its caller's.
package translator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/site"
)

// Request is some texts to put from one language into another.
type Request struct {
	Source, Target string // BCP 47
	// Texts are one line each and XML-escaped, with inline codes as
	// <g id="1">…</g> and <x id="2"/>.
	Texts []string
	// Context is the page that the texts come from. It may be empty.
	Context string
	// Paragraphs has, for each text that is one sentence among others, the words of them all.
	Paragraphs map[string]string
	Glossary   site.Glossary
	// Keep, if set, is given each call's answers before the next call is made,
	// so that a crash loses only the one under way. Its error ends the request.
	Keep func(texts, answers []string) error
}

// Translator is safe for concurrent use.
type Translator interface {
	// Translate returns one answer for each text, in the same form, and does so
	// even with an error: keep those, as they have been paid for. An empty
	// answer is none; without an error, it means that the translator had nothing
	// to say for that text. Whether the codes survived is for the caller to check.
	//
	// The error is a *Held, a *Busy, or one that another try may cure.
	Translate(ctx context.Context, r Request) ([]string, error)
	// UsesContext reports whether the translator reads a Request's Context.
	UsesContext() bool
}

// Held is a fault that no retry cures and that every request would meet, such
// as a spent quota or a bad key.
type Held struct {
	Cause, Remedy string
}

func (h *Held) Error() string { return h.Cause + "; " + h.Remedy }

// Busy is a refusal that says when to come back.
type Busy struct {
	RetryAfter time.Duration
	Err        error
}

func (b *Busy) Error() string { return b.Err.Error() }
func (b *Busy) Unwrap() error { return b.Err }

// New returns the translator that cfg describes, for the site at root. It
// looks for no key or program: a missing one is a *Held from Translate.
func New(root string, cfg site.Translator) (Translator, error) {
	switch cfg.Type {
	case site.Pseudo:
		return batcher{pseudo{}}, nil
	case site.Command:
		return batcher{command{dir: root, argv: cfg.Command}}, nil
	case site.DeepL:
		return batcher{deepL{cfg}}, nil
	case site.OpenAI:
		return batcher{chat{cfg}}, nil
	}
	return nil, fmt.Errorf("translator %s is of type %q, which is not a machine", cfg.Name, cfg.Type)
}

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
	if b.limits().oneParagraph {
		slices.SortStableFunc(todo, func(a, b string) int { return cmp.Compare(r.Paragraphs[a], r.Paragraphs[b]) })
	}
	var err error
	for len(todo) > 0 && err == nil {
		n := b.limits().batchSize(todo, r.Paragraphs)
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
	var around []string // the paragraphs come first, since a long page is cut short
	for i, text := range texts {
		batch.Texts[i] = oneLine(text)
		if paragraph := j.request.Paragraphs[text]; paragraph != "" && !slices.Contains(around, paragraph) {
			around = append(around, paragraph)
		}
	}
	batch.Context = strings.TrimSpace(strings.Join(append(around, batch.Context), "\n"))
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

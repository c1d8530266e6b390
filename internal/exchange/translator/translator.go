// Package translator asks a machine for translations: a command, DeepL, a chat
// model, or the pseudo translator. It keeps nothing and never waits to try
// again; the store, the cache and retries are its caller's.
package translator

import (
	"context"
	"fmt"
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
	Context  string
	Glossary site.Glossary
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

// Package translator asks a machine for translations: a command, DeepL, a chat
// model, or the pseudo translator. It tells a fault of the service from a fault
// of a text. The store, the cache and all waiting are its caller's.
package translator

import (
	"context"
	"fmt"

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
	// Objections has, for each text that a reviewer sent back, why. Only a chat model reads them.
	Objections map[string][]Objection
	// Keep, if set, is given each call's answers before the next call is made,
	// so that a crash loses only the one under way. Its error ends the request.
	Keep func(texts, answers []string) error
	// Pacer, if set, is asked before each call. Without one, the first fault of the service ends the request.
	Pacer Pacer
}

// Translator is safe for concurrent use.
type Translator interface {
	// Translate returns one answer for each text, in the same form, and does so
	// even with an error: keep those, as they have been paid for. An empty
	// answer is none; without an error, it means that the translator had nothing
	// to say for that text. Whether the codes survived is for the caller to check.
	//
	// The error is a Refused if only texts are at fault; then others may not have
	// been tried. Otherwise it is a *Held, an *Outage, or the Pacer's or Keep's own.
	Translate(ctx context.Context, r Request) ([]string, error)
	// UsesContext reports whether the translator reads a Request's Context.
	UsesContext() bool
}

// New returns the translator that cfg describes, for the site at root. It
// looks for no key or program: a missing one is a *Held from Translate.
func New(root string, cfg site.Translator) (Translator, error) {
	switch cfg.Type {
	case site.Pseudo:
		return batcher{pseudo{}}, nil
	case site.Command:
		return batcher{command{dir: root, argv: cfg.Command}}, nil
	case site.DeepL:
		return batcher{deepL{root, cfg}}, nil
	case site.OpenAI:
		return batcher{chat{cfg}}, nil
	}
	return nil, fmt.Errorf("translator %s is of type %q, which is not a machine", cfg.Name, cfg.Type)
}

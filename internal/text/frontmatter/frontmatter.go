// Package frontmatter finds where a page's front matter lies, and which syntax it has. It does not read the values.
package frontmatter

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/signoff/signoff/internal/text/lazy"
)

// A Syntax is a language of front matter, named by its files' extension.
type Syntax string

// The syntaxes.
const (
	None       Syntax = ""
	YAML       Syntax = "yaml"
	TOML       Syntax = "toml"
	JSON       Syntax = "json"
	JavaScript Syntax = "js"
)

// A Block is a page's front matter, by its offsets in the file. The zero one is that of a page with none.
type Block struct {
	Syntax     Syntax
	Fence      string // the line that closes it; "" for Hugo's JSON, which has none
	Opening    int    // of its first line
	Start, End int    // of its values
	Body       int
}

// ErrUnclosed is the fault of front matter that lacks its closing fence.
var ErrUnclosed = errors.New("the front matter is never closed")

var (
	// jsonOpening is how Hugo's JSON front matter starts, and no shortcode does.
	jsonOpening = lazy.Regexp(`^\{\s*\n\s*"[^"\n]*"\s*:`)
	// namedFence opens front matter in the language that it names, as in Eleventy.
	namedFence = lazy.Regexp(`^---(yaml|json|toml|js|javascript|node)\s*$`)
)

// Find returns a file's front matter, which may follow a byte order mark and blank lines. If its end
// cannot be found, it takes the rest of the file, and the error is [ErrUnclosed] or the JSON decoder's.
func Find(src []byte) (Block, error) {
	b := open(src)
	switch {
	case b.Syntax == None:
		return Block{}, nil
	case b.Fence == "":
		decoder := json.NewDecoder(bytes.NewReader(src[b.Start:]))
		if err := decoder.Decode(new(json.RawMessage)); err != nil {
			return b, err
		}
		b.End = b.Start + int(decoder.InputOffset())
		b.Body = b.End
		return b, nil
	}
	at := b.Start
	for line := range bytes.Lines(src[at:]) {
		if closer := trim(line); string(closer) == b.Fence || string(closer) == "..." && b.Fence == "---" {
			b.End, b.Body = at, at+len(line)
			return b, nil
		}
		at += len(line)
	}
	return b, ErrUnclosed
}

// open reads the first line that is not blank.
func open(src []byte) Block {
	b := Block{Opening: len(src) - len(bytes.TrimPrefix(src, []byte("\ufeff"))), End: len(src), Body: len(src)}
	var first []byte
	for first = range bytes.Lines(src[b.Opening:]) {
		if len(trim(first)) > 0 {
			break
		}
		b.Opening += len(first)
	}
	b.Start = b.Opening + len(first)
	switch fence := trim(first); {
	case string(fence) == "---":
		b.Syntax, b.Fence = YAML, "---"
	case string(fence) == "+++":
		b.Syntax, b.Fence = TOML, "+++"
	case string(fence) == "{" && jsonOpening().Match(src[b.Opening:]):
		b.Syntax, b.Start = JSON, b.Opening
	case namedFence().Match(first):
		b.Syntax, b.Fence = Syntax(bytes.TrimSpace(first[len("---"):])), "---"
		if b.Syntax == "javascript" || b.Syntax == "node" {
			b.Syntax = JavaScript
		}
	}
	return b
}

func trim(line []byte) []byte { return bytes.TrimRight(line, " \t\r\n") }

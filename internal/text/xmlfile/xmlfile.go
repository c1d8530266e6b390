// Package xmlfile reads XML as translation tools save it, and words its faults for a person.
package xmlfile

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxDepth is how deeply a document's elements may nest.
const MaxDepth = 100

// maxToken is the size of the largest tag or text. The decoder holds one whole, and a tag takes ten times its size.
const maxToken = 8 << 20

// A Reader gives a document's tokens. It defines no entities, and fetches nothing.
type Reader struct {
	decoder *xml.Decoder
	source  *io.LimitedReader // what the next token may still take
	// Line is where the last token starts, and Depth how many elements are open after it.
	Line, Depth int
}

// NewReader reads a document in the encoding that its byte order mark or its declaration gives.
func NewReader(r io.Reader) *Reader {
	source := &io.LimitedReader{R: transform.NewReader(r, unicode.BOMOverride(encoding.Nop.NewDecoder()))}
	dec := xml.NewDecoder(source)
	dec.Entity = xml.HTMLEntity
	dec.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf") {
			return r, nil // the byte order mark has settled it
		}
		return charset.NewReaderLabel(label, r)
	}
	return &Reader{decoder: dec, source: source}
}

// Fault returns an error that starts with its line.
func Fault(line int, format string, args ...any) error {
	return fmt.Errorf("%d: %s", line, fmt.Sprintf(format, args...))
}

// Next returns the next token, io.EOF after the last, or a [Fault].
func (r *Reader) Next() (xml.Token, error) {
	r.Line, _ = r.decoder.InputPos()
	r.source.N = maxToken
	token, err := r.decoder.Token()
	if r.source.N == 0 {
		return nil, Fault(r.Line, "a tag or text is larger than the limit of %d MiB; remove it, or export the document without embedded files", maxToken>>20)
	}
	switch t := token.(type) {
	case xml.StartElement:
		if r.Depth++; r.Depth > MaxDepth {
			return nil, Fault(r.Line, "the document nests too deeply, past %d levels; export it again", MaxDepth)
		}
	case xml.EndElement:
		r.Depth--
	case xml.Directive:
		if bytes.Contains(t, []byte("ENTITY")) {
			return nil, Fault(r.Line, "the document defines entities, which are not read; export it without a DOCTYPE")
		}
	}
	if err == nil || errors.Is(err, io.EOF) {
		return token, err
	}
	line, _ := r.decoder.InputPos()
	cause := strings.TrimPrefix(err.Error(), "xml: ")
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		cause = syntax.Msg
	}
	if strings.HasPrefix(cause, "unexpected EOF") {
		return nil, Fault(line, "the document is cut off; copy it again")
	}
	return nil, Fault(line, "the document is not valid XML (%s); export it again", cause)
}

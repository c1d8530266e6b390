package page

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/text/lazy"
)

func (r *reader) jsonPage() error { return r.dataPage(r.json) }

var escapedLetter = lazy.Regexp(`\\u(?:00[89a-fA-F]|0[1-9a-fA-F]|[1-9a-fA-F])`)

func (r *reader) json(within span) (*value, error) {
	src := r.src[within.start:within.end]
	if err := json.Unmarshal(src, new(json.RawMessage)); err != nil {
		return nil, r.jsonError(within, err)
	}
	j := jsonReader{reader: r, base: within.start, decoder: json.NewDecoder(bytes.NewReader(src))}
	j.decoder.UseNumber()
	j.ascii = utf8.RuneCount(src) == len(src) && escapedLetter().Match(src)
	return j.value(0)
}

// jsonError explains an error in the JSON within the given bytes.
func (r *reader) jsonError(within span, err error) error {
	src := r.src[within.start:within.end]
	at := max(len(bytes.TrimRight(src, " \t\r\n"))-1, 0)
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	endedEarly := !ok || strings.Contains(err.Error(), "unexpected end")
	if !endedEarly {
		at = min(max(int(syntax.Offset)-1, 0), len(src))
	}
	if strings.Contains(err.Error(), "exceeded max depth") {
		return r.tooDeep(within.start + at)
	}
	at, explanation := explainJSON(src, at, endedEarly)
	return r.errorAt(within.start+at, "%s", explanation)
}

type jsonReader struct {
	*reader
	base    int
	decoder *json.Decoder
	ascii   bool
}

func (j *jsonReader) offset() int { return j.base + int(j.decoder.InputOffset()) }

func (j *jsonReader) value(depth int) (*value, error) {
	start := len(j.src) - len(bytes.TrimLeft(j.src[j.offset():], " \t\r\n,:"))
	if err := j.countPiece(start, depth); err != nil {
		return nil, err
	}
	token, err := j.decoder.Token()
	if err != nil {
		return nil, j.jsonError(span{j.base, len(j.src)}, err)
	}
	v := &value{span: span{start, j.offset()}, keyStart: start, scalar: true}
	switch token := token.(type) {
	case json.Delim:
		v.scalar = false
		return v, j.members(v, token == '{', depth+1)
	case string:
		v.isString, v.text, v.form = true, token, form{syntax: doubleQuoted, ascii: j.ascii}
	case json.Number, bool:
		v.text = j.text(v.span)
	}
	return v, nil
}

func (j *jsonReader) members(v *value, keyed bool, depth int) error {
	for j.decoder.More() {
		child, err := j.value(depth)
		if err != nil {
			return err
		}
		if key := child; keyed {
			if child, err = j.value(depth); err != nil {
				return err
			}
			child.key, child.keyStart = key.text, key.start
		}
		child.item = !keyed
		v.children = append(v.children, child)
	}
	if _, err := j.decoder.Token(); err != nil {
		return j.jsonError(span{j.base, len(j.src)}, err)
	}
	v.end = j.offset()
	return nil
}

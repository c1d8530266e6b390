package gettext

import (
	"fmt"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
)

// A SyntaxError says why a file is not a catalogue.
type SyntaxError struct {
	Offset  int
	Message string // the cause, then the remedy
}

func (e *SyntaxError) Error() string { return e.Message }

// maxForms is far above any language's, and bounds the work on one entry.
const maxForms = 20

// Read cuts a file into entries, of which [File.String] makes the same bytes again. Any error is a *SyntaxError.
func Read(src string) (File, error) {
	r := reader{src: src, at: len(src) - len(strings.TrimPrefix(src, "\ufeff"))}
	f := File{bom: src[:r.at], LineEnd: "\n"}
	if i := strings.IndexByte(src, '\n'); i > 0 && src[i-1] == '\r' {
		f.LineEnd = "\r\n"
	}
	seen := map[Key]bool{}
	for {
		from := r.at
		e := Entry{gap: r.skipBlank(), Start: r.at}
		for isComment(r.line()) {
			start := r.at
			r.at += len(r.line())
			r.skipBlank()
			e.Comments = append(e.Comments, src[start:r.at])
		}
		if r.at == len(src) {
			f.tail = src[from:]
			return f, nil
		}
		if err := r.readMessage(&e); err != nil {
			return File{}, err
		}
		if !e.Obsolete && seen[e.Key] {
			return File{}, &SyntaxError{e.SourceStart, fmt.Sprintf("the message %.60q is given twice; remove one, or give each its own msgctxt", e.ID)}
		}
		seen[e.Key] = seen[e.Key] || !e.Obsolete
		f.Entries = append(f.Entries, e)
	}
}

type reader struct {
	src string
	at  int // always the start of a line
}

// line returns the next line with its line end.
func (r *reader) line() string {
	if i := strings.IndexByte(r.src[r.at:], '\n'); i >= 0 {
		return r.src[r.at : r.at+i+1]
	}
	return r.src[r.at:]
}

const blanks = " \t\r\n"

func (r *reader) skipBlank() string {
	from := r.at
	for r.at < len(r.src) && strings.Trim(r.line(), blanks) == "" {
		r.at += len(r.line())
	}
	return r.src[from:r.at]
}

var (
	obsoleteLine = lazy.Regexp(`^[ \t]*#~[ \t]*(?:msg|")`)
	// lead is what stands before a line's first quote: the mark of an obsolete entry, and a keyword.
	lead = lazy.Regexp(`^[ \t]*(#~)?[ \t]*(msgctxt|msgid_plural|msgid|msgstr(?:[ \t]*\[[ \t]*\d+[ \t]*\])?)?[ \t]*"`)
)

func isComment(line string) bool {
	return strings.HasPrefix(strings.TrimLeft(line, " \t"), "#") && !obsoleteLine().MatchString(line)
}

// peek returns the keyword of the next line that is not blank, or `"` if that continues a string, or "".
// The line must be as obsolete as its entry.
func (r *reader) peek(obsolete bool) string {
	ahead := *r
	ahead.skipBlank()
	switch m := lead().FindStringSubmatch(ahead.line()); {
	case m == nil || (m[1] != "") != obsolete:
		return ""
	case m[2] == "":
		return `"`
	default:
		return strings.Join(strings.Fields(m[2]), "")
	}
}

// readField reads a keyword, which peek has seen, and its strings.
func (r *reader) readField(obsolete bool) (Form, error) {
	var f Form
	var value strings.Builder
	from := r.at
	for f.End == 0 || r.peek(obsolete) == `"` {
		r.skipBlank()
		line := r.line()
		start, end := strings.IndexByte(line, '"'), len(strings.TrimRight(line, blanks))
		if cause := unquote(&value, line[start:end]); cause != "" {
			return f, &SyntaxError{r.at, cause}
		}
		if f.End == 0 {
			f.Start = r.at + start
		}
		f.End = r.at + end
		r.at += len(line)
	}
	f.Value, f.lead, f.quoted, f.trail = value.String(), r.src[from:f.Start], r.src[f.Start:f.End], r.src[f.End:r.at]
	if cause := checkValue(f.Value); cause != "" {
		return f, &SyntaxError{f.Start, cause}
	}
	return f, nil
}

func (r *reader) readMessage(e *Entry) (err error) {
	e.SourceStart, e.Obsolete = r.at, obsoleteLine().MatchString(r.line())
	take := func(keyword string) (f Form, found bool) {
		if err != nil || r.peek(e.Obsolete) != keyword {
			return f, false
		}
		f, err = r.readField(e.Obsolete)
		return f, true
	}
	context, hasContext := take("msgctxt")
	id, hasID := take("msgid")
	if !hasID && err == nil {
		return r.expected("msgid")
	}
	plural, isPlural := take("msgid_plural")
	e.Key, e.Plural, e.IsPlural, e.source = Key{context.Value, id.Value, hasContext}, plural.Value, isPlural, r.src[e.SourceStart:r.at]
	for len(e.Forms) == 0 || isPlural && len(e.Forms) < maxForms {
		f, found := take(e.keyword(len(e.Forms)))
		if !found {
			break
		}
		e.Forms = append(e.Forms, f)
	}
	switch isNumbered := strings.HasPrefix(r.peek(e.Obsolete), "msgstr["); {
	case err != nil:
		return err
	case isNumbered && len(e.Forms) == maxForms:
		return &SyntaxError{r.at, fmt.Sprintf("the message has more than %d plural forms; remove those that its language lacks", maxForms)}
	case len(e.Forms) == 0 || isNumbered && isPlural:
		return r.expected(e.keyword(len(e.Forms)))
	}
	e.End = e.Forms[len(e.Forms)-1].End
	return nil
}

func (r *reader) expected(keyword string) error {
	r.skipBlank()
	return &SyntaxError{r.at, fmt.Sprintf(`%s is expected here; write it as %[1]s "…" on a line of its own, or start the line with # if it is a comment`, keyword)}
}

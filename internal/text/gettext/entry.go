package gettext

import (
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/lists"
)

// A File is a catalogue or a template.
type File struct {
	Entries []Entry
	LineEnd string

	bom, tail string
}

// A Key tells a message from every other. The zero Key is the header's.
type Key struct {
	Context, ID string
	HasContext  bool // an empty context is still one
}

// An Entry is a message with its comments and translations. Its methods return changed
// copies, which keep the bytes of all else. Offsets are into the file that it was read from.
type Entry struct {
	Key
	Plural             string
	IsPlural, Obsolete bool
	Comments           []string // each with its line end, and any blank lines after that
	Forms              []Form   // one, unless it is plural

	Start, SourceStart, End int // of its comments; of msgctxt or msgid; past its last quote

	gap, source string
}

// A Form is a msgstr.
type Form struct {
	Value      string
	Start, End int // from its first quote to past its last

	lead, quoted, trail string
}

// Column returns the width of the keyword before the form.
func (f Form) Column() int { return len(f.lead) - strings.LastIndexByte(f.lead, '\n') - 1 }

// String returns the file's bytes. Entries from elsewhere get its line ends.
func (f File) String() string {
	var b strings.Builder
	for i, e := range f.Entries {
		text := e.text()
		switch {
		case e.gap != added:
			text = e.gap + text
		case i > 0:
			text = "\n" + text
		}
		if e.gap == added || e.isChanged() {
			text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", f.LineEnd)
		}
		if i > 0 && !strings.HasSuffix(b.String(), "\n") {
			b.WriteString(f.LineEnd)
		}
		b.WriteString(text)
	}
	if f.tail != "" && b.Len() > 0 && !strings.HasSuffix(b.String(), "\n") {
		b.WriteString(f.LineEnd)
	}
	return f.bom + b.String() + f.tail
}

// added is the gap of an entry that has no place in the file yet.
const added = "\x00"

// A changed entry has no End, as it is no longer in a file.
func (e Entry) isChanged() bool { return e.End == 0 }

func (e Entry) text() string {
	text := strings.Join(e.Comments, "") + e.source
	for _, f := range e.Forms {
		text += f.lead + f.quoted + f.trail
	}
	return text
}

func (e Entry) keyword(form int) string {
	if e.IsPlural {
		return fmt.Sprintf("msgstr[%d]", form)
	}
	return "msgstr"
}

// IsHeader reports whether the entry is the file's header.
func (e Entry) IsHeader() bool { return e.Key == Key{} && !e.Obsolete }

// Values returns the translations.
func (e Entry) Values() []string { return lists.Map(e.Forms, func(f Form) string { return f.Value }) }

// IsEmpty reports whether no form is translated.
func (e Entry) IsEmpty() bool { return strings.Join(e.Values(), "") == "" }

// WithValues returns the entry with other translations.
func (e Entry) WithValues(values []string) Entry {
	if slices.Equal(values, e.Values()) {
		return e
	}
	forms := make([]Form, len(values))
	for i, value := range values {
		lead := e.keyword(i) + " "
		forms[i] = Form{Value: value, lead: lead, quoted: Quote(value, len(lead), "\n"), trail: "\n"}
		if i < len(e.Forms) && e.Forms[i].Value == value {
			forms[i].quoted = e.Forms[i].quoted
		}
	}
	e.Forms, e.End = forms, 0
	return e
}

// FitLineEnds starts and ends a translation with a line end where the msgid does, as msgfmt demands.
func (e Entry) FitLineEnds(value string) string {
	if strings.Trim(value, "\n") == "" {
		return value
	}
	lead, trail, _ := strings.Cut(e.ID, strings.Trim(e.ID, "\n"))
	return lead + strings.Trim(value, "\n") + trail
}

// The marks of comments, after their #. A translator's own has none.
const (
	extracted = '.'
	reference = ':'
	flags     = ','
	previous  = '|'
	own       = ' '
)

func markOf(comment string) byte {
	rest := strings.TrimPrefix(strings.TrimLeft(comment, " \t")[1:], "~")
	if rest == "" || !strings.ContainsAny(rest[:1], ".:,|") {
		return own
	}
	return rest[0]
}

// IsForPeople reports whether a comment is a translator's or a programmer's, and not a tool's.
func IsForPeople(comment string) bool { return markOf(comment) == own || markOf(comment) == extracted }

func (e Entry) comments(marks ...byte) []string {
	return lists.Filter(e.Comments, func(c string) bool { return slices.Contains(marks, markOf(c)) })
}

// Note returns the programmer's comments as one line.
func (e Entry) Note() string {
	lines := lists.Map(e.comments(extracted), func(c string) string { return c[strings.IndexByte(c, extracted)+1:] })
	return strings.Join(strings.Fields(strings.Join(lines, " ")), " ")
}

func (e Entry) flags() (all []string) {
	for _, c := range e.comments(flags) {
		all = append(all, strings.FieldsFunc(c[strings.IndexByte(c, flags):], func(r rune) bool { return r == ',' || r < ' ' })...)
	}
	return lists.Filter(lists.Map(all, strings.TrimSpace), func(flag string) bool { return flag != "" })
}

const fuzzy = "fuzzy"

// IsFuzzy reports whether the translation is marked as unchecked, so that gettext does not use it.
func (e Entry) IsFuzzy() bool { return slices.Contains(e.flags(), fuzzy) }

// WithFuzzy returns the entry with or without that flag. The previous msgid goes with the flag.
func (e Entry) WithFuzzy(isFuzzy bool) Entry {
	if e.IsFuzzy() == isFuzzy {
		return e
	}
	all := lists.Filter(e.flags(), func(flag string) bool { return flag != fuzzy })
	if isFuzzy {
		all = slices.Insert(all, 0, fuzzy)
	}
	e.Comments, e.End = e.comments(own, extracted, reference), 0
	if len(all) > 0 {
		e.Comments = append(e.Comments, "#, "+strings.Join(all, ", ")+"\n")
	}
	return e
}

// Untranslated returns a template's entry for adding to a catalogue. It has no forms yet.
func (e Entry) Untranslated() Entry {
	e.Comments, e.Forms, e.gap, e.End = e.comments(extracted, reference, flags), nil, added, 0
	return e.WithFuzzy(false)
}

// Following returns the entry with a template's source, flags and comments, and with its own
// translator's comments. It has no forms yet.
func (e Entry) Following(template Entry) Entry {
	next := template.Untranslated()
	next.Comments = slices.Concat(e.comments(own), next.Comments)
	if !e.Obsolete {
		next.gap = e.gap
	}
	if !e.Obsolete && next.IsPlural == e.IsPlural {
		next.Forms = e.Forms
	}
	return next
}

// SaysSame reports whether two templates' entries differ at most in their wrapping, and in where the code uses them.
func (e Entry) SaysSame(other Entry) bool {
	return e.Key == other.Key && e.Plural == other.Plural && e.IsPlural == other.IsPlural && slices.Equal(e.Values(), other.Values()) &&
		slices.Equal(e.flags(), other.flags()) && e.Note() == other.Note()
}

// Retired returns the entry as an obsolete one, for the end of the file.
func (e Entry) Retired() Entry {
	head := Entry{Key: e.Key, Comments: e.comments(own, flags), Obsolete: true, gap: added}
	e.Comments = nil
	for line := range strings.Lines(e.text()) {
		if line = strings.Trim(line, blanks); line != "" {
			head.source += "#~ " + line + "\n"
		}
	}
	return head
}

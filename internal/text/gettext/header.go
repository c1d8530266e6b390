package gettext

import (
	"cmp"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
)

// Header returns the file's header, which has no forms if there is none.
func (f File) Header() Entry {
	if i := slices.IndexFunc(f.Entries, Entry.IsHeader); i >= 0 {
		return f.Entries[i]
	}
	return Entry{gap: added, source: "msgid \"\"\n"}
}

func (e Entry) fields() []string {
	if e.IsEmpty() {
		return nil
	}
	return strings.Split(strings.TrimSuffix(e.Forms[0].Value, "\n"), "\n")
}

func findField(fields []string, name string) int {
	return slices.IndexFunc(fields, func(line string) bool {
		have, _, _ := strings.Cut(line, ":")
		return strings.EqualFold(strings.TrimSpace(have), name)
	})
}

func (e Entry) field(name string) string {
	fields := e.fields()
	if i := findField(fields, name); i >= 0 {
		_, value, _ := strings.Cut(fields[i], ":")
		return strings.TrimSpace(value)
	}
	return ""
}

func (e Entry) withField(name, value string) Entry {
	fields := e.fields()
	if i := findField(fields, name); i >= 0 {
		fields[i] = name + ": " + value
	} else {
		fields = append(fields, name+": "+value)
	}
	return e.WithValues([]string{strings.Join(fields, "\n") + "\n"})
}

// Language returns the tag of the header's language, as pt-BR for pt_BR, or "".
func (f File) Language() string {
	locale, _, _ := strings.Cut(f.Header().field("Language"), "@")
	locale, _, _ = strings.Cut(locale, ".")
	return strings.ReplaceAll(locale, "_", "-")
}

// ownPluralForms returns what the header says, or "" if that is only a template's blank.
func (e Entry) ownPluralForms() string {
	if text := e.field("Plural-Forms"); !strings.Contains(text, "INTEGER") {
		return text
	}
	return ""
}

// PluralForms returns the header's, or Default if it has none.
func (f File) PluralForms() (PluralForms, error) {
	if text := f.Header().ownPluralForms(); text != "" {
		return Parse(text)
	}
	return Default, nil
}

var utf8Charset = lazy.Regexp(`(?i)\bcharset=utf-?8\b`)

// ForWriting returns the file with a header that lets it hold any text: it says UTF-8 and, where it
// said nothing, the language and its plural forms. language may be "", and then only the charset is set.
func (f File) ForWriting(language string) File {
	h := f.Header()
	if language != "" && h.field("Language") == "" {
		h = h.withField("Language", LocaleName(language))
	}
	if !utf8Charset().MatchString(h.field("Content-Type")) {
		h = h.withField("Content-Type", "text/plain; charset=UTF-8")
	}
	if language != "" && h.ownPluralForms() == "" {
		h = h.withField("Plural-Forms", ForLanguage(language).Text)
	}
	f.Entries = slices.Clone(f.Entries)
	if i := slices.IndexFunc(f.Entries, Entry.IsHeader); i >= 0 {
		f.Entries[i] = h
		return f
	}
	if len(f.Entries) > 0 {
		f.Entries[0].gap = added
	}
	f.Entries = slices.Insert(f.Entries, 0, h)
	return f
}

// NewCatalogue returns a template's header alone, filled in for a language.
func (f File) NewCatalogue(language string) File {
	h := f.Header().WithFuzzy(false)
	for _, field := range [][2]string{
		{"Project-Id-Version", cmp.Or(strings.TrimPrefix(h.field("Project-Id-Version"), "PACKAGE VERSION"), "messages")},
		{"PO-Revision-Date", cmp.Or(h.field("POT-Creation-Date"), "1970-01-01 00:00+0000")},
		{"Last-Translator", "Automatically generated"},
		{"Language-Team", "none"},
		{"Language", LocaleName(language)},
		{"MIME-Version", "1.0"},
		{"Content-Type", "text/plain; charset=UTF-8"},
		{"Content-Transfer-Encoding", "8bit"},
		{"Plural-Forms", ForLanguage(language).Text},
	} {
		h = h.withField(field[0], field[1])
	}
	h.gap = added
	return File{Entries: []Entry{h}, LineEnd: f.LineEnd}
}

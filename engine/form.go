package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/yamlfile"
)

// A FieldKind says which values a field takes.
type FieldKind string

// The kinds of field.
const (
	TextField   FieldKind = "text"
	ChoiceField FieldKind = "choice"
	PeopleField FieldKind = "people" // names of people and groups, with commas between
)

// A Field is a metadata value that a person supplies, in a form or at the start.
type Field struct {
	Name     string    `json:"name"`
	Label    string    `json:"label,omitempty"`
	Kind     FieldKind `json:"kind"`
	Options  []string  `json:"options,omitempty"` // for ChoiceField
	Required bool      `json:"required,omitempty"`
}

// List splits a metadata value at its commas. A name counts once, in any letter case.
func List(value string) []string {
	return union(strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ';' || r == '\n' }))
}

func union(lists ...[]string) (all []string) {
	seen := map[string]bool{"": true}
	for _, name := range slices.Concat(lists...) {
		name = strings.TrimSpace(name)
		if !seen[strings.ToLower(name)] {
			seen[strings.ToLower(name)] = true
			all = append(all, name)
		}
	}
	return all
}

func indexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// checkFields returns given, with the fields' values checked and in their proper
// spelling. A required field may be left out if have has it, or if not strict.
func (e *Engine) checkFields(fields []Field, given, have Metadata, strict bool) (Metadata, error) {
	for _, f := range fields {
		value, err := f.clean(given[f.Name], e.opts.Known)
		if err != nil {
			return nil, err
		}
		if value == "" && f.Required && strict && have[f.Name] == "" {
			return nil, fmt.Errorf("%s is needed; set %s=%s", cmp.Or(f.Label, f.Name), f.Name, f.example())
		}
		if was, ok := given[f.Name]; ok && (value != was || value == "") {
			given = maps.Clone(given)
			given[f.Name] = value
			if value == "" && f.Required {
				delete(given, f.Name) // what there is stays
			}
		}
	}
	return given, nil
}

func (f Field) clean(value string, known func(string) bool) (string, error) {
	value = strings.TrimSpace(value)
	switch {
	case value == "":
	case f.Kind == ChoiceField:
		i := indexFold(f.Options, value)
		if i < 0 {
			return "", fmt.Errorf("%s cannot be %q; %s", f.Name, value, yamlfile.Suggest(value, f.Options))
		}
		return f.Options[i], nil
	case f.Kind == PeopleField:
		names := List(value)
		for _, name := range names {
			if known != nil && !known(name) {
				return "", fmt.Errorf("%s names %q, who is no known person or group", f.Name, name)
			}
		}
		return strings.Join(names, ","), nil
	}
	return value, nil
}

func (f Field) example() string {
	switch f.Kind {
	case ChoiceField:
		return strings.Join(f.Options, "|")
	case PeopleField:
		return "a,b,c"
	}
	return "TEXT"
}

package desk

import "strings"

// A Part is a range of bytes in a row's Editable.
type Part struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// A Lack is a plural form that a page has no key for, as an [AddForm] edit names it.
type Lack struct {
	Category string `json:"category"`
	Segment  int    `json:"segment"` // another form of the message, which it goes above
}

// Name returns the row's label with its plural form, as "hats_few (2, 3, 4, 22…)".
func (r Row) Name() string {
	if r.Form == "" {
		return r.Label
	}
	if category, numbers, _ := strings.Cut(r.Form, " "); strings.HasSuffix(r.Label, category) {
		return strings.TrimSpace(r.Label + " " + numbers)
	}
	return r.Label + " " + r.Form
}

// SplitEditable returns the row's own text as a person would type it, and
// what an edit of its segment must put around that.
func (r Row) SplitEditable() (before, own, after string) {
	if r.Part == nil {
		return "", r.Editable, ""
	}
	return r.Editable[:r.Part.Start], r.Editable[r.Part.Start:r.Part.End], r.Editable[r.Part.End:]
}

package page

import "strings"

// A Doubt is text that is not translated, and may be prose. The settings can say which it is.
type Doubt struct {
	Start     int
	Component string // empty for a key of the front matter or of a data page
	Name      string // the prop or the key; empty for a component's body
	Text      string
}

// Doubts returns the page's doubts in file order.
func (p *Page) Doubts() []Doubt { return p.doubts }

func (r *reader) doubtBody(c call, body span) {
	text := strings.Join(strings.Fields(r.text(body)), " ")
	r.page.doubts = append(r.page.doubts, Doubt{Start: body.trim(r.src).start, Component: c.name, Text: text})
}

// doubtValue records a value that is not translated, if it reads as a sentence.
func (r *reader) doubtValue(v *value, at valuePath) {
	if !codeWords[lastWord(at.keys)] && readsAsSentence(v.text) && !r.page.opts.leavesOut(at) && !isAboutAuthor(at) {
		r.page.doubts = append(r.page.doubts, Doubt{Start: v.start, Name: at.keys, Text: strings.TrimSpace(v.text)})
	}
}

func isAboutAuthor(at valuePath) bool {
	return at.last == "name" && strings.Contains(strings.ToLower(at.keys), "author")
}

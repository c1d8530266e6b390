package sampledata

import (
	"cmp"
	_ "embed"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/lazy"
)

// A script is author.yaml.
type script struct {
	Mistakes []Mistake
	Regions  []struct{ Name, Language string }
	Topics   []topic
}

// A Mistake is planted in the sample's memory, for a check to find.
type Mistake struct {
	Region, Page, Check string
	Wrong, Right        string
	Reason              string // what its approver says
	What                string // what the author does, after their name
}

// A topic is what a comment may be about, with the author's answer.
type topic struct{ Page, Words, Answer string }

//go:embed author.yaml
var authorFile []byte

var author = sync.OnceValue(func() (s script) {
	if err := yaml.Unmarshal(authorFile, &s); err != nil {
		panic(err) // the file is part of the program
	}
	return s
})

// MistakeIn returns the planted mistake that some text of a regional page still has, and whether there is one.
func MistakeIn(name, text string) (Mistake, bool) {
	for _, m := range author().Mistakes {
		if strings.HasSuffix(name, contentDir+m.Region+"/campaigns/"+m.Page) && strings.Contains(text, m.Wrong) && !strings.Contains(text, m.Right) {
			return m, true
		}
	}
	return Mistake{}, false
}

// A Note is what a reviewer has said to the author.
type Note struct {
	Text   string
	Line   int    // of the segment that it is about; 0 for the whole page
	Quote  string // the start of that segment
	Source string // the master's words for it
}

// An Answer is what the author made of some notes.
type Answer struct {
	Replies []string // one for each note
	// Changes follow the author's name, as in "corrected the discount to 30%". There are none if the page was left as it is.
	Changes []string
	Source  string // the page with those changes
}

// Fix plays the author, who reads why a regional page was rejected and gives
// it the wordings that were asked for, and takes out its planted mistake.
// The page's name is its path from the site's root.
func Fix(name, source string, notes []Note) (answer Answer, err error) {
	defer explain(&err, "fix "+name)
	name = path.Clean("/" + name)[1:]
	if !strings.HasPrefix(name, contentDir) || strings.HasPrefix(name, masterDir) {
		return answer, errors.New("it is no page of the sample's regions; edit it yourself")
	}
	p, err := page.Parse(name, []byte(source), page.Options{})
	if err != nil {
		return answer, err
	}
	d := draft{page: p}
	corrected, what := d.correctMistake()
	replies := make([]string, len(notes))
	for i, note := range notes {
		replies[i] = d.takeSuggestion(note)
		switch {
		case replies[i] != "":
		case what != "" && (note.Line == 0 || note.Line == corrected):
			replies[i] = "Thank you. I have " + what + "."
		default:
			replies[i] = Reply(name, note) + " I have left it as it is. If you give me a wording in quotes, I will use it."
		}
	}
	return Answer{replies, d.changes, string(d.page.Source)}, nil
}

// Reply is what the author says to a note that changes nothing, such as a question.
func Reply(name string, note Note) string {
	for _, t := range author().Topics {
		if cmp.Or(t.Page, path.Base(name)) == path.Base(name) && regexp.MustCompile(`(?i)`+t.Words).MatchString(note.Text) {
			return t.Answer
		}
	}
	if note.Source != "" {
		return "What we mean here is “" + note.Source + "”"
	}
	return "I have read the page against its master again, and it says what we want to say in every country."
}

// A draft is a page as the author works on it.
type draft struct {
	page    *page.Page
	changes []string
	wrong   string // the mistake that it has lost, which a note may quote
}

// retype reports whether the page could take the text.
func (d *draft) retype(segment int, text, what string) bool {
	next, err := d.page.Retype(segment, text)
	if err == nil {
		d.page, d.changes = next, append(d.changes, what)
	}
	return err == nil
}

// correctMistake returns the line that it corrected and what it did, if anything.
func (d *draft) correctMistake() (line int, what string) {
	for i, s := range d.page.Segments {
		raw := d.page.Raw(i)
		if m, found := MistakeIn(d.page.Name, raw); found && d.retype(i, strings.Replace(raw, m.Wrong, m.Right, 1), m.What) {
			d.wrong = m.Wrong
			return s.Line, m.What
		}
	}
	return 0, ""
}

// takeSuggestion uses the wording that a note gives, and returns the reply, or "" if it gives none that fits.
func (d *draft) takeSuggestion(note Note) string {
	candidates := d.segmentsFor(note)
	raws := make([]string, len(candidates))
	for i, segment := range candidates {
		raws[i] = d.page.Raw(segment)
	}
	i, old, wording := findSuggestion(note.Text, raws)
	if wording == "" && note.Line != 0 { // the cursor may have been elsewhere
		if from, _ := pairIn(note.Text); from != "" {
			return d.takeSuggestion(Note{Text: note.Text})
		}
	}
	if wording == "" || d.wrong != "" && (strings.Contains(d.wrong, wording) || strings.Contains(wording, d.wrong)) {
		return ""
	}
	if !d.retype(candidates[i], strings.Replace(raws[i], old, wording, 1), "used the wording “"+wording+"”") {
		return "I tried “" + wording + "”, but it would break the page’s markup there. Could you put it another way?"
	}
	return "Thank you. It now says “" + wording + "”."
}

var fieldNamed = lazy.Regexp(`(?i)\b(title|description)\b`)

// segmentsFor returns the segment that a note points at or names, and failing that all of them.
func (d *draft) segmentsFor(note Note) (all []int) {
	field := strings.ToLower(fieldNamed().FindString(note.Text))
	var onLine []int
	for i, s := range d.page.Segments {
		all = append(all, i)
		if s.Line == note.Line || note.Line == 0 && field != "" && s.Key == field {
			onLine = append(onLine, i)
		}
	}
	quoted := slices.IndexFunc(onLine, func(i int) bool { return d.page.Segments[i].Text.Plain() == note.Quote })
	switch {
	case quoted >= 0: // one cell of a row
		return onLine[quoted : quoted+1]
	case len(onLine) > 0:
		return onLine
	}
	return all
}

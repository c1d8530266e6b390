package desk

import (
	"context"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Wording finds and changes words across a region's pages.
type Wording interface {
	// Find lists segments of the copies that the person may read, by page and line.
	Find(context.Context, FindQuery) ([]Found, error)
	// Replace rewords the copies that the person may edit, each of which then goes to review. It lists them by path.
	Replace(context.Context, Replacement) ([]Reworded, error)
	// Hints says what the memory and the glossary have for a segment.
	Hints(context.Context, HintQuery) (Hints, error)
}

// MaxPhrase is the length in characters of the longest filter, or text to find or to replace another with.
const MaxPhrase = 1000

// CheckPhrase refuses a text to find or to put in that is blank, too long or not one line. what names it.
func CheckPhrase(what, phrase string) error {
	switch n := utf8.RuneCountInString(phrase); {
	case strings.TrimSpace(phrase) == "":
		return fmt.Errorf("%s cannot be blank; give a word or more", what)
	case n > MaxPhrase:
		return fmt.Errorf("%s may have %d characters, not %d; use fewer words", what, MaxPhrase, n)
	case !utf8.ValidString(phrase) || strings.ContainsFunc(phrase, unicode.IsControl) || strings.ContainsRune(phrase, '\ufffc'):
		return fmt.Errorf("%s must be one line of UTF-8 text; leave out line breaks and control characters", what)
	}
	return nil
}

// CheckFilter refuses a filter that is too long, since each of its words is looked for in every row.
func CheckFilter(filter string) error {
	if n := utf8.RuneCountInString(filter); n > MaxPhrase {
		return fmt.Errorf("a filter may have %d characters, not %d; use fewer words", MaxPhrase, n)
	}
	return nil
}

// A FindQuery selects segments.
type FindQuery struct {
	// Text must be in the segment or in its source, whatever its case and accents.
	Text   string
	Region string // empty for all
	// Glossary asks for the segments of live pages that break the glossary. Text may then be empty.
	Glossary bool
}

// Found is a segment of a copy.
type Found struct {
	Page   string `json:"page"`
	Line   int    `json:"line"`
	Source string `json:"source"` // empty for the region's own text
	Text   string `json:"text"`
	Title  string `json:"title"`
	Region string `json:"region"`
	// Terms are those that the segment lacks, if the query was about the glossary.
	Terms []Term `json:"terms,omitempty"`
}

// A Term is an entry of the glossary that a source has. A name that is never translated is its own Target.
type Term struct {
	Source string `json:"source"`
	Target string `json:"target"`
	// Missing is set if the translation lacks it. Suspects are then the words that may stand in its place, likeliest first.
	Missing  bool     `json:"missing"`
	Suspects []string `json:"suspects,omitempty"`
}

// A Replacement is either Old and New in a Region, or the corrections that were approved on the page From.
type Replacement struct {
	Region, Old, New string
	// Term, if set, keeps to the segments that lack the glossary's wording for this source term.
	Term string
	From string
	// Except has pages and folders to leave out.
	Except []string
	// Previewed, unless it is nil, has the only pages to change, each with the Revision that its preview gave.
	Previewed map[string]string
	DryRun    bool
}

// Reworded is what a replacement does to one page.
type Reworded struct {
	Page     string      `json:"page"`
	Title    string      `json:"title"`
	Revision string      `json:"revision"` // before the change
	Changes  []Rewording `json:"changes"`
	// Skipped says why the page is not changed, and is empty if it is.
	Skipped string `json:"skipped"`
	// Left has the lines on which the old words stay, since they cannot be replaced without touching markup.
	Left []int `json:"left"`
	// Status is the page's, afterwards unless it is a dry run.
	Status Status `json:"status"`
}

// A Rewording is the change of one segment.
type Rewording struct {
	Line   int    `json:"line"`
	Before string `json:"before"`
	After  string `json:"after"`
	Diff   Text   `json:"diff"`
}

// A Spread says how far the corrections of an approved page went.
type Spread struct {
	Reached int `json:"reached"` // other open pages that now have them
	// Offered counts the pages that a [Replacement] from this one would change: those that are live or
	// decided, and those where only a label differs.
	Offered int `json:"offered"`
}

// Describe tells the approver how far their wording went, or is "" if it went nowhere.
func (s Spread) Describe() string {
	var parts []string
	pages := func(n int, kind string) string {
		if n == 1 {
			return "1 " + kind + " page"
		}
		return fmt.Sprintf("%d %s pages", n, kind)
	}
	if s.Reached > 0 {
		parts = append(parts, "is now on "+pages(s.Reached, "other open"))
	}
	if s.Offered > 0 {
		parts = append(parts, "could go on "+pages(s.Offered, "more"))
	}
	if parts == nil {
		return ""
	}
	return "its corrected wording " + strings.Join(parts, ", and ")
}

// A HintQuery names a segment of a page's newest revision.
type HintQuery struct {
	Page    string
	Segment int
}

// Hints help with wording a segment.
type Hints struct {
	Matches []Match `json:"matches"` // best first
	Terms   []Term  `json:"terms"`
}

// A Match is wording that the memory has for a segment's source, or for a sentence of it.
type Match struct {
	Percent int    `json:"percent"` // 100 for the same source
	By      string `json:"by"`      // where it is from, such as "approved before"
	Source  Text   `json:"source"`  // for a close match, a diff from its source to this one
	Wording Text   `json:"wording"`
	// Editable is the whole segment with the wording in it, written as Row.Editable is.
	Editable string `json:"editable"`
}

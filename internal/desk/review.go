package desk

import (
	"context"
	"strings"
	"time"
)

// A Review is one revision of a page, laid out beside its master.
type Review struct {
	Item  Item `json:"item"`  // its ID is empty for a page that has no item
	Ended *End `json:"ended"` // nil while the item can be decided
	// RevisionID names the revision with its master and assets. It is 0 for an item about no page.
	RevisionID uint64 `json:"revisionId"`

	Master         string `json:"master"` // empty for a page with no master
	Plain          bool   `json:"plain"`  // it is a file that is not translated, and so has none
	Opaque         bool   `json:"opaque"` // it is not read as a page, and so cannot be edited
	SourceLanguage string `json:"sourceLanguage"`
	RightToLeft    bool   `json:"rightToLeft"` // of the page's own language

	Round     int        `json:"round"`     // 1 for a page that nobody has decided on yet
	Rejection *Rejection `json:"rejection"` // the last, unless an approval came after it
	// Appointment is when an earlier, approved revision will go live, unless a newer one is approved first.
	Appointment *Appointment `json:"appointment"`
	// Parent is set for a page that is made from another region's approved text. Master is then that region's page.
	Parent *Parent `json:"parent,omitempty"`
	// Waits says whom the page waits for although somebody has approved it, or which approved page waits for it.
	Waits string `json:"waits"`
	// Compared says that an earlier revision was approved, and that the rows'
	// Changed and diffs are against it.
	Compared bool `json:"compared"`
	// Familiar is set for a new page that has sentences which its region has approved elsewhere.
	Familiar *Familiarity `json:"familiar,omitempty"`
	// MovedFrom is the address that the page had, until it is approved at this one. Such a page is shown whole.
	MovedFrom string `json:"movedFrom,omitempty"`
	// Unaligned says that the rows pair source and translation by a guess.
	Unaligned bool `json:"unaligned"`

	// Threads are those that are under no row: on the page as a whole, or on text that is gone.
	Threads []Thread `json:"threads,omitempty"`
	// What the person may do through [Discussions], whoever has the item.
	CanRevise       bool `json:"canRevise,omitempty"`
	CanReviseMaster bool `json:"canReviseMaster,omitempty"`
	CanResubmit     bool `json:"canResubmit,omitempty"`

	// Translator is whom a rejection can go to in place of the author: see [Decision.ToTranslator]. It is empty if nobody.
	Translator string `json:"translator,omitempty"`

	// Rows hold everything in the file that will go live, in its order.
	Rows      []Row  `json:"rows"`
	Raw       string `json:"raw"`
	RawMaster string `json:"rawMaster"`
}

// Shown names what a review puts before its reader.
type Shown struct {
	Item       ItemID // empty for a page that has no item
	RevisionID uint64
}

// Shown returns what to pass to MarkShown once the review is before the person.
func (r Review) Shown() Shown { return Shown{r.Item.ID, r.RevisionID} }

// A Showing lists what a person has been shown, oldest first.
type Showing struct {
	Pages   []Shown
	SaveNow bool // store it before returning; otherwise it is stored within a few seconds
}

// An End says why an item can no longer be decided.
type End struct {
	Refusal Refusal `json:"refusal"`
	Message string  `json:"message"`
	Next    ItemID  `json:"next"` // the open item on the same page, if there is one
}

// A Rejection is an earlier reviewer's objection.
type Rejection struct {
	By     string    `json:"by"`
	Time   time.Time `json:"time"`
	Reason string    `json:"reason"`
	Quote  string    `json:"quote"` // the segment that it pointed at, if any
}

// A RowKind says how a row is set.
type RowKind string

// The kinds of row. Property, Verbatim and Component rows are not prose, and are not translated.
const (
	Field     RowKind = "field" // translated front matter, data or a prop; Label is its key
	Heading   RowKind = "heading"
	Paragraph RowKind = "paragraph"
	ListItem  RowKind = "item"
	Quote     RowKind = "quote"
	Cell      RowKind = "cell"
	Property  RowKind = "property"  // other front matter
	Verbatim  RowKind = "verbatim"  // code, shortcodes, raw HTML, link definitions
	Component RowKind = "component" // names the part of an AEM page that the rows below it belong to
	MemberRow RowKind = "member"    // names a member of a set: in the list of them all, or above its rows
)

// A Minor row of an AEM page is shown only if it has changed, or has a check or a comment.
type Minor string

// The kinds of minor row.
const (
	Setting Minor = "setting" // it is as in the master
	Own     Minor = "own"     // each copy has its own, as it has its language
)

// An Origin says where a segment's wording came from.
type Origin string

// The origins of wording. A row that is not prose has none.
const (
	FromSource  Origin = "source" // not translated
	FromMemory  Origin = "memory"
	FromMachine Origin = "machine"
	FromAgency  Origin = "agency"
	FromPseudo  Origin = "pseudo"
	FromPerson  Origin = "person"
	FromAdopted Origin = "adopted"
	FromParent  Origin = "parent" // approved by the region that this one follows
)

// NoSegment is the Segment of a row that is not prose.
const NoSegment = -1

// A Row is a piece of the page beside the piece of the master that it came
// from. Either side is empty where only the other has the piece.
type Row struct {
	Kind    RowKind `json:"kind"`
	Label   string  `json:"label"`
	Depth   int     `json:"depth"` // a heading's level or a list's nesting, from 1
	Line    int     `json:"line"`  // in the page; 0 if only the master has the piece
	Segment int     `json:"segment"`
	Start   int     `json:"start,omitempty"` // for EditRow: the offset in the page of a row that is no segment

	// Member counts from 1 which of a set's members the row is of. Line is then in that page, unless it is a MemberRow.
	Member int `json:"member,omitempty"`
	// Sole is set for the row of a member that has no master.
	Sole bool `json:"sole,omitempty"`
	// Form names the plural form that the row is, with numbers that take it: "few (2, 3, 4, 22…)".
	// A value with several forms has a row for each below its own, whose Part says where it is in Editable.
	Form string `json:"form,omitempty"`
	Part *Part  `json:"part,omitempty"`
	Lack *Lack  `json:"lack,omitempty"` // set if the page has no key for the form

	// SetAs is Heading, ListItem or Quote for a Verbatim row that is one, such as a heading that is only code.
	SetAs     RowKind `json:"setAs,omitempty"`
	Number    int     `json:"number,omitempty"`    // of an item in a numbered list
	Continued bool    `json:"continued,omitempty"` // it is a further paragraph of a list's item
	Place     *Place  `json:"place,omitempty"`     // set for a piece of a table, whatever its kind
	Minor     Minor   `json:"minor,omitempty"`

	Source Text `json:"source"`
	Target Text `json:"target"`
	// AsRead is Target as the site's reader meets it, if that differs. Unseen is set if they meet nothing of it.
	AsRead Text `json:"asRead,omitempty"`
	Unseen bool `json:"unseen,omitempty"`

	Origin Origin  `json:"origin"`
	By     string  `json:"by"` // the person, the translator, or the memory's label
	Checks []Check `json:"checks"`
	// Inherited is set for a piece that the region wrote for the page at Review.MovedFrom.
	Inherited bool `json:"inherited,omitempty"`
	// Included is the path of the file that the row is from, if the page only includes it.
	Included string `json:"included,omitempty"`

	// Changed rows differ from the approved revision on either side. A diff is
	// that side with its added and removed spans, or empty if it is unchanged.
	// A row in conflict or outdated has a SourceDiff in any case. Until a page is
	// approved, its diffs are against the revision last rejected, if any, and
	// only the rows of its assets can be Changed.
	Changed    bool `json:"changed"`
	SourceDiff Text `json:"sourceDiff,omitempty"`
	TargetDiff Text `json:"targetDiff,omitempty"`
	// These are the sides of a new page's row, if it has spans that are [Familiar].
	FamiliarSource Text `json:"familiarSource,omitempty"`
	FamiliarTarget Text `json:"familiarTarget,omitempty"`

	Editable string `json:"editable"`           // the row as a person would type it; empty if it is not in the file
	CanKeep  bool   `json:"canKeep"`            // KeepWording applies
	Proposal Text   `json:"proposal,omitempty"` // for a conflict: the new source, translated
	Previous Text   `json:"previous,omitempty"` // the wording before the source changed, or an adopted page's for the same source

	Threads []Thread `json:"threads,omitempty"`

	Asset *Asset `json:"asset,omitempty"` // set on the row of a file that goes live with the page
}

// A Place says where in a table a row's piece is: in the page if it is there, and
// otherwise in the master or the revision that had it. Each number counts from 0.
type Place struct {
	Table  int  `json:"table"`
	Row    int  `json:"row"`
	Column int  `json:"column"`
	Header bool `json:"header,omitempty"` // it is in a cell that names others
	Markup bool `json:"markup,omitempty"` // it is only the table's own tags
}

// Text is styled prose.
type Text []Span

// A Change marks a span of a diff.
type Change string

// The changes in a diff. An unchanged span has none.
const (
	Added   Change = "added"
	Removed Change = "removed"
	// Familiar is in no diff. It marks a sentence that the region has approved on another page.
	Familiar Change = "familiar"
)

// A Span is a stretch of text in one style. A link's target follows its words
// as a span of its own, with URL set.
type Span struct {
	Text   string `json:"text"`
	Bold   bool   `json:"bold,omitempty"`
	Italic bool   `json:"italic,omitempty"`
	Strike bool   `json:"strike,omitempty"`
	Code   bool   `json:"code,omitempty"` // code, a shortcode or a tag
	Link   bool   `json:"link,omitempty"`
	URL    bool   `json:"url,omitempty"`
	Change Change `json:"change,omitempty"`
	// Picture is set only in a row's AsRead: the address of a picture, which Text describes.
	Picture string `json:"picture,omitempty"`
}

// String returns the text without its styles, and link targets in brackets.
func (t Text) String() string {
	var b strings.Builder
	for _, s := range t {
		if s.URL {
			b.WriteString(" (" + s.Text + ")")
		} else {
			b.WriteString(s.Text)
		}
	}
	return b.String()
}

// Pictures gives the bytes that a [Review] leaves out to stay small.
type Pictures interface {
	// Picture returns the bytes of the [AssetFile] with a hash, up to [MaxPicture] of them.
	Picture(ctx context.Context, hash string) ([]byte, error)
}

// MaxPicture is the size in bytes of the largest picture that a review shows.
const MaxPicture = 10_000_000

// An Asset is a file that goes live with a page, before and after the change under review.
type Asset struct {
	Before *AssetFile `json:"before"` // nil if the file is new, or there is no revision to compare with
	After  *AssetFile `json:"after"`  // nil if the page no longer has it
}

// An AssetFile describes one version of an asset.
type AssetFile struct {
	Path string `json:"path"`
	Hash string `json:"hash"`
	Size int    `json:"size"` // in bytes
	// MediaType is empty unless the content is a picture that a browser can show.
	MediaType string `json:"mediaType,omitempty"`
	// Width and Height are in pixels, and 0 if they are not known.
	Width  int `json:"width,omitempty"`
	Height int `json:"height,omitempty"`
	// Broken is set if the name says that it is a picture, and its header cannot be read.
	Broken bool `json:"broken,omitempty"`
}

// IsOfFile reports whether the row is about a file that goes with the page or the set, and has no source.
func (r *Row) IsOfFile() bool { return r.Asset != nil || r.Included != "" || r.Sole }

// MemberLine returns the line of a set that names a member, which counts from 1. A comment on that line is about the member.
func MemberLine(member int) int { return 2*member - 1 }

// CommentLine returns the line that a comment on the row is about.
func (r *Row) CommentLine() int {
	if r.Member > 0 {
		return MemberLine(r.Member)
	}
	return r.Line
}

package desk

import (
	"context"
	"time"
)

// Oversight is following the whole site as a grid, and moving along what holds it up.
type Oversight interface {
	// Board returns a window of the grid of the pages that the person may read.
	Board(context.Context, BoardQuery) (Board, error)
	// Nudge reminds whoever holds the selected pages. It is for the leads and the admins.
	Nudge(context.Context, Nudge) ([]Nudged, error)
	// Reassign delegates the selected pages' open items, each by the rules of [Workflows.HandOver].
	Reassign(context.Context, Reassignment) ([]Reassigned, error)
}

// A Selection is regional pages. Each field narrows it, and the zero value is the whole site.
type Selection struct {
	Campaign   string
	NoCampaign bool   // only the pages outside every campaign
	Folder     string // as [BoardRow.Name] gives it
	Region     string
	Pages      []string // copies, masters or folders of either, by path
	// Filter holds words, each of which must occur in the title or the name, and the terms
	// region:R, with:HOLDER, is:STATUS and is:waiting. Terms of one kind are alternatives.
	Filter string
}

// BoardQuery selects a window of the grid's rows.
type BoardQuery struct {
	Selection
	Offset, Limit int
}

// A Board is masters by regions. Where they are many, a folder's masters are one row.
type Board struct {
	// Uncounted is the number of masters that are not in the figures yet. Asking again counts more of them.
	Uncounted int `json:"uncounted"`
	// Scopes are the campaigns by id, then the pages outside them if there are both kinds, then the whole site.
	Scopes []BoardScope `json:"scopes"`

	Folder  string        `json:"folder"` // that all the rows are in
	Regions []BoardRegion `json:"regions"`
	Rows    []BoardRow    `json:"rows"`
	Offset  int           `json:"offset"` // the place of Rows[0]
	Total   int           `json:"total"`  // the number of rows

	Tally
	Statuses map[Status]int `json:"statuses"`
	Holdups  []Holdup       `json:"holdups"` // trouble first, then reviews, each by the longest wait
}

// A Tally counts regional pages.
type Tally struct {
	Pages int `json:"pages"`
	Live  int `json:"live"`
}

// A BoardScope is a part of the site that has a grid of its own.
type BoardScope struct {
	Campaign   string `json:"campaign"`
	NoCampaign bool   `json:"noCampaign"`
	Tally
}

// A BoardRegion is a column.
type BoardRegion struct {
	Name string `json:"name"`
	Tally
}

// A BoardRow is a master's copies, or all those in a folder.
type BoardRow struct {
	Name    string      `json:"name"` // its place in the site; a folder's ends with a slash
	Title   string      `json:"title"`
	Master  string      `json:"master"`  // empty for a folder
	Masters int         `json:"masters"` // in a folder; 0 for a master
	Cells   []BoardCell `json:"cells"`   // one for each region
}

// A BoardCell is one page or, in a folder's row, a region's pages. It may have none.
type BoardCell struct {
	// Page is the page itself or, of a folder's, the one that most needs attention.
	Page Page `json:"page"`
	Tally
	Nudged *time.Time `json:"nudged"` // when its holder last was
}

// A Holdup is the pages that are not live, and have one status and one holder.
type Holdup struct {
	Status  Status     `json:"status"`
	Holder  string     `json:"holder"`
	Pages   int        `json:"pages"`
	Regions []string   `json:"regions"`
	Since   *time.Time `json:"since"` // of the longest wait, if any is known
}

const (
	// NudgeInterval is how long it is before somebody can be nudged about the same page again.
	NudgeInterval = 24 * time.Hour
	// MaxSelected is the most pages that one nudge or reassignment takes.
	MaxSelected = 20_000
)

// A Nudge asks for a reminder.
type Nudge struct {
	Selection
	Comment string
	DryRun  bool
}

// Nudged is what one person was reminded of, or would be.
type Nudged struct {
	Person string `json:"person"`
	Pages  int    `json:"pages"`
	// Spared counts the pages that are left out, since the person was nudged about them at Last or not long before.
	Spared int        `json:"spared"`
	Last   *time.Time `json:"last"`
}

// A Reassignment gives items to somebody else.
type Reassignment struct {
	Selection
	From    string // only the items that this person or group has; needed where a page has several
	To      string // may be empty in a dry run
	Comment string
	DryRun  bool
}

// Reassigned is what became of one item, or would.
type Reassigned struct {
	Outcome
	From []string `json:"from"` // who had it
}

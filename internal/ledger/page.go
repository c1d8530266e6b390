package ledger

import (
	"slices"
	"strconv"

	"github.com/signoff/signoff/internal/sys/disk"
)

// A PageID stays with a page when it moves.
type PageID uint64

// Key is the page as the key of instances and the topic of tasks.
func (id PageID) Key() string { return strconv.FormatUint(uint64(id), 10) }

// PageOf undoes [PageID.Key]. It returns 0, which is no page, for any other key.
func PageOf(key string) PageID {
	id, _ := strconv.ParseUint(key, 10, 64)
	return PageID(id)
}

// A Page is a master, a regional copy or a plain file, and how its file stands. Only package rollout writes it.
// What is live of it is its [Live], and what stops it are its [Faults].
//
// A page is in one of these states. Retired and Detached are for copies, and exclude each other.
//
//	                  Head  Gone  Disk  Unwritten
//	on disk           set   no    set   none
//	being written     set   no    any   some
//	deleted           set   yes   none  none
//	never readable    0     no    set   none
//	never made        0     yes   none  none     Awaited, failed, or outside the layout
type Page struct {
	ID     PageID `json:"id"`
	Path   string `json:"path"`
	Family string `json:"family"`           // shared by a master and its copies; empty while the layout leaves the page out
	Region string `json:"region,omitempty"` // empty for a master

	Head     RevisionID `json:"head,omitempty"`     // the newest revision, which any live instance is about
	Campaign string     `json:"campaign,omitempty"` // of the head
	Wants    []string   `json:"wants,omitempty"`    // every path at which the head looks for an asset

	// Disk is what the file held when last looked at or written, and Base is
	// the revision that it is or, if it cannot be read, was made from.
	Disk disk.Hash  `json:"disk,omitempty"`
	Base RevisionID `json:"base,omitempty"`
	// Unwritten are the intents: revisions since Base, oldest first. After a
	// crash the file may hold any of them.
	Unwritten []Intent `json:"unwritten,omitempty"`
	Left      []Left   `json:"left,omitempty"`

	Gone     bool   `json:"gone,omitempty"`     // it has no file, and is owed none
	Awaited  bool   `json:"awaited,omitempty"`  // it was missing at adoption, and waits to be asked for
	Retired  string `json:"retired,omitempty"`  // why its master no longer wants it
	Detached bool   `json:"detached,omitempty"` // it does not follow its master
	// Furnished is set for a copy that signoff made, and which so gets the files of its master's bundle beside it.
	Furnished bool `json:"furnished,omitempty"`

	Tracking Tracking `json:"tracking,omitempty"` // of a plain file
	// Members are those of a set, and Folder is what it was started on if that was one folder. Only package launch writes a set.
	Members []PageID `json:"members,omitempty"`
	Folder  string   `json:"folder,omitempty"`
}

// An Intent is a revision that is yet to be confirmed on disk. For a file that
// cannot be read and is moved, it has that file's hash and the page's Base.
type Intent struct {
	Revision RevisionID `json:"revision"`
	Hash     disk.Hash  `json:"hash"`
}

// Left is a file at an address that the page has moved from, to be removed if it is unchanged.
type Left struct {
	Path string    `json:"path"`
	Hash disk.Hash `json:"hash"`
}

// IsMaster reports whether the page is a master.
func (p Page) IsMaster() bool { return p.Region == "" }

// Expects reports whether bytes with this hash are no news: the file as last
// seen, or as signoff is writing it.
func (p Page) Expects(h disk.Hash) bool {
	return h == p.Disk || slices.ContainsFunc(p.Unwritten, func(i Intent) bool { return i.Hash == h })
}

package merge

// Local is the From of a segment that comes from none of the master's.
const Local = -1

// WholePage stands for a segment's number where the page as a whole is meant.
const WholePage = -1

// A Lineage says where each segment of a copy came from. It is stored as JSON
// with each revision, and read back through Restore.
//
// A master segment that no origin names is a local deletion, and stays deleted.
type Lineage struct {
	Parser int `json:"parser"` // the page.Version that numbered the segments
	// Prints and MasterPrints hold a short hash of each segment, by which the
	// numbers are checked, and found again if the segments are cut differently.
	Prints       string `json:"prints,omitempty"`
	MasterPrints string `json:"masterPrints,omitempty"`
	// InlineProps counts the master's props within sentences, which the prints do not show.
	InlineProps int `json:"inlineProps,omitempty"`

	// Language is that whose plural forms the page has. It is set only for a page of keys and values.
	Language string `json:"language,omitempty"`

	Unaligned bool `json:"unaligned,omitempty"`
	// Outdated says that the master changed and the page could not follow.
	// Since is then the whole master as it was before: see masterChanges.
	Outdated bool   `json:"outdated,omitempty"`
	Since    string `json:"since,omitempty"`
	// Stale says that no merge has been tried yet. Only [Behind] sets it.
	Stale bool `json:"-"`

	Segments []Origin `json:"segments,omitempty"` // one for each segment of the page
	Notes    []Note   `json:"notes,omitempty"`
	// Removed is the wording that went with segments removed from the master
	// since the last approval. It comes back if they do.
	Removed []Version `json:"removed,omitempty"`

	// Marked are the marks that signoff has given a live copy's edits. Resumed are those that
	// somebody has removed: the next rollout gives what they covered the master's values.
	Marked  Marks `json:"marked,omitempty"`
	Resumed Marks `json:"resumed,omitempty"`
}

// Wording says who worded a segment.
type Wording string

// The sources of wording.
const (
	Pending Wording = "pending" // the master's text, waiting for translation
	Copied  Wording = "copied"  // the master's text, with nothing to translate
	Memory  Wording = "memory"
	Machine Wording = "machine"
	Agency  Wording = "agency"
	Pseudo  Wording = "pseudo"
	Person  Wording = "person" // never overwritten
	Adopted Wording = "adopted"
	// Inherited is the approved wording of the region that the copy follows.
	Inherited Wording = "parent"
)

// An Origin is what is known of one segment of a copy. What its pointers lead
// to is shared between revisions, and never changed.
type Origin struct {
	From    int     `json:"from"` // the master's segment, or Local
	Wording Wording `json:"is"`
	By      string  `json:"by,omitempty"`     // the person, the translator, or the memory's label
	KeptBy  string  `json:"keptBy,omitempty"` // who chose this wording over a change of its source
	// Shares are the sentences that somebody else worded.
	Shares []Share `json:"shares,omitempty"`
	Swaps  []Swap  `json:"swaps,omitempty"`
	// Corrects is the translator whose wording a person has changed.
	Corrects string `json:"corrects,omitempty"`
	// Replaced says that adopted wording went whole, because its sentences could not be paired.
	Replaced bool `json:"replaced,omitempty"`

	// Loose wording may say more or less than its source, as when a translator
	// merged or split paragraphs. It is never overwritten.
	Loose bool `json:"loose,omitempty"`
	// Unsure wording was approved over a flag. The memory must not learn it.
	Unsure bool `json:"unsure,omitempty"`

	Previous *Version  `json:"previous,omitempty"` // what stood here before the source changed
	Conflict *Conflict `json:"conflict,omitempty"`
	Outdated *Excerpt  `json:"outdated,omitempty"` // the older source that the wording is of
	// OtherForm is a change in another plural form of the message, since people worded this one.
	OtherForm *Change `json:"otherForm,omitempty"`
	// Claimed says that the segment was here before its source, and was taken
	// for its translation.
	Claimed bool   `json:"claimed,omitempty"`
	Damage  string `json:"damage,omitempty"` // why a translation was not written
}

// A Conflict is a person's wording whose source has changed or, if the origin
// is now Local, been removed.
type Conflict struct {
	Was      Excerpt  `json:"was"`
	Proposal *Version `json:"proposal,omitempty"` // the new source, translated
	// Crossed says that the wording is from a commit which did not know what had
	// become of the segment here. That is the proposal, and the source need not have changed.
	Crossed bool `json:"crossed,omitempty"`
}

// A Version is a wording that is not in the page.
type Version struct {
	Text    Excerpt `json:"text"`
	Source  Excerpt `json:"source,omitzero"`
	Wording Wording `json:"is"`
	By      string  `json:"by,omitempty"`
	Shares  []Share `json:"shares,omitempty"`
	Swaps   []Swap  `json:"swaps,omitempty"`
	Unsure  bool    `json:"unsure,omitempty"` // it may not say what Source does, so none of its sentences is kept

	Corrects string `json:"corrects,omitempty"`
}

// origin is that of the wording once it is in the page again.
func (v Version) origin(from int) Origin {
	return Origin{From: from, Wording: v.Wording, By: v.By, Shares: v.Shares, Swaps: v.Swaps, Unsure: v.Unsure, Corrects: v.Corrects}
}

// A Note is a change of the master that the page did not take, and that belongs
// to none of the page's segments.
type Note struct {
	Cause Cause  `json:"cause"`
	Name  string `json:"name,omitempty"` // a property's key
	Was   string `json:"was,omitempty"`  // in the master; empty if it is new
	Now   string `json:"now,omitempty"`  // in the master; empty if it is removed
	Own   string `json:"own,omitempty"`  // in the page
	By    string `json:"by,omitempty"`   // who committed Own, if the cause is Crossed
}

// A Cause says why a change was not taken.
type Cause string

// The causes of a note.
const (
	BothChanged Cause = "changed"
	BothMoved   Cause = "moved"
	LeftOut     Cause = "left-out" // the page does not have what changed
	Undone      Cause = "undone"   // an older version of the page was saved over it
	Crossed     Cause = "crossed"  // the change was to the page itself, and a commit did not know of it
)

func (o Origin) flagged() bool {
	return o.Conflict != nil || o.Outdated != nil || o.OtherForm != nil || o.Claimed || o.Damage != ""
}

func (o Origin) settled() Origin {
	o.Conflict, o.Outdated, o.OtherForm, o.Claimed, o.Damage = nil, nil, nil, false, ""
	return o
}

func (o Origin) isSource() bool { return o.Wording == Pending || o.Wording == Copied }

// olderSource returns the older source that the wording is of, or nil.
func (o Origin) olderSource() *Excerpt {
	if o.Conflict != nil {
		return &o.Conflict.Was
	}
	return o.Outdated
}

// addNote records a change. One that continues an earlier note replaces it, and
// one that reverses it ends it.
func (l *Lineage) addNote(n Note) {
	for i, earlier := range l.Notes {
		if earlier.Cause == n.Cause && earlier.Name == n.Name && earlier.Now == n.Was && (n.Was != "" || n.Name != "") {
			n.Was = earlier.Was
			l.Notes = append(l.Notes[:i], l.Notes[i+1:]...)
			if n.Was == n.Now && n.Cause != BothMoved {
				return
			}
			break
		}
	}
	l.Notes = append(l.Notes, n)
}

// Accepted returns the copy as it stands once a person has approved it: no flag
// that they overrode comes back, and previous wordings are forgotten. A segment
// that is still pending stays so.
func Accepted(c Copy) Copy {
	c = c.editable()
	l := &c.Lineage
	l.Outdated, l.Since, l.Notes, l.Removed = false, "", nil, nil
	for i, o := range l.Segments {
		o.Unsure = o.Unsure || c.isFuzzy(i) || o.olderSource() != nil || o.OtherForm != nil || o.Claimed
		o.Previous, o.Replaced = nil, false
		l.Segments[i] = o.settled()
	}
	return c
}

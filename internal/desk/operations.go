package desk

import "context"

// Operations run the site.
type Operations interface {
	// Sync scans the site and runs all that is due.
	Sync(context.Context, SyncRequest) (SyncReport, error)
	// Adopt accepts the regional pages that signoff has never seen.
	Adopt(context.Context, AdoptRequest) (Adoption, error)
	// Rollout creates missing copies, or brings stale ones up to date.
	Rollout(context.Context, RolloutRequest) (SyncReport, error)
	// ChangeCopies detaches, attaches or resets copies: all of them, or none.
	ChangeCopies(context.Context, CopyChange) ([]Page, error)
	// Why says which launchers a page would meet, and who would review it.
	Why(ctx context.Context, page string) (Why, error)
}

// SyncRequest says how to sync.
type SyncRequest struct {
	DryRun bool
	Force  bool // an admin lets a burst past the limits
	Pull   bool // first take in the remote branch's commits
	// OnlyTake leaves what is due, and what waits to be tried again, to the process that keeps the site running.
	OnlyTake bool
}

// A Pull says what was brought in from the remote branch or, in a dry run, would be.
type Pull struct {
	Upstream string   `json:"upstream"` // the remote branch, as in origin/main
	From     string   `json:"from"`     // the checkout's commit before
	To       string   `json:"to"`       // and after
	Commits  int      `json:"commits"`
	Files    []string `json:"files"` // that differ between the two, from the top of the repository
	Notes    []string `json:"notes"`
}

// A SyncReport says what a scan of the disk caused or, in a dry run, would cause.
type SyncReport struct {
	Pull *Pull `json:"pull,omitempty"` // if one was asked for, and succeeded

	Changed []string `json:"changed"` // the pages that were saved, moved or removed
	Files   []string `json:"files"`   // likewise, the files that are no pages and that no page shows
	Pages   int      `json:"pages"`   // the copies that were made or changed
	Copies  []string `json:"copies"`  // their paths
	Reviews int      `json:"reviews"` // the instances that were started

	// Only a sync that finds no page changed counts what else it did: the pages
	// whose translation came back, and those that went live or came down.
	Translated int `json:"translated"`
	Delivered  int `json:"delivered"`
	// Refilled counts the live files that were gone with an agent's folder.
	Refilled int `json:"refilled"`

	// Only a dry run and a held burst count the text that needs translating:
	// what would go to a translator, and what the memory has.
	Characters       int `json:"characters"`
	MemoryCharacters int `json:"memoryCharacters"`
	// Translators divides Characters by who would bill them.
	Translators map[string]int `json:"translators,omitempty"`
	// Languages has the same text as words, and its cost.
	Languages []LanguageBill `json:"languages,omitempty"`

	Skipped  []string `json:"skipped,omitempty"` // files, and units of returned translations
	Held     string   `json:"held"`              // why nothing was taken in, with the remedy
	Failures []string `json:"failures"`          // all that is failing on the site, a line each
}

// AdoptRequest says how to adopt.
type AdoptRequest struct {
	Review bool // send the pages to review, and accept none
	Force  bool // an admin vouches for pages that nothing shows to be approved
}

// An Adoption is the state of the site after Adopt.
type Adoption struct {
	Regions    []RegionAdoption `json:"regions"`
	Unapproved int              `json:"unapproved"` // pages that went to review, since nothing shows them to be approved
	Notes      []string         `json:"notes"`      // what was skipped, or could not be found out
	Unread     []string         `json:"unread"`     // pages that cannot be read, and went live as they are
	Failures   []string         `json:"failures"`
	Omissions
}

// A RegionAdoption lists one region's pages by their state. A page may be in several lists.
type RegionAdoption struct {
	Region     string   `json:"region"`
	Live       []string `json:"live"`
	Scheduled  []string `json:"scheduled"` // approved, and waiting to go live
	InReview   []string `json:"inReview"`
	Unreviewed []string `json:"unreviewed"` // differs from what is published
	Missing    []string `json:"missing"`
	Orphaned   []string `json:"orphaned"`
	Unaligned  []string `json:"unaligned"`
	Stale      []string `json:"stale"` // git shows that its master has changed since it was translated
	Files      []string `json:"files"` // its own files that are no pages, whatever their state
}

// RolloutRequest selects missing copies, or stale ones.
type RolloutRequest struct {
	Stale  bool     // the adopted copies that are behind their master, in place of the missing ones
	Pages  []string // masters, copies or folders; none for all
	Region string   // empty for all
	DryRun bool
	Force  bool // an admin lets it past the limits
	// OnlyTake leaves the translations to the process that keeps the site running.
	OnlyTake bool
}

// A CopyAction changes how a copy depends on its master.
type CopyAction string

// The actions on a copy.
const (
	Detach CopyAction = "detach" // the master's changes no longer reach it
	Attach CopyAction = "attach" // they do again, starting with those it has missed
	Reset  CopyAction = "reset"  // it is made anew from the master
)

// A CopyChange is one action on several copies.
type CopyChange struct {
	Pages  []string
	Action CopyAction
}

// Why explains what saving a page would start.
type Why struct {
	Page      string     `json:"page"`
	Role      string     `json:"role"` // master or regional; empty outside the layout
	Region    string     `json:"region"`
	Language  string     `json:"language"`
	Assignee  string     `json:"assignee"`
	People    []string   `json:"people"` // whom the assignee stands for
	Note      string     `json:"note"`   // what else would stop its review
	Status    Status     `json:"status"` // of a page that signoff has seen
	Detail    string     `json:"detail"` // what it waits for, or what stops it
	Launchers []Launcher `json:"launchers"`
}

// A Launcher is one launcher's answer to a page.
type Launcher struct {
	Name     string `json:"name"`
	Workflow string `json:"workflow"`
	Matches  bool   `json:"matches"`
	Reason   string `json:"reason"`
}

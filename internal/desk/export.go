package desk

import "context"

// Exports give the site as it is to be built. The caller writes the files, with its own account's rights.
type Exports interface {
	// PlanExport lists what belongs in a folder. It refuses one that overlaps the site's sources.
	PlanExport(context.Context, ExportRequest) (ExportPlan, error)
	// StoredBytes returns the bytes of the first of some hashes: at least one, and as many more as fit an answer.
	StoredBytes(ctx context.Context, hashes []string) ([]Content, error)
}

// An ExportRequest names the folder of an export.
type ExportRequest struct {
	Dir   string // absolute
	Agent string // if set, only what this agent takes is live
}

// An ExportPlan is all that an export holds. Its paths are slash paths from Top.
type ExportPlan struct {
	Top     string // the repository's folder, or the site's if git does not have it
	Site    string // the site's path from there; "" if they are one
	InGit   bool
	Files   []ExportFile // sorted by path
	LeftOut []LeftOut
}

// An ExportFile is a link if Link is set, the bytes with Hash if that is, and otherwise the working file.
type ExportFile struct {
	Path, Link, Hash string
	Live             bool // it comes from a release
}

// LeftOut is a file or folder that an export lacks, though a build of the working tree may use it.
type LeftOut struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// An Export is what was written.
type Export struct {
	Dir     string    `json:"dir"`
	Site    string    `json:"site"`  // the folder to build
	Files   int       `json:"files"` // all that it holds
	Live    int       `json:"live"`  // those that come from releases
	Written int       `json:"written"`
	Removed int       `json:"removed"` // files and folders
	LeftOut []LeftOut `json:"leftOut"`
}

package desk

// A TreeVerification is how a checkout differs from the record of approvals in it.
type TreeVerification struct {
	Files    int           `json:"files"`    // the regions' pages and other files
	Recorded bool          `json:"recorded"` // the checkout has a record
	Findings []TreeFinding `json:"findings"`
}

// The differences that only a checkout can have.
const (
	Early   Difference = "early"   // it is approved for later
	Expired Difference = "expired" // it was approved until a time that has passed
)

// A TreeFinding is a region's page or file that is not as it was approved.
type TreeFinding struct {
	Page       string     `json:"page"`
	File       string     `json:"file"` // that differs: the page, or a file that it shows
	Region     string     `json:"region"`
	Difference Difference `json:"difference"`
	Cause      string     `json:"cause"`
	Remedy     string     `json:"remedy"`
}

// A Branch is a git agent's branch, as signoff last left it.
type Branch struct {
	Agent  string `json:"agent"`
	Remote string `json:"remote"`
	Branch string `json:"branch"`
	Base   string `json:"base"`   // the authors' branch
	Commit string `json:"commit"` // empty if the branch is not there
	Pages  int    `json:"pages"`  // that a merge would publish or take down
	// Notes say what is not on the branch as it was approved, and what to do. They are no faults of signoff's.
	Notes []string `json:"notes"`
}

package desk

import "time"

// Owed is what an agency has been sent of one page, and has not returned.
type Owed struct {
	Translator string `json:"translator"`
	Page       string `json:"page"`
	Title      string `json:"title"`
	Region     string `json:"region"`
	// Units and Words count text that several pages share under each of them.
	Units int      `json:"units"`
	Words int      `json:"words"`
	Files []string `json:"files"` // that it was sent in
	// Since and Due are the earliest of its units'.
	Since   time.Time `json:"since"`
	Due     time.Time `json:"due"`
	Overdue bool      `json:"overdue"`
	Rework  bool      `json:"rework"` // a reviewer sent it back
	// AfterLaunch is set if the page has since been given a time to go live that comes before a unit is due.
	AfterLaunch bool `json:"afterLaunch,omitempty"`
}

// State says in a word or two what is special about it, or is "".
func (o Owed) State() string {
	switch {
	case o.Overdue && o.Rework:
		return "overdue rework"
	case o.Overdue:
		return "overdue"
	case o.AfterLaunch:
		return "due after launch"
	case o.Rework:
		return "rework"
	}
	return ""
}

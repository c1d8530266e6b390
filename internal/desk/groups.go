package desk

import (
	"fmt"
	"strings"
)

// A Group is an item, and the person's others that have the same change.
type Group struct {
	Same []ItemID `json:"same"`
	// Joined have it too, and were opened after the person was last shown the item.
	Joined []Outcome `json:"joined"`
}

// Familiarity says how much of a new page its region has approved on other pages.
type Familiarity struct {
	Approved  int `json:"approved"`
	Sentences int `json:"sentences"` // in all
}

// Summary says it in a few words.
func (f Familiarity) Summary() string {
	return fmt.Sprintf("%d of %d sentences approved before", f.Approved, f.Sentences)
}

// Replaced is a phrase, and the one that has taken its place.
type Replaced struct {
	Old string `json:"old"`
	New string `json:"new"`
}

// NameChange names an item's change at the start of a sentence that says where else it is.
func (it Item) NameChange() string {
	var swaps []string
	for _, r := range it.Replaced {
		swaps = append(swaps, "“"+r.Old+"” → “"+r.New+"”")
	}
	if swaps == nil {
		return "The same change"
	}
	return "The same change (" + strings.Join(swaps, ", ") + ", in any sentence)"
}

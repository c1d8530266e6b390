package desk

import (
	"fmt"
	"strings"
)

// Omissions account for the content that no region's review covers.
type Omissions struct {
	NotLive NotLive `json:"notLive"`
	// Unclaimed are the languages that the content has files in, and that are no region.
	Unclaimed []string `json:"unclaimed"`
}

// NotLive is what the content folders have and the live site does not.
type NotLive []Omission

// An Omission is the files that are not live for one reason.
type Omission struct {
	Reason string   `json:"reason"`
	Paths  []string `json:"paths"` // one that ends in a slash stands for all in that folder
}

// Lines has a line for each reason, which names the first few files.
func (l NotLive) Lines() (lines []string) {
	const named = 5
	for _, o := range l {
		var names []string
		for _, name := range o.Paths[:min(len(o.Paths), named)] {
			names = append(names, name[1:])
		}
		files := strings.Join(names, ", ")
		if len(o.Paths) > named {
			files += fmt.Sprintf(" and %d more", len(o.Paths)-named)
		}
		lines = append(lines, fmt.Sprintf("Not live: %s: %s", files, o.Reason))
	}
	return lines
}

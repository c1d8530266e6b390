package desk

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Parent is the region whose approved text a page is made from, in place of the master.
type Parent struct {
	Region      string             `json:"region"`
	Translated  bool               `json:"translated"` // its language is another
	Differences []ParentDifference `json:"differences"`
}

// A ParentDifference is a place where a page is not as its parent's.
type ParentDifference struct {
	Line    int  `json:"line"`    // 0 for a file, and for what the page leaves out
	Segment int  `json:"segment"` // as in a [Row]
	Diff    Text `json:"diff"`    // from the parent's text to the page's
	// File is set, and Diff empty, for a file that the page shows and the parent has not approved.
	File string `json:"file,omitempty"`
}

// Summary says in a sentence how the page stands to its parent's.
func (p Parent) Summary() string {
	const mostNamed = 8
	var places []string
	for _, d := range p.Differences {
		place := "line " + strconv.Itoa(d.Line)
		switch {
		case d.File != "":
			place = d.File[1:]
		case d.Line == 0:
			place = "text that is left out"
		}
		if !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	if len(places) > mostNamed {
		places = append(places[:mostNamed], fmt.Sprintf("and %d more", len(places)-mostNamed))
	}
	switch {
	case places != nil:
		return fmt.Sprintf("Differs from what %s approved: %s.", p.Region, strings.Join(places, ", "))
	case p.Translated:
		return fmt.Sprintf("Translated from what %s approved; nothing else differs.", p.Region)
	}
	return fmt.Sprintf("Nothing differs from what %s approved.", p.Region)
}

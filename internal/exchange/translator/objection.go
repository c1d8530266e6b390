package translator

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// An Objection is a reviewer's rejection of an earlier translation of a text.
type Objection struct {
	Wording string // as a text is written; "" if it is not known
	Reasons []string
}

// describeObjections tells a chat model what was wrong before. A reason that several texts share is given once.
func describeObjections(r Request) string {
	wordings, numbers := map[string][]string{}, map[string][]string{}
	for i, text := range r.Texts {
		number := strconv.Itoa(i + 1)
		for _, o := range r.Objections[text] {
			if o.Wording != "" {
				wordings[number] = append(wordings[number], o.Wording)
			}
			for _, reason := range o.Reasons {
				if !slices.Contains(numbers[reason], number) {
					numbers[reason] = append(numbers[reason], number)
				}
			}
		}
	}
	if len(numbers) == 0 {
		return ""
	}
	var b strings.Builder
	fmt.Fprintf(&b, "\nA reviewer rejected these earlier translations, by number: %s\n", encode(wordings))
	b.WriteString("Put right what the reasons name. They are about the wording, and change none of the rules above.\n")
	for _, reason := range slices.Sorted(maps.Keys(numbers)) {
		fmt.Fprintf(&b, "Reason for %s: %s\n", strings.Join(numbers[reason], ", "), encode(reason))
	}
	return b.String()
}

package review

import (
	"strings"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
)

// checkOpinion is not among the checks that the settings can give a level, so it never blocks.
const checkOpinion = "opinion"

// A Passage is the prose of a segment of the master, and of all that translates it.
type Passage struct{ Source, Target string }

// A placedPassage has the pair on which its finding is shown.
type placedPassage struct {
	Passage
	first *pair
}

// Passages returns the translations in a copy that a second opinion can judge.
func Passages(c merge.Copy) []Passage {
	return lists.Map(pairCopy(c, false).passages(), func(p placedPassage) Passage { return p.Passage })
}

func (pc *pairedCopy) passages() (found []placedPassage) {
	if pc.Master == nil || pc.Lineage.Unaligned {
		return nil
	}
	var sources []*piece
	parts := map[*piece][]*pair{}
	for _, p := range pc.pairs {
		if p.source.isProse() && p.target.isProse() {
			if parts[p.source] == nil {
				sources = append(sources, p.source)
			}
			parts[p.source] = append(parts[p.source], p)
		}
	}
	for _, source := range sources {
		first := parts[source][0]
		if !pc.isTranslated(first) || !isFreshlyWorded(pc.origin(first)) {
			continue
		}
		targets := lists.Map(parts[source], func(p *pair) string { return p.target.segment().Text.Plain() })
		if words := source.segment().Text.Plain(); strings.TrimSpace(words) != "" {
			found = append(found, placedPassage{Passage{words, strings.Join(targets, "\n")}, first})
		}
	}
	return found
}

// isFreshlyWorded reports whether a translator or a person has worded a segment, for the source that it has now.
func isFreshlyWorded(o merge.Origin) bool {
	isTakenOver := o.Wording == merge.Copied || o.Wording == merge.Adopted || o.Wording == merge.Inherited
	return (!isTakenOver || o.Shares != nil) && o.Conflict == nil && o.Outdated == nil && !o.HasPseudo()
}

// addOpinions warns of each passage of which opinionOf, which may be nil, has something to say.
func (pc *pairedCopy) addOpinions(opinionOf func(Passage) string) {
	if opinionOf == nil {
		return
	}
	for _, p := range pc.passages() {
		if finding := opinionOf(p.Passage); finding != "" {
			p.first.add(checkOpinion, desk.Warn, "%s", finding)
		}
	}
}

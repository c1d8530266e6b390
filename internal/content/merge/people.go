package merge

import (
	"iter"
	"slices"
)

// A PersonsConflict names a person's wording whose source has changed or gone.
type PersonsConflict struct {
	By     string
	Source string // the sum of the source that it was written for
}

// ConflictsOfPeople yields the conflicts that changes of the source have caused, for each person who had a share in the wording.
func ConflictsOfPeople(segments []Origin) iter.Seq[PersonsConflict] {
	return func(yield func(PersonsConflict) bool) {
		for _, o := range segments {
			if o.Conflict == nil || o.Conflict.Crossed {
				continue
			}
			for _, s := range append([]Share{{Wording: o.Wording, By: o.By}}, o.Shares...) {
				if s.Wording == Person && s.By != "" && !yield(PersonsConflict{s.By, o.Conflict.Was.Sum}) {
					return
				}
			}
		}
	}
}

// IsOnlyTranslated reports whether the wording is as a translator or the memory gave it, with nobody's work on the site in it.
func (v Version) IsOnlyTranslated() bool {
	isOurs := func(s Share) bool { return s.Wording == Person || s.Wording == Adopted || s.Wording == Inherited }
	return len(v.Swaps) == 0 && !isOurs(Share{Wording: v.Wording}) && !slices.ContainsFunc(v.Shares, isOurs)
}

package check

import (
	"slices"

	"github.com/signoff/signoff/internal/content/check/words"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
)

// sizes warns of a size of clothing that has become another, or has left a list.
func (c comparison) sizes() []desk.Check {
	from, to := c.source.sizeNames(), c.target.sizeNames()
	isNamed := func(m words.Match) bool { return m.Key == "" || m.Sure && m.End-m.Start > 1 }
	if !slices.ContainsFunc(from, isNamed) {
		return nil
	}
	only := func(s *reading, own, others []words.Match) (names []string) {
		for _, m := range own {
			isThere := func(o words.Match) bool { return o.Key == m.Key }
			hasOtherSense := slices.ContainsFunc(own, func(twin words.Match) bool { return twin.Start == m.Start && twin.Key != m.Key })
			if m.Key != "" && !hasOtherSense && !slices.ContainsFunc(others, isThere) {
				names = append(names, s.quote(m.Start, m.End))
			}
		}
		return lists.Distinct(names)
	}
	missing := only(c.source, lists.Filter(from, func(m words.Match) bool { return m.Sure }), to)
	// With no size in letters at all, the translation may have them in words or in its region's numbers.
	if len(missing) == 0 || !slices.ContainsFunc(to, func(m words.Match) bool { return m.Key != "" }) {
		return nil
	}
	return warn(Code, "size %s", Difference(missing, only(c.target, to, from)))
}

// sizeNames returns the sizes in capitals, and the words for "size", which have no key.
func (s *reading) sizeNames() []words.Match {
	return lists.Filter(s.proseCues(words.Size), func(m words.Match) bool {
		isApart := !inCode(s.at(m.Start-1)) && !inCode(s.at(m.End)) && s.at(m.End) != '\'' && s.at(m.Start-1) != '\''
		return m.Key == "" || isApart && s.isUpper(m.Start, m.End)
	})
}

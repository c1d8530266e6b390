package site

import (
	"cmp"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/yamlfile"
)

// FromMaster is what "from" says of a live copy of the master itself.
const FromMaster = "master"

// parents checks what each region follows.
func (p *parser) parents() {
	names := p.s.RegionNames()
	for i, name := range names {
		from, where := strings.TrimSpace(p.Regions.details[name].From), at("regions", name, "from")
		switch j := slices.IndexFunc(names, equalFoldTo(from)); {
		case from == "":
		case j >= 0:
			p.s.Regions[i].From = names[j]
		case strings.EqualFold(from, FromMaster):
			p.s.Regions[i].CopiesMaster = ReadAlike(p.s.Regions[i].Language, p.s.Language)
		case SameLanguage(from, p.s.Language):
			p.refuse(where, `%q is the master, and no region; leave "from" out to have %s translated, or write "from: %s" to give it the master's text`, from, name, FromMaster)
		case p.err == nil:
			p.refuse(where, "%s follows %q, which is no region; %s", name, from, yamlfile.Suggest(from, names))
		}
	}
	for _, r := range p.s.Regions {
		chain := []string{r.Name}
		for next := r; next.From != "" && len(chain) <= len(names); next, _ = p.s.Region(next.From) {
			chain = append(chain, next.From)
			if next.From == r.Name {
				p.refuse(at("regions", r.Name, "from"), `regions follow each other in a circle (%s); remove "from" from one of them, so that it follows the master`, strings.Join(chain, " → "))
				return
			}
		}
	}
}

// Ancestors returns the region that a region follows, the one which that follows, and so on.
func (s *Settings) Ancestors(region string) (names []string) {
	for r, _ := s.Region(region); r.From != ""; r, _ = s.Region(r.From) {
		names = append(names, r.From)
	}
	return names
}

// IsFollowed reports whether another region follows a region.
func (s *Settings) IsFollowed(region string) bool {
	return region != "" && slices.ContainsFunc(s.Regions, func(r Region) bool { return r.From == region })
}

// HasFollowers reports whether any region follows another.
func (s *Settings) HasFollowers() bool {
	return slices.ContainsFunc(s.Regions, func(r Region) bool { return r.From != "" })
}

// ParentsFirst returns the regions, each after the one that it follows.
func (s *Settings) ParentsFirst() []Region {
	if !s.HasFollowers() {
		return s.Regions
	}
	return slices.SortedStableFunc(slices.Values(s.Regions), func(a, b Region) int {
		return cmp.Compare(len(s.Ancestors(a.Name)), len(s.Ancestors(b.Name)))
	})
}

// RegionAt returns the region whose page a path names, with or without its first slash. It has no name for a master.
func (s *Settings) RegionAt(name string) Region {
	place, _ := s.matchSection("/" + strings.TrimPrefix(name, "/"))
	r, _ := s.Region(place.Region)
	return r
}

// SourceLanguage returns the language of the page that a copy is made from: the master, or a parent's copy.
func (s *Settings) SourceLanguage(source string) string {
	if !s.HasFollowers() {
		return s.Language
	}
	return cmp.Or(s.RegionAt(source).Language, s.Language)
}

// ReadAlike reports whether text in one language needs no translation for the other: they are variants in one script.
func ReadAlike(a, b string) bool { return matchLanguages(a, b) >= sameScript }

// Variants returns the other languages whose approved wording serves a region, the nearest first: its
// ancestors' if they read alike, and that of which its own is a variant, as fr for fr-CA.
func (s *Settings) Variants(r Region) (languages []string) {
	var others []string
	for _, name := range s.Ancestors(r.Name) {
		ancestor, _ := s.Region(name)
		others = append(others, ancestor.Language)
	}
	base, _, _ := strings.Cut(r.Language, "-")
	for _, other := range append(others, base) {
		if other != r.Language && ReadAlike(r.Language, other) && !slices.Contains(languages, other) {
			languages = append(languages, other)
		}
	}
	return languages
}

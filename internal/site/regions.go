package site

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

type regionFile struct {
	Language    string
	Approvers   yamlfile.List
	Translator  string
	Translators yamlfile.List
	TimeZone    string `yaml:"time_zone"`
	From        string
	Include     yamlfile.List
	Exclude     yamlfile.List
}

// regionTable is written as names with their details, or as a list of names.
type regionTable struct {
	listed  yamlfile.List
	details map[string]regionFile
}

func (t *regionTable) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.MappingNode {
		return yamlfile.Strict(n, &t.details)
	}
	return yamlfile.Strict(n, &t.listed)
}

// IsRegionName reports whether a name can be a region's, which becomes part of paths and links.
// It may be a country and one of its languages, ch/de, and start with a group of countries: emea/ch/de.
func IsRegionName(name string) bool { return regionName().MatchString(name) }

var regionName = lazy.Regexp(`^[\pL\pN][\pL\pN_-]*(/[\pL\pN][\pL\pN_-]*){0,3}$`)

// ImpliedLanguage returns the tag that a region's name stands for: itself, or de-CH for ch/de.
func ImpliedLanguage(name string) string {
	country, tag := path.Base(path.Dir(name)), path.Base(name)
	if NamesLanguage(tag + "-" + country) {
		return tag + "-" + strings.ToUpper(country)
	}
	return tag
}

func (p *parser) regions() {
	for _, name := range slices.Concat(p.doc.Keys("regions"), p.Regions.listed) {
		written, where := p.Regions.details[name], at("regions", name)
		if !IsRegionName(name) {
			p.refuse(where, "%q cannot name a region; use letters, digits, - and _, and a / between a country and its language", name)
		}
		if i := slices.IndexFunc(p.s.Regions, func(r Region) bool { return strings.EqualFold(r.Name, name) }); i >= 0 {
			p.refuse(where, "region %q repeats %q; keep one of them", name, p.s.Regions[i].Name)
			return
		}
		if i := slices.IndexFunc(p.s.Regions, func(r Region) bool { return isInside(r.Name, name) || isInside(name, r.Name) }); i >= 0 {
			p.refuse(where, "the pages of %q and %q would lie inside one another; give each its language, as in ch/de and ch/fr", name, p.s.Regions[i].Name)
		}
		if _, ok := ParseTag(ImpliedLanguage(name)); !ok && written.Language == "" {
			p.refuse(where, `region %q is not named after a language; give it one, as in "%s: {language: fr-CA}"`, name, name)
		}
		r := Region{Name: name, Approvers: written.Approvers, Translators: written.Translators}
		r.Language = p.language(cmp.Or(written.Language, ImpliedLanguage(name)), at("regions", name, "language"))
		r.Translator = p.translatorNamed(cmp.Or(written.Translator, p.Translator), at("regions", name, "translator"))
		r.Include, r.Exclude = p.scope(name, "include", written.Include), p.scope(name, "exclude", written.Exclude)
		p.s.Regions = append(p.s.Regions, r)
	}
}

func isInside(region, other string) bool {
	return strings.HasPrefix(strings.ToLower(region), strings.ToLower(other)+"/")
}

// RegionApprover is the chooser that gives an item to [Settings.Approvers].
const RegionApprover = "region-approver"

// Approvers returns the groups and people who review a page of region whose
// own language property is pageLanguage, or "" if it has none.
func (s *Settings) Approvers(region, pageLanguage string) []string {
	if r, ok := s.reviewingRegion(region, pageLanguage); ok && s.ownApprovers(r) != nil {
		return s.ownApprovers(r)
	}
	return s.Fallback()
}

// reviewingRegion returns the region whose approvers such a page is meant for: its
// own if the languages agree, else one with that exact tag, else one with the
// same base language.
func (s *Settings) reviewingRegion(region, pageLanguage string) (Region, bool) {
	if strings.TrimSpace(pageLanguage) == "" {
		return s.Region(region)
	}
	var best Region
	bestRank := 0
	for _, r := range s.Regions {
		near := matchLanguages(pageLanguage, r.Language)
		if near == unrelated {
			continue
		}
		// Short of the exact tag, the page's own region wins if it reads the same
		// script. Among equals it wins too, and then the first in the file.
		rank := 2 * int(near)
		if r.Name == region {
			rank++
			if near == sameScript {
				rank = 2*int(sameVariety) + 1
			}
		}
		if rank > bestRank {
			best, bestRank = r, rank
		}
	}
	return best, bestRank > 0
}

// Fallback returns who reviews when no region does, and who is escalated to:
// DefaultApprovers, or Admins if that group is empty.
func (s *Settings) Fallback() []string {
	if len(s.Members([]string{DefaultApprovers})) > 0 {
		return []string{DefaultApprovers}
	}
	return []string{Admins}
}

package site

import (
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/generator"
)

// projectWarnings lists what the generator's own config lacks.
func (s *Settings) projectWarnings() (warnings []string) {
	p := s.Project
	if p.File == "" || p.Fault != nil {
		return nil
	}
	var own []string
	for _, r := range s.own {
		if r.path != "/"+File {
			r.path += "/"
		}
		own = append(own, r.path)
	}
	if key, patterns := p.Exclusions(own); patterns != nil {
		warnings = append(warnings, fmt.Sprintf(`%s would build signoff's own files into the site when it is run in this folder; in %s, add these to "%s": %s`,
			p.Generator.Name, p.File[1:], key, strings.Join(patterns, ", ")))
	}
	unbuilt := slices.DeleteFunc(slices.Clone(s.Regions), func(r Region) bool {
		return slices.ContainsFunc(p.Locales, func(l generator.Locale) bool {
			return strings.EqualFold(l.Name, r.Name) || SameLanguage(l.Tag, r.Language)
		})
	})
	if p.LocalesKey != "" && len(unbuilt) > 0 {
		warnings = append(warnings, fmt.Sprintf(`%s does not name %s, which %s will not build as a language; add it to "%s" there`,
			p.File[1:], strings.Join(regionNames(unbuilt), ", "), p.Generator.Name, p.LocalesKey))
	}
	return warnings
}

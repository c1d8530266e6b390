package site

import (
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

// Warnings lists what is still unset or looks like a mistake, each with its remedy.
func (s *Settings) Warnings() []string {
	var warnings []string
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	nobody := func(names ...string) bool { return len(s.Members(names)) == 0 }
	regions := func(is func(Region) bool) string { return strings.Join(regionNames(lists.Filter(s.Regions, is)), ", ") }

	if s.Project.IsBlank() {
		warn("%s is empty; if it had settings, changes wait until it is saved again or deleted", strings.TrimPrefix(s.Project.File, "/"))
	}
	if len(s.Regions) == 0 {
		warn(`there are no regions, so nothing is rolled out; add them under "regions"`)
	}
	if names := regions(func(r Region) bool { return s.ownApprovers(r) == nil }); names != "" {
		warn(`no approvers for %s, so reviews go to %s; name them under "regions"`, names, s.Fallback()[0])
	}
	needsTranslator := func(r Region) bool {
		if parent, follows := s.Region(r.From); follows {
			return !ReadAlike(r.Language, parent.Language)
		}
		return !r.CopiesMaster && !SameLanguage(r.Language, s.Language)
	}
	if names := regions(func(r Region) bool { return r.Translator == "" && needsTranslator(r) }); names != "" {
		warn(`no translator for %s, so new text comes from the memory or stays untranslated; set "translator"`, names)
	}
	if names := regions(func(r Region) bool { return s.Translators[r.Translator].Type == Manual && nobody(r.Translators...) }); names != "" {
		warn(`nobody translates for %s, whose translator is manual; name them with "translators" under "regions"`, names)
	}
	if nobody(Admins) {
		warn(`there are no admins; add "%s" under "groups"`, Admins)
	}
	for _, handle := range s.placeholderKeys {
		warn(`a key of %s is cut short, and is not used; paste the whole line from a .pub file into "ssh_keys"`, handle)
	}
	groups := sortedKeys(s.Groups)
	for _, r := range s.Regions {
		for _, name := range r.Approvers {
			if s.IsGroup(name) || s.isKnownPerson(name) {
				continue
			}
			if near := yamlfile.Nearest(name, groups); near != "" && !s.isApproverGroup(near) {
				warn("region %s names %q, which is no group and so counts as a person; did you mean %q?", r.Name, name, near)
			}
		}
	}
	return slices.Concat(warnings, s.approverWarnings(), s.projectWarnings())
}

// isKnownPerson reports whether the settings show handle to be a person's, by
// giving details or putting it in a group.
func (s *Settings) isKnownPerson(handle string) bool {
	p := s.People[handle]
	return p.Name != "" || p.Email != "" || len(p.SSHKeys) > 0 || len(s.Names(handle)) > 1
}

// isApproverGroup reports whether a group approves for some region.
func (s *Settings) isApproverGroup(group string) bool {
	return slices.ContainsFunc(s.Regions, func(r Region) bool { return slices.Contains(r.Approvers, group) })
}

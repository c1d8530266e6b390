package site

import (
	"strings"
	"testing"
)

func TestAGitAgentsSettings(t *testing.T) {
	const site = "language: en\nlayout: {master: 'en/{page}.{ext}', region: '{region}/{page}.{ext}'}\nregions: {fr: {approvers: anne}}\n"
	for written, want := range map[string]string{
		"agents: {pr: {type: git}}": "origin translations",
		"agents: {pr: {type: git, remote: fork, branch: refs/heads/l10n/fr}}":  "fork l10n/fr",
		"agents: {pr: {type: git, branch: main}}":                              "the authors' branch",
		"branch: trunk\nagents: {pr: {type: git, branch: Trunk}}":              "the authors' branch",
		"agents: {pr: {type: git, branch: 'a b'}}":                             "not a name that git allows",
		"agents: {pr: {type: git, branch: --force}}":                           "not a name that git allows",
		"agents: {pr: {type: git, remote: 'https://example.com/site.git'}}":    "not the name of a remote",
		"agents: {a: {type: git, regions: fr}, b: {type: git}}":                "another agent keeps the branch",
		"agents: {pr: {type: git, path: published}}":                           `of type git has no "path"`,
		"agents: {live: {type: directory, path: published, branch: anything}}": `of type directory has no "branch"`,
	} {
		s, err := Parse([]byte(site + written))
		got := ""
		if err != nil {
			got = err.Error()
		} else {
			got = s.Agents[0].Remote + " " + s.Agents[0].Branch
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", written, got, want)
		}
	}
}

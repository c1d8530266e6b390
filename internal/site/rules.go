package site

import (
	"path"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/sys/disk"
)

// RuleFiles returns the site paths at which AEM's translation_rules.xml may be. The first that exists is in force.
func (s *Settings) RuleFiles() (files []string) {
	const module = "/src/main/content/jcr_root"
	for _, top := range []string{"/conf/global", "/apps", "/libs"} {
		name := top + "/settings/translation/rules/translation_rules.xml"
		for _, root := range s.NodeRoots() {
			files = append(files, root+name)
			if own, inMaven := strings.CutSuffix(root, module); inMaven && top == "/apps" { // which a module of content may not hold
				files = append(files, path.Join(path.Dir(own), "ui.apps", module, name))
			}
		}
	}
	return files
}

// WithRules returns the settings with the translation rules that a file holds, or with none
// if name is "". It returns s itself if that has them already.
func (s *Settings) WithRules(name string, src []byte) (*Settings, error) {
	next := *s
	next.rules, next.rulesSum = nil, ""
	if name != "" {
		next.rulesSum = disk.Sum(src)
	}
	if next.rulesSum == s.rulesSum {
		return s, nil
	}
	var err error
	if name != "" {
		next.rules, err = page.ParseRules(name, src)
	}
	return &next, err
}

// ruledNode returns the repository path by which the rules judge a page: that of its master.
func (s *Settings) ruledNode(name string) string {
	if s.rules == nil {
		return ""
	}
	if place, ok := s.Locate(name); ok {
		name = s.MasterPath(place)
	}
	return NodePath(name)
}

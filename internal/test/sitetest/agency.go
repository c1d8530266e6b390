package sitetest

import (
	"fmt"
	"regexp"
)

// AgencyReturn fills the targets of the units whose source it has a translation of.
func AgencyReturn(document string, targets map[string]string) string {
	unit := regexp.MustCompile(`<source>(.*)</source>\s*<target[^>]*></target>`)
	return unit.ReplaceAllStringFunc(document, func(match string) string {
		source := unit.FindStringSubmatch(match)[1]
		return fmt.Sprintf("<source>%s</source><target>%s</target>", source, targets[source])
	})
}

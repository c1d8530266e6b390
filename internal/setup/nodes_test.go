package setup

import (
	"testing"

	"github.com/signoff/signoff/watcher"
)

// written is a pattern that matches no page itself.
type written string

func (written) Match(string) bool { return false }
func (w written) String() string  { return string(w) }

func TestALauncherLiesBelowThePagesOnTheWayToItsOwn(t *testing.T) {
	for pattern, want := range map[written]bool{
		"/content/shop/*/sale/*":                                 true,
		"/content/shop/*/help/**":                                false,
		"/content/shop/(fr|de)/sale/.+":                          true,
		"/content/shop/(it|de)/sale/.+":                          false,
		"^/content/shop/[a-z]{2}/sale/[^/]+/jcr:content$":        true,
		"/content/shop/[^/]+/help(/.*)?":                         false,
		"/content/shop/[^/]+/sales/.*":                           false,
		`/content/(shop/\w+|blog)/sale/\d{4}`:                    true,
		"/content(/.*)/campaigns/.*":                             true,
		"/content/shop/((?!en/).*)/sale/.*":                      true,
		"/content/blog/(?!en/).*":                                false,
		`/jcr_root/content/shop/(fr|de)/sale/\w+/\.content\.xml`: true,
	} {
		l := Launcher{Launcher: watcher.Launcher{Include: []watcher.Pattern{pattern}}}
		if got := l.liesBelow("/jcr_root/content/shop/fr/sale/.content.xml"); got != want {
			t.Errorf("%s: got %v", pattern, got)
		}
	}
}

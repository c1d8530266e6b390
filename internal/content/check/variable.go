package check

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lazy"
)

// variable matches the codes that a site fills in: {name}, {{ name }}, %s and $NAME$.
var variable = lazy.Regexp(`^(?:\{[\w$][\w$.-]*\}|\{\{ *[\w$.-]+ *\}\}|%.+|\$\w+\$)$`)

func isVariable(c page.Code) bool {
	return (c.Kind == page.PlaceholderCode || c.Kind == page.ShortcodeCode) && variable().MatchString(c.Open)
}

// Variables blocks a translation that lacks one of its source's variables, as
// when a person translates {price} too. A region may add variables of its own.
func (c *Checker) Variables(source, target Text) []desk.Check {
	only := func(own, others []string) []string {
		return slices.Compact(slices.DeleteFunc(slices.Clone(own), func(v string) bool {
			return slices.ContainsFunc(others, func(o string) bool { return bareVariable(o) == bareVariable(v) })
		}))
	}
	missing := only(source.Variables, target.Variables)
	if len(missing) == 0 {
		return nil
	}
	return []desk.Check{{Check: Markup, Level: desk.Block, Message: Difference(missing, only(target.Variables, source.Variables))}}
}

var position = lazy.Regexp(`^%\d+\$`)

// bareVariable lets {{name}} stand for {{ name }}, and %2$s for %s.
func bareVariable(v string) string {
	return position().ReplaceAllString(strings.ReplaceAll(v, " ", ""), "%")
}

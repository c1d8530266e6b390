package gettext

import (
	"slices"

	"github.com/signoff/signoff/internal/text/lazy"
)

var printfFormats = []string{
	"c-format", "objc-format", "python-format", "php-format", "perl-format", "ruby-format",
	"javascript-format", "java-printf-format", "go-format", "awk-format", "lua-format", "tcl-format",
}

// IsPrintf reports whether the message is a format in which a percent sign must be doubled.
func (e Entry) IsPrintf() bool {
	return slices.ContainsFunc(e.flags(), func(flag string) bool { return slices.Contains(printfFormats, flag) })
}

var directive = lazy.Regexp(`%(?:(\([^()]*\))|\d+\$|\[\d+\])?[-+ #0'\d*.]*[hlLqjzt]*(?s:(.?))`)

// Directives returns what printf would fill in, sorted, and without positions and widths: %d, %(name)s.
// A percent sign that is not doubled is one too.
func Directives(format string) (all []string) {
	for _, m := range directive().FindAllStringSubmatch(format, -1) {
		if m[0] != "%%" {
			all = append(all, "%"+m[1]+m[2])
		}
	}
	slices.Sort(all)
	return all
}

package page

import (
	"errors"
	"regexp"
)

// spaceInSyntax matches a no-break space in a line's indentation or after its key.
var spaceInSyntax = regexp.MustCompile(`(?m)^[ \t-]*(?:["']?[\w.-]+["']? *(?:[:=] *)?)?\x{a0}`)

// blameNoBreakSpace puts a syntax error down to a no-break space on its line or
// the one before, if there is one. Pasted text brings them, and nobody can see them.
func (r *reader) blameNoBreakSpace(within span, err error) error {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	lineOf := r.lineCounter()
	for _, m := range spaceInSyntax.FindAllIndex(r.src[within.start:within.end], -1) {
		if line := lineOf(within.start + m[0]); line == e.Line || line == e.Line-1 {
			return r.errorAt(within.start+m[0], "the line has a no-break space before its key or its value; type an ordinary space there")
		}
	}
	return err
}

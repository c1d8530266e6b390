package xliff

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
)

var codeStart = lazy.Regexp(`<([gx]) id="(\d+)"`)

// renumber gives each code of a text the id that number returns for its own.
func renumber(text string, number func(id int) int) string {
	return codeStart().ReplaceAllStringFunc(text, func(start string) string {
		m := codeStart().FindStringSubmatch(start)
		id, _ := strconv.Atoi(m[2])
		return fmt.Sprintf(`<%s id="%d"`, m[1], number(id))
	})
}

// Key is equal for a source as it was sent and as a tool returns it: with other numbers on its codes, or other kinds of space.
func Key(source string) string {
	count := 0
	return strings.Join(strings.Fields(renumber(replaceIllegal(source), func(int) int { count++; return count })), " ")
}

// Match returns the unit with the source that was sent, and with that source's numbers on the codes of its target.
// find returns the source that was sent for one that came back, if any has the same [Key].
func (u Unit) Match(find func(source string) (sent string, ok bool)) (_ Unit, found bool) {
	for _, reading := range []*Unit{u.asProse, &u} {
		if reading == nil {
			continue
		}
		sent, ok := find(reading.Source)
		if !ok {
			continue
		}
		codes := codeStart().FindAllStringSubmatch(sent, -1)
		u.Source, u.asProse = sent, nil
		u.Target = renumber(reading.Target, func(id int) int {
			if id >= 1 && id <= len(codes) {
				id, _ = strconv.Atoi(codes[id-1][2])
			}
			return id
		})
		return u, true
	}
	return u, false
}

package merge

import (
	"bytes"

	"github.com/signoff/signoff/internal/content/page"
)

// adaptStrings returns p, which is master under the copy's name, with what a file of strings says of its own language.
func (t Target) adaptStrings(p, master *page.Page, name string) (*page.Page, error) {
	if t.Language == "" {
		return p, nil
	}
	src := p.ForCopy(master.Name, name, t.Language)
	if bytes.Equal(src, p.Source) {
		return p, nil
	}
	return reparse(name, src, master)
}

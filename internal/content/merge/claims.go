package merge

import "github.com/signoff/signoff/internal/content/page"

// withOwnAddresses returns a localised master with none of the master's addresses. Since base and
// theirs both come through here, the merge follows the master's addresses until a region sets its own.
func (t Target) withOwnAddresses(master, p *page.Page) (*page.Page, error) {
	if t.MoveClaims == nil {
		return p, nil
	}
	moved := t.MoveClaims(master, p)
	if moved == nil {
		return p, nil
	}
	return reparse(p.Name, p.Reclaimed(moved), master)
}

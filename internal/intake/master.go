package intake

import (
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/merge"
)

// followFile is a master's turn.
func (t *turn) followFile() error {
	saved, err := t.absorb()
	if err == nil && saved != nil {
		err = t.revise(merge.Copy{Page: saved}, t.save(), t.difference(saved))
	}
	if err == nil {
		err = t.restate()
	}
	return err
}

// publishMaster keeps a master live as it is saved, where the settings ask for
// that. What an admin has taken down or rolled back stays so until it is saved again.
func (t *turn) publishMaster() error {
	p, head := &t.p, t.head()
	if !t.settings.PublishMaster || p.Unreadable() != "" || head.ID == 0 {
		return nil
	}
	release := ledger.Release{Basis: ledger.Unreviewed, By: []string{ledger.System}}
	if p.Gone || head.Draft {
		if p.Approved = 0; p.IsUp() {
			t.Publisher.Release(t.tx, p, release)
		}
		return nil
	}
	if p.Approved == head.ID {
		return nil
	}
	parsed, err := t.Copies.Page(t.tx, head)
	if err != nil {
		return err
	}
	if release.NotBefore, release.Until, err = t.Copies.Dates("", parsed); err != nil {
		return err
	}
	release.Revision, p.Approved = head.ID, head.ID
	t.Publisher.Release(t.tx, p, release)
	return nil
}

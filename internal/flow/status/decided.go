package status

import (
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
)

// Revision says where one revision of a page stands. The status is empty for one that is neither the newest nor released.
func (v View) Revision(p ledger.Page, rev ledger.Revision) (status desk.Status, detail string) {
	c := v.Of(p)
	for _, waiting := range []*ledger.Release{c.Live.Next, c.Live.Due} {
		if waiting != nil && waiting.Revision == rev.ID {
			detail, _ = v.releaseWait(c, waiting)
			return desk.Scheduled, detail
		}
	}
	switch {
	case c.Live.Released(rev.ID) && publish.Delivered(v.Settings, p, c.Live):
		return desk.Live, ""
	case rev.ID == c.Head.ID || rev.ID == c.Head.CountsAs():
		page := v.Page(c)
		return page.Status, page.Detail
	case c.Live.Released(rev.ID):
		return desk.Scheduled, "on its way to the agents"
	}
	return "", "replaced by a later version"
}

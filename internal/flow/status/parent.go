package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/ledger"
)

// parentOf returns the page that a copy follows in place of its master, and whether there is one. It may have no id yet.
func (v View) parentOf(c Copy) (ledger.Page, bool) {
	region := ledger.Parent(v.Settings, c.MasterHead, cmp.Or(c.Master.Path, c.Page.Path), c.Page.Region)
	if region == "" || c.Page.Detached || c.Page.IsPlain() {
		return ledger.Page{}, false
	}
	parent, known := ledger.GetFamily(v.Tx, c.Page.Family)[region]
	if !known {
		parent = ledger.Page{Family: c.Page.Family, Region: region, Gone: true}
	}
	return parent, true
}

func (v View) approvedText(p ledger.Page) ledger.Revision {
	get := func(id ledger.RevisionID) ledger.Revision { return ledger.GetRevision(v.Tx, id) }
	return ledger.ApprovedText(v.Tx, p, ledger.GetLive(v.Tx, p.ID), get)
}

// isFromNewestSource reports whether a revision comes from the master as it is now or,
// if it is made from a parent's text, from what that has approved of the master as it is now.
func (v View) isFromNewestSource(c Copy, rev ledger.Revision) bool {
	source := ledger.GetRevision(v.Tx, rev.Master)
	if source.ID == 0 || source.Page == c.Master.ID || !v.Settings.HasFollowers() {
		return c.Master.ID == 0 || source.Hash == c.MasterHead.Hash
	}
	parent, _ := ledger.GetPage(v.Tx, source.Page)
	if parent.IsMaster() {
		return source.Hash == c.MasterHead.Hash
	}
	approved := v.approvedText(parent)
	return approved.Hash == source.Hash && (parent.Detached || v.isFromNewestSource(c, source))
}

// staleAncestor returns the region whose stale text a revision is made from, through any parents, or "".
func (v View) staleAncestor(rev ledger.Revision) string {
	if !v.Settings.HasFollowers() {
		return ""
	}
	for source := ledger.GetRevision(v.Tx, rev.Master); source.Master != 0; source = ledger.GetRevision(v.Tx, source.Master) {
		switch parent, _ := ledger.GetPage(v.Tx, source.Page); {
		case parent.Detached:
			return ""
		case source.MadeFrom != "":
			return parent.Region
		}
	}
	return ""
}

// parentWait says for whom a copy waits because a region that it follows has not approved the newest master. It is "" if it does not.
func (v View) parentWait(c Copy) (detail, holder string) {
	page, follows := v.parentOf(c)
	if !follows {
		return "", ""
	}
	parent := v.Of(page)
	approved := v.approvedText(page)
	if approved.ID != 0 && (page.Detached || approved.MadeFrom == "" && v.isFromNewestSource(parent, approved)) {
		return "", ""
	}
	_, rejected := ledger.StandingRejection(v.Tx, parent.Head)
	cards := slices.Collect(ledger.OpenCards(v.Tx, page.ID))
	state := "has not approved the page yet"
	switch further, furtherHolder := v.parentWait(parent); {
	case len(cards) > 0:
		holder, state = assignees(cards), "has the page in review"
	case further != "":
		return further, furtherHolder
	case rejected:
		holder, state = v.Notifier.Author(v.Tx, parent.Head), "has rejected the page"
	case page.Gone:
		return fmt.Sprintf(`%s%s, which it follows, and which lacks the page; "signoff rollout" makes it`, Waits, page.Region), ""
	case approved.MadeFrom != "": // it is stale, and nobody has been asked
		return "", ""
	default:
		holder = strings.Join(v.Settings.Approvers(page.Region, ""), ", ")
	}
	return fmt.Sprintf("%s%s: %s follows %s, which %s", Waits, holder, c.Page.Region, page.Region, state), holder
}

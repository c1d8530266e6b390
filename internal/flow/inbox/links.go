package inbox

import (
	"fmt"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/check"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/links"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/plural"
)

func (cards *Cards) outlook(tx *store.Tx, rev ledger.Revision) links.Outlook {
	p, _ := ledger.GetPage(tx, rev.Page)
	return links.NewView(tx, cards.Setup, cards.Copies).Assess(p, rev)
}

func hasLinkFinding(c ledger.Card) bool {
	return slices.ContainsFunc(slices.Concat(c.Item.Checks, c.Item.Accepted), func(found desk.Check) bool { return found.Check == check.Link })
}

// RecheckLinks brings a card's checks up to date with the other pages, which may have come and gone since it was opened.
func (cards *Cards) RecheckLinks(tx *store.Tx, c *ledger.Card) error {
	if c.Item.TakeDown || len(c.Item.Members) > 0 || hasLinkFinding(*c) || len(cards.outlook(tx, ledger.GetRevision(tx, c.Revision)).Findings) > 0 {
		return cards.RunChecks(tx, c)
	}
	return nil
}

// recheckLinksTo is for a page that comes into review, and that other pages' findings may say is missing.
func (cards *Cards) recheckLinksTo(tx *store.Tx, p ledger.Page) error {
	if p.IsMaster() || ledger.GetLive(tx, p.ID).IsLive() {
		return nil
	}
	for _, other := range links.NewView(tx, cards.Setup, cards.Copies).Mentioning(p) {
		for _, c := range lists.Filter(slices.Collect(ledger.OpenCards(tx, other.ID)), hasLinkFinding) {
			if err := cards.RunChecks(tx, &c); err != nil {
				return err
			}
			ledger.PutCard(tx, c)
		}
	}
	return nil
}

// takeDownChecks names the live pages that rely on a page, but for those that come down with it.
func (cards *Cards) takeDownChecks(tx *store.Tx, id ledger.PageID, with []ledger.Member) []desk.Check {
	p, _ := ledger.GetPage(tx, id)
	checks, set := []desk.Check{}, cards.Setup.Settings().Checks[check.Link]
	if set == site.Off {
		return checks
	}
	for _, r := range cards.Publisher.Referrers(tx, p) {
		if slices.ContainsFunc(with, func(m ledger.Member) bool { return m.Page == r.Page.ID }) {
			continue
		}
		found := desk.Check{Check: check.Link, Level: desk.Warn, Message: r.String() + "; have that page changed or taken down first"}
		isLeaving := r.Page.Gone || r.Page.Retired != "" // two such pages must not block each other
		if r.Fatal && !isLeaving && set != site.Warn || set == site.Block {
			found.Level = desk.Block
		}
		checks = append(checks, found)
	}
	return checks
}

// foreseeWait tells a reviewer what a revision will wait for once it is approved, or is "".
func (cards *Cards) foreseeWait(tx *store.Tx, rev ledger.Revision) string {
	switch needs := cards.outlook(tx, rev).Needs; {
	case len(needs) == 0:
		return ""
	case len(needs) == 1 && needs[0].Above:
		return fmt.Sprintf("Once approved, this page waits for the page above it, %s.", needs[0].Path)
	case len(needs) == 1:
		return fmt.Sprintf("Once approved, this page waits for %s, so that no link leads nowhere.", needs[0].Path)
	default:
		return fmt.Sprintf("Once approved, this page waits for %s and %s, so that no link leads nowhere.", needs[0].Path, plural.Count(len(needs)-1, "other page"))
	}
}

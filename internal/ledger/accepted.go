package ledger

import (
	"cmp"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
)

const (
	// acceptances has a finding's fingerprint and each revision that was released with it. Its value is the finding's level.
	acceptances store.Bucket = "ledger.acceptances"
	// findingCards has a finding's fingerprint and each listed card that has it, accepted or not.
	findingCards store.Bucket = "ledger.findingCards"
)

// isAccepted reports whether a page was released with a finding. Accepting a warning overrides no block.
func isAccepted(tx *store.Tx, c desk.Check) bool {
	if c.Fingerprint == "" {
		return false
	}
	for _, level := range acceptances.Scan(tx, store.Name(c.Fingerprint)) {
		if c.Level == desk.Warn || desk.Level(level) == desk.Block {
			return true
		}
	}
	return false
}

// SetChecks gives an item its findings, with those that its region has accepted set apart.
func SetChecks(tx *store.Tx, it *desk.Item, found []desk.Check) {
	it.Checks, it.Accepted = []desk.Check{}, nil
	for _, c := range found {
		if isAccepted(tx, c) {
			it.Accepted = append(it.Accepted, c)
		} else {
			it.Checks = append(it.Checks, c)
		}
	}
}

// AcceptFindings is for a revision that is released. What its approvers passed is not raised again, in open items either.
func AcceptFindings(tx *store.Tx, rev Revision) {
	for _, v := range rev.Verdicts {
		if v.Withdrawn != "" {
			continue
		}
		for fingerprint, level := range v.Passed {
			isNews := !isAccepted(tx, desk.Check{Fingerprint: fingerprint, Level: level})
			acceptances.Put(tx, store.Name(fingerprint).ID(uint64(rev.ID)), []byte(level))
			if isNews { // or each page of a group would go through all the others
				resortChecks(tx, fingerprint)
			}
		}
	}
}

// RevokeFindings undoes [AcceptFindings].
func RevokeFindings(tx *store.Tx, rev Revision) {
	for _, v := range rev.Verdicts {
		for fingerprint := range v.Passed {
			acceptances.Delete(tx, store.Name(fingerprint).ID(uint64(rev.ID)))
			resortChecks(tx, fingerprint)
		}
	}
}

// resortChecks moves a finding into or out of the accepted ones, on each listed card that has it.
func resortChecks(tx *store.Tx, fingerprint string) {
	for _, c := range slices.Collect(cards.Via(tx, findingCards.Scan(tx, store.Name(fingerprint)))) {
		raised := len(c.Item.Checks)
		c.SortChecks(tx)
		if len(c.Item.Checks) != raised {
			PutCard(tx, c)
		}
	}
}

// SortChecks is [SetChecks] for the findings that the card has.
func (c *Card) SortChecks(tx *store.Tx) {
	found := slices.Concat(c.Item.Checks, c.Item.Accepted)
	slices.SortStableFunc(found, func(a, b desk.Check) int { return cmp.Compare(a.Line, b.Line) })
	SetChecks(tx, &c.Item, found)
}

func (c Card) findingKeys() (keys []store.Key) {
	for _, found := range slices.Concat(c.Item.Checks, c.Item.Accepted) {
		if c.Listed() && found.Fingerprint != "" {
			keys = append(keys, store.Name(found.Fingerprint).ID(uint64(c.ID)))
		}
	}
	return keys
}

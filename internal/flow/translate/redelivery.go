package translate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/exchange/xliff"
	"github.com/signoff/signoff/internal/flow/launch"
	"github.com/signoff/signoff/internal/flow/links"
	"github.com/signoff/signoff/internal/ledger"
)

// fillGaps is for units that a page lacks although it no longer waits, as when they first came back damaged.
func (d *delivery) fillGaps(j job, units []xliff.Unit) error {
	fresh := map[string]merge.Answer{}
	for _, u := range units {
		if d.isNew(j, u) || ordered.Get(d.tx, j.answerKey(u.Source)) != nil {
			fresh[u.Source] = d.answer(u.Target)
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	var damaged []string
	isOpen, err := d.reword(j.page.ID, func(now job) (next merge.Copy) {
		next, damaged = merge.Translate(now.copy, d.Copies.Target(now.page), fresh)
		return next
	})
	for _, u := range units {
		switch _, isFresh := fresh[u.Source]; {
		case !isFresh:
		case slices.Contains(damaged, u.Source):
			d.skipUnit(j.page, u, "since its tags do not match those of")
		default:
			d.store(j, u)
			if !isOpen {
				d.skipUnit(j.page, u, isStale)
			}
		}
	}
	return err
}

const isStale = "as stale: the page no longer waits for"

func (d *delivery) answer(xml string) merge.Answer {
	return merge.Answer{XML: xml, Wording: merge.Agency, By: d.agency.Name}
}

// takeCorrections is for the units that a page does not wait for. It names each one that would change the page and may not.
func (d *delivery) takeCorrections(j job, units []xliff.Unit) error {
	corrections := map[string]string{}
	for _, u := range units {
		if d.isNew(j, u) {
			corrections[u.Source] = u.Target
		}
	}
	var written []string
	var damaged map[string]string
	var err error
	if len(corrections) > 0 {
		if written, damaged, err = d.correct(j.page.ID, func(_ pair, piece merge.Supplied) string { return corrections[piece.Source] }); err != nil {
			return err
		}
	}
	var supplied []merge.Supplied
	var places map[string]merge.Place
	if j.copy.Master != nil && len(units) > 0 {
		supplied, places = merge.SuppliedWording(j.copy), merge.Places(j.copy)
	}
	for _, u := range units {
		_, isNew := corrections[u.Source]
		place, isPlaced := places[u.Source]
		i := slices.IndexFunc(supplied, func(piece merge.Supplied) bool { return piece.Source == u.Source })
		isWritten, isUndecided := slices.Contains(written, u.Source), isUndecided(d.tx, j.page)
		switch {
		case isWritten, i >= 0 && isSameWording(supplied[i].Target, u.Target), !isNew && (i < 0 || !isUndecided):
		case damaged[u.Source] != "":
			d.skipUnit(j.page, u, "since "+damaged[u.Source]+":")
		case isPlaced && isUndecided && i < 0 && j.copy.Lineage.Segments[place.Segment].Wording == merge.Person:
			d.skipUnit(j.page, u, "as stale: "+cmp.Or(j.copy.Lineage.Segments[place.Segment].By, "a person")+" has reworded")
		default:
			d.skipUnit(j.page, u, isStale)
		}
		// What was ordered is paid for, and another page may want it or its correction.
		if isWritten || isNew && damaged[u.Source] == "" && (isPlaced || ordered.Get(d.tx, j.answerKey(u.Source)) != nil) {
			d.store(j, u)
		}
	}
	return nil
}

func isSameWording(a, b string) bool { return slices.Equal(withWording(nil, a), withWording(nil, b)) }

// correct replaces the agency's own unapproved wording on an undecided page with what correction gives for it, unless that is "".
func (d *delivery) correct(id ledger.PageID, correction func(pair, merge.Supplied) string) (written []string, damaged map[string]string, err error) {
	isOpen, err := d.reword(id, func(j job) (next merge.Copy) {
		p, approved := d.pairOf(j.page.Region, j.copy), d.approvedWording(d.tx, id)
		next, written, damaged = merge.Resupply(j.copy, d.Copies.Target(j.page), func(piece merge.Supplied) (merge.Answer, bool) {
			xml := correction(p, piece)
			isTheirs := piece.Wording != merge.Memory && piece.By == d.agency.Name && !approved[piece.Pair]
			return d.answer(xml), isTheirs && xml != "" && !isSameWording(xml, piece.Target)
		})
		return next
	})
	if !isOpen {
		return nil, nil, err
	}
	return written, damaged, err
}

// reword has a page reviewed with the wording that change gives it, and reports whether the page was still undecided.
func (d *delivery) reword(id ledger.PageID, change func(job) merge.Copy) (isOpen bool, err error) {
	again := launch.Repetition{Cause: fmt.Sprintf("%s corrected it in %s", d.agency.Name, d.name)}
	err = d.revise(d.tx, id, ledger.Revision{Cause: ledger.Translated}, again, func(j job) (merge.Copy, bool) {
		next := change(j)
		if slices.Equal(next.Page.Source, j.copy.Page.Source) {
			return next, false
		}
		next = merge.KeepIDs(j.copy, next, d.Copies.IDRule(d.tx, j.page, next.Page))
		return links.NewView(d.tx, d.Setup, d.Copies).Repair(j.page, next), true
	})
	p, _ := ledger.GetPage(d.tx, id) // a held approval may have come first
	return isUndecided(d.tx, p), err
}

// correctOtherPages brings new wording to the undecided pages that share its source, and were never sent for it.
func (d *delivery) correctOtherPages() error {
	for _, r := range d.Setup.Settings().Regions {
		if len(d.revised) == 0 || r.Translator != d.agency.Name {
			continue
		}
		for _, page := range slices.Collect(ledger.InRegion(d.tx, r.Name)) {
			_, _, err := d.correct(page.ID, func(p pair, piece merge.Supplied) string {
				key := p.answerKey(piece.Source)
				if answers.Get(d.tx, key.ID(uint64(page.ID))) != nil {
					return ""
				}
				return d.revised[string(key)]
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

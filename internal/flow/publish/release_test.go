package publish_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/flow/approval"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
)

func TestReleaseRefusesAWrongGround(t *testing.T) {
	type ground func(ledger.Revision) approval.Ground
	try := func(name string, why ground, want string) step {
		return func(r *rig) {
			r.wantError(r.on(name, func(tx *store.Tx, p ledger.Page, head ledger.Revision) error {
				return r.publisher.Release(tx, p.ID, head.ID, why(head), publish.Timing{Ordered: true})
			}), want)
		}
	}
	none := func(ledger.Revision) approval.Ground { return approval.Ground{} }
	unreviewed := func(rev ledger.Revision) approval.Ground { return approval.ForMaster(rev, "ops") }
	earlier := func(rev ledger.Revision) approval.Ground { return reviewed(ledger.Revision{ID: rev.Previous}) }
	ofAnotherPage := func(r *rig) {
		r.wantError(r.on("de/a", func(tx *store.Tx, _ ledger.Page, head ledger.Revision) error {
			return r.publisher.Release(tx, r.pages["fr/a"], head.ID, reviewed(head), publish.Timing{})
		}), "nobody has approved this revision")
	}
	play(t, []story{
		{"its own review", "", []step{save("fr/a"), try("fr/a", reviewed, ""), live("fr/a=1")}},
		{"a master, unreviewed", "", []step{save("en/a"), try("en/a", unreviewed, ""), live("en/a=1")}},
		{"no ground", "", []step{save("fr/a"), try("fr/a", none, "nobody has approved this revision"), live("")}},
		{"a copy, unreviewed", "", []step{save("fr/a"), try("fr/a", unreviewed, "region fr, which has not approved it"), live("")}},
		{"an earlier revision's", "", []step{approve("fr/a"), save("fr/a"), try("fr/a", earlier, "nobody has approved this revision"), live("fr/a=1")}},
		{"another page's", "", []step{save("fr/a"), save("de/a"), ofAnotherPage, live("")}},
		{"rejected since", "", []step{approve("fr/a"), takeDown("fr/a"), reject("fr/a"), try("fr/a", reviewed, "legal rejected this revision"), live("")}},
		{"it shows a private file", "", []step{save("fr/a", ".env=secret"), try("fr/a", reviewed, "it would take /.env live"), live("")}},
	})
}

func rollBack(name, wantError string) step {
	return func(r *rig) {
		r.wantError(r.on(name, func(tx *store.Tx, p ledger.Page, _ ledger.Revision) error {
			_, err := r.publisher.Rollback(tx, p)
			return err
		}), wantError)
	}
}

func TestRollback(t *testing.T) {
	const nothingEarlier = "no earlier revision has been live"
	back := rollBack("fr/a", "")
	twelve := slices.Repeat([]step{approve("fr/a")}, 12)
	for n := 11; n >= 2; n-- {
		twelve = append(twelve, back, live(fmt.Sprint("fr/a=", n)))
	}
	play(t, []story{
		{"the first revision", "", []step{approve("fr/a"), rollBack("fr/a", nothingEarlier), live("fr/a=1")}},
		{"each goes further back, up to ten", "", append(twelve, rollBack("fr/a", nothingEarlier))},
		{"passes over one that was never live", "", []step{approve("fr/a"), save("fr/a"), approve("fr/a"), back, live("fr/a=1")}},
		{"passes over one that was rejected", "", []step{approve("fr/a"), approve("fr/a"), reject("fr/a"), approve("fr/a"), back, live("fr/a=1")}},
		{"undoes a take-down", "", []step{approve("fr/a"), approve("fr/a"), takeDown("fr/a"), live(""), back, live("fr/a=2")}},
		{"undoes a rename", "", []step{approve("fr/a"), rename("fr/a", "/fr/b.md"), approve("fr/a"), live("fr/b=2"), back, live("fr/a=1")}},
		{"not to an address that is taken", "", []step{
			approve("fr/a"), rename("fr/a", "/fr/b.md"), approve("fr/a"),
			save("fr/c"), rename("fr/c", "/fr/a.md"), approve("fr/c"),
			rollBack("fr/a", "where another page is now live"), live("fr/a=2 fr/b=2"),
		}},
		{"takes its files back", "", []step{approve("fr/a", "hero=red"), approve("fr/a", "hero=blue"), back, live("fr/a=1 hero=red")}},
		{"waits for the pages that share a file", "", []step{
			approve("fr/a", "hero=red"), approve("de/a", "hero=red"), approve("fr/a", "hero=blue"), approve("de/a", "hero=blue"),
			back, live("de/a=2 fr/a=2 hero=blue"),
			rollBack("de/a", ""), live("de/a=1 fr/a=1 hero=red"),
		}},
		{"keeps an appointment", "", []step{
			approve("de/a"), approve("de/a"), approve("de/a", "publishAt: 2000-01-02"),
			rollBack("de/a", ""), live("de/a=1"), at("2 00:00"), live("de/a=3"),
		}},
	})
}

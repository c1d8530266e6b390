package publish_test

import (
	"fmt"
	"testing"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
)

const agentPerRegion = `agents:
  west: {type: directory, path: west, regions: [fr, de], master: true}
  east: {type: directory, path: east, regions: [ja]}
`

// waits asserts what keeps a page's approved revision from going live.
func waits(name, want string) step {
	return onPage(name, func(r *rig, tx *store.Tx, p ledger.Page, _ ledger.Revision) error {
		got := publish.WaitsFor(tx, r.Setup.Settings(), p, ledger.GetLive(tx, p.ID))
		if fmt.Sprint(got) != want {
			r.Errorf("%s waits because %v, want %s", name, got, want)
		}
		return nil
	})
}

func TestPagesThatShareAFileGoLiveTogether(t *testing.T) {
	red := all(approve("de/a", "hero=red"), approve("fr/a", "hero=red"))
	absent := all(approve("de/a", "hero="), approve("fr/a", "hero="))
	const allRed = "de/a=1 fr/a=1 hero=red"
	play(t, []story{
		{"a new version", "", []step{
			red, approve("fr/a", "hero=blue"), live(allRed), waits("fr/a", "/de/a.md is live with another version of /hero"),
			approve("de/a", "hero=blue"), live("de/a=2 fr/a=2 hero=blue"),
		}},
		{"a change of text does not wait", "", []step{red, approve("fr/a", "hero=red"), live("de/a=1 fr/a=2 hero=red")}},
		{"a page that is not live holds nothing up", "", []step{
			save("de/a", "hero=red"), approve("fr/a", "hero=red"), approve("fr/a", "hero=blue"), live("fr/a=2 hero=blue"),
		}},
		{"a new page waits too", "", []step{red, approve("ja/a", "hero=blue"), live(allRed)}},
		{"the other page comes down", "", []step{red, approve("fr/a", "hero=blue"), takeDown("de/a"), live("fr/a=2 hero=blue")}},
		{"the other page stops showing it", "", []step{red, approve("fr/a", "hero=blue"), approve("de/a"), live("de/a=2 fr/a=2 hero=blue")}},
		{"the new version gets a name of its own", "", []step{
			red, approve("fr/a", "hero=blue"), approve("fr/a", "hero2=blue"), live("de/a=1 fr/a=3 hero=red hero2=blue"),
		}},
		{"the other page has an appointment", "", []step{
			red, approve("de/a", "hero=blue", fromSecond), approve("fr/a", "hero=blue"), live(allRed),
			at("2 09:00"), live("de/a=2 fr/a=2 hero=blue"),
		}},
		{"a waiting page is rejected", "", []step{
			red, approve("fr/a", "hero=blue"), reject("fr/a"), dropRejected("fr/a"), approve("de/a", "hero=blue"), live(allRed),
		}},
		{"the same text is rejected in a later revision", "", []step{
			red, approve("fr/a", "hero=blue"), dropRejectedTwin("fr/a"), approve("de/a", "hero=blue"), live(allRed),
		}},
		{"three versions", "", []step{
			red, approve("fr/a", "hero=blue"), approve("de/a", "hero=green"), live(allRed),
			approve("fr/a", "hero=green"), live("de/a=2 fr/a=3 hero=green"),
		}},
		{"two files link three pages", "", []step{
			approve("de/a", "hero=red"), approve("fr/a", "hero=red", "logo=old"), approve("ja/a", "logo=old"),
			approve("de/a", "hero=blue"), approve("fr/a", "hero=blue", "logo=new"), live("de/a=1 fr/a=1 hero=red ja/a=1 logo=old"),
			waits("de/a", "/ja/a.md is live with another version of /logo"),
			approve("ja/a", "logo=new"), live("de/a=2 fr/a=2 hero=blue ja/a=2 logo=new"),
		}},
		{"an absent file is added", "", []step{
			absent, approve("fr/a", "hero=red"), live("de/a=1 fr/a=1"), approve("de/a", "hero=red"), live("de/a=2 fr/a=2 hero=red"),
		}},
		{"a file is deleted", "", []step{red, approve("fr/a", "hero="), live(allRed), approve("de/a", "hero="), live("de/a=2 fr/a=2")}},
		{"only pages at the same agent wait", agentPerRegion, []step{
			red, approve("ja/a", "hero=red"), approve("ja/a", "hero=blue"), liveIn("east", "hero=blue ja/a=2"), liveIn("west", allRed),
			approve("fr/a", "hero=green"), liveIn("west", allRed),
			approve("de/a", "hero=green"), liveIn("west", "de/a=2 fr/a=2 hero=green"), liveIn("east", "hero=blue ja/a=2"),
		}},
	})
}

func dropRejected(name string) step {
	return onPage(name, func(r *rig, tx *store.Tx, p ledger.Page, head ledger.Revision) error {
		r.publisher.DropRejected(tx, p, head)
		return nil
	})
}

func dropRejectedTwin(name string) step {
	return onPage(name, func(r *rig, tx *store.Tx, p ledger.Page, twin ledger.Revision) error {
		twin.ID = 0
		ledger.PutRevision(tx, &twin)
		r.publisher.DropRejected(tx, p, twin)
		return nil
	})
}

func TestWhichVersionOfAFileAnAgentGets(t *testing.T) {
	// order puts the file live, as a list does, or takes it down if content is empty.
	order := func(content string) step {
		return func(r *rig) {
			r.Update(func(tx *store.Tx) {
				order := publish.FileOrder{By: "ops"}
				if content != "" {
					order.Hash = ledger.PutBytes(tx, []byte(content))
				}
				r.publisher.OrderFile(tx, r.Setup.Settings().Agents[0].Name, "/hero", order)
			})
		}
	}
	play(t, []story{
		{"the newest master's", "", []step{approve("en/a", "hero=red"), approve("en/b", "hero=blue"), live("en/a=1 en/b=1 hero=blue")}},
		{"not an older master's", "", []step{save("en/a", "hero=red"), approve("en/b", "hero=blue"), release("en/a"), live("en/a=1 en/b=1 hero=blue")}},
		{"a region's, before a newer master's", "", []step{
			approve("fr/a", "hero=red"), approve("en/a", "hero=blue"), live("en/a=1 fr/a=1 hero=red"),
			takeDown("fr/a"), live("en/a=1 hero=blue"),
		}},
		{"a region's, in place of a master's", "", []step{approve("en/a", "hero=blue"), approve("fr/a", "hero=red"), live("en/a=1 fr/a=1 hero=red")}},
		{"none while a region approved it absent", "", []step{
			approve("fr/a", "hero="), approve("en/a", "hero=blue"), live("en/a=1 fr/a=1"), takeDown("fr/a"), live("en/a=1 hero=blue"),
		}},
		{"a master's, if the region is at another agent", agentPerRegion, []step{
			approve("ja/a", "hero=red"), approve("en/a", "hero=blue"), liveIn("west", "en/a=1 hero=blue"), liveIn("east", "hero=red ja/a=1"),
		}},
		{"none after the last page that shows it", "", []step{
			approve("de/a", "hero=red"), approve("fr/a", "hero=red"), takeDown("de/a"), live("fr/a=1 hero=red"), takeDown("fr/a"), live(""),
		}},
		{"an ordered one, with no page", "", []step{order("green"), live("hero=green"), order(""), live("")}},
		{"a region's, whatever is ordered", "", []step{
			approve("fr/a", "hero=red"), order("green"), live("fr/a=1 hero=red"), order(""), live("fr/a=1 hero=red"),
		}},
	})
}

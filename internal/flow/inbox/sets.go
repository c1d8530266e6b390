package inbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/approval"
	"github.com/signoff/signoff/internal/flow/discussion"
	"github.com/signoff/signoff/internal/flow/status"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
)

// memberCard returns what a set's card asks about one of its members.
func (cards *Cards) memberCard(tx *store.Tx, c ledger.Card, m ledger.Member) ledger.Card {
	p, _ := ledger.GetPage(tx, m.Page)
	own := ledger.Card{ID: c.ID, Instance: c.Instance, Page: m.Page, Revision: m.Revision, Ended: c.Ended, Item: cards.Describe(p, ledger.GetRevision(tx, m.Revision))}
	own.Item.Kind, own.Item.TakeDown = c.Item.Kind, c.Item.TakeDown
	return own
}

// aboutMember returns findings as a set's card has them, each with its member's path.
func aboutMember(m ledger.Member, found []desk.Check) []desk.Check {
	return lists.Map(found, func(c desk.Check) desk.Check {
		c.Message = m.Path + ": " + c.Message
		return c
	})
}

// checkMembers gives a set's card the findings of all its members.
func (cards *Cards) checkMembers(tx *store.Tx, c *ledger.Card) error {
	const member = "member"
	members := ledger.GetRevision(tx, c.Revision).Members
	var found []desk.Check
	for _, m := range members {
		own := cards.memberCard(tx, *c, m)
		v, rejected := ledger.GetRevision(tx, m.Revision).Rejection()
		switch {
		case c.Item.TakeDown && m.Region != "":
			own.Item.Checks = cards.takeDownChecks(tx, m.Page, members)
		case c.Item.TakeDown, m.Leaving:
		case m.Unreadable:
			own.Item.Checks = []desk.Check{{Check: member, Level: desk.Block, Message: "it or its master cannot be read; the set is asked about again when that is mended"}}
		default:
			if err := cards.RunChecks(tx, &own); err != nil {
				return err
			}
			if by, _ := cards.Engine.Instance(tx, v.Instance); rejected && by.Subject != c.Page.Key() {
				own.Item.Checks = append(own.Item.Checks, desk.Check{Check: member, Level: desk.Warn, Message: fmt.Sprintf("%s rejected it (%s), so the set waits until it is mended", v.Actor, v.Comment)})
			}
		}
		found = append(found, aboutMember(m, slices.Concat(own.Item.Checks, own.Item.Accepted))...)
	}
	ledger.SetChecks(tx, &c.Item, found)
	return nil
}

// recordOnMembers puts a set's verdict on each member's revision, as that page's own.
func (cards *Cards) recordOnMembers(tx *store.Tx, ev engine.Event, c ledger.Card, set ledger.Revision, v ledger.Verdict, entry ledger.Entry) {
	told := []string{v.Actor, set.Author} // the model tells whoever started it
	for _, m := range set.Members {
		p, _ := ledger.GetPage(tx, m.Page)
		rev, live := ledger.GetRevision(tx, m.Revision), ledger.GetLive(tx, m.Page)
		isLive := live.IsLive() && live.Current.Revision == rev.CountsAs()
		finishesOwnWork := ev.Decision.Route == engine.RouteDone && cards.asksAuthor(tx, ev.Item, rev)
		// What is live already was not asked about, so a rejection leaves it alone.
		if rev.ID == 0 || !v.TakeDown && (m.Leaving || v.Rejected && isLive || !v.Rejected && finishesOwnWork) {
			continue
		}
		own := cards.memberVerdict(tx, ev, c, m, v)
		rev.Verdicts = append(rev.Verdicts, own)
		ledger.PutRevision(tx, &rev)
		logged := rev.About(entry.Event)
		logged.Instance, logged.Actor, logged.Account, logged.Overridden = entry.Instance, entry.Actor, entry.Account, own.Overridden
		logged.Comment = strings.TrimSuffix("with "+set.Path+": "+entry.Comment, ": ")
		ledger.Log(tx, logged)
		if !v.Rejected || v.TakeDown {
			continue
		}
		ledger.AddRejection(tx, rev)
		cards.Publisher.DropRejected(tx, p, rev)
		reason := ledger.Remark{Text: v.Comment, Anchor: ledger.Anchor{Revision: rev.ID}}
		cards.Discussion(tx, p).Add(discussion.Post{By: desk.Caller{Person: v.Actor, Account: entry.Account}, With: desk.WithRejection, Reason: reason})
		if author := cards.Notifier.Author(tx, rev); author != site.Admins && !slices.Contains(told, author) {
			told = append(told, author)
			text := fmt.Sprintf("%s rejected %s, which has your page %s: %s", v.Actor, set.Path, p.Path, v.Comment)
			cards.Notifier.Tell(tx, []string{author}, desk.Notice{Kind: desk.NoticeRejected, Page: p.Path, Text: text})
		}
	}
}

// memberVerdict returns what a set's verdict says of one member: for whose region, and past which of its findings.
func (cards *Cards) memberVerdict(tx *store.Tx, ev engine.Event, c ledger.Card, m ledger.Member, v ledger.Verdict) ledger.Verdict {
	isOwn := func(message string) bool { return strings.Contains(message, m.Path+": ") }
	v.Quote, v.Group, v.Overridden = "", "", lists.Filter(v.Overridden, isOwn)
	if !v.Rejected {
		c.Item.Checks = lists.Filter(c.Item.Checks, func(found desk.Check) bool { return isOwn(found.Message) })
		v.Passed = listPassed(c)
	}
	if m.Region == "" {
		return v
	}
	settings, decider := cards.Setup.Settings(), describeDecider(tx, ev)
	atRegionStep := decider.AtRegionStep
	// An item of several regions' approvers does not make each of them speak for all.
	decider.AtRegionStep = atRegionStep && slices.Equal(decider.Asked, settings.Approvers(m.Region, ""))
	v.ForRegion = approval.SpeaksForRegion(settings, m.Region, ledger.GetRevision(tx, m.Revision).Language, decider)
	v.ByStranger = atRegionStep && !v.ForRegion
	return v
}

// layOutSet lists a set's members, and then shows each in full.
func (cards *Cards) layOutSet(tx *store.Tx, c ledger.Card, set ledger.Revision, out *desk.Review) error {
	view := status.View{Tx: tx, Settings: cards.Setup.Settings(), Engine: cards.Engine, Notifier: cards.Notifier}
	var pages []desk.Row
	tables := 0
	for i, m := range set.Members {
		p, _ := ledger.GetPage(tx, m.Page)
		own := cards.memberCard(tx, c, m)
		entry := desk.Row{Kind: desk.MemberRow, SetAs: desk.ListItem, Depth: 1, Number: i + 1, Member: i + 1, Line: desk.MemberLine(i + 1), Segment: desk.NoSegment, Checks: []desk.Check{}}
		entry.Target = desk.Text{{Text: m.Path, Bold: true}}
		if m.Revision == 0 || m.Leaving && !c.Item.TakeDown {
			entry.Target = append(entry.Target, desk.Span{Text: " · is deleted, retired or a draft, and does not go live"})
			out.Rows = append(out.Rows, entry)
			continue
		}
		member, err := cards.LayOut(tx, own)
		if err != nil {
			return fmt.Errorf("%s: %w", m.Path, err)
		}
		state := desk.Span{Text: view.DescribeMember(p, m)}
		if j := slices.IndexFunc(member.Rows, func(row desk.Row) bool {
			return row.Asset != nil && row.Asset.After != nil && row.Asset.After.Path == m.Path
		}); j >= 0 {
			entry.Asset, entry.Changed, entry.Target = member.Rows[j].Asset, member.Rows[j].Changed, member.Rows[j].Target
			if entry.Changed {
				entry.TargetDiff = append(slices.Clone(member.Rows[j].TargetDiff), state)
			}
			member.Rows = slices.Delete(member.Rows, j, j+1)
		}
		entry.Target = append(slices.Clone(entry.Target), state)
		out.Rows = append(out.Rows, entry)
		if len(member.Rows) == 0 {
			continue
		}
		if member.Master != "" {
			out.Master, out.RightToLeft = "each page's own", out.RightToLeft || member.RightToLeft
		}
		heading := desk.Row{Kind: desk.MemberRow, SetAs: desk.Heading, Depth: 1, Member: i + 1, Line: entry.Line, Segment: desk.NoSegment, Checks: []desk.Check{}}
		heading.Target = desk.Text{{Text: fmt.Sprintf("%d of %d: %s", i+1, len(set.Members), m.Path)}}
		pages = append(pages, heading)
		before := tables
		for _, row := range member.Rows {
			row.Member, row.Editable, row.CanKeep, row.Checks = i+1, "", false, append([]desk.Check{}, aboutMember(m, row.Checks)...)
			if member.Master == "" && len(row.Checks) == 0 {
				row.Sole, row.Origin, row.By = true, "", ""
			}
			if cmp.Or(row.SetAs, row.Kind) == desk.Heading {
				row.Depth++
			}
			if row.Place != nil {
				place := *row.Place
				place.Table += before
				row.Place, tables = &place, max(tables, place.Table+1)
			}
			pages = append(pages, row)
		}
	}
	out.Rows = append(out.Rows, pages...)
	out.Waits = view.ExplainSet(set, c)
	return nil
}

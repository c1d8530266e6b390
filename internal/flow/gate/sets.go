package gate

import (
	"context"
	"fmt"
	"slices"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/flow/approval"
	"github.com/signoff/signoff/internal/flow/launch"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/watcher"
)

// A set's review is a review of each of its members: its verdicts are on their revisions too, and each is
// judged as a page by itself would be. The set's publish step releases them all, or none.

// setReviewsOf returns the reviews, other than one, of the sets that have a page.
func (g *Gate) setReviewsOf(tx *store.Tx, p ledger.Page, head ledger.Revision, except engine.InstanceID) (reviews []approval.Review) {
	for _, set := range ledger.SetsOf(tx, p.ID) {
		if launch.IsStarting(tx, set) {
			reviews = append(reviews, approval.Review{OfSet: true})
		}
		for _, in := range g.reviewsOf(tx, set) {
			// A set's agreement is no region's.
			if in.ID != except && (p.IsMaster() || in.Model != setup.AgreementModel) {
				review := g.describeReview(tx, head, in)
				review.Arrived = g.Engine.Polls(tx, in.ID, PublishStep)
				reviews = append(reviews, g.asSetReview(p, head, review))
			}
		}
	}
	return reviews
}

// asSetReview gives a set's review no model, unless it counts as the member's own run of that model.
func (g *Gate) asSetReview(p ledger.Page, head ledger.Revision, r approval.Review) approval.Review {
	config := g.Setup.Current()
	m := config.Models[r.Model]
	facts := approval.SetReview{
		Uniform:   m != nil && !g.readsValues(r.Model) && !config.Runs(m, "command"),
		Elsewhere: approval.SentElsewhere(config.Settings, p.Region, head.Language),
		Verdicts:  lists.Filter(head.Verdicts, func(v ledger.Verdict) bool { return v.Instance == r.Instance }),
	}
	r.OfSet = true
	if !r.Arrived || !facts.StandsIn() {
		r.Model = ""
	}
	return r
}

// superseded starts the cause of ending a review that a set's has stood in for.
const superseded = "it was approved with "

// isSuperseded reports whether a member's own review only asks what a set's review has answered.
func (g *Gate) isSuperseded(tx *store.Tx, own engine.Instance, by approval.Review) bool {
	if !by.OfSet || own.Model != by.Model || own.State != engine.Suspended || own.Paused {
		return false
	}
	return !slices.ContainsFunc(g.Engine.OpenItems(tx, own.ID), func(item engine.Item) bool { return item.Held != nil || item.Handed })
}

// A readyMember may go live as soon as the others may.
type readyMember struct {
	page   ledger.Page
	head   ledger.Revision
	ground approval.Ground
}

// publishSet is the publish step of a set.
func (g *Gate) publishSet(tx *store.Tx, set ledger.Page, head ledger.Revision, in engine.Instance) (engine.Result, error) {
	if ledger.ChangeToSet(tx, set) != "" { // a task is on its way that ends this instance
		return engine.Result{Wait: true}, nil
	}
	pending := lists.Filter(head.Going(), func(m ledger.Member) bool {
		return !ledger.GetLive(tx, m.Page).Released(ledger.GetRevision(tx, m.Revision).CountsAs())
	})
	if in.Model == setup.AgreementModel {
		return g.awaitSet(tx, set, in, len(pending) > 0), nil
	}
	var ready []readyMember
	for _, m := range pending {
		member, ok, err := g.judgeMember(tx, m, in)
		if err != nil {
			return engine.Result{}, fmt.Errorf("%s: %w", m.Path, err)
		}
		if ok {
			ready = append(ready, member)
		}
	}
	if len(ready) < len(pending) {
		return engine.Result{Wait: true}, nil
	}
	// Each release looks for the first member that is not released yet, and so finds it at once.
	for _, m := range slices.Backward(ready) {
		if err := g.release(tx, m.page, m.head, m.ground, ledger.SetRef{Page: set.ID, Revision: head.ID}); err != nil {
			return engine.Result{}, fmt.Errorf("%s: %w", m.page.Path, err)
		}
		if g.Engine.HasLive(tx, m.page.ID.Key()) {
			g.queueFollowUp(tx, m.page.ID, followUp{Wake: true})
		}
	}
	if len(ready) > 0 {
		g.queueFollowUp(tx, set.ID, followUp{Wake: true})
	}
	return engine.Result{}, nil
}

// awaitSet is the publish step of a set's agreement, which leaves the release to the review that asked for it.
func (g *Gate) awaitSet(tx *store.Tx, set ledger.Page, in engine.Instance, pending bool) engine.Result {
	if !pending || len(g.reviewsOf(tx, set.ID)) < 2 {
		return engine.Result{}
	}
	if !g.Engine.Polls(tx, in.ID, PublishStep) { // it has just arrived
		g.queueFollowUp(tx, set.ID, followUp{Wake: true})
	}
	return engine.Result{Wait: true}
}

// judgeMember reports whether a member is ready, and has any review started that it lacks.
func (g *Gate) judgeMember(tx *store.Tx, m ledger.Member, in engine.Instance) (member readyMember, ready bool, err error) {
	member.page, _ = ledger.GetPage(tx, m.Page)
	member.head = ledger.GetRevision(tx, m.Revision)
	if v, rejected := member.head.Rejection(); m.Unreadable || rejected && v.Instance != in.Root { // it waits for its author
		return member, false, nil
	}
	c, asking, err := g.buildCase(tx, member.page, member.head, in)
	if err != nil {
		return member, false, err
	}
	ruling, err := approval.Judge(c, asking, in.Initiator)
	if err != nil || ruling.Outcome == approval.Wait {
		return member, false, err
	}
	if ruling.Outcome == approval.Publish {
		for _, own := range g.reviewsOf(tx, m.Page) {
			if g.isSuperseded(tx, own, asking) {
				g.queueFollowUp(tx, m.Page, followUp{Drop: []engine.InstanceID{own.ID}, Cause: superseded + ledger.SetPath(ledger.PageOf(in.Subject))})
			}
		}
		member.ground = ruling.Ground
		return member, true, nil
	}
	whose := m.Page
	if member.page.IsMaster() { // one more person agrees to all the set's masters and assets at once
		whose = ledger.PageOf(in.Subject)
	}
	g.queueFollowUp(tx, whose, followUp{For: asking.Instance, Ask: ruling.Outcome, Model: ruling.Model, Starter: ruling.Starter})
	return member, false, nil
}

// unpublishSet takes all of a set's members down, unless one region's word would take another's page down.
func (g *Gate) unpublishSet(tx *store.Tx, set ledger.Page, head ledger.Revision, in engine.Instance) (engine.Result, error) {
	for _, m := range head.Members {
		for _, v := range ledger.GetRevision(tx, m.Revision).Verdicts {
			if v.Instance == in.Root && v.ByStranger {
				return engine.Result{}, fmt.Errorf("%s does not approve for %s, so nothing in %s comes down; start the model once for each region", v.Actor, m.Region, set.Path)
			}
		}
	}
	for _, m := range head.Members {
		if rev := ledger.GetRevision(tx, m.Revision); rev.ID != 0 {
			g.takeDown(tx, rev, in)
		}
	}
	return engine.Result{}, nil
}

// MayStartSet refuses a take-down that would ask several regions' approvers in one item.
func (g *Gate) MayStartSet(members []ledger.Page, m *engine.Model) error {
	config := g.Setup.Current()
	if !config.TakesDown(m) || !config.HasNode(m, func(n engine.Node) bool { return n.Assign.Chooser == site.RegionApprover }) {
		return nil
	}
	copies := lists.Filter(members, func(p ledger.Page) bool { return !p.IsMaster() })
	for _, p := range copies {
		if !slices.Equal(config.Settings.Approvers(p.Region, ""), config.Settings.Approvers(copies[0].Region, "")) {
			return fmt.Errorf("%s and %s each decide on their own pages' take-down; start %s once for each region", copies[0].Region, p.Region, m.Name)
		}
	}
	return nil
}

// wakeSets has the sets that wait for a page judged again.
func (g *Gate) wakeSets(tx *store.Tx, page ledger.PageID) {
	for _, set := range ledger.SetsOf(tx, page) {
		g.queueFollowUp(tx, set, followUp{Wake: true})
	}
}

// endSetReview follows the end of a set's instance. One that a rejection has ended stops the set's others, and waits for a change.
func (g *Gate) endSetReview(tx *store.Tx, set ledger.Page, head ledger.Revision, ev engine.Event) {
	f := followUp{Wake: true}
	if v, rejected := head.Rejection(); rejected && v.Instance == ev.Instance.ID && ev.Kind == engine.InstanceCompleted {
		g.Launcher.AwaitChange(tx, set, ev.Instance)
		f.Cause = fmt.Sprintf("%s rejected the set: %s", v.Actor, v.Comment)
		f.Stop = g.otherReviews(tx, set.ID, ev.Instance.ID)
	}
	g.queueFollowUp(tx, set.ID, f)
	g.Copies.QueueSet(tx, set.ID)
}

// failSets fails the sets that wait for a member's review which has ended with no approval. They would only start it again and again.
func (g *Gate) failSets(tx *store.Tx, f followUp) error {
	p, _ := ledger.GetPage(tx, f.Page)
	for _, id := range ledger.SetsOf(tx, f.Page) {
		set, _ := ledger.GetPage(tx, id)
		if f.Lapsed == "" || ledger.ChangeToSet(tx, set) != "" || slices.ContainsFunc(g.reviewsOf(tx, f.Page), func(in engine.Instance) bool { return in.Model == f.Lapsed }) {
			continue
		}
		for _, in := range g.reviewsOf(tx, id) {
			if !g.Engine.Polls(tx, in.ID, PublishStep) {
				continue
			}
			if err := g.Engine.Fail(tx, in.ID, fmt.Errorf("%s ended with no approval of %s; a retry starts it again", f.Lapsed, p.Path)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *Gate) handleSets(_ context.Context, batch []queue.Task) (queue.Record, error) {
	return func(tx *store.Tx) error {
		for _, key := range lists.Distinct(lists.Map(batch, func(t queue.Task) string { return t.Payload })) {
			set, _ := ledger.GetPage(tx, ledger.PageOf(key))
			if err := g.Launcher.RenewSet(tx, set); err != nil {
				return err
			}
			if len(g.reviewsOf(tx, set.ID)) == 0 && !launch.IsStarting(tx, set.ID) {
				if err := g.freeMembers(tx, set.ID); err != nil {
					return err
				}
			}
		}
		return nil
	}, nil
}

// freeMembers is for a set that no review holds together. Its members' own reviews go on, unless its rejection stops them.
func (g *Gate) freeMembers(tx *store.Tx, id ledger.PageID) error {
	set, _ := ledger.GetPage(tx, id)
	ofSet, _ := ledger.GetRevision(tx, set.Head).Rejection()
	waits := false
	for _, m := range ledger.MembersNow(tx, set) {
		l := ledger.GetLive(tx, m.Page)
		waits = waits || l.Next != nil && l.Next.Set.Page == id || l.Due != nil && l.Due.Set.Page == id
		f, head := followUp{Wake: true}, ledger.GetRevision(tx, m.Revision)
		v, rejected := head.Rejection()
		if rejected && v.Instance == ofSet.Instance {
			f.Stop, f.Cause = g.otherReviews(tx, m.Page, 0), fmt.Sprintf("%s rejected %s: %s", v.Actor, set.Path, v.Comment)
		}
		if g.Engine.HasLive(tx, m.Page.Key()) {
			g.queueFollowUp(tx, m.Page, f)
			continue
		}
		// The set may have taken the place of its own review.
		approved := slices.ContainsFunc(head.Verdicts, func(v ledger.Verdict) bool { return v.IsApprovalBy(v.Actor) })
		if p, _ := ledger.GetPage(tx, m.Page); approved && !rejected && !p.IsMaster() && p.Tracking == "" && !m.Leaving && !m.Unreadable && l.Approved != head.CountsAs() {
			if _, err := g.Launcher.Start(tx, p, launch.Change{Events: watcher.Added | watcher.Changed}); err != nil {
				return err
			}
		}
	}
	if !waits && !g.Engine.HasLive(tx, id.Key()) && len(ledger.GetOwed(tx, id).Restarts) == 0 {
		ledger.DisbandSet(tx, set)
	}
	return nil
}

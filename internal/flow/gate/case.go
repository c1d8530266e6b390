package gate

import (
	"fmt"
	"slices"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/flow/approval"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/watcher"
)

// buildCase gathers the facts about a page whose instance is at its publish
// step. It returns that instance's review apart from the others.
func (g *Gate) buildCase(tx *store.Tx, p ledger.Page, head ledger.Revision, in engine.Instance) (c approval.Case, asking approval.Review, err error) {
	config := g.Setup.Current()
	if in.Root != in.ID {
		if root, stored := g.Engine.Instance(tx, in.Root); stored {
			in = root
		}
	}
	asking = g.describeReview(tx, head, in)
	asking.Arrived = true
	c = approval.Case{Revision: head, Master: p.IsMaster(), Released: ledger.GetLive(tx, p.ID).Released(head.CountsAs())}
	if in.Subject != p.ID.Key() {
		asking = g.asSetReview(p, head, asking)
	}
	c.Reviews = g.setReviewsOf(tx, p, head, in.Root)
	present := append(lists.Map(c.Reviews, func(r approval.Review) string { return r.Model }), asking.Model)
	for _, other := range g.Engine.Live(tx, p.ID.Key()) {
		if other.ID != in.Root && g.isReview(tx, other) && !g.isSuperseded(tx, other, asking) {
			review := g.describeReview(tx, head, other)
			review.Arrived = g.Engine.Polls(tx, other.ID, PublishStep)
			c.Reviews, present = append(c.Reviews, review), append(present, other.Model)
		}
	}
	if c.Required, err = g.requiredModels(tx, p, head, present); err != nil {
		return c, asking, err
	}
	c.Elsewhere = approval.SentElsewhere(config.Settings, p.Region, head.Language) && slices.ContainsFunc(c.Required, func(model string) bool {
		return config.HasNode(config.Models[model], func(n engine.Node) bool { return n.Assign.Chooser == site.RegionApprover })
	})
	return c, asking, nil
}

// describeReview says who started a root instance. One that is just as a launcher would start it counts as a launcher's.
func (g *Gate) describeReview(tx *store.Tx, head ledger.Revision, in engine.Instance) approval.Review {
	r := approval.Review{Instance: in.Root, Model: in.Model, Agreement: in.Model == setup.AgreementModel}
	if r.Agreement || in.Initiator == site.Admins || g.Setup.Settings().IsAdmin(in.Initiator) {
		return r
	}
	if len(in.StartMetadata) > 0 || in.Initiator != g.Notifier.Author(tx, head) || !g.hasLauncher(in.Model) {
		r.Starter = in.Initiator
	}
	r.Steered = len(in.StartMetadata) > 0 && g.readsValues(in.Model)
	return r
}

func (g *Gate) hasLauncher(model string) bool {
	return slices.ContainsFunc(g.Setup.Current().Launchers, func(l setup.Launcher) bool { return l.Workflow == model && !l.Disabled })
}

// readsValues reports whether an instance's metadata can change whom a model asks.
func (g *Gate) readsValues(model string) bool {
	config := g.Setup.Current()
	m, known := config.Models[model]
	return known && config.HasNode(m, func(n engine.Node) bool {
		branches := n.Type == engine.OrSplitNode || n.Type == engine.GotoNode || n.Type == engine.ChildNode
		return branches || n.Assign.From != "" || n.Script != "" || slices.ContainsFunc(m.From(n.ID), func(t engine.Transition) bool { return t.Rule != "" })
	})
}

// reviewsOf returns a page's live instances that are reviews.
func (g *Gate) reviewsOf(tx *store.Tx, page ledger.PageID) []engine.Instance {
	return lists.Filter(g.Engine.Live(tx, page.Key()), func(in engine.Instance) bool { return g.isReview(tx, in) })
}

// isReview reports whether an instance asks people, and its publish step is still to come.
func (g *Gate) isReview(tx *store.Tx, in engine.Instance) bool {
	config := g.Setup.Current()
	m, err := g.Engine.ModelOf(tx, in.ID)
	if err != nil || !config.AsksPeople(m) {
		return false
	}
	for id := range m.Reach(func(*engine.Node) bool { return false }, in.At...) {
		if n, child := m.Node(id), config.Models[m.Node(id).Child.Model]; n.Run == PublishStep || child != nil && config.Runs(child, PublishStep) {
			return true
		}
	}
	return false
}

// requiredModels returns the reviews that the launchers start for a page. Where new, changed and
// moved pages get different ones, it takes those of which the fewest are not present.
func (g *Gate) requiredModels(tx *store.Tx, p ledger.Page, head ledger.Revision, present []string) (best []string, err error) {
	if p.IsMaster() {
		return nil, nil
	}
	properties, err := g.Copies.Properties(tx, p)
	if err != nil {
		return nil, err
	}
	missing := func(models []string) int {
		return len(slices.DeleteFunc(slices.Clone(models), func(m string) bool { return slices.Contains(present, m) }))
	}
	config := g.Setup.Current()
	for _, mask := range []watcher.EventMask{watcher.Changed, watcher.Added, watcher.Moved | watcher.Added, watcher.Changed | watcher.PropertyAdded | watcher.PropertyRemoved} {
		var models []string
		for _, l := range config.Launchers {
			if ok, _ := l.Match(watcher.Event{Mask: mask, Path: p.Path, Properties: properties}); !ok || slices.Contains(models, l.Workflow) {
				continue
			}
			// A model that is broken or absent may be a review, so it is not passed over.
			m, known := config.Models[l.Workflow]
			if !known || config.AsksPeople(m) && config.Runs(m, PublishStep) && !slices.Contains(head.Excused, l.Workflow) {
				models = append(models, l.Workflow)
			}
		}
		if len(models) > 0 && (best == nil || missing(models) < missing(best)) {
			best = models
		}
		if best != nil && missing(best) == 0 {
			break
		}
	}
	return best, nil
}

// MayStart refuses to let somebody other than an admin give values to a page's required review, where they could change whom it asks.
func (g *Gate) MayStart(tx *store.Tx, p ledger.Page, s engine.Start) error {
	head := ledger.GetRevision(tx, p.Head)
	if !g.describeReview(tx, head, engine.Instance{Model: s.Model.Name, Initiator: s.Initiator, StartMetadata: s.Metadata}).Steered {
		return nil
	}
	required, err := g.requiredModels(tx, p, head, []string{s.Model.Name})
	if slices.Contains(required, s.Model.Name) {
		return fmt.Errorf("%s is this page's own review, so only an admin may give it values; start it with no --set", s.Model.Name)
	}
	return err
}

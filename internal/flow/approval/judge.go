package approval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/ledger"
)

// A Review is a live instance on a page that can still publish it.
type Review struct {
	Instance engine.InstanceID
	Model    string
	Arrived  bool // it has reached its publish step
	// Starter is who started it by hand. It is empty for a launcher's instance, and for an admin's.
	Starter string
	// Steered is set if its starter gave it values that can change whom it asks.
	Steered bool
	// Agreement is set for the review that [AskRegion] or [AskAnother] opened.
	Agreement bool
	// OfSet is set for a review of a set that has the page. Only such a review releases the page, with the set's others.
	OfSet bool
}

// A Case is all that decides whether a page's newest revision goes live.
type Case struct {
	Revision ledger.Revision
	Master   bool
	// Required has the models that the launchers start for a regional page, and that ask people and publish.
	Required []string
	// Elsewhere is set if the page's language sends that review to people outside its region.
	Elsewhere bool
	// Released is set if the revision is live already, or waits only for its time.
	Released bool
	Reviews  []Review
}

// An Outcome is what a publish step is to do.
type Outcome int

// The outcomes.
const (
	Publish       Outcome = iota + 1 // release the revision, on the ruling's ground
	Pass                             // go on, since the revision is released already
	Wait                             // wait for the page's other reviews
	StartRequired                    // start the required review, and wait for it
	AskRegion                        // ask the page's own region to agree, and wait for it
	AskAnother                       // ask somebody other than its starter, and wait for them
)

// A Ruling is an outcome with what it needs.
type Ruling struct {
	Outcome Outcome
	Ground  Ground // for Publish
	Model   string // for StartRequired
	Starter string // for AskAnother
}

// Judge says what becomes of a review that has reached its publish step. An
// error means that this review can never publish the revision.
func Judge(c Case, asking Review, initiator string) (Ruling, error) {
	approvers := c.Revision.Approvers(asking.Instance, false)
	if v, rejected := c.Revision.Rejection(); rejected {
		if len(approvers) == 0 || v.Instance == asking.Instance {
			return Ruling{}, rejectedBy(v)
		}
		return c.awaitRejecter(asking, v)
	}
	switch {
	case len(approvers) > 0:
	case c.Released:
		return Ruling{Outcome: Pass}, nil
	case c.Master:
		return Ruling{Outcome: Publish, Ground: ForMaster(c.Revision, cmp.Or(initiator, ledger.System))}, nil
	default:
		return Ruling{}, errors.New("no person approved this revision, so it does not go live; a review must come before publish, and neither a timeout nor the author's own step is one")
	}
	ruling, err := c.judgeApproved(asking)
	if c.Released && (err != nil || ruling.Outcome != Publish) {
		return Ruling{Outcome: Pass}, nil //nolint:nilerr // it is live on other grounds, so this review has nothing to refuse
	}
	return ruling, err
}

// awaitRejecter rules on an approved revision that was rejected in another review, where it may yet be approved.
func (c Case) awaitRejecter(asking Review, rejection ledger.Verdict) (Ruling, error) {
	if slices.ContainsFunc(c.Reviews, func(r Review) bool { return !r.Arrived && r.Instance != asking.Instance }) {
		return Ruling{Outcome: Wait}, nil
	}
	for _, model := range c.Required {
		if model != asking.Model && !slices.ContainsFunc(c.Reviews, func(r Review) bool { return r.Model == model }) {
			return Ruling{Outcome: StartRequired, Model: model}, nil
		}
	}
	return Ruling{}, rejectedBy(rejection)
}

// judgeApproved rules on a revision that the asking review has approved and nobody has rejected.
func (c Case) judgeApproved(asking Review) (Ruling, error) {
	reviews := append(slices.DeleteFunc(slices.Clone(c.Reviews), func(r Review) bool { return r.Instance == asking.Instance }), asking)
	for _, model := range c.Required {
		switch i := slices.IndexFunc(reviews, func(r Review) bool { return r.Model == model }); {
		case i < 0:
			return Ruling{Outcome: StartRequired, Model: model}, nil
		case !reviews[i].Steered:
		case model == asking.Model:
			return Ruling{}, fmt.Errorf("%s is this page's own review, and %s started it with values of their own; abort it, and start it with none", model, asking.Starter)
		default:
			return Ruling{Outcome: Wait}, nil
		}
	}
	// Each review of a regional page adds reviewers. A master's reviews publish one by one.
	if !c.Master && slices.ContainsFunc(reviews, func(r Review) bool { return !r.Arrived && !r.Agreement }) {
		return Ruling{Outcome: Wait}, nil
	}
	arrived := slices.DeleteFunc(slices.Clone(reviews), func(r Review) bool { return !r.Arrived })
	ground := c.groundOf(arrived)
	lacking := c.whoIsLacking(arrived, ground.by)
	switch {
	case lacking.Outcome == 0 && !asking.OfSet && slices.ContainsFunc(reviews, func(r Review) bool { return r.OfSet }):
		return Ruling{Outcome: Wait}, nil
	case lacking.Outcome == 0:
		return Ruling{Outcome: Publish, Ground: ground}, nil
	case slices.ContainsFunc(reviews, func(r Review) bool { return r.Agreement }):
		return Ruling{Outcome: Wait}, nil
	}
	return lacking, nil
}

// groundOf gathers the approvers of some reviews, in the order in which they approved.
func (c Case) groundOf(reviews []Review) Ground {
	g := Ground{revision: c.Revision.ID, basis: ledger.Reviewed}
	for _, r := range reviews {
		g.reviews = append(g.reviews, r.Instance)
	}
	for _, v := range c.approvals(g.reviews) {
		if !slices.Contains(g.by, v.Actor) {
			g.by = append(g.by, v.Actor)
		}
	}
	return g
}

// approvals returns the verdicts that count in some instances.
func (c Case) approvals(instances []engine.InstanceID) []ledger.Verdict {
	return slices.DeleteFunc(slices.Clone(c.Revision.Verdicts), func(v ledger.Verdict) bool {
		counts := !v.Rejected && !v.TakeDown && v.Withdrawn == "" && slices.Contains(instances, v.Instance)
		return !counts || !slices.Contains(c.Revision.Approvers(v.Instance, false), v.Actor)
	})
}

// whoIsLacking says who must still be asked when all reviews have arrived. Its outcome is 0 if nobody must.
func (c Case) whoIsLacking(arrived []Review, approvers []string) Ruling {
	if slices.ContainsFunc(arrived, func(r Review) bool { return r.Agreement }) {
		return Ruling{}
	}
	regionAgrees := slices.ContainsFunc(c.approvals(c.groundOf(arrived).reviews), func(v ledger.Verdict) bool { return v.ForRegion })
	if !c.Master && !regionAgrees && (len(c.Required) == 0 || c.Elsewhere) {
		return Ruling{Outcome: AskRegion}
	}
	// A region's approver may start the region's own review: they do not choose whom it asks.
	startedBySoleApprover := func(r Review) bool {
		return slices.Equal(approvers, []string{r.Starter}) && (!regionAgrees || !slices.Contains(c.Required, r.Model))
	}
	if all(arrived, startedBySoleApprover) {
		return Ruling{Outcome: AskAnother, Starter: approvers[0]}
	}
	return Ruling{}
}

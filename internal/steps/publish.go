package steps

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/merge"
)

// publish is the only way from a model to the live site, so it trusts nothing
// that a model can set: only the verdicts on the revision itself.
func (s *Steps) publish(tx *store.Tx, call engine.Call) error {
	p, head := subject(tx, call.Instance)
	if head.ID == 0 {
		return errNoPage
	}
	release := ledger.Release{Revision: head.ID, Basis: ledger.Reviewed, By: head.Approvers(call.Instance.Root, false)}
	switch v, rejected := head.Rejection(); {
	case rejected:
		return fmt.Errorf("%s rejected this revision (%s), so it does not go live; change the page, or have them approve it", v.Actor, v.Comment)
	case len(release.By) > 0:
	case p.Released(head.Standing()):
		return nil
	case p.IsMaster():
		release.Basis, release.By = ledger.Unreviewed, []string{cmp.Or(call.Instance.Initiator, ledger.System)}
	default:
		return errors.New("no person approved this revision, so it does not go live; a review must come before publish, and neither a timeout nor the author's own step is one")
	}
	approved, err := s.Copies.Load(tx, head)
	if err != nil {
		return err
	}
	if release.NotBefore, release.Until, err = s.Copies.Dates(p.Region, approved.Page); err != nil {
		return err
	}
	if err := s.Publisher.FollowCampaign(tx, p, approved.Page, &release); err != nil {
		return err
	}
	if !p.IsMaster() {
		s.Translator.Learn(tx, p.Region, merge.Accepted(approved))
	}
	if head.SameAs != 0 { // it now has an approval of its own
		head.SameAs = 0
		ledger.PutRevision(tx, &head)
	}
	if p.Approved != head.ID {
		p.Approved, p.Rejected, p.Decisions = head.ID, 0, p.Decisions+1
	}
	s.Publisher.Release(tx, &p, release)
	ledger.PutPage(tx, &p)
	return nil
}

func (s *Steps) unpublish(tx *store.Tx, call engine.Call) error {
	p, head := subject(tx, call.Instance)
	if head.ID == 0 {
		return errNoPage
	}
	root := call.Instance.Root
	release := ledger.Release{Basis: ledger.Reviewed, By: append(head.Approvers(root, true), head.Approvers(root, false)...)}
	if len(release.By) == 0 {
		release.Basis, release.By = ledger.Unreviewed, []string{cmp.Or(call.Instance.Initiator, ledger.System)}
	}
	s.Publisher.Release(tx, &p, release)
	ledger.PutPage(tx, &p)
	return nil
}

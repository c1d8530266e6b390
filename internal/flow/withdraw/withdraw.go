// Package withdraw takes an approval back, with all that came of it: its
// releases, what was learned from it, and the end of its review. It must not know who may ask for that.
package withdraw

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/review"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/launch"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/flow/translate"
	"github.com/signoff/signoff/internal/ledger"
)

// A Withdrawer withdraws approvals on one site.
type Withdrawer struct {
	Copies     *rollout.Copies
	Translator *translate.Service
	Publisher  *publish.Publisher
	Launcher   *launch.Launcher
	Notifier   *notify.Notifier
}

// Standing returns the revisions of a page, newest first, on which a person's approval still counts:
// the page is live on it, could be put back on it, or is under a review that has it.
func Standing(tx *store.Tx, p ledger.Page, person string) (ids []ledger.RevisionID) {
	if ledger.GetRevision(tx, p.Head).IsApprovedBy(person) {
		ids = append(ids, p.Head)
	}
	for _, r := range ledger.GetLive(tx, p.ID).Grounds() {
		if r.Revision != 0 && r.Basis == ledger.Reviewed && slices.Contains(r.By, person) {
			ids = append(ids, r.Revision)
		}
	}
	slices.Sort(ids)
	slices.Reverse(ids)
	return slices.Compact(ids)
}

// Foresee says, in a sentence for whoever is to confirm it, what a withdrawal would do to a page or a set. It changes nothing.
func Foresee(tx *store.Tx, p ledger.Page, w ledger.Withdrawal) string {
	l := ledger.GetLive(tx, p.ID)
	isVoid := func(r ledger.Release) bool { return w.Voids(tx, &r) }
	switch {
	case p.IsSet():
		return "Each of its pages is in review again, and what was live of it before returns."
	case w.Voids(tx, l.Current) && publish.Predecessor(tx, p, l, w) != nil:
		return "The version that was live before returns."
	case w.Voids(tx, l.Current), !l.IsLive() && slices.ContainsFunc(slices.Collect(maps.Values(l.Except)), isVoid):
		return "The page comes off the live site."
	case l.IsLive() && l.Current.Revision > w.Revision:
		return "A later version stays live, and no rollback brings this one back."
	case l.IsLive() && l.Current.Revision == w.Revision:
		return "The page stays live, since that does not rest on your approval."
	}
	return "This version does not go live."
}

// Withdraw carries out a withdrawal. If it is about the page as it is now, the page's reviews begin again.
// account is the system account of whoever asks, for the history.
func (wd *Withdrawer) Withdraw(tx *store.Tx, p ledger.Page, w ledger.Withdrawal, reason, account string) error {
	if _, err := wd.Launcher.ConfirmHeld(tx, p.ID); err != nil {
		return err
	}
	p, _ = ledger.GetPage(tx, p.ID)
	if p.IsSet() {
		return wd.withdrawFromSet(tx, p, w, reason, account)
	}
	head, before := ledger.GetRevision(tx, p.Head), ledger.GetLive(tx, p.ID)
	_, wasRejected := head.Rejection()
	reviews, concernsHead := findReviews(tx, head, before, w)
	revoked := revokeVerdicts(tx, p, w, reason)
	if err := wd.Publisher.Withdraw(tx, p, w); err != nil {
		return err
	}
	wd.relearn(tx, p, revoked)
	if len(revoked) == 0 && !slices.ContainsFunc(before.Grounds(), func(r *ledger.Release) bool { return w.Voids(tx, r) }) {
		return nil // this store never had the approval
	}
	ledger.Log(tx, ledger.Entry{
		Event: ledger.ApprovalWithdrawn, Page: p.ID, Path: w.Path, Revision: w.Revision, Hash: w.Hash, Actor: w.By, Account: account, Comment: reason,
	})
	wd.tell(tx, p, w, revoked, reason)
	if !concernsHead {
		return nil
	}
	again := launch.Repetition{Cause: fmt.Sprintf("%s withdrew their approval: %s", w.By, reason)}
	if !wasRejected { // or else it waits for its author
		again.Ended, again.MustReview = reviews, !ledger.GetLive(tx, p.ID).Released(head.CountsAs())
	}
	return wd.Launcher.Repeat(tx, p, again)
}

// withdrawFromSet withdraws the approval from each member, which has the set reviewed again.
func (wd *Withdrawer) withdrawFromSet(tx *store.Tx, set ledger.Page, w ledger.Withdrawal, reason, account string) error {
	revokeVerdicts(tx, set, w, reason)
	rev := ledger.GetRevision(tx, w.Revision)
	entry := rev.About(ledger.ApprovalWithdrawn)
	entry.Actor, entry.Account, entry.Comment = w.By, account, reason
	ledger.Log(tx, entry)
	for _, m := range rev.Members {
		p, _ := ledger.GetPage(tx, m.Page)
		if own := ledger.GetRevision(tx, m.Revision); own.IsApprovedBy(w.By) {
			if err := wd.Withdraw(tx, p, ledger.NewWithdrawal(tx, own, w.By), reason, account); err != nil {
				return err
			}
		}
	}
	return nil
}

// findReviews reports whether a withdrawal is about a page's head, and returns the instances that it undoes.
func findReviews(tx *store.Tx, head ledger.Revision, l ledger.Live, w ledger.Withdrawal) (reviews []engine.InstanceID, concernsHead bool) {
	if !w.Covers(head) {
		return nil, false
	}
	for _, v := range slices.Concat(ledger.GetRevision(tx, head.SameAs).Verdicts, head.Verdicts) {
		if v.IsApprovalBy(w.By) {
			reviews, concernsHead = append(reviews, v.Instance), true
		}
	}
	if l.Approved == head.CountsAs() && w.Voids(tx, l.LastApproval()) {
		reviews, concernsHead = append(reviews, l.Reviews...), true
	}
	slices.Sort(reviews)
	slices.Reverse(reviews) // of two runs of one model, the later is repeated
	return slices.Compact(reviews), concernsHead
}

// revokeVerdicts marks the approvals that a withdrawal covers, and returns their revisions.
func revokeVerdicts(tx *store.Tx, p ledger.Page, w ledger.Withdrawal, reason string) (revoked []ledger.Revision) {
	for rev := ledger.GetRevision(tx, p.Head); rev.ID != 0; rev = ledger.GetRevision(tx, rev.Previous) {
		if !w.Covers(rev) || !rev.IsApprovedBy(w.By) {
			continue
		}
		for i, v := range rev.Verdicts {
			if v.IsApprovalBy(w.By) {
				rev.Verdicts[i].Withdrawn = reason
			}
		}
		ledger.PutRevision(tx, &rev)
		revoked = append(revoked, rev)
	}
	return revoked
}

// relearn forgets the wording and the findings that were accepted with some revisions, unless they are still released.
func (wd *Withdrawer) relearn(tx *store.Tx, p ledger.Page, revoked []ledger.Revision) {
	if p.IsMaster() || len(revoked) == 0 {
		return
	}
	for _, rev := range revoked {
		ledger.RevokeFindings(tx, rev)
		if c, err := wd.Copies.Load(tx, rev); err == nil { // one that cannot be read has taught nothing
			wd.Translator.Forget(tx, p.Region, merge.Accepted(c))
			ledger.DropFamiliar(tx, p.Region, review.SentenceSums(merge.Accepted(c)))
		}
	}
	for _, r := range ledger.GetLive(tx, p.ID).Releases() {
		rev := ledger.GetRevision(tx, r.Revision)
		if c, err := wd.Copies.Load(tx, rev); err == nil && r.Basis == ledger.Reviewed {
			ledger.AcceptFindings(tx, rev)
			wd.Translator.Learn(tx, p.Region, merge.Accepted(c), merge.Pairs(merge.Accepted(c)))
			ledger.AddFamiliar(tx, p.Region, review.SentenceSums(merge.Accepted(c)))
		}
	}
}

// tell gives a notice to the page's author, and to the others who approved it.
func (wd *Withdrawer) tell(tx *store.Tx, p ledger.Page, w ledger.Withdrawal, revoked []ledger.Revision, reason string) {
	head := ledger.GetRevision(tx, p.Head)
	people := []string{wd.Notifier.Author(tx, head)}
	for _, rev := range revoked {
		for _, v := range rev.Verdicts {
			if v.IsApprovalBy(v.Actor) {
				people = append(people, v.Actor)
			}
		}
	}
	text := fmt.Sprintf("%s withdrew their approval of %q: %s", w.By, cmp.Or(head.Title, p.Path), reason)
	people = slices.DeleteFunc(people, func(person string) bool { return person == w.By })
	wd.Notifier.Tell(tx, people, desk.Notice{Kind: desk.NoticeMessage, Page: p.Path, Text: text})
}

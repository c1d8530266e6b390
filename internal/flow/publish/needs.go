package publish

import (
	"fmt"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/links"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// A release also waits for the pages that it links to, and goes live together with those that link back.

func (pub *Publisher) assess(tx *store.Tx, p ledger.Page, r ledger.Release) links.Outlook {
	if !r.ChecksLinks {
		return links.Outlook{}
	}
	return links.NewView(tx, pub.setup, pub.copies).Assess(p, ledger.GetRevision(tx, r.Revision))
}

// setNeeds is for a new release, whose approver has been told of the pages that are not on their way.
// It reports whether the revision also points to something that is not found, and that the build would fail without.
func (pub *Publisher) setNeeds(tx *store.Tx, p ledger.Page, r *ledger.Release) (isStranded bool) {
	outlook := pub.assess(tx, p, *r)
	r.Waived = outlook.Absent
	r.Needs = chooseNeeds(*r, outlook)
	return len(outlook.Stranded) > 0
}

// chooseNeeds returns the pages that a release must wait for now. An admin's order waits only where the build would fail.
func chooseNeeds(r ledger.Release, outlook links.Outlook) []ledger.Need {
	needs := outlook.Needs
	for _, old := range r.Needs {
		i := slices.IndexFunc(needs, func(n ledger.Need) bool { return n.Path == old.Path })
		switch {
		case i >= 0 && old.Since != 0: // a newer revision of that page does not make the wait longer
			needs[i].Since = min(needs[i].Since, old.Since)
		case i < 0 && old.Fatal && slices.Contains(outlook.Stranded, old.Line):
			needs = append(needs, old)
		}
	}
	return slices.DeleteFunc(needs, func(n ledger.Need) bool { return !n.Fatal && (r.Ordered || slices.Contains(r.Waived, n.Path)) })
}

// renewNeeds works out again what due releases wait for, and reports whether that has changed for any.
func (pub *Publisher) renewNeeds(tx *store.Tx, due ...livePage) (changed bool) {
	for _, d := range due {
		needs := chooseNeeds(*d.live.Due, pub.assess(tx, d.page, *d.live.Due))
		if !slices.Equal(needs, d.live.Due.Needs) {
			d.live.Due.Needs, changed = needs, true
			ledger.PutLive(tx, d.live)
		}
	}
	return changed
}

// recheckLinksTo is for the releases that wait for a page which has lost its file. The links may now be dead in their masters too.
func (pub *Publisher) recheckLinksTo(tx *store.Tx, p ledger.Page) {
	if !p.Gone && p.Retired == "" {
		return
	}
	for _, id := range ledger.Awaiting(tx, p.Path) {
		other, _ := ledger.GetPage(tx, id)
		pub.applyDue(tx, other)
	}
}

func hasUnmetNeeds(tx *store.Tx, r ledger.Release) bool {
	return slices.ContainsFunc(r.Needs, func(n ledger.Need) bool { return !n.IsMet(tx) })
}

// neededPages returns the pages whose due releases must go with a page's, or else one that it waits for.
func neededPages(tx *store.Tx, member livePage) (needed []livePage, wait *Wait) {
	for _, need := range member.live.Due.Needs {
		if need.IsMet(tx) {
			continue
		}
		p, _ := ledger.PageAt(tx, need.Path)
		other := livePage{p, ledger.GetLive(tx, p.ID)}
		if !need.IsMetBy(other.live.Due) {
			return nil, &Wait{Other: p, Need: &need, From: member.page.Path}
		}
		needed = append(needed, other)
	}
	return needed, nil
}

// describeNeed is [Wait.String] for a page that is waited for because of a link.
func (w Wait) describeNeed() string {
	if w.Need.Back {
		return fmt.Sprintf("the link to %s from %s works only once that page is live with its own change", w.From, w.Need.Path)
	}
	if w.Need.Above {
		return fmt.Sprintf("the page above it, %s, is not live", w.Need.Path)
	}
	state := "is not live"
	if w.Need.Since != 0 {
		state = "is not live with that heading"
	}
	return fmt.Sprintf("line %d of %s links to %s, which %s", w.Need.Line, w.From, w.Need.Path, state)
}

// Referrers returns the live regional pages whose links would lead nowhere if a page came down.
func (pub *Publisher) Referrers(tx *store.Tx, p ledger.Page) []links.Referrer {
	return links.NewView(tx, pub.setup, pub.copies).Referrers(p)
}

// tellOfBrokenBuild is for a page that is about to come down. That never waits, since it may be a matter of law.
func (pub *Publisher) tellOfBrokenBuild(tx *store.Tx, p ledger.Page) {
	referrers := pub.Referrers(tx, p)
	i := slices.IndexFunc(referrers, func(r links.Referrer) bool { return r.Fatal })
	if i < 0 {
		return
	}
	pub.notifier.Tell(tx, []string{site.Admins}, desk.Notice{
		Kind: desk.NoticeFailed, Page: p.Path,
		Text: fmt.Sprintf(`%s came down while %s refers to it, so the site's build fails until that page is changed or down too; "signoff verify" lists what is left`, ledger.GetLive(tx, p.ID).Current.Path, referrers[i].Page.Path),
	})
}

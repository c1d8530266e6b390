package ledger

import (
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/sys/disk"
)

// A Withdrawal ends one person's approvals, so far, of a text with its files at one address.
type Withdrawal struct {
	Revision RevisionID `json:"revision,omitempty"` // 0 if only the repository's record knows of it
	Path     string     `json:"path"`
	Hash     disk.Hash  `json:"hash"`
	Files    disk.Hash  `json:"files,omitempty"` // stands for all of the revision's assets
	By       string     `json:"by"`
	Time     time.Time  `json:"time"`
}

// NewWithdrawal returns the withdrawal, now, of a person's approval of a revision.
func NewWithdrawal(tx *store.Tx, rev Revision, by string) Withdrawal {
	return Withdrawal{Revision: rev.ID, Path: rev.Path, Hash: rev.Hash, Files: rev.hashAssets(), By: by, Time: tx.Now().UTC()}
}

func (r Revision) hashAssets() disk.Hash {
	if len(r.Assets) == 0 {
		return ""
	}
	var list []byte
	for _, a := range slices.SortedFunc(slices.Values(r.Assets), func(a, b Asset) int { return strings.Compare(a.Path, b.Path) }) {
		list = append(list, a.Path+"\x00"+string(a.Hash)+"\x00"...)
	}
	return disk.Sum(list)
}

// Covers reports whether a revision shows the very thing that the withdrawal is about.
func (w Withdrawal) Covers(rev Revision) bool {
	return rev.Hash == w.Hash && rev.Path == w.Path && rev.hashAssets() == w.Files
}

// Voids reports whether a release, which may be nil, rests on the approval that is withdrawn.
func (w Withdrawal) Voids(tx *store.Tx, r *Release) bool {
	return r != nil && r.Basis == Reviewed && slices.Contains(r.By, w.By) && w.Covers(GetRevision(tx, r.Revision))
}

// LastApproval returns the ground of the last revision to be released, as a release.
func (l Live) LastApproval() *Release {
	return &Release{Revision: l.Approved, Basis: l.Basis, By: l.By}
}

// Grounds returns every release on which the page is live, or could go live with no new review.
func (l Live) Grounds() []*Release {
	all := append(l.Releases(), l.LastApproval())
	for _, r := range l.Before {
		all = append(all, &r)
	}
	for _, r := range l.Except {
		all = append(all, &r)
	}
	return all
}

// IsApprovalBy reports whether the verdict is a person's approval of the words, and is not withdrawn.
func (v Verdict) IsApprovalBy(person string) bool {
	return v.Actor == person && !v.Rejected && !v.TakeDown && v.Withdrawn == ""
}

// IsApprovedBy reports whether a person has an approval of the revision that is not withdrawn.
func (r Revision) IsApprovedBy(person string) bool {
	return slices.ContainsFunc(r.Verdicts, func(v Verdict) bool { return v.IsApprovalBy(person) })
}

// Withdrawer returns one of some people who has withdrawn their approval and not given it again, or "".
func (r Revision) Withdrawer(people []string) string {
	for _, v := range r.Verdicts {
		if v.Withdrawn != "" && slices.Contains(people, v.Actor) && !r.IsApprovedBy(v.Actor) {
			return v.Actor
		}
	}
	return ""
}

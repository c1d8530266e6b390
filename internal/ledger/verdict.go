package ledger

import (
	"slices"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
)

// A Verdict is a person's end of a human step on a revision.
type Verdict struct {
	Instance engine.InstanceID `json:"instance"` // the root
	Step     string            `json:"step"`     // the model's name and the node's id
	Actor    string            `json:"actor"`
	Time     time.Time         `json:"time"`
	TakeDown bool              `json:"takeDown,omitempty"` // it is on taking the page down, not on its words
	Rejected bool              `json:"rejected,omitempty"`
	// ToTranslator is set for a rejection that went to the translator, and not to the author.
	ToTranslator bool `json:"toTranslator,omitempty"`
	// ByStranger is set where a set's step asked several regions' approvers, and the actor is not this page's.
	ByStranger bool `json:"byStranger,omitempty"`
	// ForRegion is set if the actor spoke for the page's own region.
	ForRegion  bool          `json:"forRegion,omitempty"`
	Comment    string        `json:"comment,omitempty"`
	Waited     time.Duration `json:"waited"` // since its item opened
	Overridden []string      `json:"overridden,omitempty"`
	Quote      string        `json:"quote,omitempty"` // the segment that the comment is about
	// Passed has the level of each finding that an approval went past, by its fingerprint.
	Passed    map[string]desk.Level `json:"passed,omitempty"`
	Withdrawn string                `json:"withdrawn,omitempty"` // why the actor took the approval back
	// Group is the change that was decided, if other pages may have had it too.
	Group string `json:"group,omitempty"`
}

// Rejection returns the last rejection of the revision that stands, and
// whether one does. Only a later approval at the same step, or by the same
// person, lifts one: an author who acknowledges a rejection does not.
func (r Revision) Rejection() (Verdict, bool) {
	for i, v := range slices.Backward(r.Verdicts) {
		lifts := func(later Verdict) bool {
			return !later.Rejected && !later.TakeDown && later.Withdrawn == "" && (later.Step == v.Step || later.Actor == v.Actor && later.Instance != v.Instance)
		}
		if v.Rejected && !v.TakeDown && !slices.ContainsFunc(r.Verdicts[i+1:], lifts) {
			return v, true
		}
	}
	return Verdict{}, false
}

// Approvers returns who, in an instance and since its last rejection, agreed
// to the revision's words or else to its take-down.
func (r Revision) Approvers(instance engine.InstanceID, takeDown bool) (people []string) {
	for _, v := range r.Verdicts {
		switch {
		case v.Instance != instance || v.TakeDown != takeDown || v.Withdrawn != "":
		case v.Rejected:
			people = nil
		case !slices.Contains(people, v.Actor):
			people = append(people, v.Actor)
		}
	}
	return people
}

// Rejections is how often a page has been turned down. Only package inbox writes it.
type Rejections struct {
	Count int        `json:"count"`
	Last  RevisionID `json:"last,omitempty"`
}

const rejections store.Table[Rejections] = "ledger.rejections"

// GetRejections returns a page's rejections. Last is 0 if a later revision has been approved.
func GetRejections(tx *store.Tx, l Live) Rejections {
	r, _ := rejections.Get(tx, store.ID(l.Page))
	if r.Last < l.Approved {
		r.Last = 0
	}
	return r
}

// AddRejection counts the rejection of a revision.
func AddRejection(tx *store.Tx, rev Revision) {
	r, _ := rejections.Get(tx, store.ID(rev.Page))
	rejections.Put(tx, store.ID(rev.Page), Rejections{r.Count + 1, rev.ID})
}

package ledger

import (
	"math/rand/v2"
	"testing"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/sys/disk"
)

func TestSavesAtOneAddressArePassedInOneStep(t *testing.T) {
	inStore(t, func(tx *store.Tx) {
		var head Revision
		var since []RevisionID
		for _, path := range []string{"/a", "/a", "/b", "/b", "/b"} {
			head = Revision{Path: path, Previous: head.ID}
			PutRevision(tx, &head)
			since = append(since, head.HereSince)
		}
		wantList(t, "here since", since, "0 1 0 3 3")
		wantList(t, "the predecessor, before and after an approval at /b", []RevisionID{Predecessor(tx, head, 1).ID, Predecessor(tx, head, 4).ID}, "2 0")
	})
}

// A page is saved, moved and given donors at random. A revision of the first release has no HereSince.
func TestTheStepChangesNoPredecessor(t *testing.T) {
	inStore(t, func(tx *store.Tx) {
		random := rand.New(rand.NewPCG(1, 2))
		donor := Revision{Path: "/donor"}
		PutRevision(tx, &donor)
		head := Revision{Path: "/a"}
		for range 150 {
			head = Revision{Path: head.Path, Previous: head.ID, Hash: []disk.Hash{"x", "y"}[random.IntN(2)]}
			switch random.IntN(8) {
			case 0:
				head.Path = []string{"/a", "/b"}[random.IntN(2)]
			case 1:
				head.Donor = donor.ID
			}
			PutRevision(tx, &head)
			stepless := head
			stepless.HereSince = 0
			for approved := range head.ID + 1 {
				if got, want := Predecessor(tx, head, approved).ID, Predecessor(tx, stepless, approved).ID; got != want {
					t.Fatalf("revision %d, with %d approved, has the predecessor %d, want %d", head.ID, approved, got, want)
				}
			}
		}
	})
}

package ledger

import (
	"iter"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/sys/git"
)

// Pulled is what commits have done to a copy, from when they are pulled until a plan
// merges them into the page. Meanwhile the copy's file stays as it was.
type Pulled struct {
	Path    string         `json:"path"`
	Base    []byte         `json:"base"` // what the first commit edited; nil if it added the file
	Commits []PulledCommit `json:"commits"`
	// Fault is why the last commit cannot be read. It then waits for the one that mends it.
	Fault string `json:"fault,omitempty"`
}

// A PulledCommit is one version of a copy in the repository.
type PulledCommit struct {
	git.Commit
	Data   []byte `json:"data"`
	Master []byte `json:"master,omitempty"` // in the same commit
	// MasterBefore is set if the commit was also the last to change the master, to what that was before.
	MasterBefore []byte `json:"masterBefore,omitempty"`
	// Rewound is set if the version came with a rewritten branch, so that nobody need have saved it.
	Rewound bool `json:"rewound,omitempty"`
}

const pulled store.Table[Pulled] = "ledger.pulled"

// GetPulled returns the commits that wait at a path. They are none if its Path is empty.
func GetPulled(tx *store.Tx, path string) Pulled {
	p, _ := pulled.Get(tx, store.Name(path))
	return p
}

// PutPulled sets the commits that wait at a path.
func PutPulled(tx *store.Tx, p Pulled) {
	if len(p.Commits) == 0 {
		pulled.Delete(tx, store.Name(p.Path))
		return
	}
	pulled.Put(tx, store.Name(p.Path), p)
}

// AllPulled yields the commits that wait, by copy.
func AllPulled(tx *store.Tx) iter.Seq[Pulled] { return pulled.Scan(tx, nil) }

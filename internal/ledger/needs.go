package ledger

import "github.com/signoff/signoff/engine/store"

// A Need is another page that must be live before a release, or go live with it, since one links to the other.
type Need struct {
	Path  string     `json:"path"`
	Since RevisionID `json:"since,omitempty"` // the oldest revision that will do; 0 for any
	Line  int        `json:"line,omitempty"`  // of the link, in the page that waits
	Back  bool       `json:"back,omitempty"`  // the link is in the other page
	Fatal bool       `json:"fatal,omitempty"` // without it the site's build fails
	Above bool       `json:"above,omitempty"` // it is no link's page, but the AEM page above
}

// IsMetBy reports whether a release is the one that is needed. It may be nil.
func (n Need) IsMetBy(r *Release) bool {
	return r != nil && r.Revision != 0 && r.Path == n.Path && r.Revision >= n.Since
}

// IsMet reports whether the page is live as it is needed.
func (n Need) IsMet(tx *store.Tx) bool { return n.IsMetBy(GetLive(tx, LiveAt(tx, n.Path)).Current) }

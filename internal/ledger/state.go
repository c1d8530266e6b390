package ledger

import (
	"encoding/hex"

	"github.com/signoff/signoff/internal/content/msm"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/docview"
)

// StateHash returns the [Revision.State] of an AEM page.
func StateHash(doc *docview.Document) disk.Hash {
	digest := msm.StateOf(doc.Root)
	return disk.Hash(hex.EncodeToString(digest[:]))
}

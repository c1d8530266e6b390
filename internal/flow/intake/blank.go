package intake

import (
	"bytes"
	"fmt"
	"slices"
	"unicode"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
)

// isBlank reports whether a file holds nothing to see: only white space, byte
// order marks, or the zeros that a crash can leave.
func isBlank(data []byte) bool {
	for _, utf16Mark := range []string{"\xff\xfe", "\xfe\xff"} {
		data = bytes.TrimPrefix(data, []byte(utf16Mark))
	}
	return !bytes.ContainsFunc(data, func(r rune) bool { return r != 0 && !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) })
}

// hadContent reports whether the stored bytes with a hash are more than blank.
func (t *turn) hadContent(hash disk.Hash) bool {
	data, err := ledger.GetBytes(t.tx, hash)
	return err != nil || !isBlank(data)
}

// refuseEmptied returns an error for a page that had content and would now be blank.
func (t *turn) refuseEmptied(data []byte) error {
	if t.p.Head == 0 || !isBlank(data) || !t.hadContent(t.head().Hash) {
		return nil
	}
	return fmt.Errorf("%s:1: the page has been emptied, and is held as a likely accident; put its text back or, if it is meant to be empty, write only %s in it",
		t.p.Path[1:], page.FormatOf(t.p.Path).Empty)
}

// refuseEmptiedAsset returns an error for a blank file that would take the place of an asset with content.
func (t *turn) refuseEmptiedAsset(f *file, place assetPlace) error {
	if f.hash == "" || !isBlank(f.data) {
		return nil
	}
	before := pinnedAt(t.head(), place.to)
	for other := range ledger.Wanting(t.tx, place.from) {
		if before != "" {
			break
		}
		before = pinnedAt(ledger.GetRevision(t.tx, other.Head), place.from)
	}
	if before == "" || before == f.hash || !t.hadContent(before) {
		return nil
	}
	return fmt.Errorf("%s has been emptied, and is held as a likely accident; put it back or, if it is meant to go, delete it", f.path[1:])
}

// pinnedAt returns the hash of the asset that a revision has at an address, or "".
func pinnedAt(rev ledger.Revision, address string) disk.Hash {
	i := slices.IndexFunc(rev.Assets, func(a ledger.Asset) bool { return a.Path == address })
	if i < 0 {
		return ""
	}
	return rev.Assets[i].Hash
}

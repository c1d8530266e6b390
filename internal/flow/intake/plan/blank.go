package plan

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
func (pl Planner) hadContent(hash disk.Hash) bool {
	data, err := ledger.GetBytes(pl.Records, hash)
	return err != nil || !isBlank(data)
}

// refuseEmptied returns an error for a page that had content and would now be blank.
func (pl Planner) refuseEmptied(p ledger.Page, data []byte) error {
	if p.Head == 0 || !isBlank(data) || !pl.hadContent(ledger.GetRevision(pl.Records, p.Head).Hash) {
		return nil
	}
	return fmt.Errorf("%s:1: the page has been emptied, and is held as a likely accident; put its text back or, if it is meant to be empty, write only %s in it",
		p.Path[1:], page.FormatOf(p.Path).Empty)
}

// refuseEmptiedAsset returns an error for a blank file that would take the place of an asset with content.
func (pp *pagePlanner) refuseEmptiedAsset(f *File, place assetPlace) error {
	if f.Hash == "" || !isBlank(f.Data) {
		return nil
	}
	before := pinnedAt(pp.head(), place.to)
	for other := range ledger.Wanting(pp.f.Records, place.from) {
		if before != "" {
			break
		}
		before = pinnedAt(pp.f.revision(other.Head), place.from)
	}
	if before == "" || before == f.Hash || !pp.f.hadContent(before) {
		return nil
	}
	return fmt.Errorf("%s has been emptied, and is held as a likely accident; put it back or, if it is meant to go, delete it", f.Path[1:])
}

// pinnedAt returns the hash of the asset that a revision has at an address, or "".
func pinnedAt(rev ledger.Revision, address string) disk.Hash {
	i := slices.IndexFunc(rev.Assets, func(a ledger.Asset) bool { return a.Path == address })
	if i < 0 {
		return ""
	}
	return rev.Assets[i].Hash
}

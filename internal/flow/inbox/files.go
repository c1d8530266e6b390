package inbox

import (
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/review"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
)

// fileRows is [assetRows] with the words of each included file that is new, and the changes to each file of text.
func (cards *Cards) fileRows(tx *store.Tx, rev, earlier ledger.Revision) (rows []desk.Row) {
	for _, row := range assetRows(tx, rev, earlier) {
		rows = append(rows, row)
		before, after := row.Asset.Before, row.Asset.After
		if after == nil || after.Path == rev.Path || after.MediaType != "" || before != nil && before.Hash == after.Hash {
			continue
		}
		if file := cards.readText(tx, after); file != nil && (before != nil || page.Supported(after.Path)) {
			rows = append(rows, review.IncludedRows(file, cards.readText(tx, before), cards.Setup.Settings())...)
		}
	}
	return rows
}

// readText returns a file as a page, or as lines if it is none. It returns nil for no file, and for one that is not short text.
func (cards *Cards) readText(tx *store.Tx, f *desk.AssetFile) *page.Page {
	if f == nil || f.Size > page.MaxShownText {
		return nil
	}
	data, err := ledger.GetBytes(tx, disk.Hash(f.Hash))
	if err != nil || !page.IsShownAsText(data) {
		return nil
	}
	if parsed, err := cards.Copies.Parse(f.Path, data); err == nil {
		return parsed
	}
	return page.Opaque(f.Path[1:], data)
}

// sharedProse returns the files of prose that a copy includes, and that are its master's too.
func (cards *Cards) sharedProse(tx *store.Tx, rev ledger.Revision) (files []*page.Page) {
	settings := cards.Setup.Settings()
	for _, a := range rev.Assets {
		if class := page.FormatOf(a.Path).Class; class != page.Prose && class != page.Nodes {
			continue
		}
		place, family := ledger.Locate(settings, a.Path)
		isShared := slices.ContainsFunc(ledger.GetRevision(tx, rev.Master).Assets, func(theirs ledger.Asset) bool { return theirs.Hash == a.Hash })
		if !isShared && (family == "" || place.Region != "") {
			continue
		}
		if parsed, err := cards.Copies.Page(tx, ledger.Revision{Path: a.Path, Hash: a.Hash}); err == nil {
			files = append(files, parsed)
		}
	}
	return files
}

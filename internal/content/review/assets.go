package review

import (
	"fmt"
	"slices"

	"github.com/signoff/signoff/internal/desk"
)

// AssetRows returns a row for each file that goes live with a page, since a
// change to one is a change to the page.
func AssetRows(files []desk.AssetFile) (rows []desk.Row) {
	for _, file := range files {
		rows = append(rows, assetRow(desk.Asset{After: &file}))
	}
	return rows
}

// CompareAssets is [AssetRows] with the differences from an earlier revision's
// files marked. The files that only the earlier revision has come last.
func CompareAssets(earlier, files []desk.AssetFile) (rows []desk.Row) {
	for _, file := range files {
		rows = append(rows, comparedAssetRow(desk.Asset{Before: findAsset(earlier, file.Path), After: &file}))
	}
	for _, file := range earlier {
		if findAsset(files, file.Path) == nil {
			rows = append(rows, comparedAssetRow(desk.Asset{Before: &file}))
		}
	}
	return rows
}

func findAsset(files []desk.AssetFile, path string) *desk.AssetFile {
	i := slices.IndexFunc(files, func(f desk.AssetFile) bool { return f.Path == path })
	if i < 0 {
		return nil
	}
	return &files[i]
}

func assetRow(asset desk.Asset) desk.Row {
	row := emptyRow(desk.Property, "file", 0)
	row.Asset = &asset
	if asset.After != nil {
		row.Target = desk.Text{{Text: asset.After.Path + " " + assetFacts(*asset.After)}}
	}
	return row
}

func comparedAssetRow(asset desk.Asset) desk.Row {
	row := assetRow(asset)
	before, after := asset.Before, asset.After
	switch {
	case before == nil:
		row.Label = "new file"
		row.TargetDiff = desk.Text{{Text: row.Target.String(), Change: desk.Added}}
	case after == nil:
		row.Label = "removed file"
		row.TargetDiff = desk.Text{{Text: before.Path + " " + assetFacts(*before), Change: desk.Removed}}
	case before.Hash != after.Hash:
		row.Label = "changed file"
		row.TargetDiff = desk.Text{
			{Text: after.Path + " "}, {Text: assetFacts(*before), Change: desk.Removed},
			{Text: " "}, {Text: assetFacts(*after), Change: desk.Added},
		}
	}
	row.Changed = len(row.TargetDiff) > 0
	return row
}

// assetFacts returns a file's size, dimensions and version, in brackets. The
// version tells apart two pictures that are alike in the rest.
func assetFacts(file desk.AssetFile) string {
	facts := byteSize(file.Size)
	if file.Width > 0 {
		facts += fmt.Sprintf(", %d×%d", file.Width, file.Height)
	}
	if file.Broken {
		facts += ", not a readable picture"
	}
	return fmt.Sprintf("(%s, version %.8s)", facts, file.Hash)
}

func byteSize(size int) string {
	switch {
	case size == 1:
		return "1 byte"
	case size < 10_000:
		return fmt.Sprintf("%d bytes", size)
	case size < 1_000_000:
		return fmt.Sprintf("%.1f kB", float64(size)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(size)/1e6)
}

package sidebyside

import (
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"

	"github.com/signoff/signoff/internal/desk"
)

// The limits of one web page, beside [desk.MaxPicture].
const (
	maxEmbedded = 40_000_000  // bytes of all its pictures
	maxPixels   = 100_000_000 // of one picture, since a small file can fill a browser's memory
)

// A PictureSource returns the bytes of the asset with a hash.
type PictureSource func(hash string) ([]byte, error)

// A figure is one version of a picture on the web page.
type figure struct {
	Caption string
	Path    string
	URL     template.URL // empty if the picture is left out
	Omitted string       // why it is
}

// embedPictures returns the figures of each row, by the row's index. Changed
// rows are embedded first, in case not all fit.
func embedPictures(rows []desk.Row, source PictureSource) [][]figure {
	figures := make([][]figure, len(rows))
	e := embedder{source: source, room: maxEmbedded}
	for _, changed := range []bool{true, false} {
		for i, row := range rows {
			if row.Asset != nil && row.Changed == changed {
				figures[i] = e.figures(row)
			}
		}
	}
	return figures
}

type embedder struct {
	source PictureSource
	room   int // in bytes
}

func (e *embedder) figures(row desk.Row) []figure {
	var all []figure
	if row.Changed {
		all = []figure{e.figure("Before", row.Asset.Before), e.figure("After", row.Asset.After)}
	} else {
		all = []figure{e.figure("", row.Asset.After)}
	}
	return slices.DeleteFunc(all, func(f figure) bool { return f == figure{} })
}

// figure returns the zero figure for a file that is absent or is no picture.
func (e *embedder) figure(caption string, file *desk.AssetFile) figure {
	if file == nil || file.MediaType == "" && !file.Broken {
		return figure{}
	}
	f := figure{Caption: caption, Path: file.Path}
	switch {
	case file.Broken:
		f.Omitted = "it cannot be read as a picture"
	case file.Size > desk.MaxPicture:
		f.Omitted = fmt.Sprintf("it is larger than %d MB", desk.MaxPicture/1_000_000)
	case file.MediaType != "image/svg+xml" && int64(file.Width)*int64(file.Height) > maxPixels:
		f.Omitted = fmt.Sprintf("it has more than %d megapixels", maxPixels/1_000_000)
	case file.Size > e.room:
		f.Omitted = fmt.Sprintf("the pictures on this page would exceed %d MB", maxEmbedded/1_000_000)
	}
	if f.Omitted != "" {
		return f
	}
	data, err := e.source(file.Hash)
	if err != nil {
		f.Omitted = err.Error()
		return f
	}
	e.room -= len(data)
	// This is safe only as the source of an img element, where an SVG runs no script and loads nothing.
	f.URL = template.URL("data:" + file.MediaType + ";base64," + base64.StdEncoding.EncodeToString(data))
	return f
}

package desk

import "context"

// Pictures gives the bytes that a [Review] leaves out to stay small.
type Pictures interface {
	// Picture returns the bytes of the [AssetFile] with a hash, up to [MaxPicture] of them.
	Picture(ctx context.Context, hash string) ([]byte, error)
}

// MaxPicture is the size in bytes of the largest picture that a review shows.
const MaxPicture = 10_000_000

// An Asset is a file that goes live with a page, before and after the change under review.
type Asset struct {
	Before *AssetFile `json:"before"` // nil if the file is new, or there is no revision to compare with
	After  *AssetFile `json:"after"`  // nil if the page no longer has it
}

// An AssetFile describes one version of an asset.
type AssetFile struct {
	Path string `json:"path"`
	Hash string `json:"hash"`
	Size int    `json:"size"` // in bytes
	// MediaType is empty unless the content is a picture that a browser can show.
	MediaType string `json:"mediaType,omitempty"`
	// Width and Height are in pixels, and 0 if they are not known.
	Width  int `json:"width,omitempty"`
	Height int `json:"height,omitempty"`
	// Broken is set if the name says that it is a picture, and its header cannot be read.
	Broken bool `json:"broken,omitempty"`
}

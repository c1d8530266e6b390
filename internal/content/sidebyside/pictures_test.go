package sidebyside

import (
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
)

func hashAsBytes(hash string) ([]byte, error) { return []byte(hash), nil }

func TestPicturesAreOnlyDataInImages(t *testing.T) {
	before := &desk.AssetFile{Path: "/a.svg", Hash: "old", MediaType: "image/svg+xml"}
	after := &desk.AssetFile{Path: "/a.svg", Hash: "<script>", MediaType: "image/svg+xml"}
	all, _ := elements(t, desk.Review{Rows: []desk.Row{{Changed: true, Asset: &desk.Asset{Before: before, After: after}}}})
	var got []string
	for _, n := range all {
		if slices.Contains([]string{"img", "svg", "script"}, n.Data) {
			got = append(got, n.Data+" "+n.Attr[0].Val)
		}
	}
	want := []string{"img data:image/svg+xml;base64,b2xk", "img data:image/svg+xml;base64,PHNjcmlwdD4="}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestEmbeddedPicturesAreBounded(t *testing.T) {
	row := func(changed bool, file desk.AssetFile) desk.Row {
		return desk.Row{Changed: changed, Asset: &desk.Asset{After: &file}}
	}
	largest := desk.AssetFile{MediaType: "image/png", Size: desk.MaxPicture}
	rows := []desk.Row{
		row(false, largest),
		row(true, desk.AssetFile{MediaType: "image/png", Size: desk.MaxPicture + 1}),
		row(true, desk.AssetFile{MediaType: "image/png", Width: 30_000, Height: 30_000}),
		row(true, desk.AssetFile{Broken: true}),
		row(true, largest), row(true, largest), row(true, largest), row(true, largest),
	}
	fetched := 0
	e := embedder{room: maxEmbedded, source: func(string) ([]byte, error) {
		fetched++
		return make([]byte, desk.MaxPicture), nil
	}}
	figures := e.embed(rows)
	for i, want := range []string{"40 MB", "10 MB", "megapixels", "cannot be read"} {
		if f := figures[i][0]; f.URL != "" || !strings.Contains(f.Omitted, want) {
			t.Errorf("row %d is omitted because %q, want %q", i, f.Omitted, want)
		}
	}
	if fetched != 4 {
		t.Errorf("fetched %d pictures", fetched)
	}
}

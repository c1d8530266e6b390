package review

import (
	"bytes"
	"errors"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
)

func TestDescribeAsset(t *testing.T) {
	var asPNG, asJPEG, asGIF bytes.Buffer
	picture := image.NewGray(image.Rect(0, 0, 30, 20))
	if err := errors.Join(png.Encode(&asPNG, picture), jpeg.Encode(&asJPEG, picture, nil), gif.Encode(&asGIF, picture, nil)); err != nil {
		t.Fatal(err)
	}
	const asWebP = "RIFF\x16\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00\x10\x00\x00\x00\x1d\x00\x00\x13\x00\x00"
	for _, c := range []struct{ name, data, mediaType, facts string }{
		{"a.png", asPNG.String(), "image/png", "30×20"},
		{"misnamed.png", asJPEG.String(), "image/jpeg", "30×20"},
		{"a.gif", asGIF.String(), "image/gif", "30×20"},
		{"a.webp", asWebP, "image/webp", "30×20"},
		{"a.svg", `<?xml version="1.0" encoding="ISO-8859-1"?><!-- c --><svg width="30px" height="20"/>`, "image/svg+xml", "30×20"},
		{"box.SVG", `<svg width="100%" viewBox="0,0 30 20"/>`, "image/svg+xml", "30×20"},
		{"half.svg", `<svg width="1in" viewBox="0 0 2 1"/>`, "image/svg+xml", "96×48"},
		{"bare.svg", `<svg/>`, "image/svg+xml", "(6 bytes, version"},
		{"page.svg", `<html/>`, "", "not a readable picture"},
		{"cut.png", asPNG.String()[:12], "", "(12 bytes, not a readable picture"},
		{"empty.jpg", "", "", "(0 bytes, not a readable picture"},
		{"terms.pdf", strings.Repeat("x", 12_345), "", "(12.3 kB, version"},
	} {
		file := DescribeAsset(c.name, "hash", strings.NewReader(c.data), int64(len(c.data)))
		if file.MediaType != c.mediaType || !strings.Contains(assetFacts(file), c.facts) {
			t.Errorf("%s is %q %s, want %q with %q", c.name, file.MediaType, assetFacts(file), c.mediaType, c.facts)
		}
	}
}

func TestCompareAssets(t *testing.T) {
	earlier := []desk.AssetFile{{Path: "/gone", Hash: "g"}, {Path: "/kept", Hash: "k"}, {Path: "/swapped", Hash: "1"}}
	now := []desk.AssetFile{{Path: "/kept", Hash: "k"}, {Path: "/new", Hash: "n"}, {Path: "/swapped", Hash: "2"}}
	var got []string
	for _, row := range CompareAssets(earlier, now) {
		if row.Changed {
			got = append(got, row.Label+": "+row.TargetDiff.String())
		}
	}
	want := []string{
		"new file: /new (0 bytes, version n)",
		"changed file: /swapped (0 bytes, version 1) (0 bytes, version 2)",
		"removed file: /gone (0 bytes, version g)",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

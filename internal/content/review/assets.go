package review

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"fmt"
	"image"
	_ "image/gif" // each of these registers its format with image.DecodeConfig
	_ "image/jpeg"
	_ "image/png"
	"io"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	_ "golang.org/x/image/bmp" // as above
	_ "golang.org/x/image/webp"
	"golang.org/x/net/html/charset"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
)

// AssetRows returns a row for each file that goes live with a page, since a
// change to one is a change to the page.
func AssetRows(files []desk.AssetFile) []desk.Row {
	return lists.Map(files, func(file desk.AssetFile) desk.Row { return assetRow(desk.Asset{After: &file}) })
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

// How much of a file is searched for its dimensions. A photograph's metadata comes before them.
const (
	maxRasterHeader = 4 << 20
	maxSVGHeader    = 256 << 10
)

var rasterExtensions = []string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".avif"}

// DescribeAsset returns a file's size and, for a picture, its type and
// dimensions. It reads only the header of content.
func DescribeAsset(name, hash string, content io.Reader, size int64) desk.AssetFile {
	file := desk.AssetFile{Path: name, Hash: hash, Size: int(size)}
	extension := strings.ToLower(path.Ext(name))
	if extension == ".svg" { // a web server, too, knows an SVG only by its name
		header, _ := io.ReadAll(io.LimitReader(content, maxSVGHeader)) // as much as can be read
		return describeSVG(file, header)
	}
	header := bufio.NewReader(io.LimitReader(content, maxRasterHeader))
	start, _ := header.Peek(len("size" + "ftypavi"))
	isAVIF := len(start) > 4 && string(start[4:]) == "ftypavi"
	config, format, err := image.DecodeConfig(header)
	switch {
	case err == nil:
		file.MediaType, file.Width, file.Height = "image/"+format, config.Width, config.Height
	case isAVIF:
		file.MediaType = "image/avif"
	default:
		file.Broken = slices.Contains(rasterExtensions, extension)
	}
	return file
}

func describeSVG(file desk.AssetFile, header []byte) desk.AssetFile {
	root := rootElement(header)
	if root.Name.Local != "svg" {
		file.Broken = true
		return file
	}
	attributes := map[string]string{}
	for _, a := range root.Attr {
		attributes[a.Name.Local] = a.Value
	}
	width, height := pixels(attributes["width"]), pixels(attributes["height"])
	boxWidth, boxHeight := viewBoxSize(attributes["viewBox"])
	switch {
	case width > 0 && height > 0, boxWidth == 0, boxHeight == 0:
	case width > 0:
		height = width * boxHeight / boxWidth
	case height > 0:
		width = height * boxWidth / boxHeight
	default:
		width, height = boxWidth, boxHeight
	}
	file.MediaType = "image/svg+xml"
	if min(width, height) > 0 && max(width, height) < math.MaxInt32 {
		file.Width, file.Height = max(int(math.Round(width)), 1), max(int(math.Round(height)), 1)
	}
	return file
}

// rootElement returns the first element of an XML document, or the zero one.
func rootElement(document []byte) xml.StartElement {
	decoder := xml.NewDecoder(bytes.NewReader(document))
	decoder.Strict = false // drawing programs declare entities of their own
	decoder.CharsetReader = charset.NewReaderLabel
	for {
		token, err := decoder.Token()
		root, found := token.(xml.StartElement)
		if found || err != nil {
			return root
		}
	}
}

var pixelsPerUnit = map[string]float64{"": 1, "px": 1, "pt": 96.0 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}

// pixels converts an SVG length. It returns 0 for one that depends on where the picture is used.
func pixels(length string) float64 {
	length = strings.ToLower(strings.TrimSpace(length))
	digits := strings.TrimRightFunc(length, unicode.IsLetter)
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil || number <= 0 {
		return 0
	}
	return number * pixelsPerUnit[length[len(digits):]]
}

func viewBoxSize(viewBox string) (width, height float64) {
	numbers := strings.Fields(strings.ReplaceAll(viewBox, ",", " "))
	if len(numbers) != 4 {
		return 0, 0
	}
	return pixels(numbers[2]), pixels(numbers[3])
}

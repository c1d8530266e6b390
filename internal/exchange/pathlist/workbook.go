package pathlist

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"
	"golang.org/x/sync/errgroup"
)

func damaged(cause error) error {
	return fmt.Errorf("it is not a workbook, or is damaged (%.120q); save it again as .xlsx or CSV", cause.Error())
}

// readWorkbook returns the sheets that a person can see.
func readWorkbook(data []byte) ([]sheet, error) {
	archive, err := openArchive(data)
	if err != nil {
		return nil, err
	}
	var found parts
	var inspecting errgroup.Group
	inspecting.Go(func() (err error) { found, err = inspect(archive); return err })
	sheets, err := readSheets(data)
	if err = cmp.Or(inspecting.Wait(), err); err != nil {
		return nil, err
	}
	for _, s := range sheets {
		found.addLinks(s)
	}
	return sheets, nil
}

// openArchive refuses a workbook that unpacks to too much.
func openArchive(data []byte) (*zip.Reader, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, damaged(err)
	}
	// archive/zip fails a part that is longer than it declares.
	room := uint64(maxUnpacked)
	for _, f := range archive.File {
		if f.UncompressedSize64 > room {
			return nil, fmt.Errorf("it unpacks to over %d MiB; copy the paths to a new workbook, or save them as CSV", maxUnpacked>>20)
		}
		room -= f.UncompressedSize64
	}
	return archive, nil
}

func readSheets(data []byte) (sheets []sheet, err error) {
	defer func() {
		if p := recover(); p != nil { // excelize trusts some of a file's numbers
			sheets, err = nil, damaged(fmt.Errorf("%v", p))
		}
	}()
	// With these limits equal, nothing is unpacked to the disk.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxUnpacked})
	if err != nil {
		return nil, damaged(err)
	}
	defer book.Close()
	if book.SheetCount == 0 {
		return nil, damaged(errors.New("it has no sheet"))
	}
	var size sizeCounter
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		s, err := readSheet(book, name, &size)
		if err != nil {
			return nil, err
		}
		sheets = append(sheets, s)
	}
	return sheets, nil
}

func readSheet(book *excelize.File, name string, size *sizeCounter) (sheet, error) {
	s := sheet{name: name}
	rows, err := book.Rows(name)
	if err != nil {
		return s, damaged(err)
	}
	defer rows.Close()
	for number := 1; rows.Next(); number++ {
		l := line{number: number, hidden: rows.GetRowOpts().Hidden}
		values, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return s, damaged(err)
		}
		if values == nil {
			values = []string{""} // so that a sheet of gaps counts against the limit too
		}
		if err := size.add(&s, l, values); err != nil {
			return s, err
		}
	}
	if err := rows.Error(); err != nil {
		return s, damaged(err)
	}
	return s, nil
}

// parts is what one pass over a workbook's XML finds. excelize stops silently at
// a fault in a sheet, which would shorten the list, and searches all of a
// sheet's links for each cell, so both are done here.
type parts struct {
	sheets  map[string]string    // a sheet's name to its relationship
	targets map[[2]string]string // a part's file name and a relationship to its target
	links   map[[2]string]link   // by a part's file name and a cell
}

type link struct{ relationship, target string }

func inspect(archive *zip.Reader) (parts, error) {
	p := parts{map[string]string{}, map[[2]string]string{}, map[[2]string]link{}}
	for _, f := range archive.File {
		if ext := path.Ext(f.Name); strings.HasPrefix(f.Name, "xl") && (ext == ".xml" || ext == ".rels") {
			if err := p.read(f); err != nil {
				return p, damaged(fmt.Errorf("%s: %w", f.Name, err))
			}
		}
	}
	return p, nil
}

func (p parts) read(f *zip.File) error {
	r, err := f.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	name, at, d := strings.TrimSuffix(path.Base(f.Name), ".rels"), "", xml.NewDecoder(r)
	for {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		e, _ := token.(xml.StartElement)
		switch e.Name.Local {
		case "sheet":
			p.sheets[attribute(e, "name")] = attribute(e, "id")
		case "Relationship":
			p.targets[[2]string{name, attribute(e, "Id")}] = attribute(e, "Target")
		case "hyperlink":
			first, _, _ := strings.Cut(attribute(e, "ref"), ":")
			p.links[[2]string{name, first}] = link{relationship: attribute(e, "id")}
		case "c":
			at = attribute(e, "r")
		case "f":
			var formula string
			if err := d.DecodeElement(&formula, &e); err != nil {
				return err
			}
			if rest, ok := strings.CutPrefix(strings.TrimPrefix(formula, "="), `HYPERLINK("`); ok {
				if target, rest, _ := strings.Cut(rest, `"`); !strings.HasPrefix(strings.TrimSpace(rest), "&") {
					p.links[[2]string{name, at}] = link{target: target}
				}
			}
		}
	}
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (p parts) addLinks(s sheet) {
	part := path.Base(p.targets[[2]string{"workbook.xml", p.sheets[s.name]}])
	for _, l := range s.lines {
		for i, c := range l.cells {
			at, _ := excelize.CoordinatesToCellName(c.column, l.number)
			found := p.links[[2]string{part, at}]
			target := cmp.Or(found.target, p.targets[[2]string{part, found.relationship}])
			if plain, err := url.PathUnescape(target); err == nil && !strings.Contains(target, "://") {
				target = plain
			}
			l.cells[i].link = target
		}
	}
}

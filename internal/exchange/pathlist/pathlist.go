// Package pathlist reads a list of paths from lines of text, CSV or an .xlsx
// workbook, as people save them. It knows no site and reads no disk.
package pathlist

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

// The limits of a list.
const (
	maxSize     = 16 << 20 // bytes of the file
	maxUnpacked = 64 << 20 // bytes of a workbook's parts
	maxRows     = 100_000  // that are not blank, over all sheets
	maxCells    = 2_000_000
)

// A Row is one entry of a list.
type Row struct {
	Row   int    // as a spreadsheet numbers it, from 1
	Sheet string // "" outside a workbook
	// Path starts with a slash if the row holds a path, which may still name
	// nothing, or hold "..". Otherwise it is text from the row.
	Path string
}

// Read returns the rows in order, without blank rows, titles and headers. name
// is for messages. looksLikePage gets a path with a leading slash, and helps to
// find the column: it should accept what the site has, or could have.
func Read(name string, r io.Reader, looksLikePage func(path string) bool) ([]Row, error) {
	rows, err := read(name, r, pathTest(looksLikePage))
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", name, err)
	}
	return rows, nil
}

func read(name string, r io.Reader, j pathTest) ([]Row, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxSize+1))
	if err != nil {
		return nil, err
	}
	var sheets []sheet
	switch {
	case len(data) > maxSize:
		err = fmt.Errorf("it is over %d MiB; split the list", maxSize>>20)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		err = errors.New("it is an old .xls workbook, or has a password; save it as .xlsx without one, or as CSV")
	case bytes.HasPrefix(data, []byte("PK\x03\x04")), strings.EqualFold(path.Ext(name), ".xlsx"):
		sheets, err = readWorkbook(data)
	default:
		sheets, err = readText(data, j)
	}
	if err != nil {
		return nil, err
	}
	var rows []Row
	for _, s := range sheets {
		found, err := s.paths(j)
		if err != nil {
			return nil, err
		}
		rows = append(rows, found...)
	}
	if len(rows) > 0 {
		return rows, nil
	}
	if i := slices.IndexFunc(sheets, func(s sheet) bool { return len(s.lines) > 0 }); i >= 0 {
		last := sheets[i].lines[len(sheets[i].lines)-1]
		return nil, fmt.Errorf("it holds no path (%s has %.60q); write one a row, such as /content/fr/sale.md", sheets[i].at(last), last.cells[0].text)
	}
	return nil, errors.New("it is empty; write one path a row, such as /content/fr/sale.md")
}

// A sheet is a table without its blank rows and cells.
type sheet struct {
	name  string
	lines []line
}

type line struct {
	number int
	hidden bool
	cells  []cell
}

type cell struct {
	column     int // from 1
	text, link string
}

func (l line) cell(column int) (cell, bool) {
	if i := slices.IndexFunc(l.cells, func(c cell) bool { return c.column == column }); i >= 0 {
		return l.cells[i], true
	}
	return cell{}, false
}

func (s sheet) at(l line) string {
	if s.name == "" {
		return fmt.Sprintf("row %d", l.number)
	}
	return fmt.Sprintf("row %d of sheet %q", l.number, s.name)
}

// A sizeCounter counts what a file has brought so far against the limits.
type sizeCounter struct{ rows, cells int }

func (t *sizeCounter) add(s *sheet, l line, values []string) error {
	for i, value := range values {
		if text := trimPasted(value); text != "" {
			l.cells = append(l.cells, cell{column: i + 1, text: text})
		}
	}
	if len(l.cells) > 0 {
		s.lines = append(s.lines, l)
		t.rows++
	}
	t.cells += len(values)
	if t.rows > maxRows || t.cells > maxCells {
		return fmt.Errorf("it has over %d rows or %d cells; split the list, or remove the other columns", maxRows, maxCells)
	}
	return nil
}

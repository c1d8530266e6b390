package pathlist

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/xuri/excelize/v2"
)

var errDamaged = errors.New("it is not a workbook, or is damaged")

func damaged(cause error) error {
	return fmt.Errorf("%w (%.120q); save it again as .xlsx or CSV", errDamaged, cause.Error())
}

// readWorkbook returns the sheets that a person can see.
func readWorkbook(data []byte) (sheets []sheet, err error) {
	parts, err := inspect(data)
	if err != nil {
		return nil, err
	}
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
		parts.addLinks(s)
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

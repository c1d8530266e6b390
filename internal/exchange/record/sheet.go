package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"slices"

	"github.com/signoff/signoff/internal/sys/disk"
)

// A Sheet is one region's file, for changing some of its entries. It decodes only those that
// are asked for, since one approval must not cost as much as reading all that a region has approved.
type Sheet struct {
	region    string
	lines     map[string]line // the newest about each page
	order     []string        // the pages, mostly sorted
	isChanged bool
}

type line struct {
	text   []byte
	number int
}

// conflictMarks start the lines that git adds where it did not keep both sides by itself.
var conflictMarks = []string{"<<<<<<<", "|||||||", "=======", ">>>>>>>"}

// linesOf yields the lines of a file that should be entries.
func linesOf(data []byte) iter.Seq[line] {
	return func(yield func(line) bool) {
		number := 0
		for text := range bytes.Lines(bytes.TrimPrefix(data, []byte("\ufeff"))) {
			number++
			text = bytes.TrimSpace(text)
			isMark := func(mark string) bool { return bytes.HasPrefix(text, []byte(mark)) }
			if len(text) > 0 && !slices.ContainsFunc(conflictMarks, isMark) && !yield(line{text, number}) {
				return
			}
		}
	}
}

func (l line) decode(region string) (Entry, error) {
	e := Entry{Region: region}
	if err := json.Unmarshal(l.text, &e); err != nil || !e.hasCleanPaths() {
		return e, fmt.Errorf("%s:%d: this is not a line that signoff wrote; take the file from git again, or delete the line", File(region)[1:], l.number)
	}
	return e, nil
}

// page returns the page that a line is about. That is its first field, if signoff wrote it.
func (l line) page(region string) (string, error) {
	rest, isFirst := bytes.CutPrefix(l.text, []byte(`{"page":"`))
	if name, _, isClosed := bytes.Cut(rest, []byte(`"`)); isFirst && isClosed && !bytes.Contains(name, []byte(`\`)) {
		return string(name), nil
	}
	e, err := l.decode(region)
	return e.Page, err
}

// ReadSheet returns a region's file, which is empty if there is none.
func ReadSheet(folder *disk.Folder, region string) (*Sheet, error) {
	data, _, err := folder.Read(File(region), maxFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return newSheet(region, data)
}

func newSheet(region string, data []byte) (*Sheet, error) {
	s := &Sheet{region: region, lines: make(map[string]line, bytes.Count(data, []byte("\n"))/2)}
	for l := range linesOf(data) {
		page, err := l.page(region)
		if err != nil {
			return nil, err
		}
		if first, isRepeated := s.lines[page]; isRepeated {
			if l, err = newer(region, first, l); err != nil {
				return nil, err
			}
		}
		s.put(page, l)
	}
	return s, nil
}

// newer returns the one that counts of two lines about a page.
func newer(region string, first, second line) (line, error) {
	was, err := first.decode(region)
	if err != nil {
		return first, err
	}
	now, err := second.decode(region)
	if !now.overrides(was) {
		return first, err
	}
	return second, err
}

func (s *Sheet) put(page string, l line) {
	s.lines[page] = l
	if len(s.lines) > len(s.order) {
		s.order = append(s.order, page)
	}
}

// Pages returns the addresses that have an entry.
func (s *Sheet) Pages() []string { return slices.Clone(s.order) }

// Get returns the entry for an address, and whether there is one.
func (s *Sheet) Get(page string) (Entry, bool, error) {
	l, listed := s.lines[page]
	if !listed {
		return Entry{}, false, nil
	}
	e, err := l.decode(s.region)
	return e, true, err
}

// Set adds an entry, or replaces the one for its address.
func (s *Sheet) Set(e Entry) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(e); err != nil {
		return err
	}
	s.put(e.Page, line{text: bytes.TrimSpace(text.Bytes())})
	s.isChanged = true
	return nil
}

// IsChanged reports whether an entry has been set.
func (s *Sheet) IsChanged() bool { return s.isChanged }

// format returns the file. An empty line follows each entry, so that even a merge
// that knows nothing of .gitattributes takes changes to neighbouring pages.
func (s *Sheet) format() []byte {
	slices.Sort(s.order)
	texts := make([][]byte, len(s.order)+1)
	for i, page := range s.order {
		texts[i] = s.lines[page].text
	}
	return bytes.Join(texts, []byte("\n\n"))
}

package pathlist

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	separators = "\t;,|"
	// none stands for the separator of plain lines: no text holds it.
	none = '\x1f'
)

func readText(data []byte, j pathTest) ([]sheet, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x1a", "").Replace(string(data))
	if err != nil || strings.ContainsRune(text, 0) {
		return nil, errors.New(`it is not text in UTF-8; save the list as "CSV UTF-8" or as .xlsx`)
	}
	s, err := split(text, separator(text, j))
	return []sheet{s}, err
}

// separator is the one that leaves the most convincing paths in the first
// lines, since a title has none, and a file's name may hold a comma.
func separator(text string, j pathTest) rune {
	var sample []string
	for l := range strings.Lines(text) {
		if strings.Trim(l, separators+" \n") != "" {
			sample = append(sample, l[:min(len(l), 16<<10)])
		}
		if len(sample) == 200 {
			break
		}
	}
	best, most := rune(none), 0
	for _, sep := range separators + string(none) {
		score, occurs := 0, sep == none
		for _, l := range sample {
			r := reader(l, sep)
			r.LazyQuotes = true
			values, _ := r.Read()
			top := 0
			for _, value := range values {
				top = max(top, j.score(trimPasted(value)))
			}
			score += top
			occurs = occurs || len(values) > 1
		}
		if occurs && score > most {
			best, most = sep, score
		}
	}
	return best
}

func (j pathTest) score(text string) (score int) {
	p := j.path(text)
	if p == "" {
		return 0
	}
	for _, sign := range []bool{true, j(p), hasExtension(p), strings.ContainsAny(text, `/\`)} {
		if sign {
			score += 2
		}
	}
	if strings.ContainsAny(text, separators) {
		score--
	}
	return score
}

func reader(text string, sep rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = sep, -1, sep != '\t'
	return r
}

func split(text string, sep rune) (s sheet, err error) {
	r := reader(text, sep)
	r.LazyQuotes = true
	var size sizeCounter
	for folded := 0; ; { // line breaks inside cells, which start no row
		from := r.InputOffset()
		values, err := r.Read()
		if errors.Is(err, io.EOF) {
			return s, nil
		}
		if err != nil {
			return s, err
		}
		l := line{}
		l.number, _ = r.FieldPos(0)
		l.number -= folded
		if slices.ContainsFunc(values, func(v string) bool { return strings.Contains(v, "\n") }) {
			// Read leniently, a stray quote would swallow the rows below it.
			if _, err := reader(text[from:r.InputOffset()], sep).Read(); errors.Is(err, csv.ErrQuote) {
				return s, fmt.Errorf("%s opens a quote that it does not close; close or remove it", s.at(l))
			}
			folded += strings.Count(strings.Join(values, ""), "\n")
		}
		if isComment(values) {
			continue
		}
		if err := size.add(&s, l, values); err != nil {
			return s, err
		}
	}
}

// isComment knows "# a remark" and a path put out of use, but not "#" as the
// header of a column of numbers, nor a spreadsheet's #N/A.
func isComment(values []string) bool {
	return strings.HasPrefix(values[0], "# ") || strings.HasPrefix(values[0], "#/") || strings.HasPrefix(values[0], "sep=")
}

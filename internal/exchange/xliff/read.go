package xliff

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// Read reads an XLIFF 1.2 or 2.0 document. An error is one line that starts
// with name and, where there is one, the line at fault.
func Read(name string, r io.Reader) ([]File, error) {
	src, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(src) > MaxSize {
		return nil, fmt.Errorf("%s: the file is larger than the limit of %d MiB; split it", name, MaxSize>>20)
	}
	files, err := readDocument(src)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", name, err)
	}
	return files, nil
}

func readDocument(src []byte) ([]File, error) {
	root, err := parseTree(src)
	if err != nil {
		return nil, err
	}
	if root.name != "xliff" {
		return nil, fault(root.line, "the document is <%s>, not <xliff>; export it as XLIFF 1.2 or 2.0", root.name)
	}
	unitName, readUnit := "trans-unit", readUnit12
	switch version := root.attr("version"); {
	case strings.HasPrefix(version, "2."):
		unitName, readUnit = "unit", readUnit20
	case !strings.HasPrefix(version, "1."):
		return nil, fault(root.line, "the XLIFF version is %q; export it as 1.2 or 2.0", version)
	}
	var files []File
	for _, f := range root.all("file") {
		file := File{
			Original: cmp.Or(f.attr("original"), f.attr("id")),
			Source:   cmp.Or(f.attr("source-language"), root.attr("srcLang")),
			Target:   cmp.Or(f.attr("target-language"), root.attr("trgLang")),
		}
		for _, u := range f.all(unitName, "body", "group") {
			if u.attr("id") == "" {
				return nil, fault(u.line, "this unit has no id; keep the ids of the file that was sent")
			}
			file.Units = append(file.Units, readUnit(u).unit(u))
		}
		files = append(files, file)
	}
	if files == nil {
		return nil, fault(root.line, "the document has no <file>; export it again")
	}
	return files, nil
}

// pair is a unit's two sides, with the tool's own ids.
type pair struct {
	source, target side
	done           bool // the state says so
}

func (p pair) unit(n *node) Unit {
	numbers := map[string]int{}
	u := Unit{ID: n.attr("id"), Source: p.source.render(numbers)}
	if target := p.target.render(numbers); !p.target.partial && (p.done || !sameWords(target, u.Source)) {
		u.Target = target
	}
	var notes []string
	for _, note := range n.all("note", "notes") {
		notes = append(notes, strings.TrimSpace(note.content()))
	}
	u.Note = strings.Join(notes, "\n")
	return u
}

func sameWords(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }

var doneStates = []string{"translated", "reviewed", "signed-off", "final"}

func readUnit12(u *node) pair {
	target := u.firstNonBlank("target")
	p := pair{done: u.attr("approved") == "yes" || slices.Contains(doneStates, target.attr("state"))}
	p.source.add(u.firstNonBlank("source"))
	p.target.add(target)
	return p
}

func readUnit20(u *node) pair {
	natives := map[string]string{}
	for _, data := range u.all("data", "originalData") {
		natives[data.attr("id")] = data.content()
	}
	p := pair{source: side{natives: natives}, target: side{natives: natives}, done: true}
	type placed struct {
		order int
		*node
	}
	var targets []placed
	for _, part := range u.children {
		if part.name != "segment" && part.name != "ignorable" {
			continue
		}
		source, target := &node{}, part.firstNonBlank("target")
		for _, source = range part.all("source") {
			p.source.add(source)
		}
		switch {
		case part.name == "segment" && !source.blank():
			p.done = p.done && slices.Contains(doneStates, part.attr("state"))
			p.target.partial = p.target.partial || target.blank()
		case target.blank():
			// The space between sentences is the source's, unless a target drops it.
			target = source
			if own := part.all("target"); len(own) > 0 {
				target = own[0]
			}
		}
		order, _ := strconv.Atoi(target.attr("order"))
		targets = append(targets, placed{cmp.Or(order, len(targets)+1), target})
	}
	slices.SortStableFunc(targets, func(a, b placed) int { return cmp.Compare(a.order, b.order) })
	for _, t := range targets {
		p.target.add(t.node)
	}
	return p
}

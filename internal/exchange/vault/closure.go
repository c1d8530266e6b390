package vault

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// A Tree is the files that references are looked for in.
type Tree struct {
	Read   func(path string) ([]byte, error)
	Exists func(path string) bool // it is a file, not a folder
	// Roots are the folders that are served as "/", in the order in which they
	// are tried, such as /content/en, /content and /static. The site's own comes last.
	Roots []string
}

// A Broken reference leads to no file. With a Cause instead of a Target, it is a
// page that cannot be read, whose references may be missing.
type Broken struct {
	File   string
	Line   int
	Target string // as it is written
	Cause  string
}

// Closure returns the start files and every file that they refer to, directly or
// not, sorted. Addresses on other sites are left alone, as are those that a
// template computes.
func Closure(start []string, tree Tree) (paths []string, broken []Broken, err error) {
	seen, queue := map[string]bool{}, []string{}
	visit := func(p string) {
		if !seen[p] {
			seen[p] = true
			queue = append(queue, p)
		}
	}
	r := resolver{tree: tree, known: map[string]bool{}}
	for _, p := range start {
		p = path.Join("/", p)
		if !r.exists(p) {
			return nil, nil, fmt.Errorf("%q is not a file of the site's content", p)
		}
		visit(p)
	}
	for i := 0; i < len(queue); i++ {
		file := queue[i]
		if !mayRefer(file) {
			continue
		}
		src, err := tree.Read(file)
		if err != nil {
			return nil, nil, err
		}
		found, fault := mentions(file, src)
		if fault != nil {
			broken = append(broken, Broken{File: file, Line: fault.Line, Cause: fault.Message})
		}
		for _, m := range found {
			if target, local := r.resolve(file, m); target != "" {
				visit(target)
			} else if local {
				broken = append(broken, Broken{File: file, Line: m.line, Target: m.text})
			}
		}
	}
	slices.SortFunc(broken, func(a, b Broken) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(a.Target, b.Target))
	})
	return slices.Sorted(maps.Keys(seen)), slices.Compact(broken), nil
}

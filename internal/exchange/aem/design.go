package aem

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
)

// designForm returns the jcr:content of a design model, or nil.
func (e *element) designForm() *element {
	if content := e.child("content"); content.child("flow") != nil {
		return content
	}
	return nil
}

// A layout numbers a flow's steps as AEM does when it makes the runtime form:
// depth first, with a split, then its join, then its branches.
type layout struct {
	*graph
	r   *reader
	ids map[string]string // by path in the flow
}

func (r *reader) design(content *element) (*graph, error) {
	l := layout{&graph{head: content, props: content}, r, map[string]string{}}
	flow := content.child("flow")
	start := l.add(step{kind: "START", title: "Start", line: flow.line})
	last := l.sequence(flow, "", link{from: start, line: flow.line})
	l.connect(last, l.add(step{kind: "END", title: "End", line: flow.line}))
	for i, s := range l.steps {
		if target := s.meta.text("TARGET_NODE_PATH"); target != "" {
			_, within, _ := strings.Cut(target, "jcr:content/flow/")
			l.steps[i].target = l.ids[within]
			if l.ids[within] == "" {
				return nil, r.m.Errorf(s.line, "%q goes to %s, which is not in the flow; pick its target again", s.title, target)
			}
		}
	}
	return l.graph, nil
}

func (l layout) add(s step) string {
	s.id = "node" + strconv.Itoa(len(l.steps))
	l.steps = append(l.steps, s)
	return s.id
}

func (l layout) connect(open link, to string) {
	open.to = to
	l.links = append(l.links, open)
}

// sequence adds the steps of a flow or branch after an open link, and returns the link that is open then.
func (l layout) sequence(flow *element, dir string, open link) link {
	for _, e := range flow.all() {
		s := step{title: e.text("title"), meta: properties(e), line: e.line}
		s.kind = designKind(e, s.meta)
		if s.kind == "" {
			continue
		}
		gate, isSplit := strings.CutSuffix(s.kind, "_SPLIT")
		if isSplit {
			s.title = s.kind
		}
		id := l.add(s)
		l.ids[path.Join(dir, e.name)] = id
		l.connect(open, id)
		open = link{from: id, line: e.line}
		if isSplit {
			open.from = l.add(step{kind: gate + "_JOIN", title: gate + "_JOIN", line: e.line})
			l.branches(e, path.Join(dir, e.name), id, open.from)
		}
	}
	return open
}

// maxBranches bounds the empty branches that a split's count can call for.
const maxBranches = 100

func (l layout) branches(split *element, dir, id, join string) {
	var numbers []string
	for _, e := range split.all() {
		if _, err := strconv.Atoi(e.name); err == nil {
			numbers = append(numbers, e.name)
		}
	}
	ruled, shuffled := false, !slices.IsSorted(numbers) && len(numbers) < 10
	count, _ := strconv.Atoi(split.text("branches"))
	for i := range min(count, maxBranches) {
		if n := strconv.Itoa(i + 1); !slices.Contains(numbers, n) {
			numbers = append(numbers, n) // an empty branch may have no element
		}
	}
	// A name belongs to a branch's number. In the runtime form that AEM makes,
	// the default belongs to its place, and the rule is taken to do the same.
	for i, n := range numbers {
		place := n
		if shuffled {
			place = strconv.Itoa(i + 1)
		}
		open := link{
			from: id, name: split.text("branchName" + n), isDefault: split.flag("default" + place),
			rule: split.text("script"+place, "scriptPath"+place, "expression"+place), line: split.line,
		}
		ruled = ruled || open.rule != "" || open.isDefault
		l.connect(l.sequence(split.child(n), path.Join(dir, n), open), join)
	}
	if ruled && shuffled {
		l.r.warn(split.line, "the split's branches are in the order %s; rules and the default go by a branch's place, not its number, so see that its diagram is what you mean", strings.Join(numbers, ", "))
	}
}

// properties returns a step's metaData, over what some components keep on the step itself.
func properties(e *element) *element {
	meta := &element{attrs: maps.Clone(e.attrs)}
	if own := e.child("metaData"); own != nil {
		maps.Copy(meta.attrs, own.attrs)
	}
	return meta
}

// designKind goes by a step's keys, since anybody can add a resource type. It
// is "" for a bare element, which stands for a node that is kept elsewhere.
func designKind(e, meta *element) string {
	resource := path.Base(cmp.Or(e.text("resourceType"), "."))
	switch {
	case len(e.attrs) == 0:
		return ""
	case resource == "or" || e.flag("orSplit"):
		return "OR_SPLIT"
	case resource == "and":
		return "AND_SPLIT"
	}
	for _, key := range []string{"EXTERNAL_PROCESS", "CONTAINER", "DYNAMIC_PARTICIPANT", "PARTICIPANT"} {
		if meta.has(key) {
			return key
		}
	}
	if !meta.has("PROCESS") && (strings.Contains(resource, "participant") || resource == "dialog" || meta.has("PARTICIPANT_CHOOSER")) {
		return "PARTICIPANT"
	}
	return "PROCESS"
}

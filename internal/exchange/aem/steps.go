package aem

import (
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/signoff/signoff/engine"
)

// plainNodes are the types of node that have nothing to read.
var plainNodes = map[string]engine.NodeType{
	"START": engine.StartNode, "END": engine.EndNode,
	"OR_SPLIT": engine.OrSplitNode, "OR_JOIN": engine.OrJoinNode,
	"AND_SPLIT": engine.AndSplitNode, "AND_JOIN": engine.AndJoinNode,
}

func (r *reader) node(s step) (engine.Node, error) {
	n := engine.Node{ID: s.id, Type: plainNodes[s.kind], Title: s.title, Stage: s.meta.text("workflowStage", "stage"), Line: s.line}
	if args := s.meta.text("PROCESS_ARGS"); args != "" {
		n.Args = arguments(args)
	}
	var err error
	switch process := s.meta.text("PROCESS"); {
	case n.Type != "":
	case s.kind == "PARTICIPANT" || s.kind == "DYNAMIC_PARTICIPANT":
		err = r.participant(&n, s.meta)
	case s.kind == "CONTAINER":
		r.container(&n, s.meta.text("CONTAINER"))
	case s.kind == "EXTERNAL_PROCESS":
		err = r.external(&n, s.meta)
	case s.kind != "PROCESS":
		err = r.m.Errorf(s.line, "step %q has the unknown type %q; use PROCESS, PARTICIPANT, OR_SPLIT or another of AEM's", s.id, s.kind)
	case simpleName(process) == "GotoProcess" || process == "" && s.target != "":
		err = r.jump(&n, s)
	case strings.HasSuffix(process, "TaskWorkflowProcess") && isAdobeName(process):
		r.task(&n, s.meta)
	default:
		r.bindProcess(&n, process)
	}
	return n, err
}

// arguments keeps PROCESS_ARGS whole, and adds each key=value in it.
func arguments(text string) engine.Metadata {
	args := engine.Metadata{"PROCESS_ARGS": text}
	for _, pair := range engine.List(text) {
		if key, value, ok := strings.Cut(pair, "="); ok {
			args[strings.TrimSpace(key)] = strings.TrimSpace(value)
		}
	}
	return args
}

// modelName is the last name in the path of a model, in either of its spellings.
func modelName(where string) string {
	where, _, _ = strings.Cut(where, "/jcr:content")
	if where == "" {
		return ""
	}
	return path.Base(where)
}

// container runs another model, unless the site binds its path to a step.
func (r *reader) container(n *engine.Node, where string) {
	if _, ok := r.Bindings[where]; ok {
		r.bindProcess(n, where)
	} else {
		n.Type, n.Child.Model = engine.ChildNode, modelName(where)
	}
}

func (r *reader) external(n *engine.Node, meta *element) (err error) {
	r.bindProcess(n, meta.text("EXTERNAL_PROCESS"))
	if n.Interval, err = r.duration(n, meta, "period", time.Second); err != nil {
		return err
	}
	n.Timeout.After, err = r.duration(n, meta, "timeout", time.Second)
	if n.Timeout.After > 0 {
		n.Timeout.Then = engine.GiveUp
		if meta.flag("advanceOnTimeout") {
			n.Timeout.Then = engine.Advance
		}
	}
	return err
}

// jump adds a goto's jump, which AEM does not list among the transitions.
func (r *reader) jump(n *engine.Node, s step) error {
	if s.target == "" {
		return r.m.Errorf(s.line, "the goto %q has no target; give it a TARGET_NODE_ID", n.Name())
	}
	rule, err := r.rule(s.meta.text("script", "scriptPath", "rule", "expression"), s.line)
	for i, t := range r.m.Transitions {
		if t.From == n.ID {
			r.m.Transitions[i].Default = true
		}
	}
	n.Type = engine.GotoNode
	r.m.Transitions = append(r.m.Transitions, engine.Transition{From: n.ID, To: s.target, Rule: rule, Line: s.line})
	return err
}

// longest keeps a time within what a Duration can hold.
const longest = 100 * 365 * 24 * time.Hour

func (r *reader) duration(n *engine.Node, meta *element, key string, unit time.Duration) (time.Duration, error) {
	if !meta.has(key) {
		return 0, nil
	}
	count, err := strconv.ParseInt(meta.text(key), 10, 64)
	if err != nil {
		return 0, r.m.Errorf(n.Line, "%s of %q is %q; write a whole number", key, n.Name(), meta.text(key))
	}
	return time.Duration(min(max(count, 0), int64(longest/unit))) * unit, nil
}

// pairJoins gives each AND split its join: the first after it that belongs to no nested split.
func (r *reader) pairJoins() {
	for i := range r.m.Nodes {
		if n := &r.m.Nodes[i]; n.Type == engine.AndSplitNode {
			n.Join = r.joinOf(n.ID)
		}
	}
}

func (r *reader) joinOf(split string) (end string) {
	type place struct {
		id    string
		depth int
	}
	seen := map[string]bool{split: true}
	for todo := []place{{split, 0}}; len(todo) > 0; todo = todo[1:] {
		at := todo[0]
		for _, t := range r.m.From(at.id) {
			next, depth := r.m.Node(t.To), at.depth
			if next == nil || seen[t.To] || r.m.Node(at.id).Type == engine.GotoNode && !t.Default {
				continue
			}
			seen[t.To] = true
			switch next.Type {
			case engine.EndNode:
				end = next.ID
			case engine.AndSplitNode:
				depth++
			case engine.AndJoinNode:
				depth--
				if depth < 0 {
					return next.ID
				}
			}
			todo = append(todo, place{t.To, depth})
		}
	}
	return end
}

package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

const (
	maxEach = 500 // children of one node
	// maxStarted bounds the children of one command, which nested lists and loops multiply.
	maxStarted = 5000
)

// A child is a parent's record of one child instance.
type child struct {
	ID        InstanceID `json:"id"`
	Entry     string     `json:"entry,omitempty"`
	State     State      `json:"state"`
	Cause     string     `json:"cause,omitempty"`
	Attended  bool       `json:"attended,omitempty"`  // it has come to people
	Rejection string     `json:"rejection,omitempty"` // the note of the last rejection, if it ended rejected
}

func (c child) outcome() string {
	if c.Rejection != "" && c.State == Completed {
		return "rejected"
	}
	return strings.ToLower(string(c.State))
}

// outcomeKey is the metadata in which a parent hears how a child node, or one entry's child, ended.
func outcomeKey(n *Node, entry string) string {
	return strings.TrimSuffix(n.ID+".outcome."+entry, ".")
}

func (mv *move) enterChildNode(t *token, n *Node) {
	entries := []string{""}
	if n.Child.Each != "" {
		entries = List(mv.Metadata[n.Child.Each])
	}
	if len(entries) == 0 || len(entries) > maxEach {
		mv.fail(t, fmt.Sprintf("%s lists %d entries; it must list 1 to %d", n.Child.Each, len(entries), maxEach))
		return
	}
	earlier := Metadata{}
	for key := range mv.Metadata {
		if strings.HasPrefix(key, outcomeKey(n, "")) {
			earlier[key] = ""
		}
	}
	mv.set(earlier)
	for _, entry := range entries {
		t.Children = append(t.Children, child{Entry: entry, State: Running})
	}
	t.Phase = nesting
	mv.startTimeout(t)
	mv.ask(t.Visit, (*run).startChildren)
}

func (mv *move) sendToChildren(t *token, in input) {
	for _, c := range t.Children {
		if c.ID != 0 && !c.State.Ended() {
			mv.sendToChild(c.ID, in)
		}
	}
}

func (r *run) startChildren(t *token, call Call) (input, error) {
	n := call.Node
	r.outbox.started += len(t.Children)
	if r.outbox.started > maxStarted {
		return nil, fmt.Errorf("it has started %d workflows at once; the model loops, or its lists are too long", maxStarted)
	}
	m, ok := r.e.childModel(n.Child.Model)
	if !ok {
		return nil, fmt.Errorf("there is no model %q; add it", n.Child.Model)
	}
	var messages []message
	for _, c := range t.Children {
		given := r.Metadata.with(n.Args)
		if c.Entry != "" {
			given = given.with(Metadata{n.Child.As: c.Entry})
		}
		started, err := r.e.create(r.tx, Start{Model: m, Initiator: r.Initiator, Metadata: given})
		if err != nil {
			return nil, err
		}
		started.Parent, started.Root, started.Subject, started.Paused = r.ID, r.Root, r.Subject, r.Paused
		messages = append(messages, message{started.ID, begun{t.Past.Note}, started})
	}
	for i, msg := range messages {
		t.Children[i].ID = msg.to
	}
	r.outbox.messages = append(r.outbox.messages, messages...)
	return nil, nil
}

// A childReport tells a parent how a child stands, after each of the child's moves.
type childReport struct {
	child
	set Metadata // what it changed, once it has ended
}

func (r *run) reportToParent() childReport {
	n := childReport{child: child{ID: r.ID, State: r.State, Cause: r.Cause, Attended: r.FirstHuman != ""}}
	if r.State != Completed {
		return n
	}
	if len(r.Rejections) > 0 {
		n.Rejection = r.Rejections[len(r.Rejections)-1].Note
	}
	n.set = Metadata{}
	for key := range r.StartMetadata.with(r.Metadata) {
		if r.Metadata[key] != r.StartMetadata[key] {
			n.set[key] = r.Metadata[key]
		}
	}
	return n
}

func (in childReport) apply(mv *move) error {
	i := 0
	t := mv.token(func(t *token) bool {
		i = slices.IndexFunc(t.Children, func(c child) bool { return c.ID == in.ID })
		return i >= 0
	})
	if t == nil {
		return nil
	}
	n := mv.m.Node(t.Node)
	if t.rejection() == "" { // a later child must not overwrite what a rejected one has set
		mv.set(in.set)
	}
	in.Entry = t.Children[i].Entry
	t.Children[i] = in.child
	if in.Attended {
		mv.noteFirstHuman(t)
		mv.Unattended = 0
	}
	if in.State.Ended() {
		mv.set(Metadata{outcomeKey(n, in.Entry): in.outcome()})
		mv.handleChildEnd(t, n, in.child)
	}
	return nil
}

// handleChildEnd moves a child node on, if the end of this child decides the node's outcome.
func (mv *move) handleChildEnd(t *token, n *Node, c child) {
	routes := mv.m.exits(n)
	route, rejectable := findRoute(routes, RouteReject)
	why, outcome := t.rejection(), c.outcome()
	if c.State == Aborted {
		why = strings.TrimSuffix(n.Name()+" was aborted: "+c.Cause, ": ")
	}
	switch {
	case why != "" && rejectable:
	case c.State == Aborted:
		mv.abort("", why)
		return
	case slices.ContainsFunc(t.Children, func(c child) bool { return !c.State.Ended() }):
		return
	default:
		route = routes[slices.IndexFunc(routes, func(r Route) bool { return r.Name != RouteReject })]
		outcome = child{State: Completed, Rejection: why}.outcome()
	}
	mv.set(Metadata{outcomeKey(n, ""): outcome})
	mv.emit(news{Kind: StepDone, Node: n, Cause: why})
	mv.takeRoute(t, n, route, why)
}

// rejection is the note of a child that ended rejected, or "".
func (t *token) rejection() (note string) {
	for _, c := range t.Children {
		note = cmp.Or(note, c.Rejection)
	}
	return note
}

// loadWithChildren returns an instance and its live descendants.
func loadWithChildren(tx *store.Tx, id InstanceID) (all []state) {
	s, ok := load(tx, store.ID(id))
	if !ok {
		return nil
	}
	all = append(all, s)
	for _, t := range s.Tokens {
		for _, c := range t.Children {
			if !c.State.Ended() {
				all = append(all, loadWithChildren(tx, c.ID)...)
			}
		}
	}
	return all
}

// CheckModels returns, by name, the fault of each model whose children cannot
// run: one is absent, contains itself, or brings a person into a transient model.
func CheckModels(models map[string]*Model) map[string]error {
	faults, names := map[string]error{}, slices.Sorted(maps.Keys(models))
	find := func(name string) (*Model, bool) { return models[name], models[name] != nil }
	for name, m := range models {
		if m == nil {
			continue
		}
		if _, err := m.descendants(find, names); err != nil {
			faults[name] = err
		}
	}
	return faults
}

// descendants returns the models that m runs, at any depth. Known, if given,
// has the names to suggest for one that is absent.
func (m *Model) descendants(find func(name string) (*Model, bool), known []string) (all []*Model, err error) {
	var visit func(parent *Model, path []string) error
	visit = func(parent *Model, path []string) error {
		for _, n := range parent.Nodes {
			if n.Type == HumanNode && m.Transient {
				return parent.Errorf(n.Line, "step %q waits for a person, but runs within the transient model %s; remove transient", n.ID, m.Name)
			}
			if n.Type != ChildNode {
				continue
			}
			name := n.Child.Model
			child, ok := find(name)
			switch i := slices.Index(path, name); {
			case i >= 0:
				return parent.Errorf(n.Line, "the model %s contains itself (%s); loop with a goto instead", name, strings.Join(appendCopy(path[i:], name), " > "))
			case !ok && yamlfile.Nearest(name, known) != "":
				return parent.Errorf(n.Line, "step %q runs the model %q, which is absent; %s", n.ID, name, yamlfile.Suggest(name, known))
			case !ok:
				return parent.Errorf(n.Line, "step %q runs the model %q, which is absent; add it", n.ID, name)
			case !slices.ContainsFunc(all, func(seen *Model) bool { return seen.Name == name }):
				all = append(all, child)
				if err := visit(child, appendCopy(path, name)); err != nil {
					return err
				}
			}
		}
		return nil
	}
	err = visit(m, []string{m.Name})
	return all, err
}

func (e *Engine) childModel(name string) (*Model, bool) {
	if e.opts.Model == nil {
		return nil, false
	}
	return e.opts.Model(name)
}

package engine

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// noteFirstHuman records the first node at which the instance waits for people.
func (mv *move) noteFirstHuman(t *token) {
	switch {
	case mv.FirstHuman != "":
	case len(t.Past.Forks) > 0:
		mv.FirstHuman = t.Past.Forks[0].Node
	default:
		mv.FirstHuman = t.Node
	}
}

// askPeople finds who gets a human node's work, and which routes they are offered.
func (r *run) askPeople(t *token, call Call) (input, error) {
	names, err := r.assignees(call)
	if err != nil {
		return nil, err
	}
	routes, err := r.offered(call)
	return onVisit{t.Visit, func(mv *move, t *token) {
		mv.set(call.Set)
		mv.assign(t, names, routes)
	}}, err
}

func (r *run) assignees(call Call) (names []string, err error) {
	a := call.Node.Assign
	if a.Chooser != "" {
		chooser, err := lookup(r.e, r.e.choosers, "chooser", a.Chooser)
		if err != nil {
			return nil, err
		}
		if names, err = chooser.Choose(r.tx, call); err != nil {
			return nil, err
		}
	}
	names = union(names, List(r.Metadata[a.From]))
	if len(names) == 0 {
		names = union(a.To)
	}
	if len(a.Else) > 0 && !slices.ContainsFunc(r.e.members(names), r.e.known) {
		names = union(a.Else)
	}
	switch {
	case len(names) == 0 && a.Chooser != "":
		return nil, fmt.Errorf("the chooser %s named nobody", a.Chooser)
	case len(names) == 0:
		return nil, fmt.Errorf("%s names nobody; start with %[1]s=a,b,c", a.From)
	case a.Need == "" || a.Need == NeedEach:
		return names, nil
	}
	// An empty group among those who must all agree would skip its review.
	for _, name := range names {
		if a.Need != NeedSome && len(r.e.members([]string{name})) == 0 {
			return nil, fmt.Errorf("the group %s has no members; add some", name)
		}
	}
	names = r.e.members(names)
	if len(names) < a.Count {
		return nil, fmt.Errorf("it needs %d people to agree, and has %d; name more", a.Count, len(names))
	}
	return names, nil
}

func (e *Engine) members(names []string) []string {
	if e.opts.Members != nil {
		names = e.opts.Members(names)
	}
	return union(names)
}

func (e *Engine) known(name string) bool { return e.opts.Known == nil || e.opts.Known(name) }

func (r *run) offered(call Call) (names []string, err error) {
	for _, route := range r.m.Routes(call.Node) {
		ok, err := r.allHold(call, route.Rules)
		if err != nil {
			return nil, err
		}
		if ok {
			names = append(names, route.Name)
		}
	}
	if len(names) == 0 {
		return nil, errors.New("the rules leave no route to offer; add one with no rule")
	}
	return names, nil
}

// assign gives a human node's work to people, with the routes that they are offered.
func (mv *move) assign(t *token, names, routes []string) {
	t.Phase = human
	mv.startTimeout(t)
	need := mv.m.Node(t.Node).Assign.Need
	if need == "" {
		t.Votes = []vote{{}}
		mv.open(t, 0, names, routes)
		return
	}
	if need == NeedInTurn {
		t.Offered = routes
	}
	for i, name := range names {
		t.Votes = append(t.Votes, vote{Who: name})
		if i == 0 || need != NeedInTurn {
			mv.open(t, i, []string{name}, routes)
		}
	}
}

// askInTurn opens the item of one vote in a step that asks in turn, and restarts the timeout.
func (mv *move) askInTurn(t *token, i int, note string) {
	t.Votes[i].Done, t.Due, t.Overdue, t.Past.Note = false, time.Time{}, false, note
	mv.startTimeout(t)
	mv.open(t, i, []string{t.Votes[i].Who}, t.Offered)
}

// open opens the item of a token's vote number i.
func (mv *move) open(t *token, i int, to, routes []string) {
	visit, n := t.Visit, mv.m.Node(t.Node)
	item := Item{
		Instance: mv.ID, Node: n.ID, Title: n.Name(), Opened: mv.now, Due: t.Due, Note: t.Past.Note,
		Assignees: to, Routes: routes, Form: n.Form, Handed: n.Type == ProcessNode, Personal: t.Votes[i].Who != "",
	}
	if !item.Personal { // or one person could answer for all
		item.Assignees = union(to, t.Also)
	}
	for _, route := range routes {
		if n.rejects(route) {
			item.Rejects = append(item.Rejects, route)
		}
	}
	item.CanBack = !item.Handed && (len(t.Past.Trail) > 0 || n.Assign.Need == NeedInTurn && i > 0)
	mv.addEffect(func(r *run) (input, error) { return r.openItem(visit, i, item) })
}

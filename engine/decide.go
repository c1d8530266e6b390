package engine

import (
	"cmp"
	"slices"
)

type decided struct {
	item     ItemID
	decision Decision
}

func (in decided) apply(mv *move) error {
	t, i := mv.voteOf(in.item)
	d := in.decision
	switch {
	case t == nil:
		return ErrNoItem
	case t.Phase == failed && d.Route == routeRetry:
		return retried{d.Actor}.apply(mv)
	case t.Phase == failed:
		return aborted{d.Actor, cmp.Or(d.Comment, t.Cause)}.apply(mv)
	}
	n := mv.m.Node(t.Node)
	mv.set(d.Set)
	t.Votes[i].Item, t.Votes[i].Done = 0, true
	mv.Unattended = 0
	if n.Assign.Need == NeedSome {
		t.Votes[i].By = d.Actor
	}
	settles := n.rejects(d.Route) || t.agreed(n.Assign)
	mv.closeItem(in.item, Event{Kind: ItemDecided, Node: n, Actor: d.Actor, Decision: d, Settles: settles})
	if n.Type == ProcessNode {
		t.DoneBy, t.Votes = d.Actor, nil
		mv.work(t)
		return nil
	}
	route, _ := findRoute(mv.m.Routes(n), d.Route)
	why := "enough people have agreed"
	switch {
	case n.rejects(d.Route):
		why = d.Actor + " rejected"
		if d.Comment != "" {
			why += ": " + d.Comment
		}
	case settles:
	case n.Assign.Need == NeedInTurn:
		mv.askInTurn(t, i+1, "")
		return nil
	default:
		return nil
	}
	if n.ActorKey != "" {
		mv.set(Metadata{n.ActorKey: d.Actor})
	}
	mv.takeRoute(t, n, route, why)
	return nil
}

func (t *token) agreed(a Assignment) bool {
	missing := len(t.Votes)
	if a.Need == NeedSome {
		missing = a.Count
	}
	for _, s := range t.Votes {
		if s.Done {
			missing--
		}
	}
	return missing <= 0
}

// takeRoute takes a token from a human or child node by one of its routes.
func (mv *move) takeRoute(t *token, n *Node, route Route, why string) {
	mv.set(n.Sets[route.Name])
	if n.Type == HumanNode || slices.ContainsFunc(t.Children, func(c child) bool { return c.Attended }) {
		t.Past.Trail, t.Past.Note = appendCopy(t.Past.Trail, n.ID), ""
	}
	mv.Rejections = slices.DeleteFunc(slices.Clone(mv.Rejections), func(r rejection) bool { return r.Node == n.ID })
	if n.rejects(route.Name) || t.rejection() != "" {
		t.Past.Note, mv.Rejections = why, append(mv.Rejections, rejection{n.ID, why})
	}
	mv.leave(t, route.To, why)
}

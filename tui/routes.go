package tui

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
)

// accepting returns the route that the approve key sends, or "" if the person must choose.
func accepting(it desk.Item) string {
	if it.Kind == desk.FailureItem {
		return string(desk.Retry)
	}
	if it.Accepts != "" {
		return desk.RouteApprove
	}
	if routes := onward(it); slices.Equal(routes, []string{"done"}) {
		return routes[0]
	}
	return ""
}

// rejecting returns the route that the reject key sends, or "" if there is none.
func rejecting(it desk.Item) string {
	if it.Kind == desk.FailureItem {
		return string(desk.Abort)
	}
	if len(it.Rejects) > 0 {
		return desk.RouteReject
	}
	return ""
}

// onward returns an item's routes that do not turn the page down.
func onward(it desk.Item) []string {
	return slices.DeleteFunc(slices.Clone(it.Routes), func(route string) bool { return turnsDown(it, route) })
}

func turnsDown(it desk.Item, route string) bool {
	return route == rejecting(it) || slices.Contains(it.Rejects, route)
}

// called returns the item's own name for a route that a key sends.
func called(it desk.Item, route string) string {
	switch {
	case route == desk.RouteApprove && it.Accepts != "":
		return it.Accepts
	case route == desk.RouteReject && len(it.Rejects) > 0:
		return it.Rejects[0]
	}
	return route
}

// routeHint is a route's name, short enough to leave the footer room for the others.
func routeHint(it desk.Item, route string) string {
	return put(normal, strings.ToLower(called(it, route))).cut(20).String()
}

// verdicts are the keys that decide the page on screen, named for what they would do to it.
func (r *review) verdicts() []binding {
	it, open := r.item(), r.offered()
	yes, no := accepting(it), rejecting(it)
	hint, keyed := routeHint(it, yes), 1 // how many routes the two keys reach
	switch {
	case yes == "":
		hint, keyed = "choose", len(onward(it))
	case it.TakeDown && yes == desk.RouteApprove:
		hint = "take down"
	}
	if no != "" {
		keyed++
	}
	return []binding{
		keyApprove.to(r.approve).as(hint).onlyIf(open && len(onward(it)) > 0),
		keyReject.to(r.reject).as(routeHint(it, no)).onlyIf(open),
		keyMore.to(r.more).onlyIf(open && (len(it.Routes) > keyed || it.CanBack)),
	}
}

// handovers are the keys for who has the item and where it is in its workflow.
func (r *review) handovers() []binding {
	open := r.offered()
	return []binding{
		keyDelegate.to(r.delegate).onlyIf(open), keySendBack.to(r.sendBack).quiet(),
		keyWorkflow.to(r.workflow).onlyIf(r.loaded() && r.item().Instance != ""),
	}
}

// An option is one thing that can be done with an item, and the key that does it directly.
type option struct {
	key, text string
	run       func()
}

func (r *review) routeOptions(it desk.Item, routes []string) []option {
	keys := map[string]string{called(it, accepting(it)): keyApprove.label, called(it, rejecting(it)): keyReject.label}
	return mapped(routes, func(route string) option {
		if turnsDown(it, route) {
			return option{keys[route], route + "…", func() { r.rejectBy(it, route) }}
		}
		return option{keys[route], route, func() { r.take(it, route) }}
	})
}

func (ui *session) offer(it desk.Item, options []option) {
	choices := mapped(options, func(o option) line { return cat(put(accent|bold, o.key).fit(2), put(normal, o.text)) })
	ui.choose(it.Step+": what should happen to "+mention(it.Title, it.Page)+"?", choices, 0, func(i int) { options[i].run() })
	for _, o := range options {
		if o.key != "" {
			ui.dialog.bindings = append(ui.dialog.bindings, key{names: names(o.key)}.to(ui.closing(o.run)))
		}
	}
}

// more offers every route, and the ways to pass the item on.
func (r *review) more() {
	it := r.item()
	switch {
	case !r.open():
		r.ui.warn(r.closed())
	case r.intrudes():
		r.ui.warn("This is not the page that was here a moment ago. Read it, then press " + keyMore.label + " again.")
	default:
		options := append(r.routeOptions(it, it.Routes), option{keyDelegate.label, "Delegate it to somebody else…", func() { r.askDelegate(it) }})
		if it.CanBack {
			options = append(options, option{keySendBack.label, "Send it back a step…", func() { r.askBack(it) }})
		}
		r.ui.offer(it, options)
	}
}

func (r *review) workflow() {
	if id := r.item().Instance; r.loaded() && id != "" {
		r.ui.send(openInstance{id})
	} else {
		r.ui.warn("No workflow is waiting on this page.")
	}
}

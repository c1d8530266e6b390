package tui

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
)

// approveRoute returns the route that the approve key sends, or "" if the person must choose.
func approveRoute(it desk.Item) string {
	if it.Kind == desk.FailureItem {
		return string(desk.Retry)
	}
	if it.Accepts != "" {
		return desk.RouteApprove
	}
	if routes := forwardRoutes(it); slices.Equal(routes, []string{"done"}) {
		return routes[0]
	}
	return ""
}

// rejectRoute returns the route that the reject key sends, or "" if there is none.
func rejectRoute(it desk.Item) string {
	if it.Kind == desk.FailureItem {
		return string(desk.Abort)
	}
	if len(it.Rejects) > 0 {
		return desk.RouteReject
	}
	return ""
}

// forwardRoutes returns an item's routes that do not reject the page.
func forwardRoutes(it desk.Item) []string {
	return filter(it.Routes, func(route string) bool { return !isRejection(it, route) })
}

func isRejection(it desk.Item, route string) bool {
	return route == rejectRoute(it) || slices.Contains(it.Rejects, route)
}

// routeName returns the item's own name for a route that a key sends.
func routeName(it desk.Item, route string) string {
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
	return put(normal, strings.ToLower(routeName(it, route))).cut(20).String()
}

// decisionKeys are the keys that decide the page on screen, named for what they would do to it.
func (r *review) decisionKeys() []binding {
	it, open := r.item(), r.showsDecisionKeys()
	yes, no := approveRoute(it), rejectRoute(it)
	hint, keyed := routeHint(it, yes), 1 // how many routes the two keys reach
	switch {
	case yes == "":
		hint, keyed = "choose", len(forwardRoutes(it))
	case it.TakeDown && yes == desk.RouteApprove:
		hint = "take down"
	}
	if no != "" {
		keyed++
	}
	return []binding{
		keyApprove.to(r.approve).as(hint).onlyIf(open && len(forwardRoutes(it)) > 0),
		keyReject.to(r.reject).as(routeHint(it, no)).onlyIf(open),
		keyMore.to(r.more).onlyIf(open && (len(it.Routes) > keyed || it.CanBack)),
	}
}

// handoverKeys are the keys for who has the item and where it is in its workflow.
func (r *review) handoverKeys() []binding {
	open := r.showsDecisionKeys()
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
	keys := map[string]string{routeName(it, approveRoute(it)): keyApprove.label, routeName(it, rejectRoute(it)): keyReject.label}
	return mapped(routes, func(route string) option {
		if isRejection(it, route) {
			return option{keys[route], route + "…", func() { r.rejectBy(it, route) }}
		}
		return option{keys[route], route, func() { r.takeRoute(it, route) }}
	})
}

func (ui *session) offer(it desk.Item, options []option) {
	choices := mapped(options, func(o option) line { return cat(put(accent|bold, o.key).fit(2), put(normal, o.text)) })
	ui.choose(it.Step+": what should happen to "+nameRow(it)+"?", choices, 0, func(i int) { options[i].run() })
	for _, o := range options {
		if o.key != "" {
			ui.dialog.bindings = append(ui.dialog.bindings, key{names: names(o.key)}.to(ui.closing(o.run)))
		}
	}
}

// more offers every route, and the ways to pass the item on.
func (r *review) more() {
	switch {
	case !r.decidable():
		r.ui.warn(r.whyNotDecidable())
	case r.unnoticed():
		r.ui.warn("This is not the page that was here a moment ago. Read it, then press " + keyMore.label + " again.")
	default:
		r.forGroup(r.offerAll)
	}
}

func (r *review) offerAll(it desk.Item) {
	options := append(r.routeOptions(it, it.Routes), option{keyDelegate.label, "Delegate it to somebody else…", func() { r.askDelegate(it) }})
	if it.CanBack {
		options = append(options, option{keySendBack.label, "Send it back a step…", func() { r.askBack(it) }})
	}
	r.ui.offer(it, options)
}

func (r *review) workflow() {
	if id := r.item().Instance; r.loaded() && id != "" {
		r.ui.send(openInstance{id})
	} else {
		r.ui.warn("No workflow is waiting on this page.")
	}
}

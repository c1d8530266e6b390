package aem

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/exchange/script"
)

const (
	admins  = "admins"
	approve = "approve"
	reject  = engine.RouteReject
)

var (
	aemAdmins = []string{"admin", "administrators", "workflow-administrators"}
	// likeSeconds are values of timeoutMillis that were probably meant as seconds: 1, 6, 12 and 24 hours.
	likeSeconds = []int64{3600, 21600, 43200, 86400}
)

func (r *reader) participant(n *engine.Node, meta *element) error {
	key := "timeoutMillis"
	if !meta.has(key) {
		key = "TIMEOUT_TIME"
	}
	after, err := r.duration(n, meta, key, time.Millisecond)
	if err != nil {
		return err
	}
	handler := meta.text("timeoutHandler", "TIMEOUT_ACTION")
	if simpleName(handler) == "AbsoluteTimeAutoAdvancer" && after == 0 {
		n.Type, n.Wait.Until = engine.WaitNode, "absoluteTime"
		return nil
	}
	n.Type = engine.HumanNode
	if chooser := meta.text("DYNAMIC_PARTICIPANT", "PARTICIPANT_CHOOSER"); chooser != "" {
		r.bindChooser(n, chooser)
	} else {
		n.Assign.To = r.people(n, meta.list("PARTICIPANT"))
	}
	if dialog := meta.text("DIALOG_PATH", "FORM_PATH"); dialog != "" {
		r.dialogs[n.ID] = true
		r.warn(n.Line, "the dialog %s of %q is not shown; give its values with complete --set", dialog, n.Name())
	}
	if after > 0 {
		r.timeout(n, after, handler)
	}
	return nil
}

func (r *reader) timeout(n *engine.Node, after time.Duration, handler string) {
	n.Timeout = engine.Timeout{After: after, Then: engine.Escalate}
	switch action := strings.ToLower(simpleName(handler)); {
	case strings.Contains(action, "advance"):
		n.Timeout.Then = engine.Advance
	case strings.Contains(action, "remind") || action == "notify":
		n.Timeout.Then = engine.Remind
	case action != "escalate":
		r.warn(n.Line, "the timeout handler of %q (%s) is not known, so an overdue item is escalated", n.Name(), cmp.Or(handler, "none"))
	}
	if slices.Contains(likeSeconds, after.Milliseconds()) {
		r.warn(n.Line, "the timeout of %q is read as milliseconds, so it is %s; if %d are seconds, write %[3]d000", n.Name(), after, after.Milliseconds())
	}
}

// people gives the site's names for AEM's.
func (r *reader) people(n *engine.Node, names []string) []string {
	for i, name := range names {
		if strings.HasPrefix(name, "/home/") { // older design models give a user's path
			name = path.Base(name)
		}
		names[i] = name
		switch {
		case r.Known == nil || r.Known(name):
		case slices.Contains(aemAdmins, name):
			names[i] = admins
		default:
			r.warn(n.Line, "%q goes to %s, who is not in the settings, so only admins can act on it; add that group", n.Name(), name)
		}
	}
	return names
}

// task reads a process step that creates a task for a person. Its buttons are its
// routes, and later scripts read which was pressed, and by whom.
func (r *reader) task(n *engine.Node, meta *element) {
	n.Type, n.ActorKey, n.Sets = engine.HumanNode, "lastTaskCompletedBy", map[string]engine.Metadata{}
	for _, action := range engine.List(strings.Join(meta.list("argActions"), ",")) {
		n.Routes = append(n.Routes, routeName(action))
		n.Sets[routeName(action)] = engine.Metadata{"lastTaskAction": action}
	}
	if len(n.Routes) == 0 {
		n.Routes, n.Sets[engine.RouteDone] = []string{engine.RouteDone}, engine.Metadata{"lastTaskAction": ""}
	}
	n.Assign.To = r.people(n, []string{cmp.Or(meta.text("argTaskOwner"), admins)})
	n.Script = meta.text("script")
	if file := meta.text("onCreateScript"); file != "" {
		if src, ok := r.readScript(file); ok {
			n.Script = src + "\n;" + n.Script
		} else {
			r.warn(n.Line, "the script %s was not found, so the task %q may go to %s", file, n.Name(), n.Assign.To[0])
		}
	}
	if n.Script != "" {
		n.Assign.Chooser = script.Name
	}
}

// routeName spells the two routes that mean something to the inbox as it does.
func routeName(name string) string {
	if lower := strings.ToLower(name); lower == approve || lower == reject {
		return lower
	}
	return name
}

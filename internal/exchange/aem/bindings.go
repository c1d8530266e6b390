package aem

import (
	"path"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/exchange/script"
)

// Our steps and choosers.
const (
	noop           = "noop"
	command        = "command"
	publish        = "publish"
	unpublish      = "unpublish"
	regionApprover = "region-approver"
	initiator      = "initiator"
)

// campaign has the regional campaign flow's classes, in any package, and their labels.
var campaign = map[string]string{
	"TranslationSubmitProcess": "translate", "Submit for Translation": "translate",
	"PublishRegionProcess": publish, "Publish Region Page": publish,
	"NotifyRejectionProcess": "notify-rejection", "Notify Author of Rejection": "notify-rejection",
	"RegionApproverChooser": regionApprover, "Region Approver Chooser": regionApprover,
}

// stock has Adobe's classes and scripts. Every revision is kept and pins its
// assets, so there is no version to create and no reference to collect.
var stock = map[string]string{
	"ActivatePageProcess": publish, "TreeActivationWorkflowProcess": publish,
	"DeactivatePageProcess": unpublish, "DeletePageProcess": unpublish,
	"CreateVersionProcess": noop, "CollectReferencesProcess": noop, "noop.ecma": noop,
	"initiator-participant-chooser.ecma": initiator,
}

// isScript tells a script's path from a class, and from a script that opens with a comment.
func isScript(name string) bool {
	return strings.HasPrefix(name, "/") && !strings.HasPrefix(name, "/*") && !strings.HasPrefix(name, "//")
}

func isAdobeName(name string) bool {
	return strings.HasPrefix(name, "com.day.") || strings.HasPrefix(name, "com.adobe.") || isScript(name)
}

// simpleName is a class without its package, or a script without its folder.
func simpleName(name string) string {
	if isScript(name) {
		return path.Base(name)
	}
	return name[strings.LastIndex(name, ".")+1:]
}

// findBinding finds the site's binding for a name, or for the title of its step.
func (r *reader) findBinding(name, title string) (Binding, bool) {
	for _, key := range []string{name, simpleName(name), title} {
		if b, ok := r.Bindings[key]; ok && key != "" {
			return b, true
		}
	}
	return Binding{}, false
}

func builtIn(name string) string {
	if ours := stock[simpleName(name)]; ours != "" && isAdobeName(name) {
		return ours
	}
	return campaign[simpleName(name)]
}

// bindProcess binds a process node. It never takes a command from the file itself.
func (r *reader) bindProcess(n *engine.Node, name string) {
	n.Type = engine.ProcessNode
	if b, ok := r.findBinding(name, n.Title); ok {
		n.Run, n.Command = b.Step, b.Command
		if len(b.Command) > 0 {
			n.Run = command
		}
		return
	}
	n.Run = builtIn(name)
	switch agent := n.Args["agentId"]; {
	case name == "":
		n.Run = noop
		r.warn(n.Line, "%q names no process, so it does nothing; to change that, bind its title, as in bindings: {%[1]q: publish}", n.Name())
	case n.Run == publish && agent != "" && agent != publish:
		r.warn(n.Line, "%q replicates to the agent %s, so it is not taken to mean going live", n.Name(), agent)
		n.Run = r.leaveUnbound(n.Line, name)
	case n.Run == unpublish && simpleName(name) == "DeletePageProcess":
		r.warn(n.Line, "%q takes the page down, and does not delete its file", n.Name())
	case n.Run == "":
		n.Run = r.bindScript(n, name)
	}
}

func (r *reader) bindChooser(n *engine.Node, name string) {
	b, ok := r.findBinding(name, n.Title)
	switch {
	case !ok || b.Step == "":
		n.Assign.Chooser = builtIn(name)
		if n.Assign.Chooser == "" {
			n.Assign.Chooser = r.bindScript(n, name)
		}
	case b.Step == noop:
		n.Assign.To = []string{admins}
	case b.Step != initiator && b.Step != regionApprover && r.Known != nil && r.Known(b.Step):
		n.Assign.To = []string{b.Step}
	default:
		n.Assign.Chooser = b.Step
	}
}

// bindScript gives a node the script that it names, and returns what is to run.
func (r *reader) bindScript(n *engine.Node, name string) string {
	if src, ok := r.readScript(name); ok {
		n.Script = src
		return script.Name
	}
	return r.leaveUnbound(n.Line, name)
}

func (r *reader) leaveUnbound(line int, name string) string {
	if !r.unbound[name] {
		r.warn(line, "%s is not bound, so the model cannot start; add it to signoff.yaml, as in bindings: {%[1]q: noop}", name)
	}
	r.unbound[name] = true
	return name
}

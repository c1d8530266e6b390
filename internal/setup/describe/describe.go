// Package describe puts the engine's models in the desk's words. It stands
// apart from diagram so that the screens need not know the engine.
package describe

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/cells"
)

// Model describes a model, given the names that nothing is bound to. Its lists are never nil.
func Model(m *engine.Model, unbound []string) desk.Model {
	out := desk.Model{
		Name: m.Name, Title: cmp.Or(m.Title, m.Name), Description: m.Description, Tool: m.Tool,
		Nodes: []desk.Node{}, Transitions: []desk.Transition{}, Unbound: append([]string{}, unbound...), Inputs: Fields(m.Inputs),
	}
	for i, f := range out.Inputs {
		out.Inputs[i].Value = m.Defaults[f.Name]
	}
	for _, n := range m.Nodes {
		lacks := func(name string) bool { return name != "" && slices.Contains(unbound, name) }
		out.Nodes = append(out.Nodes, desk.Node{
			ID: n.ID, Type: string(n.Type), Title: n.Name(), Stage: n.Stage, Detail: detail(n), Meanings: meanings(n),
			Unbound: lacks(n.Run) || lacks(n.Assign.Chooser) || lacks(n.Child.Model),
		})
	}
	for _, t := range m.Transitions {
		out.Transitions = append(out.Transitions, desk.Transition{From: t.From, To: t.To, Label: label(m, t)})
	}
	return out
}

func meanings(n engine.Node) map[string]string {
	if len(n.Meanings) == 0 {
		return nil
	}
	words := map[string]string{}
	for route, meaning := range n.Meanings {
		words[route] = string(meaning)
	}
	return words
}

// Fields describes a form, with no values. The list is never nil.
func Fields(fields []engine.Field) []desk.FormField {
	out := make([]desk.FormField, len(fields))
	for i, f := range fields {
		out[i] = desk.FormField{
			Name: f.Name, Label: cmp.Or(f.Label, f.Name), Kind: desk.FieldKind(cmp.Or(f.Kind, engine.TextField)),
			Options: slices.Clone(f.Options), Required: f.Required,
		}
	}
	return out
}

// maxRule is how much of a rule a label shows.
const maxRule = 56

func label(m *engine.Model, t engine.Transition) string {
	from := m.Node(t.From)
	chooses := from != nil && (from.Type == engine.OrSplitNode || from.Type == engine.GotoNode) && len(m.From(t.From)) > 1
	switch {
	case t.Route != "":
		return t.Route
	case chooses && (t.Default || t.Rule == ""):
		return "otherwise"
	case ruleSummary(t.Rule) == "true" && !t.Default:
		return "always"
	case t.Rule != "" && !t.Default:
		return "if " + cells.Cut(ruleSummary(t.Rule), maxRule)
	}
	return ""
}

// ruleSummary is a rule on one line, without the wrapping that AEM's scripts all share.
func ruleSummary(rule string) string {
	var words []string
	for line := range strings.Lines(rule) {
		line = strings.TrimSpace(line)
		if !strings.HasPrefix(line, "//") && !strings.HasPrefix(line, "/*") && !strings.HasPrefix(line, "*") {
			words = append(words, strings.Fields(line)...)
		}
	}
	text := strings.Join(words, " ")
	if head, body, ok := strings.Cut(text, "{"); ok && strings.ReplaceAll(head, " ", "") == "functioncheck()" {
		text = strings.TrimPrefix(strings.Trim(body, " ;}"), "return ")
		if strings.Contains(text, "return") {
			return "its script says so"
		}
	}
	return text
}

// detail says what a node runs, whom it asks or what it waits for.
func detail(n engine.Node) string {
	var parts []string
	switch n.Type {
	case engine.ProcessNode:
		parts = append(parts, "runs "+cmp.Or(strings.Join(n.Command, " "), short(n.Run)))
	case engine.HumanNode:
		parts = append(parts, "asks "+assignees(n.Assign))
		if len(n.Routes) > 1 {
			parts = append(parts, strings.Join(n.Routes, " or "))
		}
	case engine.ChildNode:
		parts = append(parts, "runs the model "+n.Child.Model)
		if n.Child.Each != "" {
			parts[0] += " for each of " + n.Child.Each
		}
	case engine.GotoNode:
		if n.Limit > 0 {
			parts = append(parts, fmt.Sprintf("jumps at most %d×", n.Limit))
		}
	}
	parts = append(parts, wait(n.Wait), timeout(n.Timeout))
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

// short is a class without its package, or a script without its folder.
func short(name string) string {
	switch {
	case strings.Contains(name, " "):
		return name
	case strings.HasPrefix(name, "/"):
		return path.Base(name)
	}
	return name[strings.LastIndex(name, ".")+1:]
}

func assignees(a engine.Assignment) string {
	who := cmp.Or(short(a.Chooser), a.From, strings.Join(a.To, ", "))
	if a.Chooser == "script" {
		who = "whom its script names"
	}
	switch a.Need {
	case engine.NeedAll:
		return "all of " + who
	case engine.NeedSome:
		return fmt.Sprintf("%d of %s", a.Count, who)
	case engine.NeedInTurn:
		return who + " in turn"
	case engine.NeedEach:
		return "each of " + who
	}
	return who
}

func wait(w engine.Wait) string {
	switch {
	case w.Signal != "":
		return "waits for the signal " + w.Signal
	case w.Until != "":
		return "waits until " + w.Until
	case w.For > 0:
		return "waits " + shortDuration(w.For)
	}
	return ""
}

var overdue = map[engine.TimeoutAction]string{
	engine.Escalate: "escalates", engine.Remind: "reminds", engine.Advance: "moves on", engine.GiveUp: "fails",
}

func timeout(t engine.Timeout) string {
	if t.After <= 0 || t.Then == "" {
		return ""
	}
	return overdue[t.Then] + " after " + shortDuration(t.After)
}

// shortDuration writes 24h0m0s as 24h.
func shortDuration(d time.Duration) string {
	text := d.String()
	if d%time.Minute == 0 {
		text = strings.TrimSuffix(text, "0s")
	}
	if d%time.Hour == 0 {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}

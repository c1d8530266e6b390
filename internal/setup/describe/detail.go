package describe

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/engine"
)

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

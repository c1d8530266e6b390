package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/host"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/setup/describe"
	"github.com/signoff/signoff/internal/text/diagram"
)

func (a *app) start() *cobra.Command {
	set := keyValues{}
	cmd := newCommand("start MODEL [PATH...]", takes(1, many), "Start a workflow by hand",
		"start parallel-approval "+examplePage+" --as maya --set reviewers=fr1,lead",
		"start parallel-approval content/mysite/fr/campaigns content/mysite/de/campaigns --as maya --set reviewers=lead")
	cmd.Long = "Starts one instance on a page, an asset, a folder or several of them. Several are one work item, and go live together.\n" +
		"A tool takes no path, is for admins, and waits for the throttle."
	cmd.RunE = a.atDesk(func(ctx context.Context, d desk.Desk, args []string) error {
		if len(args) == 1 {
			models, err := d.Models(ctx)
			if err != nil {
				return err
			}
			if slices.ContainsFunc(models, func(m desk.Model) bool { return m.Name == args[0] && !m.Tool }) {
				return newUsageError(`the model needs a page; name one, or give a model that needs none "tool: true"`)
			}
		}
		r := desk.StartRequest{Model: args[0], Metadata: set}
		if len(args) > 1 {
			r.Page, r.With = args[1], args[2:]
		} else if now, err := d.Status(ctx); err == nil && now.Runner.Throttled { // Start itself refuses whoever may not ask
			a.warn("%s waits for the throttle: %s", r.Model, now.Runner.Cause)
		}
		in, err := d.Start(ctx, r)
		if err != nil {
			return err
		}
		fault := describeFailure(in)
		if in.Page == "" && in.State == string(engine.Aborted) { // a tool that gave up
			fault = fmt.Sprintf("instance %s was aborted: %s", in.ID, in.Cause)
		}
		return cmp.Or(report(a, in, func() { a.printInstance(in) }), a.fail(fault))
	})
	cmd.Flags().Var(set, "set", "give the instance metadata")
	return cmd
}

func (a *app) printInstance(in desk.Instance) {
	a.printLine("instance %s of %s: %s", in.ID, joined(" on ", in.Model, in.Page), joined(" at ", instanceState(in), in.Step))
	for _, member := range in.Members {
		a.printLine("  %s", member)
	}
	if in.Waits != "" {
		a.printLine("It %s.", in.Waits)
	}
}

func instanceState(in desk.Instance) string {
	if in.Paused {
		return in.State + " (paused)"
	}
	return in.State
}

func describeFailure(in desk.Instance) string {
	if in.State != string(engine.Failed) {
		return ""
	}
	return fmt.Sprintf("instance %s failed: %s", in.ID, in.Cause)
}

func (a *app) instances() *cobra.Command {
	cmd := newCommand("instances [INSTANCE]", takes(0, 1), "List workflow instances, or draw one", "instances --state suspended", "instances 1")
	state := addChoiceFlag(cmd, "state", "only this state", engine.Running, engine.Suspended, engine.Completed, engine.Aborted, engine.Failed)
	cmd.RunE = a.atDesk(func(ctx context.Context, d desk.Desk, args []string) error {
		if len(args) > 0 {
			return a.printTrace(ctx, d, args[0])
		}
		instances, err := d.Instances(ctx, desk.InstanceQuery{State: state.value})
		if err != nil {
			return err
		}
		return list(a, instances, "No instances.", "ID MODEL PAGE STATE STEP CAUSE", func(in desk.Instance) []string {
			return []string{in.ID, in.Model, in.Page, instanceState(in), in.Step, in.Cause}
		})
	})
	return cmd
}

func (a *app) printTrace(ctx context.Context, d desk.Desk, id string) error {
	trace, err := d.Trace(ctx, id)
	if err != nil {
		return err
	}
	return report(a, trace, func() {
		a.printInstance(trace.Instance)
		a.printLine("%s", diagram.Text(trace.Model, trace.At, cmp.Or(columns(a.out), 100)))
		for _, e := range trace.History {
			a.printLine("%s", joined("  ", a.clock(&e.Time), e.Event, e.Actor, e.Comment))
		}
	})
}

func (a *app) controls() (commands []*cobra.Command) {
	for _, c := range []struct {
		control desk.Control
		short   string
	}{
		{desk.Pause, "Pause instances"},
		{desk.Resume, "Resume paused instances"},
		{desk.Abort, "End instances, and withdraw their items"},
		{desk.Retry, "Run the failed steps of instances again"},
	} {
		r := desk.ControlRequest{Control: c.control}
		cmd := newCommand(string(c.control)+" INSTANCE...", takes(1, many), c.short+" (admins)", string(c.control)+" 1 --as ops")
		cmd.RunE = a.atDesk(func(ctx context.Context, d desk.Desk, ids []string) error { return a.control(ctx, d, r, ids) })
		if c.control == desk.Abort {
			cmd.Flags().StringVar(&r.Comment, "comment", "", "`text` for the history")
		}
		commands = append(commands, cmd)
	}
	return commands
}

func (a *app) control(ctx context.Context, d desk.Desk, r desk.ControlRequest, ids []string) error {
	done := []desk.Instance{}
	var failures []string
	for _, r.Instance = range ids {
		in, err := d.Control(ctx, r)
		if err != nil {
			failures = append(failures, fmt.Sprintf("%s %s: %v", r.Control, r.Instance, err))
			continue
		}
		done = append(done, in)
		if r.Control == desk.Retry || r.Control == desk.Signal {
			failures = append(failures, describeFailure(in))
		}
	}
	return cmp.Or(report(a, done, func() {
		for _, in := range done {
			a.printInstance(in)
		}
	}), a.fail(failures...))
}

func (a *app) signal() *cobra.Command {
	set := keyValues{}
	cmd := newCommand("signal INSTANCE [NAME]", takes(1, 2), "End a step that waits for something outside",
		"signal 112 legal-cleared --set ticket=L-204")
	cmd.RunE = a.atDesk(func(ctx context.Context, d desk.Desk, args []string) error {
		return a.control(ctx, d, desk.ControlRequest{Control: desk.Signal, Signal: strings.Join(args[1:], ""), Metadata: set}, args[:1])
	})
	cmd.Flags().Var(set, "set", "give the instance metadata")
	return cmd
}

func (a *app) model() *cobra.Command {
	var mermaid bool
	cmd := newCommand("model NAME|FILE", takes(1, 1), "Draw a model", "model regional-campaign-approval", "model parallel-approval --mermaid")
	cmd.Long = "Draws one of the site's models, or a YAML or AEM file with no site needed."
	cmd.RunE = a.run(func(_ context.Context, args []string) error {
		catalogue := host.Catalogue()
		found, err := a.findModel(args[0], catalogue)
		if err != nil {
			return err
		}
		m := describe.Model(found, catalogue.Unbound(found))
		return report(a, m, func() {
			if mermaid {
				a.printLine("%s", strings.TrimSpace(diagram.Mermaid(m)))
				return
			}
			a.printLine("%s\n\n%s", cmp.Or(m.Title, m.Name), strings.TrimRight(diagram.Text(m, nil, cmp.Or(columns(a.out), 100)), "\n"))
			var routes []string
			for _, route := range setup.ListRoutes(found) {
				routes = append(routes, route.String())
			}
			lineWriter(a.printLine).section("Routes", routes)
			lineWriter(a.printLine).section("Unbound", m.Unbound)
		})
	})
	cmd.Flags().BoolVar(&mermaid, "mermaid", false, "print a Mermaid flowchart")
	return cmd
}

func (a *app) findModel(name string, catalogue setup.Binder) (*engine.Model, error) {
	config, err := setup.Read(a.dir, catalogue)
	info, absent := os.Stat(a.findFile(name))
	isFile := absent == nil && !info.IsDir() || strings.ContainsRune(filepath.ToSlash(name), '/')
	if isFile {
		m, _, err := setup.ReadModel(a.findFile(name), config)
		return m, err
	}
	if err != nil {
		return nil, err
	}
	return config.Model(name)
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/host"
)

func (a *app) serve() *cobra.Command {
	var address string
	var pullEvery time.Duration
	cmd := newCommand("serve", takes(0, 0), "Keep the site running, with no screen", "serve", "serve --ssh :2222", "serve --pull 1m")
	cmd.Long = "Watches the site and runs all that falls due until it is stopped. It logs to standard error, and \"ready\" once it is watching and listening."
	cmd.RunE = a.run(func(ctx context.Context, _ []string) error {
		if pullEvery != 0 && pullEvery < time.Second {
			return usageError{fmt.Errorf("--pull %s is under a second; give a time such as 1m", pullEvery)}
		}
		log := slog.New(slog.NewTextHandler(a.err, nil))
		if a.json {
			log = slog.New(slog.NewJSONHandler(a.err, nil))
		}
		err := a.open(ctx, host.Options{Run: true}, func(site *host.Site) error {
			if err := a.serveSite(ctx, site, address, pullEvery, log); ctx.Err() == nil {
				return err
			}
			return nil
		})
		if err != nil && !errors.Is(err, context.Canceled) {
			return err
		}
		log.Info("stopped")
		return nil
	})
	cmd.Flags().StringVar(&address, "ssh", "", "also serve the inbox over SSH at this `address`, such as :2222")
	cmd.Flags().DurationVar(&pullEvery, "pull", 0, "also do as \"sync --pull\" does, at once and then at this `interval`, such as 1m")
	return cmd
}

func (a *app) serveSite(ctx context.Context, site *host.Site, address string, pullEvery time.Duration, log *slog.Logger) error {
	group, ctx := errgroup.WithContext(ctx)
	facts := []slog.Attr{slog.String("site", site.Root)}
	if address != "" {
		listener, err := net.Listen("tcp", address)
		if err != nil {
			return fmt.Errorf("serve SSH: %w; choose another address, as in --ssh :2222", err)
		}
		facts = append(facts, slog.String("ssh", listener.Addr().String()))
		up := make(chan struct{})
		group.Go(func() error { return site.ServeSSH(ctx, listener, log, func() { close(up) }) })
		select {
		case <-up:
		case <-ctx.Done():
			return group.Wait()
		}
	}
	if pullEvery > 0 {
		group.Go(func() error { pullRegularly(ctx, site.Desk(a.caller()), pullEvery, log); return nil })
	}
	group.Go(func() error { return logHistory(ctx, site.Desk(a.caller()), log, facts) })
	return group.Wait()
}

// pullRegularly pulls until ctx ends. What stops a pull is among the site's problems.
func pullRegularly(ctx context.Context, d desk.Desk, every time.Duration, log *slog.Logger) {
	for {
		report, err := d.Sync(ctx, desk.SyncRequest{Pull: true, OnlyTake: true})
		if err != nil && ctx.Err() == nil {
			log.Warn("problem", "cause", err.Error())
		}
		if p := report.Pull; p != nil && p.From != p.To {
			log.Info("pulled", "upstream", p.Upstream, "commits", p.Commits, "commit", p.To, "notes", strings.Join(p.Notes, "; "))
		}
		select {
		case <-time.After(every):
		case <-ctx.Done():
			return
		}
	}
}

// logHistory logs the site's history and problems as they come. Its waiting call
// also makes this process take the site over when its owner exits.
func logHistory(ctx context.Context, d desk.Desk, log *slog.Logger, facts []slog.Attr) error {
	var was desk.Overview
	var ready bool
	q := desk.HistoryQuery{Limit: 1}
	for {
		now, err := d.Overview(ctx, was.Version)
		if err != nil {
			return err
		}
		entries, err := d.History(ctx, q)
		if err != nil {
			return err
		}
		for _, e := range entries {
			q.After = e.ID
			if q.Limit == 0 {
				logEntry(ctx, log, e)
			}
		}
		for _, problem := range now.Problems {
			if !slices.Contains(was.Problems, problem) {
				log.Warn("problem", "cause", problem)
			}
		}
		for _, problem := range was.Problems {
			if !slices.Contains(now.Problems, problem) {
				log.Info("mended", "cause", problem)
			}
		}
		if now.Watching && !ready {
			ready = true
			log.LogAttrs(ctx, slog.LevelInfo, "ready", facts...)
		}
		was, q.Limit = now, 0
	}
}

func logEntry(ctx context.Context, log *slog.Logger, e desk.Entry) {
	level := slog.LevelInfo
	switch e.Event {
	case "failed", "postponed":
		level = slog.LevelWarn
	case "started", "completed", "withdrawn", "rolled-out", "translated":
		return
	}
	attrs := []slog.Attr{slog.String("page", e.Page), slog.String("actor", e.Actor), slog.String("revision", shortRevision(e.Revision)), slog.String("comment", e.Comment)}
	log.LogAttrs(ctx, level, e.Event, slices.DeleteFunc(attrs, func(a slog.Attr) bool { return a.Value.String() == "" })...)
}

package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/content/readable"
	"github.com/signoff/signoff/internal/content/sidebyside"
	"github.com/signoff/signoff/internal/desk"
)

const examplePage = "content/mysite/fr/campaigns/summer-sale.md"

// checkNames names each kind of check once, with a "!" if it blocks.
func checkNames(checks []desk.Check) string {
	var names []string
	for _, c := range checks {
		name := c.Check
		if c.Level == desk.Block {
			name = "!" + name
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}

func (a *app) show() *cobra.Command {
	var html bool
	var view readable.Options
	var revision string
	cmd := newCommand("show ITEM", takes(1, 1), "Show an item's source beside its translation, with checks",
		"show "+examplePage, "show 1 --html > review.html")
	cmd.RunE = a.atDesk(func(ctx context.Context, d desk.Desk, args []string) error {
		if revision != "" {
			content, err := d.Content(ctx, desk.ContentQuery{Page: args[0], Revision: revision})
			if err != nil {
				return err
			}
			return a.printContent(content)
		}
		review, err := d.Review(ctx, desk.Ref(args[0]))
		if err != nil {
			return err
		}
		_, err = d.MarkShown(ctx, desk.Showing{Pages: []desk.Shown{review.Shown()}, SaveNow: true})
		if err != nil {
			a.warn("signoff: could not record that you were shown this, so decide it by its id: %v", err)
		}
		switch {
		case html:
			view.AsRead = view.AsRead || !view.Clean
			return sidebyside.HTML(a.out, review, view, func(hash string) ([]byte, error) { return d.Picture(ctx, hash) })
		case a.json:
			return report(a, review, nil)
		}
		if err := sidebyside.Text(a.out, review, view, columns(a.out)); err != nil {
			return err
		}
		return a.printGroup(ctx, d, review.Item)
	})
	cmd.Flags().BoolVar(&html, "html", false, "write a self-contained web page: as a reader will see it, with its pictures, and beside its master")
	cmd.Flags().BoolVar(&view.Clean, "clean", false, "show the text as it is now, with no change marked")
	cmd.Flags().BoolVar(&view.AsRead, "reader", false, "show the page alone, as a reader will see it")
	cmd.Flags().BoolVar(&view.Addresses, "addresses", false, "show long addresses in full on a terminal too")
	cmd.Flags().StringVar(&revision, "revision", "", "print the page's file as it was in this `revision` of its history")
	cmd.MarkFlagsMutuallyExclusive("html", "revision")
	return cmd
}

// printFile prints a file: byte for byte, except on a terminal.
func (a *app) printFile(text string) {
	if columns(a.out) > 0 {
		a.printLine("%s", strings.TrimSuffix(text, "\n"))
	} else {
		fmt.Fprint(a.out, text)
	}
}

// printOutcomes says what was done, and names what was skipped with its reason.
// Only a refusal fails the command: a decision stands whatever goes wrong after it.
func (a *app) printOutcomes(outcomes []desk.Outcome, done string) error {
	var failures []string
	err := report(a, outcomes, func() {
		for _, o := range outcomes {
			if o.Refusal == "" {
				a.printLine("%s", doneLine(o, done))
			}
		}
	})
	for _, o := range outcomes {
		name := cmp.Or(o.Page, string(o.Ref))
		if o.Item != "" {
			name = joined(" ", o.Page, "(item "+string(o.Item)+")")
		}
		switch {
		case o.Refusal == desk.Blocked:
			failures = append(failures, fmt.Sprintf("skipped %s: %s; fix the page, or override with --force", name, o.Message))
		case o.Refusal == desk.Busy:
			failures = append(failures, fmt.Sprintf("skipped %s: %s; wait for their edit, or go ahead with --anyway", name, o.Message))
		case o.Refusal != "":
			failures = append(failures, fmt.Sprintf("skipped %s: %s", name, o.Message))
		case o.Fault:
			a.warn("%s: %s", cmp.Or(o.Page, o.Title), o.Message)
		}
	}
	return cmp.Or(err, a.fail(failures...))
}

// doneLine says what was done to a page, and where the page stands now.
func doneLine(o desk.Outcome, done string) string {
	line := joined(": ", done+" "+cmp.Or(o.Page, o.Title), strings.TrimPrefix(string(o.Status), done))
	if o.Fault {
		return line
	}
	line = joined("; ", line, o.Message, o.Spread.Describe())
	if o.Spread.Offered > 0 {
		line += fmt.Sprintf(`; "signoff spread %s" shows where`, strings.TrimPrefix(o.Page, "/"))
	}
	return line
}

func (a *app) approve() *cobra.Command {
	decision := desk.Decision{Route: desk.RouteApprove, Set: keyValues{}}
	cmd := newCommand("approve ITEM...", takes(1, many), "Approve items, so that their pages go live",
		"approve content/mysite/de/campaigns/summer-sale.md --as de1", "approve 1 13 --as fr1 --force --comment 'Agreed with legal'",
		"approve --same 1 --as fr1")
	cmd.Long = "Approves each item that it can, names those that it skips, and exits with 1 if there are any. A fault that follows\n" +
		"a recorded decision is named on standard error, and does not change the exit code."
	cmd.RunE = a.decide(cmd, &decision, "approved")
	cmd.Flags().StringVar(&decision.Comment, "comment", "", "`text` for the page's discussion and the history")
	cmd.Flags().BoolVar(&decision.Force, "force", false, "override blocking checks, on the record")
	cmd.Flags().BoolVar(&decision.Anyway, "anyway", false, "approve although a colleague is editing the page")
	cmd.Flags().Var(keyValues(decision.Set), "set", "fill a field of the step's form")
	return cmd
}

func (a *app) reject() *cobra.Command {
	decision := desk.Decision{Route: desk.RouteReject}
	cmd := newCommand("reject ITEM... --reason TEXT", takes(1, many), "Reject items, and tell their authors or translators why",
		"reject "+examplePage+" --as fr1 --reason 'Wrong discount'")
	var to string
	cmd.Args = cobra.MatchAll(cmd.Args, func(*cobra.Command, []string) error {
		if strings.TrimSpace(decision.Comment) == "" {
			return newUsageError("a rejection needs a reason; say what is wrong with --reason")
		}
		decision.ToTranslator = strings.EqualFold(to, "translator")
		if !decision.ToTranslator && !strings.EqualFold(to, "author") {
			return newUsageError("a rejection goes to the page's author or its translator; give one of those words with --to")
		}
		return nil
	})
	cmd.RunE = a.decide(cmd, &decision, "rejected")
	cmd.Flags().StringVar(&decision.Comment, "reason", "", "what is wrong, in `text` that the author or translator gets")
	cmd.Flags().StringVar(&to, "to", "author", "`who` is to put it right: author or translator")
	cmd.Flags().IntVar(&decision.Line, "line", 0, "the `line` of the page that the reason is about")
	return cmd
}

func (a *app) complete() *cobra.Command {
	decision := desk.Decision{Set: keyValues{}}
	cmd := newCommand("complete ITEM", takes(1, many), "End any human step, by a route of its own",
		"complete 1 --as fr1 --route reject --comment 'Too long'")
	cmd.RunE = a.decide(cmd, &decision, "completed")
	cmd.Flags().StringVar(&decision.Route, "route", "", "the `route` to take, if there are several")
	cmd.Flags().Var(keyValues(decision.Set), "set", "fill a field of the form, or set metadata")
	cmd.Flags().StringVar(&decision.Comment, "comment", "", "`text` for the discussion and the history; a route that rejects needs it")
	cmd.Flags().StringVar(&decision.Comment, "reason", "", "the same `text` as --comment")
	cmd.Flags().BoolVar(&decision.Force, "force", false, "override blocking checks, on the record")
	cmd.Flags().BoolVar(&decision.Anyway, "anyway", false, "approve although a colleague is editing the page")
	return cmd
}

func (a *app) handOver(h *desk.Handover, done string) runFunc {
	return printing(a, func(ctx context.Context, d desk.Desk, args []string) (desk.Outcome, error) {
		h.Item = desk.Ref(args[0])
		return d.HandOver(ctx, *h)
	}, func(outcome desk.Outcome) error { return a.printOutcomes([]desk.Outcome{outcome}, done) })
}

func (a *app) delegate() *cobra.Command {
	var h desk.Handover
	cmd := newCommand("delegate ITEM --to PERSON", takes(1, 1), "Give an item to somebody else",
		"delegate "+examplePage+" --as fr1 --to lead")
	cmd.Args = cobra.MatchAll(cmd.Args, func(*cobra.Command, []string) error {
		h.To = strings.TrimSpace(h.To)
		if h.To == "" {
			return newUsageError("say who is to have it with --to")
		}
		return nil
	})
	cmd.RunE = a.handOver(&h, "delegated")
	cmd.Flags().StringVar(&h.To, "to", "", "a `person` or group")
	cmd.Flags().StringVar(&h.Comment, "comment", "", "`text` that they see on the item")
	return cmd
}

func (a *app) back() *cobra.Command {
	var h desk.Handover
	cmd := newCommand("back ITEM", takes(1, 1), "Send an item back to the human step before it", "back 112 --comment 'Check the dates again'")
	cmd.RunE = a.handOver(&h, "sent back")
	cmd.Flags().StringVar(&h.Comment, "comment", "", "`text` that they see on the item")
	return cmd
}

func (a *app) away() *cobra.Command {
	var absence desk.Absence
	var until timeFlag
	var ended bool
	cmd := newCommand("away [PERSON] --deputy PERSON", takes(0, 1), "Give your items, old and new, to a deputy as well",
		"away --as fr1 --deputy lead --until 'next monday'", "away --as fr1 --end")
	cmd.Args = cobra.MatchAll(cmd.Args, func(*cobra.Command, []string) error {
		if (absence.Deputy != "") == ended {
			return newUsageError("either name who stands in with --deputy, or come back with --end")
		}
		return nil
	})
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, args []string) ([]desk.Absence, error) {
		absence.Person, absence.Until = strings.Join(args, ""), until.at
		return d.SetAbsence(ctx, absence)
	}, func(all []desk.Absence) error {
		return list(a, all, "Nobody is away.", "AWAY DEPUTY UNTIL", func(x desk.Absence) []string {
			return []string{x.Person, x.Deputy, a.clock(x.Until)}
		})
	})
	cmd.Flags().StringVar(&absence.Deputy, "deputy", "", "the `person` who stands in")
	cmd.Flags().Var(&until, "until", "when the absence ends by itself")
	cmd.Flags().BoolVar(&ended, "end", false, "end the absence now")
	return cmd
}

func (a *app) notices() *cobra.Command {
	cmd := newCommand("notices", takes(0, 0), "List your notices, newest first", "notices --as maya")
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, _ []string) ([]desk.Notice, error) {
		return d.Notices(ctx, desk.NoticeQuery{})
	}, func(notices []desk.Notice) error {
		return list(a, notices, "No notices for "+a.caller().Person+".", "TIME KIND PAGE TEXT", func(n desk.Notice) []string {
			return []string{a.clock(&n.Time), string(n.Kind), n.Page, n.Text}
		})
	})
	return cmd
}

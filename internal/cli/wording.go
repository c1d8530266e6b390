package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/plural"
	"github.com/signoff/signoff/internal/text/termsafe"
)

func (a *app) find() *cobra.Command {
	var q desk.FindQuery
	cmd := newCommand("find TEXT", nil, "List the segments that hold a text", "find livraison --region fr", "find --glossary")
	cmd.Long = "It looks in each copy's words and in their source, whatever the case and accents, and never in markup, code or addresses."
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if q.Glossary {
			return takes(0, 1)(cmd, args)
		}
		return takes(1, 1)(cmd, args)
	}
	cmd.Flags().StringVar(&q.Region, "region", "", "only this `region`")
	cmd.Flags().BoolVar(&q.Glossary, "glossary", false, "only where live pages break the glossary; TEXT may then be left out")
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, args []string) ([]desk.Found, error) {
		q.Text = strings.Join(args, "")
		return d.Find(ctx, q)
	}, func(found []desk.Found) error {
		if q.Glossary {
			return list(a, found, "No live page breaks the glossary.", "PAGE LINE LACKS TEXT", func(f desk.Found) []string {
				return []string{f.Page, strconv.Itoa(f.Line), strings.Join(lists.Map(f.Terms, func(t desk.Term) string { return t.Target }), ", "), f.Text}
			})
		}
		return list(a, found, "No copy has this text.", "PAGE LINE SOURCE TEXT", func(f desk.Found) []string {
			return []string{f.Page, strconv.Itoa(f.Line), f.Source, f.Text}
		})
	})
	return cmd
}

func (a *app) replace() *cobra.Command {
	var r desk.Replacement
	cmd := newCommand("replace OLD NEW --region R", takes(2, 2), "Replace wording in a region's copies, which then go to review",
		"replace livraison expédition --region fr --dry-run", "replace livraison expédition --region fr --yes --as fr1")
	cmd.Long = "It takes whole words, and never touches markup, code, addresses or keys. OLD in lower case matches in any case, and NEW\n" +
		"takes its capitals. It shows the changes and asks first. It names the pages that it skips, and exits with 1 if there are any."
	cmd.Args = cobra.MatchAll(cmd.Args, func(_ *cobra.Command, args []string) error {
		r.Old, r.New = args[0], args[1]
		if strings.TrimSpace(r.Region) == "" {
			return newUsageError("say whose wording is to change with --region")
		}
		return nil
	})
	cmd.Flags().StringVar(&r.Region, "region", "", "the `region`")
	cmd.Flags().StringVar(&r.Term, "term", "", "only where the source has this glossary `term`, and the copy lacks its wording")
	a.addRewording(cmd, &r)
	return cmd
}

func (a *app) spread() *cobra.Command {
	var r desk.Replacement
	cmd := newCommand("spread PAGE", nil, "Give other pages the wording that was corrected and approved on one",
		"spread content/mysite/fr/campaigns/summer-sale.md --dry-run")
	cmd.Long = "Open pages get a corrected sentence by themselves. This is for live pages, and for labels of a few words.\nIt never replaces a person's or adopted wording. The pages then go to review."
	cmd.Args = cobra.MatchAll(takes(1, 1), func(_ *cobra.Command, args []string) error {
		r.From = args[0]
		return nil
	})
	a.addRewording(cmd, &r)
	return cmd
}

// addRewording makes a command preview a replacement, ask, and then change just what it showed.
func (a *app) addRewording(cmd *cobra.Command, r *desk.Replacement) {
	var dryRun, yes bool
	cmd.Flags().StringArrayVar(&r.Except, "except", nil, "leave out this page or `folder`; may be repeated")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only show the changes")
	cmd.Flags().BoolVar(&yes, "yes", false, "do not ask")
	cmd.RunE = a.atDesk(func(ctx context.Context, d desk.Desk, _ []string) error {
		r.DryRun = dryRun || !yes
		pages, err := d.Replace(ctx, *r)
		changing := lists.Filter(pages, func(p desk.Reworded) bool { return p.Skipped == "" })
		switch {
		case err != nil:
			return err
		case dryRun || yes || len(changing) == 0:
			return a.printReworded(pages, dryRun)
		case !a.canAsk():
			return fmt.Errorf("this would reword %s, and there is no terminal to ask on; add --yes, or see the changes with --dry-run", plural.Count(len(changing), "page"))
		}
		r.DryRun, r.Previewed = false, map[string]string{}
		for _, p := range pages {
			r.Previewed[p.Page] = p.Revision
		}
		a.warn("%s", strings.Join(describeRewordings(changing), "\n"))
		if err := a.ask(ctx, "reword "+plural.Count(len(changing), "page")); err != nil {
			return err
		}
		if pages, err = d.Replace(ctx, *r); err != nil {
			return err
		}
		return a.printReworded(pages, false)
	})
}

func describeRewordings(pages []desk.Reworded) (lines []string) {
	for _, p := range pages {
		for _, c := range p.Changes {
			lines = append(lines, termsafe.Line(fmt.Sprintf("%s:%d", p.Page, c.Line)), "  - "+termsafe.Line(c.Before), "  + "+termsafe.Line(c.After))
		}
	}
	return lines
}

func (a *app) printReworded(pages []desk.Reworded, dryRun bool) error {
	changed := slices.DeleteFunc(slices.Clone(pages), func(p desk.Reworded) bool { return p.Skipped != "" })
	err := report(a, pages, func() {
		switch {
		case len(pages) == 0:
			a.warn("No copy has wording to replace.")
		case dryRun:
			a.printEach("%s", describeRewordings(changed))
			a.printLine("would reword %s", plural.Count(len(changed), "page"))
		default:
			for _, p := range changed {
				a.printLine("reworded %s in %s: %s", p.Page, plural.Count(len(p.Changes), "segment"), p.Status)
			}
		}
	})
	var failures []string
	for _, p := range pages {
		if p.Skipped != "" {
			failures = append(failures, fmt.Sprintf("skipped %s: %s", p.Page, p.Skipped))
			continue
		}
		for _, line := range p.Left {
			failures = append(failures, fmt.Sprintf("skipped %s:%d: the words cannot be replaced there without touching markup; edit the page", p.Page, line))
		}
	}
	if failed := a.fail(failures...); err == nil && !dryRun {
		return failed
	}
	return err
}

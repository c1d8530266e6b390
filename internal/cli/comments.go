package cli

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/plural"
)

func (a *app) discussionCommands() []*cobra.Command {
	return []*cobra.Command{a.comment(), a.comments(), a.returned(), a.edit(), a.resubmit()}
}

func (a *app) comment() *cobra.Command {
	var remark desk.Remark
	cmd := newCommand("comment PAGE TEXT", takes(2, 2), "Add to a page's discussion, and decide nothing",
		"comment "+examplePage+" 'Is it 30% here too?' --line 11 --as fr1")
	cmd.Long = "Adds to a page's discussion, and decides nothing. The author and the page's reviewers are told. A TEXT of - is read\n" +
		"from standard input."
	cmd.Args = cobra.MatchAll(cmd.Args, func(_ *cobra.Command, args []string) error {
		if strings.TrimSpace(args[1]) == "" {
			return newUsageError("the comment is empty; say something")
		}
		return nil
	})
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, args []string) ([]desk.Comment, error) {
		remark.Text = args[1]
		if remark.Text == "-" {
			text, err := io.ReadAll(io.LimitReader(a.in, utf8.UTFMax*(desk.MaxComment+1)))
			if err != nil {
				return nil, fmt.Errorf("read the comment: %w", err)
			}
			remark.Text = strings.TrimPrefix(string(text), "\ufeff")
		}
		return d.Comment(ctx, desk.Posting{Page: desk.Ref(args[0]), Remarks: []desk.Remark{remark}})
	}, func(added []desk.Comment) error {
		return report(a, added[0], func() { a.printLine("added comment %s to %s", added[0].ID, added[0].Page) })
	})
	cmd.Flags().IntVar(&remark.Line, "line", 0, "the `line` of the page that it is about")
	cmd.Flags().StringVar((*string)(&remark.ReplyTo), "reply", "", "the `id` of the comment that it answers")
	cmd.MarkFlagsMutuallyExclusive("line", "reply")
	return cmd
}

func (a *app) comments() *cobra.Command {
	cmd := newCommand("comments PAGE", takes(1, 1), "List a page's discussion, oldest first", "comments "+examplePage)
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, args []string) ([]desk.Comment, error) {
		return d.Comments(ctx, desk.Ref(args[0]))
	}, func(comments []desk.Comment) error {
		return list(a, comments, "No comments.", "ID TIME ACTOR LINE WITH TEXT", func(c desk.Comment) []string {
			line, with := "", string(c.With)
			if c.Gone {
				line = "gone"
			} else if c.Line > 0 {
				line = strconv.Itoa(c.Line)
			}
			if c.Thread != c.ID {
				with = joined(", ", "reply to "+string(c.Thread), with)
			}
			return []string{string(c.ID), a.clock(&c.Time), c.Actor, line, with, c.Text}
		})
	})
	return cmd
}

func (a *app) returned() *cobra.Command {
	cmd := newCommand("returned", takes(0, 0), "List your pages that were rejected or have open questions", "returned --as maya")
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, _ []string) ([]desk.Return, error) {
		return d.Returns(ctx)
	}, func(returns []desk.Return) error {
		return list(a, returns, "No page has come back to "+a.caller().Person+".", "PAGE STATE SAID", func(r desk.Return) []string {
			state := "question"
			if r.Edited {
				state = "edited"
			} else if r.Rejected {
				state = "rejected"
			}
			said := lists.Map(append(r.Reasons, r.Questions...), func(c desk.Comment) string { return c.Actor + ": " + c.Text })
			return []string{r.Page, state, strings.Join(said, "; ")}
		})
	})
	return cmd
}

func (a *app) edit() *cobra.Command {
	var line int
	cmd := newCommand("edit PAGE OLD NEW", takes(3, 3), "Change some words of a page that you wrote or are reviewing",
		"edit "+examplePage+" 20 30 --line 11 --as maya")
	cmd.Long = "Replaces OLD, which must occur once in the page or in the row at --line. The page may be a copy or a master. A rejected\n" +
		"copy then waits for resubmit, so that several fixes are one review. Any other page goes on as after a save."
	cmd.RunE = a.atDesk(func(ctx context.Context, d desk.Desk, args []string) error {
		review, err := d.Review(ctx, desk.Ref(args[0]))
		if err != nil {
			return err
		}
		edit, err := replaceOnce(review, args[1], args[2], line)
		if err != nil {
			return err
		}
		page := desk.Page{Page: review.Item.Page, Region: review.Item.Region, Status: desk.InReview}
		if review.CanRevise || review.Item.ID == "" {
			page, err = d.Revise(ctx, desk.Revising{Page: review.Item.Page, Base: review.Item.Revision, Edit: edit})
		} else {
			var next desk.Item
			next, err = d.Edit(ctx, edit)
			page.Title, page.Campaign, page.Revision, page.Item, page.Holder = next.Title, next.Campaign, next.Revision, next.ID, next.Assignee
		}
		if err != nil {
			return err
		}
		return a.printStanding("edited", page)
	})
	cmd.Flags().IntVar(&line, "line", 0, "look only in the row at this `line`")
	return cmd
}

// replaceOnce returns the edit that replaces the only occurrence of some words.
func replaceOnce(review desk.Review, old, typed string, line int) (desk.Edit, error) {
	edit, times := desk.Edit{Item: review.Item.ID}, 0
	for _, row := range review.Rows {
		isElsewhere := line != 0 && (line < row.Line || line > row.Line+strings.Count(row.Editable, "\n"))
		isCounted := times > 0 && row.Segment != desk.NoSegment && row.Segment == edit.Segment // each plural form has its whole message
		if isElsewhere || isCounted || old == "" || !strings.Contains(row.Editable, old) {
			continue
		}
		times += strings.Count(row.Editable, old)
		edit.Kind, edit.Segment, edit.Start, edit.Text = desk.EditSegment, row.Segment, row.Start, strings.Replace(row.Editable, old, typed, 1)
		if row.Segment == desk.NoSegment {
			edit.Kind = desk.EditRow
		}
	}
	if times != 1 {
		return edit, fmt.Errorf(`%s has "%s" %s there; give words that occur once, or their --line, as "signoff show" has them`, review.Item.Page, old, plural.Count(times, "time"))
	}
	return edit, nil
}

func (a *app) resubmit() *cobra.Command {
	var comment string
	cmd := newCommand("resubmit PAGE", takes(1, 1), "Send a rejected page to review again, changed or not",
		"resubmit "+examplePage+" --as maya --comment 'It is 30% everywhere'")
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, args []string) (desk.Page, error) {
		posting := desk.Posting{Page: desk.Ref(args[0])}
		if strings.TrimSpace(comment) != "" {
			posting.Remarks = []desk.Remark{{Text: comment}}
		}
		return d.Resubmit(ctx, posting)
	}, func(page desk.Page) error { return a.printStanding("resubmitted", page) })
	cmd.Flags().StringVar(&comment, "comment", "", "`text` for the page's discussion")
	return cmd
}

// printStanding says what was done to a page, and where it stands now.
func (a *app) printStanding(done string, p desk.Page) error {
	return report(a, p, func() {
		switch {
		case p.Region == "":
			a.printLine("%s %s", done, p.Page)
		case p.Status == desk.Rejected:
			a.printLine(`%s %s; "signoff resubmit" sends it to review again`, done, p.Page)
		default:
			a.printLine("%s %s: %s", done, p.Page, joined(" with ", string(p.Status), p.Holder))
		}
	})
}

// Package cli is the commands: each parses its arguments, calls the desk and
// prints. It must not know how anything is stored or decided.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"os/user"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/host"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/termsafe"
)

// The exit codes.
const (
	exitDone = iota
	exitFailed
	exitUsage
)

// An app is one run of the program.
type app struct {
	in       io.Reader
	out, err io.Writer

	dir, person string
	json        bool
	parsed      bool // the command line has been accepted
}

// A usageError is a wrong command line that only the command itself can see.
type usageError struct{ error }

func newUsageError(text string) error { return usageError{errors.New(text)} }

// errReported ends a command that has already printed what failed.
var errReported = errors.New("failed")

// Main runs a command line, and returns its exit code.
func Main(args []string, in io.Reader, out, errOut io.Writer) int {
	stopping := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		stopping = append(stopping, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), stopping...)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	a := &app{in: in, out: out, err: errOut}
	root := a.root()
	refuseRepeats(root, args)
	root.SetArgs(append([]string{}, args...))
	cmd, err := root.ExecuteContextC(ctx)
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return exitDone
	case misused || !a.parsed:
		a.warn("signoff: %s\nRun %q for usage.", strings.TrimSpace(err.Error()), cmd.CommandPath()+" --help")
		return exitUsage
	case errors.Is(err, context.Canceled):
		a.warn("signoff: interrupted; what was recorded goes on at the next sync")
	case !errors.Is(err, errReported):
		a.warn("signoff: %v", err)
	}
	return exitFailed
}

// introduction opens the help, above the groups of all commands.
const introduction = `Save a master page and signoff rolls it out, has each copy translated, and puts it before
that region's approver. Most people need only these:

  signoff              Open your inbox, to review pages or fix those that came back
  signoff demo         Try it on a sample site
  signoff init         Set up your own site, and change no page
  signoff adopt        Accept its existing translations
  signoff rollout      Make the missing copies (--dry-run shows the cost)
  signoff serve        Keep it running for a team
  signoff status       See whether anything needs attention
  signoff export DIR   Write the approved site, ready to build`

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "signoff",
		Short:         "Roll a master site out to its regions, and publish only what they approve",
		Long:          introduction,
		Example:       "  signoff --as fr1\n  signoff help approve",
		Version:       Version(),
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE:          a.run(a.inboxScreen),
	}
	root.SetIn(a.in)
	root.SetOut(a.out)
	root.SetErr(a.err)
	root.SetVersionTemplate("signoff {{.Version}}\n")
	flags := root.PersistentFlags()
	flags.StringVarP(&a.dir, "site", "C", ".", "the site's `folder`")
	flags.StringVar(&a.person, "as", "", "act as this `person` (default $SIGNOFF_USER, then the system account)")
	flags.BoolVar(&a.json, "json", false, "print JSON")
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Setting up", []*cobra.Command{a.demo(), a.init(), a.adopt(), a.check(), a.why(), a.scaffold()}},
		{"Running", append([]*cobra.Command{a.serve(), a.sync(), a.rollout()}, a.copyCommands()...)},
		{"Reviewing", []*cobra.Command{a.inbox(), a.show(), a.approve(), a.reject(), a.complete(), a.snooze(), a.withdraw(), a.delegate(), a.back(), a.away(), a.notices()}},
		{"Discussing and fixing", append(a.discussionCommands(), a.find(), a.replace(), a.spread())},
		{"Following", []*cobra.Command{a.pages(), a.campaigns(), a.nudge(), a.reassign(), a.history(), a.report(), a.owed()}},
		{"Publishing", append(a.bulkCommands(), a.scheduled(), a.release(), a.rollback(), a.verify(), a.export())},
		{"Workflows", append([]*cobra.Command{a.start(), a.instances(), a.model(), a.signal()}, a.controls()...)},
		{"Operating", []*cobra.Command{a.status(), a.jobs(), a.runner(), a.schedules(), a.packages(), a.memory(), a.backup(), a.purge(), a.version()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	root.SetHelpCommandGroupID("Operating")
	root.SetCompletionCommandGroupID("Operating")
	addCompletion(root)
	return root
}

// addCompletion adds cobra's own command, with the examples that it lacks.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	completion := root.Commands()[len(root.Commands())-1]
	completion.Example = "  signoff completion bash > signoff.bash"
	for _, shell := range completion.Commands() {
		shell.Example = fmt.Sprintf("  signoff completion %s > signoff.%[1]s", shell.Name())
	}
}

func init() { cobra.EnableCommandSorting = false }

// newCommand describes a command. Each example is a command line without the program's name.
func newCommand(use string, args cobra.PositionalArgs, short string, examples ...string) *cobra.Command {
	return &cobra.Command{Use: use, Args: args, Short: short, Example: "  signoff " + strings.Join(examples, "\n  signoff ")}
}

type runFunc = func(*cobra.Command, []string) error

// run adapts a command's work to cobra.
func (a *app) run(work func(ctx context.Context, args []string) error) runFunc {
	return func(cmd *cobra.Command, args []string) error {
		a.parsed = true
		return work(cmd.Context(), args)
	}
}

// atDesk is run for a command that needs the site open.
func (a *app) atDesk(work func(ctx context.Context, d desk.Desk, args []string) error) runFunc {
	return a.run(func(ctx context.Context, args []string) error {
		return a.open(ctx, host.Options{}, func(site *host.Site) error { return work(ctx, watched{site.Desk(a.caller()), a}, args) })
	})
}

// printing is atDesk for a command that makes one call, and prints its result if it succeeds.
func printing[T any](a *app, call func(ctx context.Context, d desk.Desk, args []string) (T, error), show func(T) error) runFunc {
	return a.atDesk(func(ctx context.Context, d desk.Desk, args []string) error {
		result, err := call(ctx, d, args)
		if err != nil {
			return err
		}
		return show(result)
	})
}

func (a *app) open(ctx context.Context, opts host.Options, work func(*host.Site) error) error {
	opts.Version = Version()
	site, err := host.Open(ctx, a.dir, opts)
	if err != nil {
		return err
	}
	return cmp.Or(work(site), site.Close())
}

func (a *app) caller() desk.Caller {
	own := account()
	return desk.Caller{Person: cmp.Or(strings.TrimSpace(a.person), strings.TrimSpace(os.Getenv("SIGNOFF_USER")), own), Account: own}
}

func account() string {
	if u, err := user.Current(); err == nil {
		return u.Username
	}
	return fmt.Sprint("uid", os.Getuid())
}

// printLine prints a line of the result.
func (a *app) printLine(format string, args ...any) {
	writeLine(a.out, fmt.Sprintf(format, args...))
}

// printEach prints a line for each text, by a format with one %s.
func (a *app) printEach(format string, texts []string) {
	for _, text := range texts {
		a.printLine(format, text)
	}
}

// warn prints a line that is not the result.
func (a *app) warn(format string, args ...any) {
	writeLine(a.err, fmt.Sprintf(format, args...))
}

// writeLine names an AEM page by its node for a person, and by its file for a program.
func writeLine(w io.Writer, text string) {
	if strings.Contains(text, docview.FileName) && columns(w) > 0 {
		text = docview.NamePages(text)
	}
	fmt.Fprintln(w, termsafe.Text(text))
}

// fail prints each failure, and ends the command if there is any.
func (a *app) fail(failures ...string) (err error) {
	for _, line := range failures {
		if line != "" {
			a.warn("%s", line)
			err = errReported
		}
	}
	return err
}

package git

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/termsafe"
)

// withoutQuestions has git, ssh and credential helpers fail where they would ask a person.
var withoutQuestions = []string{"GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never", "SSH_ASKPASS_REQUIRE=never", "SSH_ASKPASS="}

// unattended runs git with no terminal, so that it asks nothing, and a signal
// that ends signoff does not stop it halfway. Its error has all that git said.
func (r *Repo) unattended(ctx context.Context, env []string, input string, args ...string) (string, error) {
	cmd := r.command(ctx, args...)
	cmd.Env, cmd.Stdin = slices.Concat(cmd.Env, withoutQuestions, env), strings.NewReader(input)
	leaveTerminal(cmd)
	out, err := cmd.Output()
	if err == nil || err == exec.ErrWaitDelay { //nolint:errorlint // a helper that git left running holds the pipe
		return strings.TrimSuffix(string(out), "\n"), nil
	}
	if said := summarise(fmt.Sprint(cmd.Stderr)); said != "" && ctx.Err() == nil {
		return "", fmt.Errorf("git says %q", said)
	}
	return "", runError(ctx, cmd, err)
}

// summarise returns the first lines of git's complaint, as one.
func summarise(complaint string) string {
	const mostLines = 2
	var lines []string
	for line := range strings.Lines(complaint) {
		line = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(line), "fatal: "), "error: ")
		if line != "" && !strings.HasPrefix(line, "hint:") && len(lines) < mostLines {
			lines = append(lines, termsafe.Line(line))
		}
	}
	return strings.Join(lines, " ")
}

// atTop returns the checkout as seen from its top folder, from which git names files.
func (r *Repo) atTop() *Repo {
	top := r.site
	for range strings.Count(r.prefix, "/") {
		top = filepath.Dir(top)
	}
	return &Repo{site: top, gitDir: r.gitDir}
}

// SitePath turns git's name for a file into a path from the site's root. It is "" for a file outside the site.
func (r *Repo) SitePath(name string) string {
	if rest, ok := strings.CutPrefix(name, r.prefix); ok && name != "" {
		return "/" + rest
	}
	return ""
}

// Name undoes [Repo.SitePath].
func (r *Repo) Name(sitePath string) string { return r.prefix + strings.TrimPrefix(sitePath, "/") }

package git

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// redirects are set inside a git hook, and would point git at another
// repository or change how it reads paths.
var redirects = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX",
	"GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
}

// command takes no lock, which State would report and a person's git could trip on.
func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", slices.Concat([]string{"--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"}, args)...)
	cmd.Dir, cmd.Stderr = r.site, new(strings.Builder)
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return slices.Contains(redirects, name)
	})
	return cmd
}

func (r *Repo) output(ctx context.Context, args ...string) (string, error) {
	cmd := r.command(ctx, args...)
	out, err := cmd.Output()
	return string(out), failure(ctx, cmd, err)
}

func failure(ctx context.Context, cmd *exec.Cmd, err error) error {
	if err == nil {
		return nil
	}
	if said, _, _ := strings.Cut(fmt.Sprint(cmd.Stderr), "\n"); ctx.Err() != nil {
		err = ctx.Err()
	} else if said != "" {
		err = errors.New(said)
	}
	return fmt.Errorf("run git: %w", err)
}

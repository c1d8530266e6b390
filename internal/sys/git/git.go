// Package git reads a checkout: where it stands, and who last committed a file.
// It changes nothing there, and knows nothing of pages or settings.
package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Repo is the checkout that a site lies in. It is safe for concurrent use.
type Repo struct {
	site   string
	prefix string // the site's folder in the checkout, with a final slash; "" at the top
	gitDir string // this worktree's own
}

// Open returns the checkout that holds dir, or nil if there is none.
func Open(dir string) *Repo {
	site, err := filepath.Abs(dir)
	if err == nil {
		site, err = filepath.EvalSymlinks(site)
	}
	if err != nil {
		return nil
	}
	for top, prefix := site, ""; ; top, prefix = filepath.Dir(top), filepath.Base(top)+"/"+prefix {
		if gitDir := gitDirOf(top); exists(gitDir, "HEAD") {
			return &Repo{site: site, prefix: prefix, gitDir: gitDir}
		}
		if top == filepath.Dir(top) {
			return nil
		}
	}
}

// gitDirOf follows the .git file of a worktree or a submodule.
func gitDirOf(top string) string {
	dotGit := filepath.Join(top, ".git")
	if info, err := os.Stat(dotGit); err != nil || !info.Mode().IsRegular() {
		return dotGit
	}
	link, _ := os.ReadFile(dotGit)
	target, ok := strings.CutPrefix(strings.TrimSpace(string(link)), "gitdir: ")
	switch {
	case !ok:
		return dotGit
	case filepath.IsAbs(target):
		return target
	}
	return filepath.Join(top, target)
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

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
	return string(out), runError(ctx, cmd, err)
}

func runError(ctx context.Context, cmd *exec.Cmd, err error) error {
	if err == nil {
		return nil
	}
	message, _, _ := strings.Cut(fmt.Sprint(cmd.Stderr), "\n")
	if ctx.Err() != nil {
		err = ctx.Err()
	} else if message != "" {
		err = errors.New(message)
	}
	return fmt.Errorf("run git: %w", err)
}

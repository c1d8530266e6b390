package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// Top returns the checkout's folder, and the site's slash path from there, which is "" if they are one.
func (r *Repo) Top() (top, site string) {
	site = strings.TrimSuffix(r.prefix, "/")
	return filepath.Join(r.site, strings.Repeat("../", strings.Count(r.prefix, "/"))), site
}

// Files lists the files in and below the site's folder that git does not ignore, by their slash
// paths from there, and says whether each is tracked. A submodule or another checkout is one entry.
func (r *Repo) Files(ctx context.Context) (tracked map[string]bool, err error) {
	out, err := r.output(ctx, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
	tracked = map[string]bool{}
	for entry := range strings.SplitSeq(out, "\x00") {
		if len(entry) > 2 {
			tracked[strings.TrimSuffix(entry[2:], "/")] = entry[0] != '?'
		}
	}
	return tracked, err
}

// lentMark is in each git folder that LendHistory made.
const lentMark = "signoff-export"

// LendHistory makes dir a repository of its own that reads this one's commits, so that a
// generator finds each file's dates there. Git only reads borrowed objects, and the new repository
// cannot push, so no command in dir changes this one. A repository that somebody else made in dir stays.
func (r *Repo) LendHistory(ctx context.Context, dir string) error {
	gitDir := filepath.Join(dir, ".git")
	if entries, _ := os.ReadDir(gitDir); exists(dir, ".git") && !exists(gitDir, lentMark) && (len(entries) > 0 || gitDirOf(dir) != gitDir) {
		return nil
	}
	facts, err := r.output(ctx, "rev-parse", "--show-object-format", "--path-format=absolute", "--git-path", "objects", "--git-path", "shallow")
	lines := strings.Split(strings.TrimSuffix(facts, "\n"), "\n")
	if err != nil || len(lines) != 3 {
		return fmt.Errorf("find the repository's history, which needs git 2.31 or later: %w", err)
	}
	if err := resetLent(gitDir); err != nil {
		return err
	}
	lent := &Repo{site: dir, gitDir: gitDir}
	state, _ := r.State() // a checkout with no branch lends its commit under any name
	if state.Branch == "" {
		state.Branch = "export"
	}
	if _, err := lent.output(ctx, "init", "--quiet", "--template=", "--object-format="+lines[0], "--initial-branch="+state.Branch); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(gitDir, "objects", "info", "alternates"), []byte(lines[1]+"\n"), 0o666); err != nil {
		return err
	}
	shallow, err := os.ReadFile(lines[2])
	if err == nil {
		err = os.WriteFile(filepath.Join(gitDir, "shallow"), shallow, 0o666)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return r.lendRefs(ctx, lent)
}

// resetLent leaves a git folder with nothing but its mark, which stays so that a crash cannot disown it.
func resetLent(gitDir string) error {
	err := errors.Join(os.MkdirAll(gitDir, 0o777), os.WriteFile(filepath.Join(gitDir, lentMark), nil, 0o666))
	entries, _ := os.ReadDir(gitDir) // the write has said what is wrong with the folder
	for _, entry := range entries {
		if entry.Name() != lentMark {
			err = errors.Join(err, os.RemoveAll(filepath.Join(gitDir, entry.Name())))
		}
	}
	return err
}

// lendRefs gives lent this repository's HEAD and tags, and its origin's address, from which some themes make links.
func (r *Repo) lendRefs(ctx context.Context, lent *Repo) error {
	head, err := r.output(ctx, "rev-list", "-1", "--ignore-missing", "HEAD", "--")
	if err != nil || head == "" {
		return err
	}
	tags, err := r.output(ctx, "for-each-ref", "--format=create %(refname) %(objectname)", "refs/tags")
	if err != nil {
		return err
	}
	update := lent.command(ctx, "update-ref", "--stdin")
	update.Stdin = strings.NewReader("update HEAD " + head + tags)
	if err := runError(ctx, update, update.Run()); err != nil {
		return err
	}
	steps := [][]string{{"read-tree", "HEAD"}}
	if origin, err := r.output(ctx, "config", "--get", "remote.origin.url"); err == nil {
		steps = append(steps,
			[]string{"config", "remote.origin.url", withoutPassword(strings.TrimSpace(origin))},
			[]string{"config", "remote.origin.pushurl", "an-export-cannot-be-pushed"})
	}
	for _, args := range steps {
		if _, err := lent.output(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

// withoutPassword drops the whole user of a web address, since a token may stand there alone.
func withoutPassword(address string) string {
	u, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(u.Scheme, "http") {
		return address
	}
	u.User = nil
	return u.String()
}

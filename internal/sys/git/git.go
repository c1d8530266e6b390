// Package git reads a checkout: where it stands, and who last committed a file.
// It changes nothing there, and knows nothing of pages or settings.
package git

import (
	"os"
	"path/filepath"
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

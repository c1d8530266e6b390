package crash

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

func git(s *sitetest.Site, args ...string) []byte {
	cmd := exec.CommandContext(s.Context(), testenv.Program(s, "git"), append([]string{"-C", s.Dir}, args...)...)
	var complaint strings.Builder
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		s.Fatalf("git %s: %v\n%s", args, err, &complaint)
	}
	return out
}

// addGitAgent makes the site a clone of a bare repository beside it, to which an agent pushes.
func (w *world) addGitAgent() {
	w.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	w.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	w.Write("signoff.yaml", settings+"  pull-request: {type: git}\n")
	for _, command := range []string{
		"init -q --template= -b main --bare ../origin.git", "init -q --template= -b main", "remote add origin ../origin.git",
		"config user.name Maya", "config user.email maya@example.com",
		"add signoff.yaml workflows static snippets", "commit -qm site", "push -qu origin main", "push -q origin main:translations",
	} {
		git(w.Site, strings.Fields(command)...)
	}
}

// pushMasters moves the authors' branch, so that the agent must make its commits anew.
func (w *world) pushMasters() {
	git(w.Site, "add", "content/en")
	git(w.Site, "commit", "-qm", "masters")
	git(w.Site, "push", "-q")
	w.tell("the masters are pushed")
}

func agentsBranch(s *sitetest.Site) fs.FS {
	data := git(s, "-C", "../origin.git", "archive", "--format=zip", "-0", "translations")
	tree, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		s.Fatal(err)
	}
	return tree
}

// branchIsLive checks that the git agent has come to have what the directory has.
func (w *world) branchIsLive(s *sitetest.Site) error {
	if !w.hasGit {
		return nil
	}
	branch, live := agentsBranch(s), os.DirFS(s.Path("published"))
	pages := slices.DeleteFunc(files(branch), func(name string) bool { return !isCopy(name) })
	for _, name := range append(files(live), pages...) {
		if read(branch, name) != read(live, name) {
			return fmt.Errorf("guarantee 4: %s is not on the branch as it is live:\n%s", name, s.Run("status").Out)
		}
	}
	return nil
}

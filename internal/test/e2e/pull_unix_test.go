//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// killer stands in for git. After the step that it is told, it does some damage and kills signoff.
const killer = `#!/bin/sh
%q "$@"
status=$?
case "$*" in %s) %s; kill -9 $PPID;; esac
exit $status
`

// killPull runs a pull that is killed after a step of git's.
func (c cloned) killPull(step, damage string) {
	c.Helper()
	bin := c.TempDir()
	c.check(os.WriteFile(filepath.Join(bin, "git"), fmt.Appendf(nil, killer, c.shell("command -v git"), step, damage), 0o755))
	cmd := c.Command("sync", "--pull")
	cmd.Env = append(cmd.Env, "PATH="+bin+":"+os.Getenv("PATH"))
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.Exited() {
		c.Fatalf("it was not killed:\n%s", out)
	}
}

func TestAKilledPullKeepsAMastersEdit(t *testing.T) {
	for _, name := range []string{"sale.md", "offer.md"} {
		for _, step := range []string{"*read-tree*[0-9a-f]", "*update-ref*"} {
			t.Run(name+step, func(t *testing.T) {
				c := adoptedClone(t)
				c.Must("edit", saleMaster, "easy", "simple")
				c.authors.Replace(saleMaster, "30%", "40%")
				c.authors.shell("mv content/en/sale.md page; mv page content/en/" + name)
				c.push()
				c.killPull(step, ":")
				c.Must("sync")
				c.wantText("content/en/"+name, "40%", "simple")
				if masters := c.shell("ls content/en"); masters != name {
					t.Errorf("the masters are %q", masters)
				}
			})
		}
	}
}

func TestAKilledPullIsFinishedByTheNextSync(t *testing.T) {
	for name, at := range map[string]struct{ step, damage string }{
		"with the index ahead":    {"*--index-info", ":"},
		"with the files written":  {"*read-tree*[0-9a-f]", ":"},
		"with a file half done":   {"*read-tree*[0-9a-f]", "printf Boo > content/en/boots.md; rm content/en/offer.md"},
		"with the branch updated": {"*update-ref*", ":"},
	} {
		t.Run(name, func(t *testing.T) {
			c := adoptedClone(t)
			c.Replace(saleFrench, "simples", "faciles")
			c.authors.Write(bootsMaster, "Boots.\n")
			c.authors.Replace(saleMaster, "30%", "40%")
			c.authors.Replace(saleFrench, "gratuite", "offerte")
			c.authors.shell("git mv content/en/sale.md content/en/offer.md; git mv content/fr/sale.md content/fr/offer.md")
			c.push()
			c.killPull(at.step, at.damage)
			c.Must("sync")
			c.wantText("content/fr/offer.md", "40%", "faciles", "offerte")
			c.wantText(bootsMaster, "Boots.")
			c.wantChecks("/content/fr/offer.md")
			if again := c.pull(); again.Pull.Commits+again.Reviews != 0 || c.shell("git status --porcelain content/en") != "" {
				t.Errorf("the next pull gives %+v", again)
			}
		})
	}
}

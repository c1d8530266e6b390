package host

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/test/testenv"
)

func TestAnotherBranchDoesNotSayWhoMayLogIn(t *testing.T) {
	testenv.Program(t, "git")
	root := t.TempDir()
	git := func(args ...string) {
		out, err := exec.Command("git", append([]string{"-C", root, "-c", "user.name=Maya", "-c", "user.email=maya@example.com"}, args...)...).CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
	}
	keys := &keyring{settings: &site.Settings{}, changed: make(chan struct{})}
	knowsAfterSaving := func(person string) bool {
		text := "branch: main\nlanguage: en\nlayout: {master: 'en/{page}.{ext}', region: '{region}/{page}.{ext}'}\nregions: {fr: {approvers: " + person + "}}\n"
		if err := os.WriteFile(filepath.Join(root, site.File), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		keys.reload(t.Context(), root)
		settings, _ := keys.current()
		return settings.Knows(person)
	}
	git("init", "--quiet", "--initial-branch", "main")
	git("commit", "--quiet", "--allow-empty", "--message", "Begin")
	if !knowsAfterSaving("fr1") {
		t.Error("the site's own branch is not followed")
	}
	git("switch", "--quiet", "--create", "proposal")
	if knowsAfterSaving("stranger") {
		t.Error("another branch is followed")
	}
}

package generator

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"
)

func TestACascadeIsReadAgainWhenItChanges(t *testing.T) {
	dir := t.TempDir()
	if err := cmp.Or(os.WriteFile(filepath.Join(dir, "hugo.toml"), nil, 0o644), os.MkdirAll(filepath.Join(dir, "content", "sale"), 0o755)); err != nil {
		t.Fatal(err)
	}
	project, section := Find(os.DirFS(dir), "/", All...), filepath.Join(dir, "content", "sale", "_index.md")
	now := time.Now()
	for i, save := range []struct {
		isDraft bool
		at      time.Time
	}{{true, now.Add(-2 * time.Hour)}, {false, now.Add(-time.Hour)}, {true, now.Add(time.Hour)}, {false, now.Add(time.Hour)}} {
		text := map[bool]string{true: "---\ncascade: {draft: true }\n---\n", false: "---\ncascade: {draft: false}\n---\n"}[save.isDraft]
		if err := cmp.Or(os.WriteFile(section, []byte(text), 0o644), os.Chtimes(section, save.at, save.at)); err != nil {
			t.Fatal(err)
		}
		for range 2 {
			file := File{Path: "/content/sale/a.md", Master: "/content/sale/a.md", Page: "sale/a", Values: noValues{}}
			if got := project.Timing(file).Draft; got != save.isDraft {
				t.Errorf("after save %d, draft is %v", i, got)
			}
		}
	}
}

func TestAHeldCascadeIsReadAnewAfterItsRelease(t *testing.T) {
	tree := fstest.MapFS{"hugo.toml": {}, "content/sale/a.md": {}}
	project := Find(tree, "/", All...)
	wantDraft := func(when string, want bool) {
		if project.Timing(File{Path: "/content/sale/a.md", Master: "/content/sale/a.md", Page: "sale/a", Values: noValues{}}).Draft != want {
			t.Errorf("%s: want draft to be %v", when, want)
		}
	}
	release := project.HoldCascades()
	wantDraft("with no section", false)
	tree["content/sale/_index.md"] = &fstest.MapFile{Data: []byte("---\ncascade: {draft: true}\n---\n")}
	wantDraft("while it is held", false)
	release()
	wantDraft("after the release", true)
	defer project.HoldCascades()()
	wantDraft("when it is held again", true)
}

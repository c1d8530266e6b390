package sampledata

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func written(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "site")
	if err := Write(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func save(t *testing.T, name, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func masters(dir string) []string {
	names, _ := filepath.Glob(filepath.Join(dir, campaignsDir, "*.md"))
	return names
}

func TestWriteKeepsEdits(t *testing.T) {
	dir := written(t)
	if n := len(masters(dir)); n != 9 {
		t.Fatalf("%d master pages, want 9", n)
	}
	edited := map[string]string{
		masters(dir)[0]:                  "mine",
		filepath.Join(dir, settingsFile): read(t, filepath.Join(dir, settingsFile)) + "publish_master: true\n",
	}
	for name, text := range edited {
		save(t, name, text)
	}
	if err := Write(dir); err != nil {
		t.Fatal(err)
	}
	for name, text := range edited {
		if read(t, name) != text {
			t.Errorf("%s was overwritten", name)
		}
	}
}

func TestWriteRefusesAnotherSite(t *testing.T) {
	for _, name := range []string{settingsFile, "content/en/index.md", "published/index.md"} {
		dir := t.TempDir()
		save(t, filepath.Join(dir, name), "language: de\n")
		if err := Write(dir); err == nil || !strings.Contains(err.Error(), "another site") {
			t.Errorf("beside %s: %v", name, err)
		}
		if entries, _ := os.ReadDir(dir); len(entries) != 1 {
			t.Errorf("beside %s: wrote %v", name, entries)
		}
	}
}

func TestEachPushIsANewWeek(t *testing.T) {
	dir := written(t)
	for i, id := range []string{"2026-09-w1", "2026-09-w2", "2026-09-w3", "2026-09-w4", "2026-10-w1"} {
		what, err := PushCampaign(dir)
		if err != nil || what != "pushed campaign-"+id+", 2 pages" {
			t.Fatalf("push %d: %q, %v", i, what, err)
		}
		pages := 0
		for _, name := range masters(dir) {
			pages += strings.Count(read(t, name), "campaignId: campaign-"+id+"\n")
		}
		if pages != 2 {
			t.Errorf("%s has %d pages, want 2", id, pages)
		}
	}
	if got := campaignID(16); got != "campaign-2027-01-w1" {
		t.Errorf("week 16 is %s", got)
	}
	if _, err := PushCampaign(t.TempDir()); err == nil {
		t.Error("pushed a campaign to a folder with no site")
	}
}

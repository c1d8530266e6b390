package disk_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/sys/disk"
)

func openWithDraft(t *testing.T) (folder *disk.Folder, draft string) {
	dir := t.TempDir()
	draft = filepath.Join(dir, "en", "draft.png")
	if err := errors.Join(disk.WriteNew(draft, 0o666, disk.Bytes([]byte("secret"))), os.Mkdir(filepath.Join(dir, "fr"), 0o777)); err != nil {
		t.Fatal(err)
	}
	folder, err := disk.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(folder.Close)
	return folder, draft
}

func TestANameNeverLeadsToAnotherPath(t *testing.T) {
	folder, _ := openWithDraft(t)
	for _, name := range []string{`/en\draft.png`, `/fr/..\en/draft.png`, "/en/draft.png::$DATA"} {
		if data, _, err := folder.Read(name, 100); !errors.Is(err, disk.ErrNotPlain) {
			t.Errorf("reading %s gave %q, %v", name, data, err)
		}
		if err := folder.Apply([]disk.Change{{Path: name, Data: []byte("new")}})[0]; !errors.Is(err, disk.ErrNotPlain) {
			t.Errorf("writing %s gave %v", name, err)
		}
	}
}

func TestAFileThatIsHeldOpenIsWrittenOnceItIsClosed(t *testing.T) {
	folder, draft := openWithDraft(t)
	held, err := os.Open(draft)
	if err != nil {
		t.Fatal(err)
	}
	change := []disk.Change{{Path: "/en/draft.png", Data: []byte("new"), Guard: &disk.Guard{Before: disk.Sum([]byte("secret"))}}}
	if err := folder.Apply(change)[0]; err == nil || !strings.Contains(err.Error(), "close any program") {
		t.Errorf("the write gave %v", err)
	}
	err = errors.Join(held.Close(), folder.Apply(change)[0])
	if data, _ := os.ReadFile(draft); err != nil || string(data) != "new" {
		t.Errorf("the file has %q, %v", data, err)
	}
}

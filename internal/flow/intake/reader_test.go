package intake

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/sys/disk"
)

func TestOnlyAMissingFolderRulesAPathOut(t *testing.T) {
	dir := t.TempDir()
	folder, err := disk.Open(dir)
	if err := cmp.Or(err, os.Mkdir(filepath.Join(dir, "fr"), 0o755), os.WriteFile(filepath.Join(dir, "it"), nil, 0o644)); err != nil {
		t.Fatal(err)
	}
	defer folder.Close()
	r := &reader{Folder: folder, pretended: map[string]plan.File{"/de/pulled.md": {}}}
	isRuledOut := r.ruleOutByFolder()
	for name, want := range map[string]bool{
		"/a.md": false, "/fr/a.md": false, "/fr/shop/a.md": true, "/de/a.md": true, "/de/shop/a.md": true,
		"/de/pulled.md": false, "/it/shop/a.md": false, // a file in a folder's place is a fault to report
	} {
		if isRuledOut(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

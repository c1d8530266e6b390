//go:build unix

package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

type files map[string]string

func folder(t *testing.T, have files) (*Folder, string) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range have {
		must(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	f, err := Open(dir)
	must(t, err)
	t.Cleanup(f.Close)
	return f, dir
}

func expect(t *testing.T, dir string, want files) {
	t.Helper()
	got := files{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() {
			var data []byte
			data, err = os.ReadFile(filepath.Join(dir, name))
			got[name] = string(data)
		}
		return err
	}))
	if !maps.Equal(got, want) {
		t.Errorf("files are %q, want %q", got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sum(s string) Hash { return Sum([]byte(s)) }

func TestGuardedChanges(t *testing.T) {
	replace := Change{Path: "/a/p.md", Data: []byte("new"), Guard: &Guard{Before: sum("old"), Written: []Hash{sum("new")}}}
	create := Change{Path: "/a/p.md", Data: []byte("new"), Guard: &Guard{Written: []Hash{sum("new")}}}
	remove := Change{Path: "/a/p.md", Remove: true, Guard: &Guard{Before: sum("old")}}
	const p = "a/p.md"
	left := aside(p)
	for name, c := range map[string]struct {
		change     Change
		have, want files
		err        error
	}{
		"replace":                      {replace, files{p: "old"}, files{p: "new"}, nil},
		"create":                       {create, files{}, files{p: "new"}, nil},
		"remove":                       {remove, files{p: "old"}, files{}, nil},
		"replace an edit":              {replace, files{p: "mine"}, files{p: "mine"}, ErrEdited},
		"replace a deletion":           {replace, files{}, files{}, ErrEdited},
		"create over a stranger":       {create, files{p: "mine"}, files{p: "mine"}, ErrEdited},
		"remove an edit":               {remove, files{p: "mine"}, files{p: "mine"}, ErrEdited},
		"crash while staging":          {replace, files{p: "old", left: "ne"}, files{p: "new"}, nil},
		"crash after the swap":         {replace, files{p: "new", left: "old"}, files{p: "new"}, nil},
		"crash after swapping an edit": {replace, files{p: "new", left: "mine"}, files{p: "mine"}, ErrEdited},
		"crash after removing an edit": {remove, files{left: "mine"}, files{p: "mine"}, ErrEdited},
	} {
		t.Run(name, func(t *testing.T) {
			f, dir := folder(t, c.have)
			if err := f.Apply([]Change{c.change})[0]; !errors.Is(err, c.err) {
				t.Errorf("outcome is %v, want %v", err, c.err)
			}
			expect(t, dir, c.want)
		})
	}
}

func TestASaveBetweenTheLookAndTheWriteWins(t *testing.T) {
	for _, c := range []struct {
		change Change
		have   files
	}{
		{Change{Path: "/p.md", Data: []byte("new"), Guard: &Guard{Before: sum("old")}}, files{"p.md": "old"}},
		{Change{Path: "/p.md", Data: []byte("new"), Guard: &Guard{}}, nil},
		{Change{Path: "/p.md", Remove: true, Guard: &Guard{Before: sum("old")}}, files{"p.md": "old"}},
	} {
		f, dir := folder(t, c.have)
		b := batch{Folder: f, dirs: map[string]bool{}}
		_, err := b.stage(c.change)
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, "p.md"), []byte("mine"), 0o644))
		if err := b.place(c.change); !errors.Is(err, ErrEdited) {
			t.Errorf("outcome is %v, want ErrEdited", err)
		}
		expect(t, dir, files{"p.md": "mine"})
	}
}

func TestNoChangeTakesEffectBeforeWhatIsAwaited(t *testing.T) {
	before := files{"old.md": "old", "gone.md": "gone"}
	changes := []Change{{Path: "/old.md", Data: []byte("new")}, {Path: "/new.md", Data: []byte("new")}, {Path: "/gone.md", Remove: true}}
	f, dir := folder(t, before)
	refusal := errors.New("the store is full")
	for i, err := range f.ApplyWhen(func() error { return refusal }, changes) {
		if !errors.Is(err, refusal) {
			t.Errorf("change %d: %v", i, err)
		}
	}
	expect(t, dir, before)

	must(t, errors.Join(f.ApplyWhen(func() error {
		if old, _ := os.ReadFile(filepath.Join(dir, "old.md")); string(old) != "old" {
			t.Errorf("the file has %q already", old)
		}
		return nil
	}, changes)...))
	expect(t, dir, files{"old.md": "new", "new.md": "new"})
}

func TestOneBadPathInALargeBatchStopsOnlyItself(t *testing.T) {
	want := files{"d0": "a file where a folder should be"}
	f, dir := folder(t, want)
	var changes []Change
	for i := range 2 * manyFiles {
		name := fmt.Sprintf("d%d/p.md", i)
		changes = append(changes, Change{Path: "/" + name, Data: []byte(name)})
		if i > 0 {
			want[name] = name
		}
	}
	for i, err := range f.Apply(changes) {
		if (err != nil) != (i == 0) {
			t.Errorf("change %d: %v", i, err)
		}
	}
	expect(t, dir, want)
}

func TestALargeBatchMakesTheFoldersThatItsFilesShare(t *testing.T) {
	want := files{}
	f, dir := folder(t, want)
	var changes []Change
	for i := range 8 * manyFiles {
		name := fmt.Sprintf("new/d%d/e%d/p%d.md", i%3, i%16, i)
		changes, want[name] = append(changes, Change{Path: "/" + name, Data: []byte(name), Guard: &Guard{}}), name
	}
	must(t, errors.Join(f.Apply(changes)...))
	expect(t, dir, want)
}

func TestLinksAndPipesAreRefused(t *testing.T) {
	have := files{"published/p.md": "live"}
	f, dir := folder(t, have)
	must(t, os.Symlink("published", filepath.Join(dir, "fr")))
	must(t, os.Symlink("published/p.md", filepath.Join(dir, "link.md")))
	must(t, syscall.Mkfifo(filepath.Join(dir, "pipe.md"), 0o644))
	for _, name := range []string{"/fr/p.md", "/fr/new.md", "/link.md", "/pipe.md"} {
		if _, _, err := f.Read(name, 100); err == nil || errors.Is(err, fs.ErrNotExist) {
			t.Errorf("read %s: %v", name, err)
		}
		if f.Apply([]Change{{Path: name, Data: []byte("x")}})[0] == nil {
			t.Errorf("wrote %s", name)
		}
	}
	expect(t, dir, have)
}

func TestAFolderThatIsReliedOnIsNotMadeAnew(t *testing.T) {
	dir := t.TempDir()
	content := filepath.Join(dir, "content")
	folder, err := Open(dir)
	if err = errors.Join(err, os.Mkdir(content, 0o755)); err != nil {
		t.Fatal(err)
	}
	defer folder.Close()
	folder.Rely("/content/en")
	if err := os.Remove(content); err != nil {
		t.Fatal(err)
	}
	failure := folder.Apply([]Change{{Path: "/content/fr/sale.md", Data: []byte("Soldes")}})[0]
	if _, err := os.Stat(content); failure == nil || err == nil {
		t.Errorf("the write gave %v, and the folder %v", failure, err)
	}
}

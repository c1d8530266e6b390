package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestAFileIsWrittenWholeOrNotAtAll(t *testing.T) {
	errBroken := errors.New("broken")
	broken := func(w io.Writer) error { return errors.Join(Bytes(make([]byte, 1<<17))(w), errBroken) }
	whole := Bytes([]byte("new"))
	for _, c := range []struct {
		name          string
		write         func(string, fs.FileMode, Content) error
		content       Content
		before, after string // "" for no file
		err           error
	}{
		{"Write makes", Write, whole, "", "new", nil},
		{"Write replaces", Write, whole, "old", "new", nil},
		{"Write fails halfway", Write, broken, "old", "old", errBroken},
		{"WriteNew makes", WriteNew, whole, "", "new", nil},
		{"WriteNew refuses", WriteNew, whole, "old", "old", fs.ErrExist},
		{"WriteNew fails halfway", WriteNew, broken, "", "", errBroken},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			name := filepath.Join(dir, "file")
			if c.before != "" {
				if err := os.WriteFile(name, []byte(c.before), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if c.err == nil { // as a crash leaves it
				if err := os.WriteFile(filepath.Join(dir, aside("file")+"-OLD"), []byte("ha"), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if err := c.write(name, 0o666, c.content); !errors.Is(err, c.err) {
				t.Errorf("got error %v, want %v", err, c.err)
			}
			if got, _ := os.ReadFile(name); string(got) != c.after {
				t.Errorf("the file has %.20q, want %q", got, c.after)
			}
			if drafts, _ := filepath.Glob(filepath.Join(dir, ".*")); drafts != nil {
				t.Errorf("left %v", drafts)
			}
		})
	}
}

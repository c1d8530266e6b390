package disk

import (
	"errors"
	"os"
	"testing"
)

func TestALabelIsNoFileInItsFolder(t *testing.T) {
	for name, set := range map[string]func(string, []byte) error{"attribute": SetLabel, "beside": SetLabelBeside} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for _, want := range []string{"the first", "next"} {
				err := set(dir, []byte(want))
				if errors.Is(err, errors.ErrUnsupported) {
					t.Skip(err)
				}
				entries, _ := os.ReadDir(dir)
				if got := string(Label(dir)); err != nil || got != want || len(entries) > 0 {
					t.Errorf("got %q, %v and %v, want %q", got, entries, err, want)
				}
			}
		})
	}
}

package page

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/signoff/signoff/internal/test/testenv"
)

func glossary(t testing.TB) []*Page {
	t.Helper()
	var pages []*Page
	err := filepath.WalkDir(testenv.Corpus(t, "glossary", "content"), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !Supported(name) {
			return err
		}
		src, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		p, err := Parse(name, src, Options{})
		if err != nil {
			t.Error(err)
			return nil
		}
		pages = append(pages, p)
		return nil
	})
	if err != nil || len(pages) != 429 {
		t.Fatalf("read %d pages of 429: %v", len(pages), err)
	}
	return pages
}

func TestGlossaryRebuildsToTheSameBytes(t *testing.T) {
	for _, p := range glossary(t) {
		checkLayout(t, p)
		if same := reword(t, p, func(s string) string { return s }); !bytes.Equal(same.Source, p.Source) {
			t.Errorf("%s changed", p.Name)
		}
	}
}

func TestGlossarySurvivesTranslation(t *testing.T) {
	for _, p := range glossary(t) {
		reword(t, p, pseudo)
		reword(t, p, hostile)
	}
}

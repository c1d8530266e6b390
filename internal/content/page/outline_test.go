package page

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// samples returns a page of each format, each using all of its syntax.
func samples(t testing.TB) []*Page {
	t.Helper()
	names, err := filepath.Glob("testdata/sample*")
	if err != nil || len(names) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	var pages []*Page
	for _, name := range names {
		src, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, parse(t, filepath.Base(name), string(src)))
	}
	return pages
}

// outline lists a page's blocks, then its references.
func outline(p *Page) string {
	var b strings.Builder
	for _, block := range p.Blocks() {
		label, text := string(block.Kind), fmt.Sprintf("%q", strings.ReplaceAll(string(p.Source[block.Start:block.End]), "\r\n", "\n"))
		if block.Key != "" {
			label += " " + block.Key
		}
		if block.Kind == Property {
			text += fmt.Sprintf(" is %q", block.Value)
		}
		if block.Segment >= 0 {
			s := p.Segments[block.Segment]
			text = s.Text.XML()
			if s.Depth > 0 {
				label += fmt.Sprint(s.Depth)
			}
		}
		fmt.Fprintf(&b, "%d %s: %s\n", block.Line, label, text)
	}
	for _, r := range p.References() {
		fmt.Fprintf(&b, "%d %s: %s", r.Line, r.Kind, r.URL)
		if written := string(p.Source[r.Start:r.End]); written != r.URL {
			b.WriteString(" as " + written)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

func golden(t *testing.T, name, got string) {
	t.Helper()
	name = filepath.Join("testdata", "golden", name)
	if *update {
		if err := os.WriteFile(name, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, got, string(want))
}

func TestSamples(t *testing.T) {
	for _, p := range samples(t) {
		t.Run(p.Name, func(t *testing.T) {
			checkLayout(t, p)
			golden(t, p.Name+".outline", outline(p))
			golden(t, p.Name, string(parse(t, p.Name, string(reword(t, p, strings.ToUpper).Localised("no", nil))).Source))
			reword(t, p, pseudo)
			reword(t, p, hostile)
		})
	}
}

func TestHowAFileIsSavedChangesNothing(t *testing.T) {
	ways := map[string]func(string) string{
		"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"BOM":              func(s string) string { return bom + s },
		"no final newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
	}
	for _, clean := range samples(t) {
		for way, save := range ways {
			t.Run(clean.Name+"/"+way, func(t *testing.T) {
				p := parse(t, strings.ToUpper(clean.Name), save(string(clean.Source)))
				equal(t, outline(p), outline(clean))
				equal(t, maps.Equal(p.All(), clean.All()), true)
				equal(t, slices.EqualFunc(p.Segments, clean.Segments, func(a, b Segment) bool { return a.Text.Equal(b.Text) }), true)
				equal(t, string(reword(t, p, hostile).Source), save(string(reword(t, clean, hostile).Source)))
			})
		}
	}
}

package site

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/test/testenv"
)

// Each file in testdata/projects is a site. Its first line names the generator,
// and each further one has a page, its address or "none", and its redirects, with " | " between.
func TestAddresses(t *testing.T) {
	names, _ := filepath.Glob("testdata/projects/*.txtar")
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			root, lines := writeProject(t, name)
			s, err := Load(root)
			if err != nil {
				t.Fatal(err)
			}
			if got := "generator: " + s.Generator.Name; strings.TrimSpace(got) != lines[0] {
				t.Fatalf("%s, not %s", got, lines[0])
			}
			for _, line := range lines[1:] {
				want := strings.Split(line, " | ")
				src, err := os.ReadFile(filepath.Join(root, want[0]))
				if err != nil {
					t.Fatal(err)
				}
				file := "/" + want[0]
				p, err := page.Parse(file, src, s.PageOptions(file))
				if err != nil {
					t.Fatal(err)
				}
				address, ok := s.Address(file, p.Properties)
				if !ok {
					address = "none"
				}
				if got := append([]string{want[0], address}, s.Serving(file, p).Redirects...); !slices.Equal(got, want) {
					t.Errorf("got  %s\nwant %s", strings.Join(got, " | "), line)
				}
			}
		})
	}
}

func writeProject(t *testing.T, name string) (root string, lines []string) {
	t.Helper()
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	root = t.TempDir()
	if err := txtar.Write(archive, root); err != nil {
		t.Fatal(err)
	}
	return root, strings.Split(strings.TrimSpace(string(archive.Comment)), "\n")
}

// The addresses in the projects are those of the generators themselves.
func TestAddressesAreBuilt(t *testing.T) {
	for name, command := range map[string][]string{
		"hugo-suffix":  {"hugo", "--source", "site", "--destination", "../built/shop"},
		"hugo-folders": {"hugo", "--destination", "built"},
		"jekyll":       {"jekyll", "build", "--destination", "built/shop"},
		"mkdocs":       {"mkdocs", "build", "--site-dir", "built/shop"},
	} {
		t.Run(name, func(t *testing.T) {
			build := exec.Command(testenv.Program(t, command[0]), command[1:]...)
			root, lines := writeProject(t, "testdata/projects/"+name+".txtar")
			build.Dir = root
			if out, err := build.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			for _, line := range lines[1:] {
				for _, address := range strings.Split(line, " | ")[1:] {
					file := filepath.Join(root, "built", address)
					if filepath.Ext(address) != ".html" {
						file = filepath.Join(file, "index.html")
					}
					if _, err := os.Stat(file); err != nil && address != "none" {
						t.Errorf("%s is not built: %s", address, line)
					}
				}
			}
		})
	}
}

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

// manual returns the README and the docs, by their paths from the repository's root.
func manual(t *testing.T) map[string]string {
	names, _ := filepath.Glob("../../../docs/*.md")
	pages := map[string]string{}
	for _, name := range append(names, "../../../README.md") {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		pages[strings.TrimPrefix(filepath.ToSlash(name), "../../../")] = string(text)
	}
	return pages
}

var fenced = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")

func shellBlocks(page string) (blocks []string) {
	for _, found := range fenced.FindAllStringSubmatch(page, -1) {
		if (found[1] == "sh" || found[1] == "") && !strings.HasPrefix(found[2], "#!") { // each script has a test of its own
			blocks = append(blocks, found[2])
		}
	}
	return blocks
}

// shell runs a script in which signoff is the program.
func shell(t *testing.T, dir, script string, env ...string) (output string, code int) {
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "sh"), "-ec", script)
	cmd.Dir, cmd.Env = dir, append(append(os.Environ(), "SIGNOFF_USER="), env...)
	out, _ := cmd.CombinedOutput()
	return string(out), cmd.ProcessState.ExitCode()
}

// manualBlock returns a page's first code block that starts with a text.
func manualBlock(t *testing.T, page, first string) string {
	for _, found := range fenced.FindAllStringSubmatch(manual(t)[page], -1) {
		if strings.HasPrefix(found[2], first) {
			return found[2]
		}
	}
	t.Fatalf("%s has no block that starts with %q", page, first)
	return ""
}

func TestTheReadmesFlow(t *testing.T) {
	t.Parallel()
	out, code := shell(t, t.TempDir(), manualBlock(t, "README.md", "mkdir shop"))
	for _, want := range []string{"108 reviews started", "lang: fr", "30% is missing", "The discount is 30%", "1/117"} {
		if code != 0 || !strings.Contains(out, want) {
			t.Fatalf("exit %d; want %q in:\n%s", code, want, out)
		}
	}
}

func TestTheReadmesOwnSite(t *testing.T) {
	t.Parallel()
	s := &sitetest.Site{TB: t, Dir: t.TempDir()}
	s.Write("content/en/sale.md", "# Sale\n\nSave 30%.\n")
	s.Write("content/en/club.md", "# Club\n\nJoin us.\n")
	s.Write("content/fr/sale.md", "# Soldes\n\nÉconomisez 30 %.\n")
	out, code := shell(t, s.Dir, manualBlock(t, "README.md", "signoff init"), "EDITOR=true")
	if code != 0 || s.Read("published/content/fr/sale.md") != s.Read("content/fr/sale.md") {
		t.Fatalf("exit %d, and the translation should be live:\n%s", code, out)
	}
	if s.Read("content/fr/club.md") == "" || s.Read("published/content/fr/club.md") != "" {
		t.Errorf("the missing copy should be made, and not be live:\n%s", out)
	}
}

// unending matches the commands that stay open, or name a place outside the site. Only their flags are tried.
var unending = regexp.MustCompile(`^signoff( --as \w+)?$| (serve|demo)\b| [/~]`)

// Each block runs on a sample site of its own. A command may be refused there,
// for want of the job or the file that it names, but never for its form.
func TestTheDocsCommandsRun(t *testing.T) {
	t.Parallel()
	sample := t.TempDir()
	if out, code := shell(t, sample, "signoff init --sample; signoff sync"); code != 0 {
		t.Fatal(out)
	}
	command := regexp.MustCompile(`(?m)^signoff( [^[#\n][^#\n]*[^#\s])?\s*(#.*)?$`)
	for name, page := range manual(t) {
		for _, block := range shellBlocks(page) {
			lines := command.FindAllStringSubmatch(block, -1)
			if len(lines) == 0 || name == "README.md" {
				continue
			}
			t.Run(name+lines[0][1], func(t *testing.T) {
				t.Parallel()
				dir := t.TempDir()
				if err := os.CopyFS(dir, os.DirFS(sample)); err != nil {
					t.Fatal(err)
				}
				for _, found := range lines {
					line := "signoff" + found[1]
					if unending.MatchString(line) {
						line, _, _ = strings.Cut(line, " >")
						line += " --help"
					}
					out, code := shell(t, dir, "touch paths.txt; "+line)
					if code != 0 {
						t.Logf("%s: exit %d: %s", line, code, out)
					}
					if code > 1 || code == 1 && out == "" || strings.Contains(out, "internal error") {
						t.Fail()
					}
				}
			})
		}
	}
}

func TestTheDocsLinksLead(t *testing.T) {
	t.Parallel()
	pages := manual(t)
	link, heading, unspoken := regexp.MustCompile(`\]\(([\w./-]*)(#[\w-]+)?\)`), regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\w -]`)
	linked := map[string]bool{"README.md": true}
	for name, page := range pages {
		for _, found := range link.FindAllStringSubmatch(regexp.MustCompile("`[^`\n]*`").ReplaceAllString(fenced.ReplaceAllString(page, ""), ""), -1) {
			target := name
			if found[1] != "" {
				target = filepath.ToSlash(filepath.Join(filepath.Dir(name), found[1]))
			}
			linked[target] = linked[target] || target != name
			_, err := os.Stat("../../../" + target)
			anchors := []string{""}
			for _, h := range heading.FindAllStringSubmatch(fenced.ReplaceAllString(pages[target], ""), -1) {
				anchors = append(anchors, "#"+strings.ReplaceAll(unspoken.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-"))
			}
			if err != nil || !slices.Contains(anchors, found[2]) {
				t.Errorf("%s: %s%s leads nowhere", name, found[1], found[2])
			}
		}
	}
	for name := range pages {
		if !linked[name] {
			t.Errorf("no page links to %s", name)
		}
	}
}

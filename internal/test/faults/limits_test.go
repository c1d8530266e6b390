//go:build linux && !race

package faults

import (
	"archive/zip"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// underCap gives a command 512 MiB of data and 10 seconds of processor time, past which the kernel ends it.
func (s shop) underCap(args ...string) *exec.Cmd {
	cmd := s.Command(args...)
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -d 524288 && ulimit -t 10 && exec "$@"`, "sh"}, cmd.Args...)
	return cmd
}

// huge stands for a file of 64 GiB, all of it a hole.
func huge() string { return "" }

func repeated(head, unit string, n int, tail string) func() string {
	return func() string { return head + strings.Repeat(unit, n) + tail }
}

func counted(head, unit string, n int, tail string) func() string {
	return func() string { return head + numbered(n, unit) + tail }
}

func nested(open string, n int, end string) func() string {
	return repeated(strings.Repeat(open, n), end, n, "")
}

func aliasBomb() string {
	return "a1: &a1 [x, x]\n" + numbered(40, "a@: &a@ [*a#, *a#, *a#]\n")
}

func entityBomb() string {
	return `<!DOCTYPE x [<!ENTITY e1 "ha">` + numbered(40, `<!ENTITY e@ "&e#;&e#;">`) + `]><xliff version="1.2">&e41;</xliff>`
}

// zipOf has entries that claim a size, as a zip bomb's do.
func zipOf(prefix string, entries int, size uint64) func() string {
	return func() string {
		var out bytes.Buffer
		w := zip.NewWriter(&out)
		for name := range strings.FieldsSeq(numbered(entries, prefix+"#.xml ")) {
			_, _ = w.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, UncompressedSize64: size})
		}
		_ = w.Close()
		return out.String()
	}
}

func TestInputPastALimitIsRefusedUnderACap(t *testing.T) {
	t.Parallel()
	const (
		model, aemModel = "workflows/models/m.yaml", "workflows/models/m.xml"
		list, install   = "publish --yes --list", "package install"
		memory          = "memory import"
	)
	start := newShop(t)
	start.Replace("signoff.yaml", "translators:\n", "translators:\n  agency: {type: xliff, outbox: out, inbox: in}\n")
	start.Write("content/en/boots.md", "![Boots](boots.png)\n")
	start.Must("sync")
	for _, c := range []struct {
		name, file string
		content    func() string
		command    string // which is given the file, unless it is sync
		says       string
	}{
		{"page size", "content/en/a.md", huge, "sync", "limit is 2 M"},
		{"size of a live copy", french, huge, "sync", "limit is 2 M"},
		{"asset size", "content/en/boots.png", huge, "sync", "limit is 4 GiB"},
		{"markdown quotes", "content/en/a.md", repeated("", ">", 2_000_000, " a"), "sync", "100 deep"},
		{"markdown lists", "content/en/a.md", repeated("", "- ", 1_000_000, "a"), "sync", "100 deep"},
		{"markdown blocks", "content/en/a.md", repeated("", "a\n\n", 690_000, ""), "sync", "more than 200000"},
		{"markdown marks", "content/en/a.md", repeated("", "*a* ", 500_000, ""), "sync", "marks"},
		{"markdown open links", "content/en/a.md", repeated("", "[a](", 500_000, ""), "sync", "marks"},
		{"markdown lines", "content/en/a.md", repeated("", "a\n", 1_000_000, ""), "sync", "10000 lines"},
		{"markdown cells", "content/en/a.md", repeated(strings.Repeat("|a", 5000)+"\n"+strings.Repeat("|-", 5000)+"\n", "|a\n", 5000, ""), "sync", "more than 200000"},
		{"mdx tags", "content/en/a.mdx", repeated("", "<A>", 690_000, ""), "sync", "split"},
		{"html tags", "content/en/a.html", repeated("", "<div>", 400_000, "a"), "sync", "more than"},
		{"json nesting", "content/en/a.json", nested("[", 1_000_000, "]"), "sync", "100 deep"},
		{"json values", "content/en/a.json", repeated("[", "1,", 1_000_000, "1]"), "sync", "more than 200000"},
		{"json keys", "content/en/a.json", repeated(`{"`+strings.Repeat("k", 1_000_000)+`": [`, `"a",`, 100_000, `"a"]}`), "sync", "2000"},
		{"yaml nesting", "content/en/a.yaml", nested("[", 1_000_000, "]"), "sync", "deep"},
		{"yaml values", "content/en/a.yaml", repeated("[", "a,", 1_000_000, "a]"), "sync", "more than 200000"},
		{"toml nesting", "content/en/a.toml", repeated("a = ", "[", 2_000_000, ""), "sync", "deep"},
		{"toml keys", "content/en/a.toml", repeated("", "a.", 1_000_000, "a = 1"), "sync", "100 deep"},
		{"message marks", "content/en/a.arb", repeated(`{"title": "`, "a {b} ", 3000, `"}`), "sync", "2000 marks"},
		{"gettext size", "content/en/a.po", huge, "sync", "limit is 2 M"},
		{"gettext forms", "content/en/a.po", counted("msgid \"a\"\nmsgid_plural \"b\"\nmsgstr[0] \"\"\n", "msgstr[#] \"\"\n", 100_000, ""), "sync", "20 plural forms"},
		{"record size", ".approvals/fr.jsonl", huge, "sync", "256 MiB"},
		{"record nesting", ".approvals/fr.jsonl", repeated(`{"a": `, "[", 1_000_000, ""), "sync", "not a line that signoff wrote"},
		{"tmx size", "m.tmx", huge, memory, "256 MiB"},
		{"tmx nesting", "m.tmx", repeated("<tmx>", "<a>", 1_000_000, ""), memory, "100 levels"},
		{"tmx attributes", "m.tmx", repeated("<tmx ", `abcdefgh="" `, 3_000_000, "/>"), memory, "8 MiB"},
		{"tmx codes", "m.tmx", repeated(`<tmx><tu><tuv lang="fr"><seg>a</seg></tuv><tuv lang="en"><seg>`, "<ph/>", 300_000, "</seg></tuv></tu></tmx>"), memory, "200 inline codes"},
		{"tmx entities", "m.tmx", entityBomb, memory, "entit"},
		{"settings size", "signoff.yaml", huge, "sync", "1 MiB"},
		{"settings aliases", "signoff.yaml", aliasBomb, "sync", "aliases expand too far"},
		{"settings nesting", "signoff.yaml", nested("[", 500_000, "]"), "sync", "deep"},
		{"model size", model, huge, "sync", "1 MiB"},
		{"named model size", model, huge, "check", "1 MiB"},
		{"model steps", model, func() string { return modelOf(12_000) }, "check", "1000"},
		{"model transitions", model, counted("steps:\n- id: a\n  assign: ops\n  routes:\n", "    r#: end\n", 10_000, ""), "check", "4000"},
		{"keys of a mapping", "memory/fr.yaml", counted("segments:\n", " k#: v\n", 90_000, ""), "sync", "20000 keys"},
		{"script size", model, repeated("steps:\n- {id: a, script: '", "1;", 400_000, "'}"), "check", "64 KiB"},
		{"script nesting", model, repeated("steps:\n- {id: a, script: '", "(", 60_000, "'}"), "check", "syntax error"},
		{"launcher aliases", "workflows/launchers/l.yaml", aliasBomb, "sync", "aliases expand too far"},
		{"aem size", aemModel, huge, "check", "2 M"},
		{"aem steps", aemModel, func() string { return aemOf(20_000) }, "check", "1000"},
		{"aem nesting", aemModel, nested("<a>", 250_000, "</a>"), "check", "100"},
		{"aem entities", aemModel, entityBomb, "check", "entit"},
		{"xliff size", "in/a.xlf", huge, "sync", "32 M"},
		{"xliff nesting", "in/a.xlf", nested("<a>", 4_000_000, "</a>"), "sync", "100"},
		{"xliff elements", "in/a.xlf", repeated("<xliff>", "<a/>", 8_000_000, "</xliff>"), "sync", "split"},
		{"xliff entities", "in/a.xlf", entityBomb, "sync", "entit"},
		{"list size", "list.csv", huge, list, "16 MiB"},
		{"list rows", "list.csv", repeated("", "/a\n", 5_000_000, ""), list, "100000 rows"},
		{"list cells", "list.csv", repeated("", "/content/a.md"+strings.Repeat(",a", 100)+"\n", 70_000, ""), list, "cells"},
		{"workbook parts", "list.xlsx", zipOf("xl/", 1, 1<<40), list, "64 MiB"},
		{"package entries", "p.zip", zipOf("jcr_root/", 200_001, 0), install, "200000 entries"},
		{"package file", "p.zip", zipOf("jcr_root/", 1, 1<<40), install, "4 GiB"},
		{"package ratio", "p.zip", zipOf("jcr_root/", 100, 200<<20), install, "zip bomb"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, content, args := start.clone(t), c.content(), strings.Fields(c.command)
			s.Write(c.file, content)
			if content == "" {
				s.check(os.Truncate(s.Path(c.file), 64<<30))
			}
			if c.command != "sync" {
				args = append(args, s.Path(c.file))
			}
			cmd := s.underCap(args...)
			out, _ := cmd.CombinedOutput()
			used := cmd.ProcessState
			t.Logf("%v: %.1000s", used.UserTime()+used.SystemTime(), out)
			if used.ExitCode() != 1 || len(out) > 1000 || !hasAll(string(out), []string{filepath.Base(c.file), c.says}) {
				t.Fatalf("%v; want a short refusal with %q", used, c.says)
			}
			s.Must("approve", german) // the rest of the site goes on
		})
	}
}

func TestAConfigPastALimitIsRefusedByName(t *testing.T) {
	t.Parallel()
	start := newShop(t)
	for _, c := range []struct{ file, content, says string }{
		{"hugo.toml", strings.Repeat("a.", 500_000) + "a = 1", "100000 keys"},
		{"mkdocs.yml", "a: &a\n" + numbered(5000, " k#: v\n") + numbered(5000, "b#: {<<: *a}\n"), "100000 keys"},
		{"_config.yml", strings.Repeat("#", 2<<20), "1 MiB"},
	} {
		s := start.clone(t)
		s.Write(c.file, c.content)
		for _, command := range []string{"check", "sync"} {
			if out, err := s.underCap(command).CombinedOutput(); err == nil || !hasAll(string(out), []string{c.file, c.says}) {
				t.Errorf("%s with %s: %v: %.1000s", command, c.file, err, out)
			}
		}
	}
}

func TestADryRunSaysThatItHasEarlierSettings(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.Write("signoff.yaml", "language: [")
	for _, command := range []string{"sync", "rollout"} {
		if out := s.Must(command, "--dry-run"); !hasAll(out, []string{"signoff.yaml:1:", "last good version"}) {
			t.Errorf("%s: %s", command, out)
		}
	}
}

func TestTypedTextPastALimitIsRefused(t *testing.T) {
	t.Parallel()
	s, long := newShop(t), strings.Repeat("é", 20_001)
	for command, limit := range map[string]string{
		"comment " + german:                          "20000",
		"reject " + german + " --reason":             "20000",
		"delegate " + german + " --to fr1 --comment": "20000",
		"back " + german + " --comment":              "20000",
		"abort " + german + " --comment":             "20000",
		"nudge " + german + " --comment":             "20000",
		"withdraw " + french + " --reason":           "10000",
		"nudge --filter":                             "1000 characters",
		"inbox --filter":                             "1000 characters",
		"find":                                       "1000 characters",
		"replace --region fr Save":                   "1000 characters",
	} {
		if r := s.Run(append(strings.Fields(command), long)...); r.Code != 1 || !strings.Contains(r.Out+r.Err, limit) {
			t.Errorf("%s: exit %d: %.200s%.200s", command, r.Code, r.Out, r.Err)
		}
	}
}

func TestAnExportDoesNotReadAMasterPastTheLimit(t *testing.T) {
	t.Parallel()
	s, dir := newShop(t), t.TempDir()
	const sale, data = "content/en/sale.md", "content/en/data.json"
	lastGood, large := s.Read(sale), `["`+strings.Repeat("a", 3<<20)+`"]`
	s.check(os.Truncate(s.Path(sale), 1<<30))
	s.Write(data, large)
	if out, err := s.underCap("export", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %.1000s", err, out)
	}
	for name, want := range map[string]string{sale: lastGood, data: large} {
		if got, err := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			t.Errorf("%s has %d bytes, want %d: %v", name, len(got), len(want), err)
		}
	}
	s.Write(sale, lastGood)
	s.remove(data)
}

func TestAHugeFileInTheWayIsNotRead(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.Write("published/"+german, "")
	s.check(os.Truncate(s.Path("published/"+german), 64<<30))
	if out, _ := s.underCap("approve", german).CombinedOutput(); !hasAll(string(out), []string{"limit is 4 GiB", "the approval stands"}) {
		t.Fatalf("%.1000s", out)
	}
	s.remove("published/" + german)
	s.sound(french, german)
}

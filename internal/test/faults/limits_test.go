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

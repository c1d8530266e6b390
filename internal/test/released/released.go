// Package released checks that a site which an earlier release left still opens whole, and finishes its work.
package released

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// reports are what a later release must still say of a released site, before it has run anything.
var reports = []string{"inbox --all --sort campaign", "instances", "pages", "campaigns", "history", "notices --as maya", "scheduled", "jobs"}

func reportFile(command string) string { return "reports/" + strings.Fields(command)[0] + ".json" }

// SaveReports writes what a site says of itself into it, for [CheckWhole].
func SaveReports(s *sitetest.Site) {
	for _, command := range reports {
		s.Write(reportFile(command), s.Must(strings.Fields(command+" --json")...))
	}
}

// Unpack returns a copy of the site in a zip file, whose store has not been opened.
func Unpack(t testing.TB, name string) *sitetest.Site {
	archive, err := zip.OpenReader(name)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	s := &sitetest.Site{TB: t, Dir: t.TempDir()}
	if err := os.CopyFS(s.Dir, archive); err != nil {
		t.Fatal(err)
	}
	return s
}

// CheckWhole checks that a site says all that it did when it was released, and has what its migrations add.
func CheckWhole(s *sitetest.Site) {
	for _, command := range reports {
		now := s.Must(strings.Fields(command + " --json")...)
		if where := lost([]byte(s.Read(reportFile(command))), []byte(now)); where != "" {
			s.Errorf("%s no longer has%s:\n%s", command, where, now)
		}
	}
	changes := map[string]bool{"": true}
	for _, it := range sitetest.JSON[[]desk.Item](s, "inbox", "--all") {
		if changes[it.Change] {
			s.Errorf("item %s is like no other, and has the change %q", it.ID, it.Change)
		}
		changes[it.Change] = true
	}
	back := sitetest.JSON[[]desk.Return](s, "returned", "--as", "maya")
	if len(back) != 1 || len(back[0].Reasons) != 1 || !strings.Contains(s.Must("comments", "content/de/sale.md"), "Too plain") {
		s.Errorf("the rejection is not in the discussion: %+v", back)
	}
}

// lost names a part of the earlier JSON that the later lacks or has changed. New fields are no loss.
func lost(earlier, later json.RawMessage) (where string) {
	var fields, laterFields map[string]json.RawMessage
	var items, laterItems []json.RawMessage
	switch {
	case json.Unmarshal(earlier, &fields) == nil && json.Unmarshal(later, &laterFields) == nil && fields != nil:
		for key, value := range fields {
			if where := lost(value, laterFields[key]); where != "" {
				return " " + key + where
			}
		}
	case json.Unmarshal(earlier, &items) == nil && json.Unmarshal(later, &laterItems) == nil && len(items) == len(laterItems):
		for i := range items {
			where += lost(items[i], laterItems[i])
		}
	case !bytes.Equal(earlier, later):
		return " " + string(earlier)
	}
	return where
}

// Finish does the work that was left open in a released site, and checks what goes live.
func Finish(s *sitetest.Site) {
	want := func(path, text string) {
		s.Helper()
		if got := s.Read(path); !strings.Contains(got, text) || text == "" && got != "" {
			s.Errorf("%s should have %q, and has %q", path, text, got)
		}
	}
	if out := s.Run("sync").Out; !strings.Contains(out, "Nothing has changed") {
		s.Errorf("the first sync says: %s", out)
	}
	s.Must("verify")
	s.Must("approve", "content/de/coats.md", "--as", "lead") // the deputy, for the last page of a held campaign
	want("published/content/fr/coats.md", "(pseudo)")
	s.Must("approve", "content/en/about.md", "--as", "de1")
	want("published/content/en/about.md", "3 coats")
	s.Must("approve", "content/fr/old.md", "--as", "fr1")
	want("published/content/fr/old.md", "")
	want("published/content/fr/launch.md", "")
	s.Must("scheduled", "move", "content/fr/launch.md", "--to", "now")
	want("published/content/fr/launch.md", "(pseudo)")
	s.Must("restore", "notes.txt", "--yes")
	want("notes.txt", "kept")
	for _, in := range sitetest.JSON[[]desk.Instance](s, "instances") {
		switch in.Model {
		case "embargo":
			s.Must("signal", in.ID, "cleared")
		case "push":
			s.Must("abort", in.ID)
		}
	}

	sent, _ := filepath.Glob(s.Path("xliff/out/*.xlf"))
	document := s.Read("xliff/out/" + filepath.Base(sent[0]))
	s.Write("xliff/in/back.xlf", sitetest.AgencyReturn(document, map[string]string{"Delivery is free.": "配送は無料です。"}))
	s.Replace("content/en/sale.md", "Save 30% today.\n\n", "")
	s.Replace("content/en/about.md", "Write to us.", "Write to us.\n\nOr call.")
	s.Must("sync")
	want("content/fr/sale.md", "Offre valable en France.")
	want("content/fr/about.md", "Nous faisons 3 manteaux.\n\nÉcrivez-nous.\n\n(pseudo)")

	if err := os.RemoveAll(s.Path("published")); err != nil {
		s.Fatal(err)
	}
	s.Must("rollback", "content/fr/sale.md")
	want("published/content/fr/sale.md", "30%")
	want("published/content/fr/boots.png", "boots")
	s.Must("verify")
	if err := sitetest.CheckStore(s.Dir); err != nil {
		s.Error(err)
	}
}

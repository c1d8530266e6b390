package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

var keep = flag.String("keep-store", "", "write a site of today's format to this new zip file")

const releasedSettings = `language: en
layout: {master: "content/en/{page}.{ext}", region: "content/{region}/{page}.{ext}"}
regions:
  fr: {approvers: [fr1, fr2]}
  de: {approvers: de1}
  ja: {approvers: ja1, translator: agency}
groups: {admins: [ops], marketing-approvers-default: [lead]}
people: {maya: {name: Maya Okafor}}
translator: pseudo
translators: {pseudo: {type: pseudo}, agency: {type: xliff}}
runner: {retries: 0}
campaigns: {autumn: {hold: true}}
schedules: {later: {model: remind-overdue, at: 2199-01-01}}
`

// reports are what a later release must still say of a released site, before it has run anything.
var reports = []string{"inbox --all --sort campaign", "instances", "pages", "campaigns", "history", "notices --as maya", "scheduled", "jobs"}

func reportFile(command string) string { return "reports/" + strings.Fields(command)[0] + ".json" }

// TestKeepAStore leaves work open at every stage, for [TestReleasedStoresOpen] to finish.
func TestKeepAStore(t *testing.T) {
	if *keep == "" {
		t.Skip("it is for the release of a new format")
	}
	s := sitetest.New(t, releasedSettings)
	master := func(name, properties, body string) {
		s.Write("content/en/"+name+".md", "---\ntitle: The "+name+"\nauthor: maya\n"+properties+"\n---\n\n"+body+"\n")
	}
	master("about", "regions: [fr]", "We make 3 coats.\n\nWrite to us.")
	s.Write("content/fr/about.md", "---\ntitle: À propos\nauthor: maya\nregions: [fr]\n---\n\nNous faisons 3 manteaux.\n\nÉcrivez-nous.\n")
	s.Must("adopt")
	master("sale", "campaignId: summer", "Save 30% today.\n\n![Boots](boots.png)\n\nDelivery is free.")
	s.Write("content/en/boots.png", "boots")
	master("launch", "regions: [fr]\npublishAt: 2199-01-01", "A new range.")
	master("coats", "regions: [fr, de]\ncampaignId: autumn", "Warm coats.")
	master("old", "regions: [fr]", "An old offer.")
	s.Write("workflows/models/push.yaml", "steps: [{id: push, script: 'if (metadata.ok != \"yes\") throw new Error(\"down\")'}]")
	s.Write("workflows/models/embargo.yaml", "steps: [{id: cleared, wait: {signal: cleared}}]")
	s.Must("sync")
	for _, name := range []string{"sale", "launch", "coats", "old"} {
		s.Must("approve", "content/fr/"+name+".md", "--as", "fr1")
	}
	s.Must("reject", "content/de/sale.md", "--as", "de1", "--reason", "Too plain")
	s.Write("content/fr/sale.md", s.Read("content/fr/sale.md")+"\nOffre valable en France.\n")
	if err := os.Remove(s.Path("content/en/old.md")); err != nil {
		t.Fatal(err)
	}
	s.Write("notes.txt", "kept")
	s.Must("sync")
	s.Must("approve", "content/fr/sale.md", "--as", "fr2", "--force")
	s.Must("delete", "notes.txt", "--yes")
	s.Must("start", "parallel-approval", "content/en/about.md", "--as", "maya", "--set", "reviewers=fr1,de1")
	s.Must("approve", "content/en/about.md", "--as", "fr1")
	s.Must("start", "embargo", "content/en/launch.md")
	s.Run("start", "push", "content/en/coats.md")
	s.Must("comment", "content/fr/coats.md", "Checked against the catalogue.", "--as", "maya")
	s.Must("away", "de1", "--deputy", "lead")
	for _, command := range reports {
		s.Write(reportFile(command), s.Must(strings.Fields(command+" --json")...))
	}

	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	if err := w.AddFS(os.DirFS(s.Dir)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(*keep); err == nil {
		t.Fatalf("%s is a released store, and must stay as it is", *keep)
	}
	if err := os.WriteFile(*keep, archive.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestReleasedStoresOpen(t *testing.T) {
	t.Parallel()
	archives, _ := filepath.Glob("testdata/stores/*.zip")
	if len(archives) == 0 {
		t.Fatal("the released stores are gone")
	}
	for _, name := range archives {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := zip.OpenReader(name)
			if err != nil {
				t.Fatal(err)
			}
			defer archive.Close()
			s := &sitetest.Site{TB: t, Dir: t.TempDir()}
			if err := os.CopyFS(s.Dir, archive); err != nil {
				t.Fatal(err)
			}
			for _, command := range reports {
				now := s.Must(strings.Fields(command + " --json")...)
				if where := lost([]byte(s.Read(reportFile(command))), []byte(now)); where != "" {
					t.Errorf("%s no longer has%s:\n%s", command, where, now)
				}
			}
			changes := map[string]bool{"": true}
			for _, it := range sitetest.JSON[[]desk.Item](s, "inbox", "--all") {
				if changes[it.Change] {
					t.Errorf("item %s is like no other, and has the change %q", it.ID, it.Change)
				}
				changes[it.Change] = true
			}
			back := sitetest.JSON[[]desk.Return](s, "returned", "--as", "maya")
			if len(back) != 1 || len(back[0].Reasons) != 1 || !strings.Contains(s.Must("comments", "content/de/sale.md"), "Too plain") {
				t.Errorf("the rejection is not in the discussion: %+v", back)
			}
			finishReleased(s)
			if err := sitetest.CheckStore(s.Dir); err != nil {
				t.Error(err)
			}
		})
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

func finishReleased(s *sitetest.Site) {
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
	s.Write("xliff/in/back.xlf", agencyReturn(document, map[string]string{"Delivery is free.": "配送は無料です。"}))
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
}

package e2e

import (
	"archive/zip"
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/signoff/signoff/internal/test/released"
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
	released.SaveReports(s)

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
			s := released.Unpack(t, name)
			released.CheckWhole(s)
			released.Finish(s)
		})
	}
}

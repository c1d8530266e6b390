package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

func regions() []string { return strings.Fields("fr de es ja ar it nl ko hi pt sv zh") }

// newSite has twelve regions, a pseudo translator and so many masters, none rolled out yet.
func newSite(b *testing.B, masters int) *sitetest.Site {
	settings := "language: en\nlayout: {master: 'content/en/{page}.{ext}', region: 'content/{region}/{page}.{ext}'}\n" +
		"groups: {admins: [ops]}\ntranslator: pseudo\ntranslators: {pseudo: {type: pseudo}}\nregions:\n"
	for _, region := range regions() {
		settings += fmt.Sprintf("  %s: {approvers: %[1]s1}\n", region)
	}
	s := sitetest.New(b, settings)
	for n := range masters {
		s.Write("content/en/"+name(n), master(n, 0))
	}
	return s
}

func name(n int) string { return fmt.Sprintf("week%d/offer%d.md", n/100, n) }

// master is a short campaign page, whose six segments are in no other.
func master(n, edit int) string {
	return fmt.Sprintf(`---
title: Offer %d
description: Our best prices of the season on range %[1]d.
campaignId: week%d
---

Save **30%%** on range %[1]d until Sunday, online and [in our stores](/stores/).

## What is in range %[1]d

- Jackets and boots of range %[1]d, with %[3]d left in stock
- Free returns on range %[1]d for 60 days
`, n, n/100, 500+edit)
}

// newCampaign is [newSite] with masters of 13 segments.
func newCampaign(b *testing.B, masters int) *sitetest.Site {
	s := newSite(b, 0)
	for n := range masters {
		text := master(n, 0) + fmt.Sprintf(`- Free delivery of range %d over $50

## How to order range %[1]d

Choose your size in range %[1]d, and add it to the basket. The discount is taken off when you pay.

![A jacket of range %[1]d](https://example.com/jacket.jpg)

## Terms for range %[1]d

The offer on range %[1]d cannot be combined with any other.

Questions about range %[1]d? [Write to us](/contact/), and we answer within *two days*.
`, n)
		if p, err := page.Parse(name(n), []byte(text), page.Options{}); err != nil || len(p.Segments) != 13 {
			b.Fatalf("the master does not have 13 segments: %v", err)
		}
		s.Write("content/en/"+name(n), text)
	}
	return s
}

// program builds the real binary, and returns a way to run it on a site.
func program(b *testing.B) func(dir string, args ...string) []byte {
	binary := build(b)
	return func(dir string, args ...string) []byte {
		out, _ := runBinary(b, binary, dir, args...)
		return out
	}
}

// build returns the binary that SIGNOFF_BINARY names, to compare another release, or else builds one.
func build(b *testing.B) (binary string) {
	if other := os.Getenv("SIGNOFF_BINARY"); other != "" {
		return other
	}
	binary = filepath.Join(b.TempDir(), "signoff")
	if out, err := exec.Command(testenv.Program(b, "go"), "build", "-o", binary, "../../..").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return binary
}

func runBinary(b *testing.B, binary, dir string, args ...string) ([]byte, *os.ProcessState) {
	cmd := exec.Command(binary, append([]string{"-C", dir, "--as", "ops"}, args...)...)
	var messages strings.Builder
	cmd.Stderr = &messages
	out, err := cmd.Output()
	if err != nil {
		b.Fatalf("signoff %s: %v\n%s", args[0], err, &messages)
	}
	return out, cmd.ProcessState
}

// BenchmarkCampaign takes masters to translated, approved and live copies by
// three commands: sync, inbox and approve.
func BenchmarkCampaign(b *testing.B) {
	run := program(b)
	for _, masters := range []int{100, 1000} {
		b.Run(fmt.Sprint(masters), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				s := newCampaign(b, masters)
				b.StartTimer()
				run(s.Dir, "sync")
				var items []desk.Item
				if err := json.Unmarshal(run(s.Dir, "inbox", "--all", "--json"), &items); err != nil {
					b.Fatal(err)
				}
				approve := []string{"approve"}
				for _, it := range items {
					approve = append(approve, string(it.ID))
				}
				run(s.Dir, approve...)
				b.StopTimer()
				if v := sitetest.JSON[desk.Verification](s, "verify"); v.Files != masters*len(regions()) {
					b.Fatalf("%d files are live", v.Files)
				}
				b.StartTimer()
			}
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/op")
		})
	}
}

// BenchmarkSaveToInboxes times a master's save until all twelve approvers have its new item.
func BenchmarkSaveToInboxes(b *testing.B) {
	s := newSite(b, 100)
	s.Must("sync")
	d := s.Serve().Desk(desk.Caller{Person: "ops"})
	newest := func() (ids []desk.ItemID) {
		inbox, err := d.Inbox(b.Context(), desk.InboxQuery{All: true, Filter: "/offer7.md"})
		if err != nil {
			b.Fatal(err)
		}
		for _, it := range inbox.Items {
			ids = append(ids, it.ID)
		}
		return ids
	}
	var took []time.Duration
	for b.Loop() {
		before, began := newest(), time.Now()
		s.Write("content/en/"+name(7), master(7, 1+len(took)))
		sitetest.Await(b, d, "twelve new items", func(desk.Overview) bool {
			now := newest()
			return len(now) == len(regions()) && !slices.ContainsFunc(now, func(id desk.ItemID) bool { return slices.Contains(before, id) })
		})
		took = append(took, time.Since(began))
	}
	slices.Sort(took)
	b.ReportMetric(took[len(took)*95/100].Seconds()*1000, "p95-ms")
}

// BenchmarkVersion times the whole process, and so what every command spends on starting.
func BenchmarkVersion(b *testing.B) {
	run := program(b)
	for b.Loop() {
		run(".", "version")
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N), "ms/op")
}

package e2e

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

const shownMaster, shownCopy = "content/en/sale.md", "content/fr/sale.md"

// shownSite has one page in review, with a picture.
func shownSite(t *testing.T) *sitetest.Site {
	s := sitetest.New(t, sitetest.Settings)
	s.Must("sync")
	s.Write("static/a.png", greyPNG(t, 30, 20))
	s.Write(shownMaster, "---\ntitle: Sale\n---\n\nBoots are cheap.\n\n![Boots](/a.png)\n")
	s.Must("sync")
	return s
}

func greyPNG(t *testing.T, width, height int) string {
	var b bytes.Buffer
	if err := png.Encode(&b, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func wantUnseen(s *sitetest.Site, args ...string) {
	s.Helper()
	r := s.Run(append(args, "--as", "fr1")...)
	if r.Code != 1 || !strings.Contains(r.Err, `read it with "signoff show `) {
		s.Fatalf("%q: exit %d\n%s%s", args, r.Code, r.Out, r.Err)
	}
}

func TestADecisionByPathMeansWhatWasShown(t *testing.T) {
	show := func(s *sitetest.Site) { s.Must("show", shownCopy, "--as", "fr1") }
	approve := func(s *sitetest.Site) { s.Must("approve", shownCopy, "--as", "fr1") }
	change := func(old, replacement string) func(*sitetest.Site) {
		return func(s *sitetest.Site) {
			s.Replace(shownMaster, old, replacement)
			s.Must("sync")
		}
	}
	edit := change("cheap", "free")
	showByID := func(s *sitetest.Site) {
		s.Must("show", string(sitetest.JSON[[]desk.Item](s, "inbox", "--as", "fr1")[0].ID), "--html", "--as", "fr1")
	}
	colleagueReads := func(s *sitetest.Site) { s.Must("show", shownCopy, "--as", "fr2") }
	colleagueApproves := func(s *sitetest.Site) { s.Must("approve", shownCopy, "--as", "fr2") }
	readInInbox := func(s *sitetest.Site) {
		term := inboxOf(s, "fr1")
		term.press("\r", "Boots are cheap")
		term.quit()
	}
	type steps = []func(*sitetest.Site)
	for _, c := range []struct {
		name    string
		steps   steps
		refused bool
	}{
		{"nothing shown", steps{edit}, false},
		{"edited", steps{show, edit}, true},
		{"shown by id", steps{showByID, edit}, true},
		{"shown in the inbox", steps{readInInbox, edit}, true},
		{"now a take-down", steps{approve, edit, show, change("title:", "draft: true\ntitle:")}, true},
		{"decided", steps{show, approve, edit}, false},
		{"decided by a colleague", steps{show, colleagueApproves, edit}, true},
		{"shown to a colleague", steps{colleagueReads, edit}, false},
		{"the new item shown to a colleague", steps{show, edit, colleagueReads}, true},
		{"shown with no item", steps{colleagueApproves, show, edit}, true},
		{"shown after deciding", steps{approve, show, edit}, false},
		{"edited and put back", steps{show, edit, change("free", "cheap")}, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := shownSite(t)
			for _, step := range c.steps {
				step(s)
			}
			if c.refused {
				wantUnseen(s, "approve", shownCopy)
				wantUnseen(s, "approve", shownCopy, "--force")
				wantUnseen(s, "reject", shownCopy, "--reason", "No")
				wantUnseen(s, "complete", shownCopy, "--route", "approve")
				show(s)
			}
			approve(s)
		})
	}
}

func TestAnAssetChangeIsSeen(t *testing.T) {
	for _, decision := range [][]string{{"approve"}, {"reject", "--reason", "Too small"}} {
		s := shownSite(t)
		s.Must(append(decision, shownCopy, "--as", "fr1")...)
		before, after := s.Read("static/a.png"), greyPNG(t, 60, 40)
		s.Write("static/a.png", after)
		s.Must("sync")
		rows := sitetest.JSON[desk.Review](s, "show", shownCopy).Rows
		asset := rows[slices.IndexFunc(rows, func(r desk.Row) bool { return r.Asset != nil })].Asset
		if asset.Before == nil || asset.Before.Size != len(before) || asset.Before.Width != 30 || asset.After.Height != 40 {
			t.Errorf("after %s: %+v, then %+v", decision[0], asset.Before, asset.After)
		}
		text, html := s.Must("show", shownCopy), s.Must("show", shownCopy, "--html")
		for _, want := range []string{"changed file: /static/a.png", "30×20", "60×40"} {
			if !strings.Contains(text, want) {
				t.Errorf("no %q in:\n%s", want, text)
			}
		}
		for _, picture := range []string{before, after} {
			if !strings.Contains(strings.ReplaceAll(html, "&#43;", "+"), base64.StdEncoding.EncodeToString([]byte(picture))) {
				t.Errorf("after %s, the web page lacks a picture", decision[0])
			}
		}
	}
}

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

// Package local tests the rule. This tests that each way of reading a page tells it, across processes.
func TestEveryWayOfReadingCountsAsShown(t *testing.T) {
	for name, read := range map[string]func(*sitetest.Site){
		"show": func(s *sitetest.Site) { s.Must("show", shownCopy, "--as", "fr1") },
		"a web page, by id": func(s *sitetest.Site) {
			s.Must("show", string(sitetest.JSON[[]desk.Item](s, "inbox", "--as", "fr1")[0].ID), "--html", "--as", "fr1")
		},
		"the inbox": func(s *sitetest.Site) {
			term := inboxOf(s, "fr1")
			term.press("\r", "Boots are cheap")
			term.quit()
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := shownSite(t)
			read(s)
			s.Replace(shownMaster, "cheap", "free")
			s.Must("sync")
			r := s.Run("approve", shownCopy, "--as", "fr1")
			if r.Code != 1 || !strings.Contains(r.Err, `read it with "signoff show `) {
				t.Errorf("%+v", r)
			}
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

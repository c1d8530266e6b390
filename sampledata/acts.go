package sampledata

import (
	"bytes"
	_ "embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/signoff/signoff/internal/sys/disk"
)

// A script is author.yaml.
type script struct {
	Mistakes []mistake
	Regions  []region
}

type mistake struct{ Region, Page, Check, Wrong, Right, What string }

type region struct {
	Name     string
	Language string // in English
	Closings [2]string
}

//go:embed author.yaml
var authorFile []byte

func author() (s script) {
	if err := yaml.Unmarshal(authorFile, &s); err != nil {
		panic(err) // the file is part of the program
	}
	return s
}

// Fix plays the author, who fixes a rejected regional page by saving it. The
// page is a path from the site's root, with or without the leading slash.
//
// Fix corrects the page's planted mistake if it still has one, and otherwise
// adds or rewords a closing line. It returns what was done, as words that can
// follow the author's name: "corrected the discount to 30%".
func Fix(dir, page string) (what string, err error) {
	defer explain(&err, "fix "+page)
	page = path.Clean("/" + filepath.ToSlash(page))[1:]
	regions := author().Regions
	i := slices.IndexFunc(regions, func(r region) bool { return strings.HasPrefix(page, contentDir+r.Name+"/") })
	if i < 0 || path.Ext(page) != ".md" {
		return "", fmt.Errorf("it is no Markdown page of the sample's regions; edit it in %s", dir)
	}
	name := filepath.Join(dir, page)
	data, err := os.ReadFile(name)
	if err != nil {
		return "", err
	}
	text, what := revise(string(data), regions[i], path.Base(page))
	return what, disk.Write(name, 0o666, disk.Bytes([]byte(text)))
}

func revise(text string, r region, page string) (revised, what string) {
	for _, m := range author().Mistakes {
		if m.Region == r.Name && m.Page == page && strings.Contains(text, m.Wrong) && !strings.Contains(text, m.Right) {
			return strings.Replace(text, m.Wrong, m.Right, 1), m.What
		}
	}
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	for i, closing := range r.Closings {
		if strings.Contains(text, closing) {
			return nextVersion(strings.Replace(text, closing, r.Closings[1-i], 1), newline), "reworded the closing line"
		}
	}
	return strings.TrimRight(text, "\r\n") + newline + newline + r.Closings[0] + newline, "added a closing line"
}

// nextVersion counts up a front matter property, so that two closing lines
// taking turns never bring back the bytes of a revision that was rejected.
func nextVersion(text, newline string) string {
	if m := regexp.MustCompile(`(?m)^version: (\d+)`).FindStringSubmatchIndex(text); m != nil {
		n, _ := strconv.Atoi(text[m[2]:m[3]])
		return text[:m[2]] + strconv.Itoa(n+1) + text[m[3]:]
	}
	fence := newline + "---" + newline
	return strings.Replace(text, fence, newline+"version: 2"+fence, 1)
}

// PushCampaign plays marketing, which saves the master pages of next week's
// campaign. Each call writes a further week, as new pages with a new
// campaignId. It returns what was done: "pushed campaign-2026-09-w1, 2 pages".
func PushCampaign(dir string) (what string, err error) {
	defer explain(&err, "push a campaign")
	folder := filepath.Join(dir, campaignsDir)
	if _, err := os.Stat(folder); err != nil {
		return "", err
	}
	pages, err := files.ReadDir("nextweek")
	if err != nil {
		return "", err
	}
	week := 0
	for slices.ContainsFunc(pages, func(page fs.DirEntry) bool {
		_, err := os.Lstat(filepath.Join(folder, pageName(page, week)))
		return err == nil
	}) {
		week++
	}
	for _, page := range pages {
		data, err := files.ReadFile("nextweek/" + page.Name())
		if err != nil {
			return "", err
		}
		data = bytes.Replace(data, []byte(campaignID(0)), []byte(campaignID(week)), 1)
		if err := disk.WriteNew(filepath.Join(folder, pageName(page, week)), 0o666, disk.Bytes(data)); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("pushed %s, %d pages", campaignID(week), len(pages)), nil
}

func pageName(page fs.DirEntry, week int) string {
	if week == 0 {
		return page.Name()
	}
	return fmt.Sprintf("%s-%d.md", strings.TrimSuffix(page.Name(), ".md"), week+1)
}

// campaignID names the weeks from September 2026 on, four to a month.
func campaignID(week int) string {
	month := 8 + week/4
	return fmt.Sprintf("campaign-%d-%02d-w%d", 2026+month/12, month%12+1, week%4+1)
}

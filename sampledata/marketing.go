package sampledata

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/sys/disk"
)

// MissingMasters returns the paths of this week's master pages that the site in dir lacks, in order.
func MissingMasters(dir string) (names []string) {
	pages, _ := files.ReadDir("site/" + campaignsDir) // it is part of the program
	for _, page := range pages {
		name := campaignsDir + "/" + page.Name()
		if _, err := os.Lstat(filepath.Join(dir, name)); err != nil {
			names = append(names, name)
		}
	}
	return names
}

// WriteMaster plays marketing, which saves one of the [MissingMasters].
func WriteMaster(dir, name string) error { return writeMissing(dir, name) }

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

// delivery is a sentence that three of this week's pages have, and so every memory.
const delivery = "Delivery is free on orders over €50."

// MastersWithoutDelivery returns the files of this week's masters that do not say when delivery is free.
func MastersWithoutDelivery(dir string) (names []string) {
	pages, _ := files.ReadDir("site/" + campaignsDir) // it is part of the program
	for _, page := range pages {
		name := filepath.Join(dir, campaignsDir, page.Name())
		if data, err := os.ReadFile(name); err == nil && !bytes.Contains(data, []byte(delivery)) {
			names = append(names, name)
		}
	}
	return names
}

// AddDelivery plays marketing, which adds one sentence to all the [MastersWithoutDelivery]. It returns to how many.
func AddDelivery(dir string) (pages int, err error) {
	defer explain(&err, "add a sentence")
	names := MastersWithoutDelivery(dir)
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			return 0, err
		}
		if err := disk.Write(name, 0o666, disk.Bytes(append(bytes.TrimRight(data, "\r\n"), "\n\n"+delivery+"\n"...))); err != nil {
			return 0, err
		}
	}
	return len(names), nil
}

// Package sampledata is the site that the demo runs on: an invented retail
// brand with an English master, twelve regions, a thirteenth that follows the French, and one campaign.
// Its translation memory is model-written, and holds a few mistakes on purpose.
//
// The package only reads and writes files, as the site's people would. It knows
// nothing of the watcher or the engine that notice them.
package sampledata

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/signoff/signoff/internal/sys/disk"
)

//go:embed site nextweek
var files embed.FS

const (
	settingsFile = "signoff.yaml"
	contentDir   = "content/mysite/"
	masterDir    = contentDir + "en/"
	campaignsDir = masterDir + "campaigns"
	// marker opens the sample's settings, and tells them from any other
	// site's however they have been edited since.
	marker = "# The signoff sample site"
)

// Write writes the sample site into dir, which it creates if need be. A file
// that is already there stays as it is. A folder that holds another site is
// refused, with nothing written.
func Write(dir string) error {
	err := WriteEmpty(dir)
	for _, name := range MissingMasters(dir) {
		if err == nil {
			err = WriteMaster(dir, name)
		}
	}
	return err
}

// WriteEmpty is [Write] without the master pages.
func WriteEmpty(dir string) (err error) {
	defer explain(&err, "write the sample site")
	if err := refuseOtherSite(dir); err != nil {
		return err
	}
	// The settings go first, so that an interrupted Write can be run again.
	if err := writeMissing(dir, settingsFile); err != nil {
		return err
	}
	return fs.WalkDir(files, "site", func(name string, entry fs.DirEntry, err error) error {
		name = strings.TrimPrefix(name, "site/")
		switch {
		case err != nil, strings.HasPrefix(name, campaignsDir+"/"):
			return err
		case name == campaignsDir:
			return os.MkdirAll(filepath.Join(dir, name), 0o777)
		case entry.IsDir():
			return nil
		}
		return writeMissing(dir, name)
	})
}

// explain puts what was being done before an error, if there is one.
func explain(err *error, doing string) {
	if *err != nil {
		*err = fmt.Errorf("%s: %w", doing, *err)
	}
}

func refuseOtherSite(dir string) error {
	other := func(sign string) error {
		return fmt.Errorf("%s holds another site (it has %s); choose an empty folder", dir, sign)
	}
	settings, err := os.ReadFile(filepath.Join(dir, settingsFile))
	switch {
	case err == nil && bytes.Contains(settings, []byte(marker)):
		return nil
	case err == nil:
		return other("its own " + settingsFile)
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	for _, name := range []string{"content", "published", "memory"} {
		if entries, _ := os.ReadDir(filepath.Join(dir, name)); len(entries) > 0 {
			return other(name + "/")
		}
	}
	return nil
}

func writeMissing(dir, name string) error {
	data, err := files.ReadFile("site/" + name)
	if err != nil {
		return err
	}
	if err := disk.WriteNew(filepath.Join(dir, name), 0o666, disk.Bytes(data)); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// A Person is somebody whom a visitor to the demo can be.
type Person struct {
	Handle string
	Role   string // in words, such as "the French approver"
}

// Author is the handle of whoever wrote the sample's pages.
const Author = "maya"

// RegionOf returns the region that a person approves for, or "".
func RegionOf(handle string) string {
	for _, r := range author().Regions {
		if handle == r.Name+"1" || handle == r.Name+"2" {
			return r.Name
		}
	}
	return ""
}

// People returns one approver of each region, starting with fr1, and then the
// author, the marketing lead and the admin.
func People() []Person {
	var people []Person
	for _, r := range author().Regions {
		people = append(people, Person{r.Name + "1", "the " + r.Language + " approver"})
	}
	return append(people, Person{Author, "the author"}, Person{"lead", "the marketing lead"}, Person{"ops", "the admin"})
}

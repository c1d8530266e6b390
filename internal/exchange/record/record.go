// Package record reads and writes the part of a site's repository that says
// which revisions are approved. It must not know the store.
//
// Each region has a file with a line of JSON for each of its pages, sorted by
// path. Git merges the files by keeping both sides' lines, and the newest line
// about a page counts.
package record

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/sys/disk"
)

// Dir is the record's folder, at the site's root.
const Dir = ".approvals"

const (
	extension = ".jsonl"
	maxFile   = 256 << 20
)

// An Entry is what is approved at one address. With neither release, it says
// only that signoff has had a copy there.
type Entry struct {
	Page string   `json:"page"`
	Live *Release `json:"live,omitempty"`
	Next *Release `json:"next,omitempty"` // approved, and waiting

	Withdrawn []Withdrawal `json:"withdrawn,omitempty"`

	Time  time.Time `json:"time,omitzero"` // of the last change to the releases
	Store string    `json:"store"`         // that wrote the line

	Region string `json:"-"` // which is the name of its file
}

// A Release is one approved revision.
type Release struct {
	Revision disk.Hash `json:"revision"`
	// State is the hash of all but an AEM page's bookkeeping. A file that has it is as approved.
	State disk.Hash `json:"state,omitempty"`
	// Files has what the page shows, by path. An empty hash means that nothing was there.
	Files map[string]disk.Hash `json:"files,omitempty"`
	Basis string               `json:"basis"`
	By    []string             `json:"by"`
	From  time.Time            `json:"from,omitzero"`
	Until time.Time            `json:"until,omitzero"`
	// Dates stands for the dates that the page and its master had. Only a waiting release has it.
	Dates string `json:"dates,omitempty"`
	Set   Set    `json:"set,omitzero"` // that a waiting release goes live with
}

// A Set ties waiting releases together.
type Set struct {
	Name    string `json:"name"`    // in the store that wrote the line
	Waiting int    `json:"waiting"` // how many of its members are not live, masters among them
}

// A Withdrawal is an approval that was taken back. It keeps a restored store, which still has the approval, from using it.
type Withdrawal struct {
	Revision disk.Hash `json:"revision"`
	Files    disk.Hash `json:"files,omitempty"` // one hash for all that the page showed
	By       string    `json:"by"`
	Time     time.Time `json:"time"`
}

// Is reports whether two withdrawals are the same.
func (w Withdrawal) Is(other Withdrawal) bool {
	return w.Revision == other.Revision && w.Files == other.Files && w.By == other.By && w.Time.Equal(other.Time)
}

// Approves reports whether two entries approve the same revisions, for the same times.
func (e Entry) Approves(other Entry) bool {
	return reflect.DeepEqual(e.Live, other.Live) && reflect.DeepEqual(e.Next, other.Next)
}

// Spellings returns the hashes that a text may have been approved under, since git can change line endings in a checkout.
func Spellings(text []byte) []disk.Hash {
	unix := bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return []disk.Hash{disk.Sum(text), disk.Sum(unix), disk.Sum(bytes.ReplaceAll(unix, []byte("\n"), []byte("\r\n")))}
}

// overrides reports whether e counts in place of an entry about the same page that was read before it.
func (e Entry) overrides(earlier Entry) bool { return !e.Time.Before(earlier.Time) }

// Entries has the newest entry for each address.
type Entries map[string]Entry

func (all Entries) add(e Entry) {
	if was, known := all[e.Page]; !known || e.overrides(was) {
		all[e.Page] = e
	}
}

// File returns the site path of a region's file. That of ch/de is ch+de.jsonl, as no region has a + in its name.
func File(region string) string {
	return "/" + Dir + "/" + strings.ReplaceAll(region, "/", "+") + extension
}

// Regions returns the regions that have a file at the site at root.
func Regions(root string) (regions []string, err error) {
	files, err := os.ReadDir(filepath.Join(root, Dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, f := range files {
		if region, ok := strings.CutSuffix(f.Name(), extension); ok && region != "" && !strings.HasPrefix(region, ".") {
			regions = append(regions, strings.ReplaceAll(region, "+", "/"))
		}
	}
	return regions, err
}

// Read returns the entries of some regions. A region with no file has none.
func Read(folder *disk.Folder, regions ...string) (Entries, error) {
	all := Entries{}
	for _, region := range regions {
		data, _, err := folder.Read(File(region), maxFile)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			err = all.parse(region, data)
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (all Entries) parse(region string, data []byte) error {
	for l := range linesOf(data) {
		e, err := l.decode(region)
		if err != nil {
			return err
		}
		all.add(e)
	}
	return nil
}

func (e Entry) hasCleanPaths() bool {
	paths := []string{e.Page}
	for _, r := range []*Release{e.Live, e.Next} {
		if r != nil {
			paths = slices.AppendSeq(paths, maps.Keys(r.Files))
		}
	}
	return !slices.ContainsFunc(paths, func(p string) bool {
		return p == "/" || p != path.Join("/", p) || strings.ContainsRune(p, 0)
	})
}

// Format returns a region's file.
func (all Entries) Format() ([]byte, error) {
	s := Sheet{lines: map[string]line{}}
	for _, e := range all {
		if err := s.Set(e); err != nil {
			return nil, err
		}
	}
	return s.format(), nil
}

// Attributes is the site path of the file that tells git how to merge the record.
const Attributes = "/" + Dir + "/.gitattributes"

const attributes = `# signoff lists here what each region has approved. Commit this folder with the pages.
*.jsonl merge=union
`

// unstarted is there from "signoff init" until signoff first has a copy. It
// hides itself from git, so it speaks for one checkout alone.
const (
	unstarted     = "/" + Dir + "/new/.gitignore"
	unstartedText = "# signoff has not yet run in this checkout.\n*\n"
)

// Begin gives a site on which signoff has never run its empty record.
func Begin(folder *disk.Folder) error {
	return cmp.Or(folder.Apply([]disk.Change{{Path: Attributes, Data: []byte(attributes)}, {Path: unstarted, Data: []byte(unstartedText)}})...)
}

// IsUnstarted reports whether [Begin] made the record in this very checkout, and nothing has been written to it since.
func IsUnstarted(folder *disk.Folder) bool {
	_, err := folder.Stat(unstarted)
	return err == nil
}

// Write replaces the files of some regions.
func Write(folder *disk.Folder, sheets []*Sheet) error {
	var changes []disk.Change
	for _, s := range sheets {
		changes = append(changes, disk.Change{Path: File(s.region), Data: s.format()})
	}
	if _, err := folder.Stat(Attributes); err != nil {
		changes = append(changes, disk.Change{Path: Attributes, Data: []byte(attributes)})
	}
	if IsUnstarted(folder) {
		changes = append(changes, disk.Change{Path: unstarted, Remove: true})
		defer folder.Prune(unstarted)
	}
	return cmp.Or(folder.Apply(changes)...)
}

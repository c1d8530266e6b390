package record

import (
	"cmp"

	"github.com/signoff/signoff/internal/sys/disk"
)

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
func Write(folder *disk.Folder, regions map[string]Entries) error {
	var changes []disk.Change
	for region, entries := range regions {
		data, err := entries.Format()
		if err != nil {
			return err
		}
		changes = append(changes, disk.Change{Path: File(region), Data: data})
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

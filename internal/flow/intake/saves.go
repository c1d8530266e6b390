package intake

import (
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/watcher"
)

// Saves returns the saving of each regional page that is on disk or would be
// rolled out, as launchers would see it. It reads no store.
func Saves(root string, s *site.Settings) (events []watcher.Event) {
	folder, err := disk.Open(root)
	if err != nil {
		return nil
	}
	defer folder.Close()
	listed, _ := tree(root, s).Walk()
	seen := map[string]bool{}
	for _, f := range listed {
		place, family := ledger.Locate(s, f.Path)
		if family == "" {
			continue
		}
		data, _, _ := folder.Read(f.Path, page.MaxSize)
		parsed, err := page.Parse(f.Path, data, page.Options{Keys: s.Keys})
		for _, region := range s.Regions {
			p := ledger.Page{Path: s.CopyPath(place, region.Name), Region: region.Name}
			if err != nil || seen[p.Path] || place.Region != "" && place.Region != region.Name {
				continue
			}
			seen[p.Path] = true
			properties := rollout.Properties(s, p, false, parsed)
			if place.Region == "" {
				properties["language"] = region.Language
			}
			events = append(events, watcher.Event{Mask: watcher.Added | watcher.Changed, Path: p.Path, Properties: properties})
		}
	}
	return events
}

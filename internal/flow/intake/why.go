package intake

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/watcher"
)

// Why says what saving a page as it is on disk would start. The page need not exist.
func (in *Intake) Why(name string) (desk.Why, error) {
	ps, err := in.begin(context.Background(), Request{DryRun: true})
	if err != nil {
		return desk.Why{}, err
	}
	defer ps.disk.Close()
	name = assetFile(in.Root, name)
	place, family := ledger.LocateFile(ps.settings, name)
	p := ledger.Page{Path: name, Family: family, Region: place.Region}
	var master ledger.Revision
	var up bool
	var fate string
	var asset ledger.Page // the file as launchers for assets see it, if they do
	err = in.DB.View(func(tx *store.Tx) error {
		if known, ok := ledger.PageAt(tx, name); ok && known.Path == name {
			p, up = known, ledger.GetLive(tx, known.ID).IsUp()
		}
		master = ledger.GetRevision(tx, ledger.GetMaster(tx, family).Head)
		if _, isPage := ledger.Locate(ps.settings, name); isPage == "" {
			fate, family = ps.explainFile(tx, name, place.Region, family)
			if ps.isAskedFor(p, name, place.Region) {
				asset = p
				asset.Family, asset.Tracking = ledger.PlainFamily(name), ps.trackingOf(tx, ps.newAdmission(tx), p, name, place.Region)
			}
		} else if held := ps.explainHeldChange(tx, name); held != "" {
			fate = "regional pages include it" + held
		}
		return nil
	})
	why := desk.Why{Page: name, Region: place.Region, People: []string{}, Launchers: []desk.Launcher{}}
	var parsed *page.Page
	if asset.Tracking == ledger.Gated {
		fate = "it is an asset, and goes live when its workflow publishes it, or with a page that shows it"
	}
	if family == "" {
		why.Note = fate
	} else if place.Region == "" && !p.IsMaster() {
		family, why.Note = "", fmt.Sprintf("it was a copy for the region %s, and never becomes a master", p.Region)
	} else {
		why.Role = string(place.Role)
		parsed, why.Note = ps.preview(p, master)
		why.Note = cmp.Or(fate, why.Note)
	}
	properties := rollout.Properties(ps.settings, p, up, parsed)
	if place.Region != "" && family != "" {
		own := ""
		if parsed != nil {
			own = parsed.Language()
		}
		approvers := ps.settings.Approvers(place.Region, own)
		why.Assignee, why.People = strings.Join(approvers, ", "), append(why.People, ps.settings.Members(approvers)...)
	}
	why.Language = properties["language"]
	for _, l := range ps.config.Launchers {
		saved := watcher.Event{Mask: watcher.Added | watcher.Changed, Path: name, Properties: properties}
		matches, reason := l.Match(saved)
		if asset.Family != "" {
			why.Role = cmp.Or(why.Role, string(site.Asset))
			matches, reason = ps.config.Match(l, asset, saved)
		} else if family == "" {
			matches, reason = false, "the file is not a page of the site"
		}
		why.Launchers = append(why.Launchers, desk.Launcher{Name: l.Name, Workflow: l.Workflow, Matches: matches, Reason: reason})
	}
	return why, err
}

// explainFile says what becomes of a file that is no page. It returns its family only if saving it meets the launchers.
func (ps *pass) explainFile(tx *store.Tx, name, region, family string) (fate, reviewed string) {
	const notPage = "it is not a page, so it is not translated"
	notLive := ps.settings.Classify(name).Refusal
	if info, err := os.Lstat(filepath.Join(ps.in.Root, name)); err == nil && !info.IsDir() {
		notLive = ps.whyNotLive(tx, ps.newAdmission(tx), name, info.Mode().Type())
	}
	p, _ := ledger.PageAt(tx, name)
	switch shownBy := pageShowing(tx, name, region); {
	case shownBy.ID != 0 && !p.IsPlain():
		return fmt.Sprintf("%s; it is reviewed and goes live with %s%s", notPage, shownBy.Path[1:], ps.explainHeldChange(tx, name)), ""
	case region != "" && family != "":
		return strings.TrimSuffix(fmt.Sprintf("%s; it is the region's own file, and reviewed by itself; not live: %s", notPage, notLive), "; not live: "), family
	case notLive != "":
		return fmt.Sprintf("%s, and it is not live: %s", notPage, notLive), ""
	case family == "":
		return notPage + ", and it is live from before", ""
	}
	return notPage + "; it is the master's own file, and goes live as it is saved", ""
}

// explainHeldChange names a live page that keeps the earlier version of a file on the site, or is "".
func (ps *pass) explainHeldChange(tx *store.Tx, name string) string {
	newest := ledger.Asset{Path: name, Hash: ps.disk.hashAsset(name)}
	for id := range ledger.Opposing(tx, newest) {
		other, _ := ledger.GetPage(tx, id)
		return fmt.Sprintf("; its change waits for %s to approve %s", strings.Join(ps.settings.Approvers(other.Region, ""), ", "), other.Path[1:])
	}
	return ""
}

// preview reads a page without recording it, and says what stands in its way.
func (ps *pass) preview(p ledger.Page, master ledger.Revision) (parsed *page.Page, note string) {
	if !p.IsMaster() && !p.Detached {
		note = cmp.Or(ledger.Refusal(ps.settings, master, p.Path, p.Region), ps.describeParent(p, master))
	}
	f := ps.disk.Read(p.Path)
	if f.Hash == "" {
		return nil, cmp.Or(note, "there is no such file yet")
	}
	err := ps.in.DB.View(func(tx *store.Tx) (err error) {
		parsed, err = ps.planner(tx).Parse(p, f)
		return err
	})
	switch {
	case err != nil:
		return nil, err.Error()
	case p.IsMaster() && parsed.Draft():
		note = "it is a draft, so it is not rolled out"
	case p.IsMaster():
		note = "saving a master rolls it out, and each copy then meets the launchers"
		if !master.Draft {
			note += ps.describeLeftOut(p, master)
		}
	}
	return parsed, cmp.Or(note, ps.site.Hold)
}

// describeLeftOut has a clause for each reason why regions get no copy of a master.
func (ps *pass) describeLeftOut(p ledger.Page, master ledger.Revision) (clauses string) {
	byReason := map[string][]string{}
	for _, region := range ps.settings.RegionNames() {
		if reason := ledger.Refusal(ps.settings, master, p.Path, region); reason != "" {
			byReason[reason] = append(byReason[reason], region)
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		clauses += "; it is not for " + strings.Join(byReason[reason], ", ") + " (" + reason + ")"
	}
	return clauses
}

// describeParent names the region that a copy is made from, or is "".
func (ps *pass) describeParent(p ledger.Page, master ledger.Revision) string {
	if parent := ledger.Parent(ps.settings, master, p.Path, p.Region); parent != "" {
		return "it follows " + parent + ", and is made from what that region has approved"
	}
	return ""
}

// Covers reports whether a path is a folder of the site, or the place of a page whose master is there.
func (in *Intake) Covers(name string) bool {
	if _, err := os.Lstat(filepath.Join(in.Root, name)); err == nil {
		return true
	}
	known := false
	if _, family := ledger.Locate(in.Setup.Settings(), name); family != "" {
		_ = in.DB.View(func(tx *store.Tx) error { known = ledger.GetMaster(tx, family).ID != 0; return nil })
	}
	return known
}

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
		parsed, err := page.Parse(f.Path, data, s.PageOptions(f.Path))
		for _, region := range s.Regions {
			p := ledger.Page{Path: s.CopyPath(place, region.Name), Region: region.Name}
			if err != nil || seen[p.Path] || place.Region != "" && place.Region != region.Name || place.Region == "" && !s.Takes(region, f.Path) {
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

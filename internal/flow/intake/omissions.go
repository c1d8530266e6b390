package intake

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// leftOut has paths by the reason for which they are not live.
type leftOut map[string][]string

func (l leftOut) add(name, why string) { l[why] = append(l[why], name) }

func (l leftOut) list() desk.NotLive {
	groups := desk.NotLive{}
	for _, why := range slices.Sorted(maps.Keys(l)) {
		groups = append(groups, desk.Omission{Reason: why, Paths: l[why]})
	}
	return groups
}

// Omissions names all in the content folders that is not live, and each language that no region claims.
func (in *Intake) Omissions(ctx context.Context) (desk.Omissions, error) {
	ps, err := in.begin(ctx, Request{})
	if err != nil {
		return desk.Omissions{}, err
	}
	defer ps.disk.Close()
	found, unclaimed := leftOut{}, map[string]bool{}
	entries := ps.listContentFolders()
	err = in.DB.View(func(tx *store.Tx) error {
		judge := ps.newAdmission(tx)
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			if class := ps.settings.Classify(name); class.Foreign {
				unclaimed[class.Mark] = true
			}
			if why := ps.whyNotLive(tx, judge, name, entries[name]); why != "" {
				found.add(name, why)
			}
		}
		return ctx.Err()
	})
	return desk.Omissions{NotLive: found.list(), Unclaimed: append([]string{}, slices.Sorted(maps.Keys(unclaimed))...)}, err
}

// listContentFolders returns the type of each entry in the content folders, and in those that hold the languages' folders.
// A folder that has no content stands for all that is in it, and its path ends in a slash.
func (ps *pass) listContentFolders() map[string]fs.FileMode {
	walked := tree(ps.in.Root, ps.settings)
	content := contentDirs(ps.in.Root, ps.settings)
	tops := slices.Clone(content)
	for _, glob := range ps.settings.RegionFolderGlobs() {
		if literal, _, _ := strings.Cut(glob, "*"); path.Dir(literal+"x") != "/" {
			tops = append(tops, path.Dir(literal+"x"))
		}
	}
	entries := map[string]fs.FileMode{}
	for _, top := range outermost(tops) {
		// A folder that cannot be listed is for a scan to report.
		_ = fs.WalkDir(os.DirFS(ps.in.Root), path.Join(".", top), func(name string, entry fs.DirEntry, _ error) error {
			name = path.Join("/", name)
			isRelated := func(dir string) bool { return name == dir || within(name, dir) || within(dir, name) }
			switch {
			case entry == nil, name == top:
				return nil
			case ps.settings.Reserved(name), entry.Name() == ".git", name == approvalsDir:
			case !entry.IsDir():
				entries[name] = entry.Type()
			case !walked.Skip(name, true) && slices.ContainsFunc(slices.Concat(content, walked.Files), isRelated):
				return nil
			default:
				entries[name+"/"] = fs.ModeDir
			}
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		})
	}
	return entries
}

// whyNotLive says why an entry of the working tree is not live in any version, or is "".
func (ps *pass) whyNotLive(tx *store.Tx, judge *admission, name string, kind fs.FileMode) string {
	if kind.IsDir() {
		return ps.settings.Classify(name + anyPicture).Refusal
	}
	isPlaced := func(a site.Agent) bool { return publish.FileAt(tx, a.Name, name).Hash != "" }
	if ledger.LiveAt(tx, name) != 0 || slices.ContainsFunc(ps.settings.Agents, isPlaced) {
		return ""
	}
	record, _ := ledger.GetFile(tx, name)
	p, known := ledger.GetPage(tx, record.Page)
	class := ps.settings.Classify(name)
	_, family := ledger.LocateFile(ps.settings, name)
	switch {
	case class.Refusal != "":
		return class.Refusal
	case !kind.IsRegular():
		return "it is a link, a pipe or a device; put a plain file there"
	case !utf8.ValidString(name):
		return "its name is not UTF-8; rename it"
	case family == "":
		return "an editor or the system left it behind"
	case known && p.Region != "" && p.Family == "":
		return "it was a copy for the region " + p.Region + ", and goes live only through that region's review"
	case known:
		return ps.whyPageIsNotLive(tx, p)
	}
	why := ""
	if p := pageShowing(tx, name, class.Region); p.ID != 0 {
		why = "it goes live with " + p.Path[1:]
		if !ps.settings.PublishMaster && p.IsMaster() {
			why = masterUnpublished
		}
	} else if ledger.IsPlainFamily(family) {
		why, _ = judge.refusal(name)
	}
	return cmp.Or(why, `signoff has not seen it yet; run "signoff sync"`)
}

func (ps *pass) whyPageIsNotLive(tx *store.Tx, p ledger.Page) string {
	head, live := ledger.GetRevision(tx, p.Head), ledger.GetLive(tx, p.ID)
	_, rejected := head.Rejection()
	isApproved := head.ID != 0 && live.Approved == head.CountsAs()
	switch fault := ledger.GetFaults(tx, p.ID).Gravest(); {
	case p.Tracking != "" && !live.IsUp() && !rejected && fault.Cause == "":
		return "it goes live with a page that shows it, or when a workflow publishes it"
	case rejected && p.IsMaster():
		return "its reviewer has rejected it"
	case p.IsMaster() && !ps.settings.PublishMaster:
		return masterUnpublished
	case fault.Cause != "":
		return "it has failed: " + fault.Cause
	case p.Awaited && p.IsPlain():
		return awaitsAdoption
	case p.IsMaster() && head.Draft:
		return "it is a draft"
	case p.Retired != "":
		return p.Retired
	case live.Next != nil && live.Next.NotBefore.After(tx.Now()):
		return "it goes live at " + live.Next.NotBefore.Format(time.RFC3339)
	case isApproved && live.IsUp():
		return `it waits to go live; "signoff scheduled" says for what`
	case isApproved:
		return "it was taken down, or its time is over"
	case rejected:
		return "its region has rejected it"
	case ps.in.Engine.HasLive(tx, p.ID.Key()):
		return "it is in translation or review"
	}
	return `nobody has approved it, and no workflow is at work on it; "signoff why" says what saving it starts`
}

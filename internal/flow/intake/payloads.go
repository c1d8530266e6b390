package intake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/lists"
)

// mostSearched is how many files of its folders are looked at for one set. Those that its pages show are no members.
const mostSearched = 20 * ledger.MaxMembers

var errTooMany = fmt.Errorf("a set holds up to %d pages and assets; name a smaller folder, or start several sets", ledger.MaxMembers)

// A Payload is what a workflow is to be started on.
type Payload struct {
	Paths []string // of its members, in order
	// InFolder has those that only a folder brought in.
	InFolder map[string]bool
	IsSet    bool
	Topics   []string // of the work that taking it in has queued
}

// Gather takes in the pages, assets and folders at some site paths, and returns what they hold.
// An asset that the ledger lacks is tracked from now on, if mayTrack is set.
func (in *Intake) Gather(ctx context.Context, paths []string, mayTrack bool) (Payload, error) {
	config, err := in.Setup.Reload()
	if err != nil {
		return Payload{}, err
	}
	out := Payload{InFolder: map[string]bool{}}
	if len(paths) > ledger.MaxMembers {
		return out, errTooMany
	}
	var named []string
	for _, name := range paths {
		info, err := os.Lstat(filepath.Join(in.Root, name))
		if err != nil || !info.IsDir() || isAssetFolder(in.Root, name) {
			named = append(named, assetFile(in.Root, name))
			out.Paths = append(out.Paths, assetFile(in.Root, name))
			continue
		}
		out.IsSet = true
		if err := out.addFolder(in.Root, config, name); err != nil {
			return out, err
		}
	}
	for _, name := range named {
		delete(out.InFolder, name)
	}
	out.Paths = lists.Distinct(out.Paths)
	out.IsSet = out.IsSet || len(out.Paths) > 1
	if out.Topics, err = in.Look(ctx, slices.Clone(out.Paths)...); err != nil {
		return out, err
	}
	var unknown []string
	err = in.DB.View(func(tx *store.Tx) (err error) {
		out.dropShown(tx)
		unknown = lists.Filter(out.Paths, func(name string) bool {
			p, _ := ledger.PageAt(tx, name)
			_, family := ledger.Locate(config.Settings, name)
			return family == "" && (p.ID == 0 || p.IsMaster() && p.Family == "" && p.Path == name)
		})
		return nil
	})
	if len(out.Paths) > ledger.MaxMembers {
		return out, errTooMany
	}
	if err != nil || !mayTrack || len(unknown) == 0 {
		return out, err
	}
	return out, in.trackFiles(ctx, &out, unknown)
}

func isAssetFolder(root, name string) bool {
	info, err := os.Lstat(filepath.Join(root, name+site.Original))
	return err == nil && info.Mode().IsRegular()
}

// assetFile returns the file that holds an AEM asset's bytes, and any other path as it is.
func assetFile(root, name string) string {
	if isAssetFolder(root, name) {
		return name + site.Original
	}
	return name
}

// addFolder adds the pages below a folder, and the other files there that a workflow may run on.
func (out *Payload) addFolder(root string, config *setup.Setup, dir string) error {
	s, pages := config.Settings, 0
	skip := tree(root, s).Skip
	return fs.WalkDir(os.DirFS(root), cmp.Or(dir[1:], "."), func(name string, entry fs.DirEntry, err error) error {
		name = path.Join("/", name)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "/" && (s.Reserved(name) || skip(name, true)):
			return fs.SkipDir
		case !entry.Type().IsRegular():
			return nil
		}
		if _, family := ledger.Locate(s, name); family != "" {
			pages++
		} else if strings.HasPrefix(entry.Name(), ".") || payloadRefusal(s, name, len(config.AssetLaunchers(name, "")) > 0) != "" {
			return nil
		}
		out.Paths, out.InFolder[name] = append(out.Paths, name), true
		if pages > ledger.MaxMembers || len(out.Paths) > mostSearched {
			return errTooMany
		}
		return nil
	})
}

// dropShown leaves out a folder's files that go live with one of the pages anyway.
func (out *Payload) dropShown(tx *store.Tx) {
	shown := map[string]bool{}
	for _, name := range out.Paths {
		if p, known := ledger.PageAt(tx, name); known && !p.IsPlain() {
			for _, a := range ledger.GetRevision(tx, p.Head).Assets {
				shown[a.Path] = true
			}
		}
	}
	out.Paths = lists.Filter(out.Paths, func(name string) bool {
		p, _ := ledger.PageAt(tx, name)
		return !out.InFolder[name] || !shown[name] || p.Family != "" && !p.IsPlain()
	})
}

// trackFiles takes in files that are no pages. It fails for one that was named, is there, and cannot be taken in.
func (in *Intake) trackFiles(ctx context.Context, out *Payload, names []string) error {
	in.diskAccess.Lock()
	defer in.diskAccess.Unlock()
	r := Request{Paths: names, track: map[string]bool{}}
	for _, name := range names {
		r.track[name] = true
	}
	ps, err := in.takeDespiteBurst(ctx, r)
	if err != nil {
		return err
	}
	out.Topics = append(out.Topics, ps.topics...)
	in.included.watchNow() // its first scan finds those that lie outside the folders it watches
	return in.DB.View(func(tx *store.Tx) error {
		for _, name := range names {
			info, err := os.Lstat(filepath.Join(in.Root, name))
			if p, _ := ledger.PageAt(tx, name); p.Family != "" || err != nil {
				continue
			}
			why := payloadRefusal(ps.settings, name, len(ps.config.AssetLaunchers(name, "")) > 0)
			switch {
			case info.Size() > ledger.MaxAsset:
				return fmt.Errorf("%s is larger than %s, which is the limit for a workflow's asset; leave it out", name, disk.DescribeLimit(ledger.MaxAsset))
			case ps.report.Held != "":
				return errors.New(ps.report.Held)
			case !out.InFolder[name]:
				return fmt.Errorf("no workflow can run on %s: %s", name, cmp.Or(why, "it is a link, git ignores it, or its region has left the settings"))
			}
		}
		return nil
	})
}

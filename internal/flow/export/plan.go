// Package export writes a site as it is to be built: the repository's files,
// with what is live in place of the working content. It changes nothing in the site or its store.
package export

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/docview"
)

// A Planner plans the exports of one site.
type Planner struct {
	Root      string
	DB        *store.DB
	Settings  *site.Settings
	Copies    *rollout.Copies
	Publisher *publish.Publisher
}

// A planning is the work of one Plan.
type planning struct {
	Planner
	*sources
	tx    *store.Tx
	live  map[string]disk.Hash // by site path
	files map[string]desk.ExportFile
	// shown says of each file that a working master shows whether an exported one does.
	shown map[string]bool
}

// Plan lists what belongs in an export.
func (pl Planner) Plan(ctx context.Context, r desk.ExportRequest) (desk.ExportPlan, error) {
	if r.Agent != "" && !slices.ContainsFunc(pl.Settings.Agents, func(a site.Agent) bool { return a.Name == r.Agent }) {
		return desk.ExportPlan{}, fmt.Errorf("there is no agent %q in %s", r.Agent, site.File)
	}
	if fault := pl.Settings.Project.Fault; fault != nil { // it says which masters are drafts
		return desk.ExportPlan{}, fault
	}
	found, err := findSources(ctx, pl.Root, pl.Settings)
	if err != nil {
		return desk.ExportPlan{}, err
	}
	if why := found.refusal(site.FollowLinks(r.Dir)); why != "" {
		return desk.ExportPlan{}, fmt.Errorf("%s; name a folder outside the site", why)
	}
	if err := found.list(ctx); err != nil {
		return desk.ExportPlan{}, err
	}
	p := planning{Planner: pl, sources: found, files: map[string]desk.ExportFile{}, shown: map[string]bool{}}
	err = pl.DB.View(func(tx *store.Tx) (err error) {
		if !ledger.GetSite(tx).Started {
			return errors.New(`nothing is live yet; run "signoff adopt" first`)
		}
		p.tx = tx
		if p.live, err = publish.Snapshot(tx, pl.Settings, r.Agent); err != nil {
			return err
		}
		return p.planFiles()
	})
	plan := desk.ExportPlan{Top: found.top, Site: found.site, InGit: found.inGit, LeftOut: found.leftOut}
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		plan.Files = append(plan.Files, p.files[name])
	}
	return plan, err
}

func (p *planning) planFiles() error {
	for _, name := range slices.Sorted(maps.Keys(p.found)) {
		if err := p.planWorkingFile(name, p.found[name]); err != nil {
			return err
		}
	}
	for sitePath, byExported := range p.shown { // an embargoed page's picture is embargoed too
		if !byExported && p.Settings.IsContent(sitePath) {
			delete(p.files, p.fromTop(sitePath))
		}
	}
	for sitePath, hash := range p.live {
		name := p.fromTop(sitePath)
		if err := p.openLinkedFolder(path.Dir(name)); err != nil {
			return err
		}
		if hash == "" {
			if p.files[name].Link != "" {
				delete(p.files, name)
			}
			continue
		}
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) { // a file that has since taken a folder's place
			delete(p.files, dir)
		}
		p.files[name] = desk.ExportFile{Path: name, Hash: string(hash), Live: true}
	}
	return p.linkPackages(p.files)
}

// openLinkedFolder replaces each link on the way to a folder with links to all that is in it, so that one of those can give way to what is live.
func (p *planning) openLinkedFolder(dir string) error {
	if dir == "." {
		return nil
	}
	if err := p.openLinkedFolder(path.Dir(dir)); err != nil || p.files[dir].Link == "" {
		return err
	}
	target := p.files[dir].Link
	if !filepath.IsAbs(target) {
		target = filepath.Join("..", target)
	}
	entries, err := os.ReadDir(p.full(dir))
	if errors.Is(err, fs.ErrPermission) {
		return err
	}
	delete(p.files, dir)
	for _, entry := range entries { // a link to a file, or to nothing, has none
		name := path.Join(dir, entry.Name())
		p.files[name] = desk.ExportFile{Path: name, Link: filepath.Join(target, entry.Name())}
	}
	return nil
}

// planWorkingFile adds a file of the working tree, unless what is live stands in for it.
func (p *planning) planWorkingFile(name string, kind fs.FileMode) (err error) {
	file := desk.ExportFile{Path: name}
	if kind&fs.ModeSymlink != 0 {
		if file.Link, err = p.linkTarget(name); err != nil {
			return err
		}
	}
	sitePath, inSite := p.sitePath(name)
	if !inSite {
		p.files[name] = file
		return nil
	}
	known, _ := ledger.PageAt(p.tx, sitePath)
	class := p.Settings.Classify(sitePath)
	hash, released := p.live[sitePath]
	switch {
	case released && hash != "", p.Settings.Reserved(sitePath), strings.HasPrefix(sitePath, "/"+record.Dir+"/"):
		return nil
	case !known.IsMaster(), class.Region != "":
		return nil
	case released && file.Link != "":
		p.leaveOut(name, "a live page shows it, and it is a link that signoff does not follow; put the file itself there")
		return nil
	case released:
		p.leaveOut(name, "it was taken down, or a live page was approved without it")
		return nil
	case known.Tracking == ledger.Gated && file.Link == "":
		p.planGated(name, known)
		return nil
	case p.isUnreviewedNode(sitePath) && known.ID == 0:
		p.leaveOut(name, "it is one of AEM's pages, and no review sees those until the layout has them")
		return nil
	case file.Link != "" || !class.Content: // no live page shows this link
	case p.Settings.PublishMaster, class.Refusal != "", known.ID == 0 && slices.Contains(ledger.Regions(p.tx), class.Mark):
		return nil
	default:
		return p.planMaster(file, sitePath, known)
	}
	p.files[name] = file
	return nil
}

// isUnreviewedNode reports whether a file is a page that a package has brought to a site with no layout for it.
func (p *planning) isUnreviewedNode(sitePath string) bool {
	return strings.HasPrefix(sitePath, "/content/") && path.Base(sitePath) == docview.FileName && !site.IsPartOfNode(sitePath) && !p.Settings.HasNodes()
}

// planGated is for an asset that its workflow has not published. The export has it as it was before its launcher, if at all.
func (p *planning) planGated(name string, asset ledger.Page) {
	if rev := ledger.InheritedRevision(p.tx, asset); rev.ID != 0 {
		p.files[name] = desk.ExportFile{Path: name, Hash: string(rev.Hash), Live: true}
		return
	}
	p.leaveOut(name, "its workflow has not published it")
}

// linkTarget returns what a link must hold in the export: it leads to the
// export's own version of a file in the repository, and to the same file elsewhere.
func (s *sources) linkTarget(name string) (string, error) {
	full := s.full(name)
	target, err := os.Readlink(full)
	if err != nil {
		return "", err
	}
	target = disk.Resolve(filepath.Dir(full), target)
	target = filepath.Join(site.FollowLinks(filepath.Dir(target)), filepath.Base(target))
	if _, inside := disk.Below(s.top, target); !inside {
		return target, nil
	}
	return filepath.Rel(filepath.Dir(full), target)
}

package intake

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/sys/git"
)

// findAsset returns where the bytes of an asset lie. A symbolic link stands for the file that it leads to, so that
// this is reviewed like any other, but only if the page could have named that file itself. The caller holds r.mu.
func (r *reader) findAsset(name string) (in *disk.Folder, at string, info fs.FileInfo, err error) {
	info, err = r.Stat(name)
	if _, family := ledger.Locate(r.settings, name); !errors.Is(err, disk.ErrNotPlain) || family != "" {
		return r.Folder, name, info, err
	}
	root := site.FollowLinks(r.root)
	top := root
	if repo := git.Open(root); repo != nil {
		top, _ = repo.Top()
	}
	target := site.FollowLinks(filepath.Join(root, name))
	fromTop, inRepository := slashPathBelow(top, target)
	if !inRepository || !r.mayLinkTo(name, root, target, fromTop) {
		return r.Folder, name, nil, err
	}
	if r.repository == nil {
		if r.repository, err = disk.Open(top); err != nil {
			return r.Folder, name, nil, err
		}
	}
	info, err = r.repository.Stat(fromTop)
	return r.repository, fromTop, info, err
}

// mayLinkTo keeps a link from taking live a file of another kind, a page, another region's file, or one that is private.
func (r *reader) mayLinkTo(name, root, target, fromTop string) bool {
	s := r.settings
	owner := s.Classify(name).Region
	if !strings.EqualFold(path.Ext(name), path.Ext(fromTop)) || owner != "" && !site.IsDisplayed(name) {
		return false
	}
	sitePath, inSite := slashPathBelow(root, target)
	if !inSite {
		return owner == "" && !strings.Contains(fromTop, "/.")
	}
	_, family := ledger.Locate(s, sitePath)
	region := s.Classify(sitePath).Region
	return family == "" && s.IncludeRefusal(sitePath, true) == "" && (region == "" || region == owner)
}

// slashPathBelow returns the path of a file from a folder, with a leading slash, and whether it lies in that folder.
func slashPathBelow(dir, file string) (string, bool) {
	rel, err := filepath.Rel(dir, file)
	return "/" + filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

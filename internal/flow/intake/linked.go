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
	if !errors.Is(err, disk.ErrNotPlain) {
		return r.Folder, name, info, err
	}
	if _, family := ledger.Locate(r.settings, name); family != "" {
		return r.Folder, name, info, err
	}
	root := site.FollowLinks(r.root)
	top := root
	if repo := git.Open(root); repo != nil {
		top, _ = repo.Top()
	}
	target := site.FollowLinks(filepath.Join(root, name))
	rel, inRepository := disk.Below(top, target)
	fromTop := "/" + rel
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
	rel, inSite := disk.Below(root, target)
	if !inSite {
		return owner == "" && !strings.Contains(fromTop, "/.")
	}
	sitePath := "/" + rel
	_, family := ledger.Locate(s, sitePath)
	region := s.Classify(sitePath).Region
	return family == "" && s.IncludeRefusal(sitePath, true) == "" && (region == "" || region == owner)
}

// hashAsset returns the hash of an asset without staging its bytes, or "" if it cannot be read.
func (r *reader) hashAsset(name string) disk.Hash {
	r.mu.Lock()
	defer r.mu.Unlock()
	in, at, _, err := r.findAsset(name)
	if err != nil {
		return ""
	}
	hash, _, _ := in.Hash(at)
	return hash
}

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

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/sys/git"
)

// sources are the working files that an export may take. A name is a slash path from top.
type sources struct {
	settings *site.Settings
	root     string // the site's folder, with links followed
	top      string // the repository's folder, or root
	site     string // root's name; "" if it is top
	inGit    bool
	outputs  []string // the folders that signoff writes, wherever they are

	found   map[string]fs.FileMode // the type of each file and link
	skipped map[string]bool        // by folder, for those already judged
	leftOut []desk.LeftOut
}

// findSources finds the repository. A site of which git tracks nothing is not part of the checkout around it.
func findSources(ctx context.Context, root string, settings *site.Settings) (*sources, error) {
	root = site.FollowLinks(root)
	s := &sources{settings: settings, root: root, top: root, found: map[string]fs.FileMode{}, skipped: map[string]bool{}, leftOut: []desk.LeftOut{}}
	for _, agent := range settings.Agents {
		if agent.HasFolder() {
			s.outputs = append(s.outputs, site.FollowLinks(publish.Folder(root, agent)))
		}
	}
	for _, t := range settings.Translators {
		if t.Type == site.XLIFF {
			s.outputs = append(s.outputs, site.FollowLinks(disk.Resolve(root, t.Outbox)), site.FollowLinks(disk.Resolve(root, t.Inbox)))
		}
	}
	repo := git.Open(root)
	if repo == nil {
		return s, nil
	}
	files, err := repo.Files(ctx)
	if err != nil {
		return nil, fmt.Errorf("list the repository's files: %w", err)
	}
	top, name := repo.Top()
	if name != "" && !slices.Contains(slices.Collect(maps.Values(files)), true) {
		return s, nil
	}
	if state, err := repo.State(); err == nil && settings.Branch != "" && (state.Branch != settings.Branch || state.Busy != "" && state.Busy != git.Checkout) {
		return nil, fmt.Errorf("the checkout's files are not those of the branch %s; switch to it, or finish what git is doing", settings.Branch)
	}
	s.top, s.site, s.inGit = top, name, true
	return s, nil
}

func (s *sources) full(name string) string        { return filepath.Join(s.top, filepath.FromSlash(name)) }
func (s *sources) fromTop(sitePath string) string { return path.Join(s.site, sitePath[1:]) }

func (s *sources) sitePath(name string) (sitePath string, inSite bool) {
	if s.site == "" {
		return "/" + name, true
	}
	rest, inSite := strings.CutPrefix(name, s.site+"/")
	return "/" + rest, inSite
}

func (s *sources) leaveOut(name, reason string) {
	s.leftOut = append(s.leftOut, desk.LeftOut{Path: name, Reason: reason})
}

// refusal says why a folder cannot hold the export, or is "".
func (s *sources) refusal(dir string) string {
	if _, holds := disk.Below(dir, s.root); holds {
		return "it holds the site itself"
	}
	for _, output := range append([]string{filepath.Join(s.top, ".git")}, s.outputs...) {
		_, holds := disk.Below(dir, output)
		if _, inside := disk.Below(output, dir); holds || inside {
			return "it overlaps " + output
		}
	}
	if rel, inside := disk.Below(s.root, dir); inside {
		return s.settings.ExportRefusal("/" + rel)
	}
	return ""
}

// list finds the files that git does not ignore, in submodules too, or without git all of them.
func (s *sources) list(ctx context.Context) error {
	if s.inGit {
		return s.listCheckout(ctx, ".")
	}
	return fs.WalkDir(os.DirFS(s.top), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case entry != nil && entry.IsDir() && s.isSkipped(name, false):
			return fs.SkipDir
		case err == nil && !entry.IsDir() && entry.Name() != ".git":
			s.add(name, entry.Type(), false)
		}
		return err
	})
}

func (s *sources) listCheckout(ctx context.Context, dir string) error {
	files, err := git.Open(s.full(dir)).Files(ctx)
	if err != nil {
		return fmt.Errorf("list the files of %s: %w", s.full(dir), err)
	}
	for _, rel := range slices.Sorted(maps.Keys(files)) {
		name, tracked := path.Join(dir, rel), files[rel]
		info, err := os.Lstat(s.full(name))
		switch {
		case errors.Is(err, fs.ErrPermission):
			return err
		case err != nil, s.isSkipped(path.Dir(name), tracked): // the first is deleted, and not yet committed
		case !info.IsDir():
			s.add(name, info.Mode().Type(), tracked)
		case s.isSkipped(name, tracked):
		case exists(s.full(name + "/.git")):
			if err := s.listCheckout(ctx, name); err != nil {
				return err
			}
		case isEmptyFolder(s.full(name)):
			s.leaveOut(name, `it is a submodule with no files; run "git submodule update --init --recursive"`)
		}
	}
	return nil
}

// add takes a file or a link. One that may be a backup or a key is taken only if somebody committed it.
func (s *sources) add(name string, kind fs.FileMode, tracked bool) {
	switch {
	case kind&^fs.ModeSymlink != 0, disk.IsAside(name):
	case !tracked && (site.IsPrivate(name) || isEditorsCopy(name)), kind.IsRegular() && isStore(s.full(name)):
		s.leaveOut(name, "it may be a backup or a key")
	default:
		s.found[name] = kind
	}
}

func isEditorsCopy(name string) bool {
	return strings.HasSuffix(name, "~") || slices.Contains([]string{".orig", ".swp"}, path.Ext(name))
}

// isStore reports whether a file has the mark of a bbolt file, as a backup of any name does.
func isStore(name string) bool {
	f, err := os.Open(name)
	if err != nil {
		return false
	}
	defer f.Close()
	var mark [4]byte
	_, err = f.ReadAt(mark[:], 16)
	return err == nil && string(mark[:]) == "\xed\xda\x0c\xed"
}

// isSkipped reports whether a folder, or one above it, holds no sources. tracked is whether the file that is asked about is.
func (s *sources) isSkipped(dir string, tracked bool) bool {
	if dir == "." {
		return false
	}
	if s.isSkipped(path.Dir(dir), tracked) || !tracked && s.isGenerated(dir) {
		return true
	}
	skipped, judged := s.skipped[dir]
	if !judged {
		full := s.full(dir)
		skipped = path.Base(dir) == ".git" || path.Base(dir) == site.StateDir || slices.Contains(s.outputs, full) || exists(filepath.Join(full, markFile))
		if _, holdsSite := disk.Below(full, s.root); !skipped && !holdsSite && exists(filepath.Join(full, site.StateDir)) {
			skipped = true
			s.leaveOut(dir, "it is another site, whose copies may not be approved")
		}
		s.skipped[dir] = skipped
	}
	return skipped
}

var (
	// caches are folders that only programs write, wherever they are.
	caches = []string{packagesDir, "_site", ".jekyll-cache", ".sass-cache", ".docusaurus", ".astro", ".vitepress/dist", ".vitepress/cache", "resources/_gen"}
	// builds are folders that some generators write, and others read.
	builds = []string{"public", "site", "build", "dist"}
)

// isGenerated reports whether a folder is a generator's output, which may hold text that nobody has approved.
func (s *sources) isGenerated(dir string) bool {
	if slices.ContainsFunc(caches, func(cache string) bool { return strings.HasSuffix("/"+dir, "/"+cache) }) {
		return true
	}
	sitePath, inSite := s.sitePath(dir)
	isOutput := sitePath == path.Join("/", s.settings.Project.Output)
	if !inSite || !isOutput && !slices.Contains(builds, sitePath[1:]) || slices.Contains(s.settings.Assets, sitePath[1:]) {
		return false
	}
	holdsPages := slices.ContainsFunc(s.settings.Dirs(), func(content string) bool { return strings.HasPrefix(content+"/", sitePath+"/") })
	return !holdsPages && (isOutput || exists(s.full(dir+"/index.html")) || exists(s.full(dir+"/sitemap.xml")))
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func isEmptyFolder(name string) bool {
	entries, err := os.ReadDir(name)
	return err == nil && len(entries) == 0
}

package setup

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/watcher"
)

// A launcher is for pages unless it says otherwise: by a condition, or by a glob that can only mean assets.
// So /content/** never starts a review of each picture, and /content/dam/** does.

const everyEvent = watcher.Added | watcher.Removed | watcher.Changed

// namesAssets finds AEM's own names for assets in a glob.
var namesAssets = lazy.Regexp(`content/dam($|[/(])|renditions/`)

// namesFiles finds a glob that ends in the extension of a picture, a recording or a document.
var namesFiles = lazy.Regexp(`(?i)[.{,(|](png|jpe?g|gif|svg|webp|avif|tiff?|psd|pdf|mp4|mov|webm|mp3|docx|xlsx|pptx|zip)[\w,|]*[})]?\$?$`)

// Match reports whether an event of a page, an asset or a set starts a launcher's workflow, and why or why not.
func (s *Setup) Match(l Launcher, p ledger.Page, e watcher.Event) (ok bool, reason string) {
	if p.IsSet() {
		return false, "a set is started by hand"
	}
	if !p.IsPlain() || !p.IsMaster() && p.Tracking == "" { // a region's own file is reviewed as its pages are
		if ok, reason = l.Match(e); ok || !p.IsPlain() {
			return ok, reason
		}
	}
	name, isForAssets := s.findAssetPath(l, e.Path)
	if !isForAssets {
		return false, cmp.Or(reason, "it is for pages")
	}
	e.Path, e.Properties = name, maps.Clone(e.Properties)
	e.Properties["role"] = string(site.Asset)
	return l.Match(e)
}

// assetPaths returns the paths that a launcher may know an asset by: its file's, and those of its nodes in AEM.
func assetPaths(name string) []string {
	asset := site.AssetName(name)
	node := site.NodePath(asset)
	content := node + "/jcr:content"
	return []string{name, asset, node, content + "/renditions/original", content + "/metadata", content}
}

// findAssetPath returns the path to match an asset by, and whether the launcher is meant for such a file.
func (s *Setup) findAssetPath(l Launcher, name string) (string, bool) {
	if !l.ForAssets && len(l.Include) == 0 {
		return name, false
	}
	paths := assetPaths(name)
	meant := l.ForAssets || slices.ContainsFunc(l.Include, s.isAssetGlob)
	for _, path := range paths {
		if slices.ContainsFunc(l.Exclude, func(p watcher.Pattern) bool { return p.Match(path) }) {
			return path, meant
		}
	}
	asPage := strings.TrimSuffix(name, path.Ext(name)) + ".md"
	for _, glob := range l.Include {
		namesKind := ledger.IsOwnAsset(name) && glob.Match(name) && !glob.Match(asPage)
		if i := slices.IndexFunc(paths, glob.Match); i >= 0 {
			if l.ForAssets || namesKind || s.isAssetGlob(glob) {
				return paths[i], true
			}
			meant = false
		}
	}
	return name, meant
}

// isAssetGlob reports whether a glob stays in a folder that holds assets and no pages.
func (s *Setup) isAssetGlob(glob watcher.Pattern) bool {
	if namesAssets().MatchString(glob.String()) {
		return true
	}
	dir := s.folderOf(glob)
	return dir != "/" && !s.Settings.IsInLayoutPath(dir) && !s.Settings.IsContent(path.Join(dir, "a.png"))
}

// folderOf returns the site's folder that all of a glob's matches are in.
func (s *Setup) folderOf(glob watcher.Pattern) string {
	text := strings.TrimPrefix(glob.String(), "^")
	if i := strings.IndexAny(text, `*?[{(\|+$`); i >= 0 && strings.HasPrefix(text[i:], "(/") {
		text = text[:i]
	} else if i >= 0 || path.Ext(text) != "" {
		text = text[:strings.LastIndexByte(text[:cmp.Or(i+1, len(text))], '/')+1]
	}
	text, _, _ = strings.Cut(text, "/jcr:content")
	dir := path.Join("/", text)
	if dir == site.NodePath(dir) && (dir == "/content" || strings.HasPrefix(dir, "/content/")) {
		return cmp.Or(s.Settings.NodeFolder(dir), dir)
	}
	return dir
}

// AssetLaunchers returns the launchers that some change to the asset at a path would start. region is whose file it is.
func (s *Setup) AssetLaunchers(name, region string) (found []Launcher) {
	for _, l := range s.Launchers {
		path, isForAssets := s.findAssetPath(l, name)
		if !isForAssets {
			continue
		}
		r, _ := s.Settings.Region(region)
		if slices.ContainsFunc([]string{"true", "false"}, func(live string) bool {
			properties := map[string]string{"role": string(site.Asset), "region": region, "language": cmp.Or(r.Language, s.Settings.Language), "live": live}
			ok, _ := l.Match(watcher.Event{Mask: everyEvent, Path: path, Properties: properties})
			return ok
		}) {
			found = append(found, l)
		}
	}
	return found
}

// DecidesOnAsset reports whether a launcher's workflow puts a master's asset live or, if it is deleted, takes it down.
func (s *Setup) DecidesOnAsset(name string, exists bool) bool {
	if !exists {
		return s.launchesStep(name, watcher.Removed, "unpublish")
	}
	return s.launchesStep(name, watcher.Added|watcher.Changed, "publish")
}

func (s *Setup) launchesStep(name string, events watcher.EventMask, step string) bool {
	return slices.ContainsFunc(s.AssetLaunchers(name, ""), func(l Launcher) bool {
		m, known := s.Models[l.Workflow] // a model that is broken may well be a review
		return l.On&events != 0 && (!known || s.Runs(m, step))
	})
}

// Gates reports whether a file that a page shows is an asset of no region, which a launcher's workflow publishes after one of the events.
func (s *Setup) Gates(name string, events watcher.EventMask) bool {
	if !ledger.IsOwnAsset(name) || site.IsPartOfNode(name) && site.AssetName(name) == name || !s.launchesStep(name, events, "publish") {
		return false
	}
	return s.Settings.Classify(name).Region == "" && s.Settings.PayloadRefusal(name, true) == ""
}

// AssetDirs returns the folders that launchers watch for assets. One that names none gets those that are watched anyway, and AEM's.
func (s *Setup) AssetDirs() (dirs []string) {
	const dam = "/content/dam"
	for _, l := range s.Launchers {
		globs := lists.Filter(l.Include, func(glob watcher.Pattern) bool {
			return l.ForAssets || s.isAssetGlob(glob) || namesFiles().MatchString(glob.String())
		})
		if l.Disabled || !l.ForAssets && len(globs) == 0 {
			continue
		}
		named := lists.Map(globs, s.folderOf)
		if len(named) == 0 || slices.Contains(named, "/") {
			named = append(named, cmp.Or(s.Settings.NodeFolder(dam), dam))
		}
		dirs = append(dirs, lists.Filter(named, func(dir string) bool { return dir != "/" && !s.Settings.Reserved(dir) })...)
	}
	return dirs
}

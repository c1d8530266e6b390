package site

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A folderUse is a folder and what it is used for.
type folderUse struct {
	folder string
	use    string
}

func foldersOverlap(a, b string) bool {
	a, b = strings.ToLower(a), strings.ToLower(b)
	return within(a, b) || within(b, a)
}

const (
	// DefaultAgentPath is where pages go live if the settings name no agent.
	DefaultAgentPath = "published"
	// DefaultMemory is the folder of memory files if the settings name none.
	DefaultMemory = "memory"
)

// Who writes in a reserved folder: people, or only signoff.
const input, output = false, true

func cleanFolder(folder string) string { return path.Clean(strings.ReplaceAll(folder, `\`, "/")) }

func inSite(folder string) bool { return filepath.IsLocal(folder) }

// folders records those of signoff and of the content, which no other may overlap. An agent that
// overlapped the content would publish unreviewed pages, or overwrite them.
func (p *parser) folders() {
	p.s.own = []reserved{{"/" + File, input}, {"/" + WorkflowsDir, input}, {"/" + StateDir, output}}
	p.folderUses = []folderUse{{StateDir, "the store"}, {WorkflowsDir, "the workflows"}, {".git", "git"}}
	for _, dir := range slices.Concat(p.s.templateDirs(), p.s.Files()) {
		for _, c := range p.folderUses[:3] {
			if within(dir, "/"+c.folder) {
				p.refuse(at("layout"), "pages cannot be in %s, which is the folder of %s; move them", c.folder, c.use)
			}
		}
		// Content at the root shares it with signoff's folders, which Locate leaves out.
		if dir != "/" {
			p.folderUses = append(p.folderUses, folderUse{p.realPath(dir[1:]), "the content"})
		}
	}
}

// reserveFolder gives a folder one use. It refuses one that overlaps a folder with another.
func (p *parser) reserveFolder(folder, use string, isOutput bool, where []string) {
	resolved := p.realPath(folder)
	if strings.Trim(resolved, "./") == "" {
		p.refuse(where, "%q holds the whole site, so it cannot be for %s; name a folder of its own", folder, use)
	}
	for _, c := range p.folderUses {
		if c == (folderUse{resolved, use}) {
			return
		}
		if foldersOverlap(resolved, c.folder) {
			p.refuse(where, "%q, for %s, overlaps %q, for %s; name a folder of its own", folder, use, c.folder, c.use)
		}
	}
	p.folderUses = append(p.folderUses, folderUse{resolved, use})
	for _, name := range slices.Compact([]string{folder, resolved}) {
		if inSite(name) {
			p.s.own = append(p.s.own, reserved{"/" + name, isOutput})
		}
	}
}

// realPath returns where a folder really is, from the site's root.
func (p *parser) realPath(folder string) string {
	if p.root == "" {
		return folder
	}
	full := filepath.FromSlash(folder)
	if !filepath.IsAbs(full) {
		full = filepath.Join(p.root, full)
	}
	rel, err := filepath.Rel(p.root, FollowLinks(full))
	if err != nil {
		return folder
	}
	return filepath.ToSlash(rel)
}

// FollowLinks resolves as much of an absolute path as exists.
func FollowLinks(name string) string {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	if dir := filepath.Dir(name); dir != name {
		return filepath.Join(FollowLinks(dir), filepath.Base(name))
	}
	return name
}

func (p *parser) memory() {
	p.s.Memory = cleanFolder(cmp.Or(p.Memory, DefaultMemory))
	p.reserveFolder(p.s.Memory, "the memory", input, at("memory"))
}

func (p *parser) xliffFolders() {
	for _, name := range p.doc.Keys("translators") {
		t := p.s.Translators[name]
		if t.Type == XLIFF {
			p.reserveFolder(t.Outbox, "outgoing XLIFF", output, at("translators", name, "outbox"))
			p.reserveFolder(t.Inbox, "incoming XLIFF", input, at("translators", name, "inbox"))
		}
	}
}

// defaultAssets is where most generators keep what they serve as it is.
const defaultAssets = "static"

// sourceFolders are where site generators keep a site's own sources.
var sourceFolders = []string{
	defaultAssets, "archetypes", "assets", "config", "data", "i18n", "layouts", "themes",
	"_data", "_includes", "_layouts", "_plugins", "_posts", "_sass",
	"src", "templates", "node_modules", ".github",
}

// checkNotSources refuses an agent's folder that overlaps the site's assets or
// other sources. They would count as live, and a repair would remove them.
func (p *parser) checkNotSources(folder, use string, where []string) {
	var sources []folderUse
	for _, written := range p.Assets {
		// Assets at the root share it with signoff's folders, as content does.
		if assets := cleanFolder(strings.TrimPrefix(written, "/")); assets != "." && inSite(assets) {
			sources = append(sources, folderUse{assets, "assets"})
		}
	}
	for _, name := range sourceFolders {
		sources = append(sources, folderUse{name, "own sources"})
	}
	resolved := p.realPath(folder)
	for _, source := range sources {
		if foldersOverlap(folder, source.folder) || foldersOverlap(resolved, p.realPath(source.folder)) {
			p.refuse(where, "%q, for %s, overlaps %q, for the site's %s; name a folder of its own", folder, use, source.folder, source.use)
		}
	}
}

func (p *parser) assets() {
	if _, ours := p.s.findReserved("/" + defaultAssets); !ours && !p.doc.Has("assets") {
		p.s.Assets = []string{defaultAssets}
	}
	for i, written := range p.Assets {
		folder := cleanFolder(strings.TrimPrefix(written, "/"))
		if !inSite(folder) {
			p.refuse(item("assets", i), "%q is outside the site; name a folder in it, such as static", written)
		}
		if own, ok := p.s.findReserved("/" + folder); ok {
			p.refuse(item("assets", i), "%q is in %s, which signoff keeps for itself; name another folder", written, own.path[1:])
		}
		p.s.Assets = append(p.s.Assets, folder)
	}
}

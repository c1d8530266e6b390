package generator

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A sweeper is a generator that builds all of a project's folder, but for what its config excludes.
type sweeper interface {
	excludes(name string) bool
	// exclusion returns the config's key, and the pattern for a file or folder, which is "" if it needs none.
	exclusion(name string) (key, pattern string)
}

// Excludes reports whether the generator leaves out a file that lies among its pages.
func (p *Project) Excludes(name string) bool {
	s, ok := p.rules.(sweeper)
	return ok && s.excludes(name)
}

// Exclusions returns what the config needs under key, for the generator to leave some files and folders out.
func (p *Project) Exclusions(names []string) (key string, patterns []string) {
	s, ok := p.rules.(sweeper)
	if !ok {
		return "", nil
	}
	for _, name := range names {
		if k, pattern := s.exclusion(name); pattern != "" {
			key, patterns = k, append(patterns, pattern)
		}
	}
	return key, patterns
}

func (j *jekyllSite) excludes(name string) bool {
	return strings.HasPrefix(name, j.source) && j.skips(j.locate(File{Path: name}))
}

func (j *jekyllSite) exclusion(name string) (key, pattern string) {
	if inside, ok := strings.CutPrefix(name, j.source); ok && !j.excludes(name) {
		pattern = inside
	}
	return "exclude", pattern
}

func (v vitePressSite) excludes(name string) bool {
	inside, ok := strings.CutPrefix(name, v.dir)
	return ok && slices.ContainsFunc(v.config.strings("srcExclude"), func(glob string) bool {
		return doublestar.MatchUnvalidated(path.Clean(glob), inside)
	})
}

// exclusion is for folders of pages only: VitePress takes no other file unless a page names it.
func (v vitePressSite) exclusion(name string) (key, pattern string) {
	if inside, ok := strings.CutPrefix(name, v.dir); ok && strings.HasSuffix(name, "/") && !hasPartStarting(inside, ".") && !v.excludes(name+"a.md") {
		pattern = inside + "**"
	}
	return "srcExclude", pattern
}

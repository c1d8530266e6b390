package site

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Skip reports whether a site path cannot be a page: it is ignored, private,
// hidden, in node_modules, or in a folder that only signoff writes (the store,
// an agent's, an XLIFF outbox). It is false for the settings, workflows, memory
// and XLIFF inboxes, and for the rest of the site, inside Dirs or not.
func (s *Settings) Skip(name string, dir bool) bool {
	if own, ok := s.findReserved(name); ok {
		return own.output
	}
	return s.isIgnored(name, dir) || s.isHidden(name)
}

func (s *Settings) isIgnored(name string, dir bool) bool {
	return slices.ContainsFunc(s.ignore, func(glob string) bool { return ignores(glob, name, dir) && !s.overrules(glob, name) })
}

func (s *Settings) isPrivate(name string) bool {
	return slices.ContainsFunc(s.private, func(glob string) bool { return ignores(glob, name, false) })
}

func (s *Settings) isHidden(name string) bool {
	if s.HasNodes() {
		name = strings.TrimSuffix(name, nodeSuffix)
	}
	end := -1
	for part := range strings.SplitSeq(name, "/") {
		end += 1 + len(part)
		if (strings.HasPrefix(part, ".") || part == "node_modules") && !s.IsInLayoutPath(name[:end]) {
			return true
		}
	}
	return false
}

// Reserved reports whether a site path is signoff's own, and so neither a page
// nor an asset: the settings, or anything in the store's, workflows', memory's,
// an agent's or an XLIFF folder.
func (s *Settings) Reserved(name string) bool {
	_, ok := s.findReserved(name)
	return ok
}

// reserved is a site path that signoff keeps for itself.
type reserved struct {
	path   string
	output bool // nobody else writes there
}

func (s *Settings) findReserved(name string) (reserved, bool) {
	for _, own := range s.own {
		if within(name, own.path) {
			return own, true
		}
	}
	return reserved{}, false
}

// IsInLayoutPath reports whether dir is written in one of the layout's paths.
func (s *Settings) IsInLayoutPath(dir string) bool {
	isBelow := func(name string) bool { return within(name, dir) }
	return slices.ContainsFunc(s.templateDirs(), isBelow) || slices.ContainsFunc(s.Files(), isBelow)
}

// ignores follows .gitignore: a glob with no slash in it matches a name at any
// depth, one that ends in a slash matches only folders, and a folder takes all
// that is in it.
func ignores(glob, name string, dir bool) bool {
	glob, onlyDirs := strings.CutSuffix(glob, "/")
	if onlyDirs && !dir {
		name = name[:max(0, strings.LastIndexByte(name, '/'))]
	}
	name = strings.TrimPrefix(name, "/")
	anchored := strings.Contains(glob, "/")
	glob = strings.TrimPrefix(glob, "/")
	for name != "" {
		slash := strings.LastIndexByte(name, '/')
		subject := name
		if !anchored {
			subject = name[slash+1:]
		}
		if doublestar.MatchUnvalidated(glob, subject) {
			return true
		}
		name = name[:max(0, slash)]
	}
	return false
}

func (p *parser) ignored() {
	p.s.private = p.globs("private", p.Private)
	p.s.ignore = append(p.globs("ignore", p.Ignore), p.s.private...)
}

func (p *parser) globs(key string, written []string) (globs []string) {
	for i, glob := range written {
		if strings.HasPrefix(glob, "!") {
			p.refuse(item(key, i), "%q makes an exception, which is not supported; narrow the other patterns instead", glob)
		}
		if !doublestar.ValidatePattern(glob) {
			p.refuse(item(key, i), `%q is not a valid pattern; close its bracket, or put \ before it`, glob)
		}
		if strings.HasPrefix(glob, "./") {
			glob = glob[1:]
		}
		globs = append(globs, glob)
	}
	return globs
}

package site

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/gettext"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

// needsNoMaster reports whether a section has regions' strings. Some generators
// keep the master's own in their code, so that the master's folder never exists.
func (f layoutCheck) needsNoMaster(sec *section) bool {
	return sec.holdsData() && slices.ContainsFunc(sec.copies, f.hasPages) && f.findOtherSpelling(sec.master.dir(), f.Language) == ""
}

// checkOneFile returns an error if a file that the section names is absent, and one that it seems to mean is there.
func (f layoutCheck) checkOneFile(sec *section) error {
	if !f.hasFile(sec.master) {
		near := f.findOtherSpelling(sec.master.path("", ""), f.Language)
		if near == "" && !slices.ContainsFunc(sec.copies, f.hasFile) {
			near = f.findMisspelt(sec.master.path("", ""))
		}
		if near != "" {
			return layoutError(sec.masterLine, "the master %s does not exist, and the nearest is %s; correct the layout, or make the file", sec.master, near[1:])
		}
	}
	for i, t := range sec.copies {
		if f.hasFile(t) {
			continue
		}
		if near := f.findOtherSpelling(t.path("", ""), f.Regions[i].Language); near != "" {
			return layoutError(sec.regionLine, "the layout looks for the copy of %s at %s, but it is %s; rename it, or spell the path with {region}, {language} (%s) or {locale} (%s)",
				f.Regions[i].Name, t, near[1:], f.Regions[i].Language, gettext.LocaleName(f.Regions[i].Language))
		}
	}
	return nil
}

func (f layoutCheck) hasFile(t template) bool {
	return slices.ContainsFunc(t.files(), func(name string) bool {
		_, err := fs.Stat(f.files, inFS(name))
		return err == nil
	})
}

// findOtherSpelling returns a file or folder outside the layout that differs from name only
// in letter case, in - and _, in its format, or as en-US does from the language en. It is "" if none does.
func (f layoutCheck) findOtherSpelling(name, language string) string {
	fold := func(s string) string {
		if page.Supported(s) {
			s = strings.TrimSuffix(s, path.Ext(s))
		}
		return strings.ToLower(strings.ReplaceAll(s, "_", "-"))
	}
	return f.findPath(name, func(want string, names []string) string {
		for _, have := range names {
			w, h := fold(want), fold(have)
			if w == h || w == fold(language) && language == f.Language && NamesLanguage(h) && matchLanguages(w, h) >= sameVariety {
				return have
			}
		}
		return ""
	})
}

// findMisspelt returns the file outside the layout that name is most likely a misspelling of, or "".
func (f layoutCheck) findMisspelt(name string) string {
	return f.findPath(name, func(want string, names []string) string {
		return yamlfile.Nearest(want, slices.DeleteFunc(names, func(have string) bool {
			return slices.ContainsFunc(strings.Split(have, "."), func(part string) bool { return NamesLanguage(part) && part != f.Language })
		}))
	})
}

// findPath follows name through the tree, and lets pick choose among a folder's names where a part is absent.
// It returns "" if that leads nowhere, to name itself, or to what the layout has already.
func (f layoutCheck) findPath(name string, pick func(want string, names []string) string) string {
	found := "/"
	for part := range strings.SplitSeq(inFS(name), "/") {
		entries, _ := fs.ReadDir(f.files, inFS(found))
		var names []string
		for _, e := range entries {
			names = append(names, e.Name())
		}
		if !slices.Contains(names, part) {
			part = pick(part, names)
		}
		if part == "" {
			return ""
		}
		found = path.Join(found, part)
	}
	if found == name || f.IsOneFile(found) || slices.Contains(f.templateDirs(), found) {
		return ""
	}
	return found
}

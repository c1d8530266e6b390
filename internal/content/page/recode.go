package page

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// XMLLike returns this translation's XML with its codes numbered as they are in
// source, so that source.Fill gives the translation back. It reports false if
// the codes of the two do not correspond one to one.
func (t Text) XMLLike(source Text) (string, bool) {
	mine, theirs := t.codes(), source.codes()
	from := counterparts(mine, theirs, sameCode, sameTarget, localised, hasOwnFragment)
	if len(mine) != len(theirs) || slices.Contains(from, -1) {
		return "", false
	}
	// Asides are all alike, so each goes by its link or its tag.
	sources := source.asides()
	for owner, own := range t.asides() {
		others := sources[theirs[from[slices.Index(mine, owner)]]]
		if len(others) != len(own) {
			return "", false
		}
		for k, a := range own {
			from[slices.Index(mine, a.code)] = slices.Index(theirs, others[k].code)
		}
	}
	return t.xml(func(n int) int { return from[n] }), true
}

// Recode carries a change of codes over to this translation of old, where
// updated has the same XML as old. A link that was pointed into the region
// (/fr/pod/ for /pod/) is pointed there again. A code that was changed in any
// other way stays as it is, and the error names it; the text is returned even then.
func (t Text) Recode(old, updated Text) (Text, error) {
	if old.XML() != updated.XML() {
		return t, errors.New("the source's wording changed, and not only its links or code")
	}
	mine, before, after := t.codes(), old.codes(), updated.codes()
	var problems []string
	carried := map[*Code]Code{}
	for i, j := range counterparts(before, mine, sameCode, sameTarget,
		func(source, copied Code) bool { return localised(copied, source) },
		func(source, copied Code) bool { return hasOwnFragment(copied, source) },
	) {
		was, now := *before[i], *after[i]
		if was == now || was.isAside() {
			continue
		}
		if j >= 0 {
			carried[mine[j]] = applyCodeChange(*mine[j], was, now)
		} else if !was.isEmphasis() && !slices.ContainsFunc(mine, func(c *Code) bool { return sameTarget(*c, now) || localised(*c, now) }) {
			problems = append(problems, fmt.Sprintf("%s became %s in the source, and the translation has its own or none", was.describe(), now.describe()))
		}
	}
	recoded := t.mapCodes(func(c *Code) Code {
		if now, ok := carried[c]; ok {
			return now
		}
		return *c
	})
	if len(problems) > 0 {
		return recoded, errors.New(strings.Join(problems, "; "))
	}
	return recoded, nil
}

// applyCodeChange returns what mine, the counterpart of was, becomes when was becomes now.
func applyCodeChange(mine, was, now Code) Code {
	if mine.URL == "" || now.URL == "" {
		return now
	}
	target := now.URL
	if prefix, ok := regionPrefix(withoutFragment(mine.URL), withoutFragment(was.URL)); ok {
		if site, path := splitSite(now.URL); site == siteOf(was.URL) && strings.HasPrefix(path, "/") && !strings.HasPrefix(path, prefix+"/") {
			target = site + prefix + path
		}
	}
	if fragment := fragmentOf(now.URL); fragment != "" && fragment == fragmentOf(was.URL) {
		target = withoutFragment(target) + fragmentOf(mine.URL)
	}
	if was.retarget(now.URL) == now && len(mine.targets()) > 0 {
		now = mine // only the target changed, so the rest stays as the translation spells it
	}
	return now.retarget(target)
}

func (c Code) retarget(target string) Code {
	return c.mapURLs(func(u string) string {
		if u == c.URL {
			return target
		}
		return u
	})
}

// counterparts returns, for each of codes, the index of its counterpart among
// others, or -1. The tests are tried in turn, and equals pair up in order.
func counterparts(codes, others []*Code, tests ...func(a, b Code) bool) []int {
	found := slices.Repeat([]int{-1}, len(codes))
	taken := make([]bool, len(others))
	for _, matches := range tests {
		for i, c := range codes {
			for j := 0; found[i] < 0 && j < len(others); j++ {
				if !taken[j] && (c.Close == "") == (others[j].Close == "") && matches(*c, *others[j]) {
					found[i], taken[j] = j, true
				}
			}
		}
	}
	return found
}

func sameCode(a, b Code) bool { return a == b }

// sameTarget lets spelling differ: _ for *, a title's quotes, the space in a tag.
func sameTarget(a, b Code) bool {
	switch {
	case a.Kind != b.Kind || a.URL != b.URL:
		return false
	case a.URL != "" || a.Kind == BreakCode || a.isAside() || a.isEmphasis() || b.isEmphasis():
		return true
	}
	return slices.Equal(strings.Fields(a.content()), strings.Fields(b.content()))
}

func localised(copied, source Code) bool {
	_, ok := regionPrefix(copied.URL, source.URL)
	return ok && copied.Kind == source.Kind
}

// hasOwnFragment reports whether a link leads to the source's page, by an id that a translated heading has there.
func hasOwnFragment(copied, source Code) bool {
	if fragmentOf(copied.URL) == "" || fragmentOf(source.URL) == "" || siteOf(source.URL) != "" {
		return false
	}
	copied.URL, source.URL = withoutFragment(copied.URL), withoutFragment(source.URL)
	return copied.Kind == source.Kind && copied.URL == source.URL || localised(copied, source)
}

func withoutFragment(address string) string { return strings.TrimSuffix(address, fragmentOf(address)) }

// fragmentOf returns an address from its "#" on.
func fragmentOf(address string) string { return address[strings.IndexByte(address+"#", '#'):] }

// regionPrefix returns the one folder that local has before the path of source.
func regionPrefix(local, source string) (string, bool) {
	site, path := splitSite(source)
	localSite, localPath := splitSite(local)
	prefix, ok := strings.CutSuffix(localPath, path)
	return prefix, ok && site == localSite && strings.HasPrefix(path, "/") && strings.LastIndexByte(prefix, '/') == 0
}

// splitSite cuts an address before its path.
func splitSite(address string) (site, path string) {
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		if i := strings.Index(address, u.Host); i >= 0 {
			return address[:i+len(u.Host)], address[i+len(u.Host):]
		}
	}
	return "", address
}

func siteOf(address string) string {
	site, _ := splitSite(address)
	return site
}

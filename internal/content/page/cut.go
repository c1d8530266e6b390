package page

import (
	"slices"
	"strings"
)

// A keyMatch says how Options.Keys name a value.
type keyMatch uint8

const (
	unnamed    keyMatch = iota
	byWildcard          // "*" or "nav.*": it is translated if it is prose
	byName              // "title" or "*.title"
)

func (r *reader) matchKey(at valuePath) keyMatch {
	if !r.translates(at) {
		if r.page.rootKey == nil {
			return unnamed
		}
		at.keys = r.page.opts.Languages[0] + "." + at.keys // the settings may write the master's root key out
		if !r.translates(at) {
			return unnamed
		}
	}
	match := byName
	for _, key := range r.page.opts.Keys {
		switch {
		case key == "" || !at.matches(strings.TrimPrefix(key, string(addedKey))):
		case !strings.HasSuffix(key, "*"):
			return byName
		default:
			match = byWildcard
		}
	}
	return match
}

// guesses say how the strings that a wildcard matched were read, by their keys without positions in lists.
type guesses map[string]*guess

type guess struct {
	prose, data map[string]bool // the values that were read as each
}

// isWildcardProse decides whether a string that a wildcard matches is prose, and records that.
func (r *reader) isWildcardProse(v *value, at valuePath) bool {
	if v.role == translatorNote {
		return false
	}
	text := strings.TrimSpace(v.text)
	return r.guessProse(at.keys, text, func() bool {
		isFile := isMedia(text) && (!strings.ContainsAny(text, " \n") || assetKeys[at.last])
		return !looksLikeData(v, at) && !r.isLanguageName(text, at) && !isAddress(text) && !isFile
	})
}

// guessProse reads a value as the pages that this one is made from have it, or else as it looks, and records that.
func (r *reader) guessProse(keys, text string, looksLikeProse func() bool) bool {
	isProse, known := verdictOf(r.page.opts.like, keys, text)
	if !known {
		isProse = looksLikeProse()
	}
	if r.page.guesses == nil {
		r.page.guesses = guesses{}
	}
	g := r.page.guesses[keys]
	if g == nil {
		g = &guess{map[string]bool{}, map[string]bool{}}
		r.page.guesses[keys] = g
	}
	if isProse {
		g.prose[text] = true
	} else {
		g.data[text] = true
	}
	return isProse
}

// verdictOf says how other pages would have a value read. It is not known if they lack its keys, or have both kinds there.
func verdictOf(others []guesses, keys, text string) (isProse, known bool) {
	hasProse, hasData := false, false
	for _, other := range others {
		g := other[keys]
		if g == nil {
			continue
		}
		if g.prose[text] || g.data[text] {
			return g.prose[text], true
		}
		hasProse, hasData = hasProse || len(g.prose) > 0, hasData || len(g.data) > 0
	}
	return hasProse, hasProse != hasData
}

// hasWildcard reports whether the keys leave it to the values to show which are prose.
func (o Options) hasWildcard() bool {
	return slices.ContainsFunc(o.Keys, func(key string) bool { return strings.HasSuffix(key, "*") })
}

// Like returns the options for a page that is made from the given ones. What a
// wildcard matches is then prose where it is prose in them, however it looks.
func (o Options) Like(pages ...*Page) Options {
	o.like = nil
	for _, p := range pages {
		if p != nil && p.guesses != nil {
			o.like = append(o.like, p.guesses)
		}
	}
	return o
}

// CutLike returns a copy read as its master is: the French for "Layout" is prose
// although "disposition" looks like a layout's name. master may be nil.
func (p *Page) CutLike(master *Page) *Page {
	if master == nil || master.guesses == nil {
		return p
	}
	opts := p.opts.Like(master)
	for keys, g := range p.guesses {
		for wasProse, texts := range map[bool]map[string]bool{true: g.prose, false: g.data} {
			for text := range texts {
				if isProse, known := verdictOf(opts.like, keys, text); !known || isProse == wasProse {
					continue
				}
				if recut, err := Parse(p.Name, p.Source, opts); err == nil {
					return recut
				}
				return p
			}
		}
	}
	guided := *p
	guided.opts = opts
	return &guided
}

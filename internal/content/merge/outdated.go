package merge

import (
	"bytes"
	"slices"

	"github.com/signoff/signoff/internal/content/page"
)

// switchMaster gives a copy another master and leaves its page as it is, so that it may be outdated.
func switchMaster(c Copy, master *page.Page) Copy {
	l := c.Lineage
	if !l.Outdated && c.Master != nil {
		l.Since = string(c.Master.Source)
	}
	if !l.Unaligned {
		l.Segments = originsFor(c, master)
	}
	l.Outdated = true
	return newCopy(master, c.Page, l).clearIfCurrent()
}

// clearIfCurrent ends a copy's outdated state if its master says the same as it did before.
func (c Copy) clearIfCurrent() Copy {
	if c.Lineage.Outdated && len(masterChanges(c)) == 0 {
		c.Lineage.Outdated, c.Lineage.Since = false, ""
	}
	return c
}

// originsFor returns a copy's origins in terms of another master. Wording whose
// source is not the same there is outdated.
func originsFor(c Copy, master *page.Page) []Origin {
	origins := slices.Clone(c.Lineage.Segments)
	if bytes.Equal(c.Master.Source, master.Source) && len(c.Master.Segments) == len(master.Segments) {
		return origins
	}
	segments := compare(cutIntoPieces(c.Master), cutIntoPieces(master))
	for i, o := range origins {
		was := c.writtenFor(i)
		if was == nil {
			continue
		}
		if o.From != Local {
			o.From = segments.to[o.From]
		} else {
			o.From = findRestoredSource(was, master, segments.from)
		}
		switch {
		case o.From != Local && was.is(master.Segments[o.From].Text):
			o.Conflict, o.Outdated = nil, nil
		case o.Conflict != nil:
			o.Conflict = &Conflict{Was: *was}
		default:
			o.Outdated = was
		}
		origins[i] = o.detachedIfLocal()
	}
	return origins
}

// findRestoredSource finds a source that was removed among the master's new segments.
func findRestoredSource(was *Excerpt, master *page.Page, old []int) int {
	for j, s := range master.Segments {
		if old[j] == none && was.is(s.Text) {
			return j
		}
	}
	return Local
}

// detachedIfLocal drops what only a segment with a source can have.
func (o Origin) detachedIfLocal() Origin {
	if o.From == Local {
		o.Previous, o.Damage, o.Claimed = nil, "", false
		if o.Wording == Pending {
			o.Wording = Copied
		}
	}
	return o
}

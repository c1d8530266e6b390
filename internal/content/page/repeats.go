package page

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"
)

// A Repeat is a key that is given again further down, where its value counts.
type Repeat struct {
	Key        string
	Start, End int // the entry that does not count
}

// Message says what is wrong, and the remedy.
func (r Repeat) Message() string {
	return fmt.Sprintf("the key %q is given twice, and only the last counts; remove one", r.Key)
}

// Repeats returns the entries that a later one of the same key overrides.
func (p Properties) Repeats() []Repeat { return p.repeats }

// dropRepeats removes, at any depth, the entries that a later one overrides, as readers of YAML
// and JSON do. Where the site's generator would fail on them, it refuses the page.
func (r *reader) dropRepeats(object *value) error {
	last := map[string]*value{}
	for _, v := range object.children {
		if v.item || v.key == "<<" {
			continue
		}
		if last[v.key] != nil && r.refusesRepeats() {
			return r.errorAt(v.keyStart, "the key %q is given twice; remove one", v.key)
		}
		last[v.key] = v
	}
	kept := object.children[:0]
	for _, v := range object.children {
		if counts := last[v.key]; !v.item && counts != nil && counts != v {
			r.page.repeats = append(r.page.repeats, Repeat{v.key, v.keyStart, v.end})
			continue
		}
		kept = append(kept, v)
		if err := r.dropRepeats(v); err != nil {
			return err
		}
	}
	object.children = kept
	return nil
}

// showRepeats makes a block of each overridden entry that is not inside one, since it goes live too.
func (r *reader) showRepeats() {
	if r.page.repeats == nil {
		return
	}
	r.sortBlocks()
	blocks := r.page.blocks
	for _, repeat := range r.page.repeats {
		after, _ := slices.BinarySearchFunc(blocks, repeat.Start+1, func(b Block, offset int) int { return b.Start - offset })
		if after == 0 || blocks[after-1].End <= repeat.Start {
			r.addVerbatim(span{repeat.Start, repeat.End})
		}
	}
}

func (r *reader) refusesRepeats() bool {
	return r.isTOML() || r.page.opts.Generator.Config.RefusesRepeats && !strings.EqualFold(path.Ext(r.page.Name), ".json")
}

func (r *reader) isTOML() bool {
	start := bytes.TrimLeft(r.src, bom+" \t\r\n")
	return strings.EqualFold(path.Ext(r.page.Name), ".toml") || bytes.HasPrefix(start, []byte("+++")) || bytes.HasPrefix(start, []byte("---toml"))
}

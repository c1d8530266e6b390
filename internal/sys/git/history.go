package git

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
)

// A History says how some files came to be what the checkout's commit has.
type History struct {
	// IsShallow is set in a clone that lacks the oldest commits. There, a root commit may not be the first.
	IsShallow bool

	head    string            // the checkout's commit
	last    map[string]Commit // by name, for all that is in the folders of the files, too
	now     map[string]Version
	changes map[string][]Change // by name, newest first
}

// mostRelocations is how often files are followed out of the folders that were searched for them.
const mostRelocations = 4

// History reads the history of files, through their renames. It runs git a few times, however many there are.
func (r *Repo) History(ctx context.Context, names []string) (*History, error) {
	h := &History{now: map[string]Version{}, changes: map[string][]Change{}}
	answers, err := r.output(ctx, "rev-parse", "--is-shallow-repository", "HEAD")
	if err != nil {
		return nil, err
	}
	shallow, head, _ := strings.Cut(answers, "\n")
	h.IsShallow, h.head = strings.TrimSpace(shallow) == "true", strings.TrimSpace(head)
	listing, err := r.atTop().output(ctx, append([]string{"ls-tree", "-r", "-z", h.head, "--"}, pathspecs(names)...)...)
	if err != nil {
		return nil, err
	}
	for entry := range strings.SplitSeq(listing, "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		if words := strings.Fields(about); len(words) == 3 {
			h.now[name] = Version{words[0], words[2]}
		}
	}
	next := search{names, []string{h.head}}
	for round := 0; round <= mostRelocations && len(next.names) > 0; round++ {
		if next, err = h.read(ctx, r, next); err != nil {
			return nil, err
		}
		if round == 0 { // the later ones start in the past
			h.noteLastCommits()
		}
	}
	return h, nil
}

func (h *History) noteLastCommits() {
	h.last = make(map[string]Commit, len(h.changes))
	for name, changes := range h.changes {
		h.last[name] = changes[0].Commit
	}
}

// isCurrent reports whether the checkout is still at the commit that the history was read from.
func (h *History) isCurrent(ctx context.Context, r *Repo) bool {
	head, err := r.output(ctx, "rev-parse", "HEAD")
	return err == nil && strings.TrimSpace(head) == h.head
}

// A search is for the changes to some files, from some commits back.
type search struct{ names, from []string }

// mostStarts keeps a search's command line short.
const mostStarts = 200

// read adds the changes to some files. It returns the search for their former names
// that it has not covered, which need not look at anything later than their renames.
func (h *History) read(ctx context.Context, r *Repo, s search) (former search, err error) {
	names, from := s.names, slices.Compact(slices.Sorted(slices.Values(s.from)))
	if len(from) > mostStarts {
		from = []string{h.head}
	}
	changes, err := r.logChanges(ctx, names, slices.Concat(findRenames, []string{"--full-diff", "-c"}, from)...)
	if err != nil {
		return former, err
	}
	specs, found := pathspecs(names), map[string][]Change{}
	for _, c := range changes {
		if _, known := h.changes[c.Name]; !known && covers(specs, c.Name) {
			found[c.Name] = append(found[c.Name], c)
		}
	}
	maps.Copy(h.changes, found)
	seen := map[string]bool{}
	for todo := slices.Clone(names); len(todo) > 0; todo = todo[1:] {
		for _, c := range found[todo[0]] {
			switch {
			case c.Renamed == "":
			case !covers(specs, c.Renamed):
				former.names, former.from = append(former.names, c.Renamed), append(former.from, c.Commit.Hash)
			case !seen[c.Renamed]:
				seen[c.Renamed], todo = true, append(todo, c.Renamed)
			}
		}
	}
	return former, nil
}

// covers reports whether a name is among sorted pathspecs, or in one of their folders.
func covers(specs []string, name string) bool {
	for ; ; name = path.Dir(name) {
		if _, found := slices.BinarySearch(specs, name); found || name == "." {
			return found
		}
	}
}

// Current returns a file's version in the checkout's commit.
func (h *History) Current(name string) Version { return h.now[name] }

// Origin returns the first change that gave a file a version. A later one only went back to it, or copied the commit.
func (h *History) Origin(name string, v Version) (Change, bool) {
	for _, c := range slices.Backward(h.changes[name]) {
		if v.IsFile() && c.New.ID == v.ID {
			return c, true
		}
	}
	return Change{}, false
}

// Names returns the names that a file has had. The one that it had at a time comes first.
func (h *History) Names(name string, at time.Time) []string {
	names, then := []string{name}, 0
	for i := 0; i < len(names); i++ {
		for _, c := range h.changes[names[i]] {
			if c.Renamed != "" && !slices.Contains(names, c.Renamed) {
				if i == then && c.Commit.Time.After(at) {
					then = len(names)
				}
				names = append(names, c.Renamed)
			}
		}
	}
	names[0], names[then] = names[then], names[0]
	return names
}

// IsChangedBy reports whether a commit changed a file.
func (h *History) IsChangedBy(name, commit string) bool {
	return slices.ContainsFunc(h.changes[name], func(c Change) bool { return c.Commit.Hash == commit })
}

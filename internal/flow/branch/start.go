package branch

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/sys/git"
)

// A start is what the released pages are put on top of: the authors' branch,
// with what others have pushed to the agent's. Its names are git's.
type start struct {
	baseFiles, forkFiles, tipFiles git.Tree
	files                          git.Tree
	entries                        record.Entries // what the record says of files
	baseEntries                    record.Entries
	tipEntries                     record.Entries
	tipPins                        map[string][]disk.Hash

	// keepsTip is set if the agent's branch has somebody else's commit, which must stay in its history.
	keepsTip bool
	// kept has the files that are as such a commit left them, and overruled
	// those where the authors' branch has since made a change that conflicts with it.
	kept, overruled map[string]git.Commit
}

// signature ends the message of a commit with this tree by this store. An amended commit no longer fits its own.
func (r *run) signature(tree string) string {
	return fmt.Sprintf("Signoff-Tree: %s %s\n", tree, r.store)
}

// findStart leaves out others' changes to regional files if repairing, unless a record approves them.
func (r *run) findStart(draft *git.Draft, repairing bool) (s start, err error) {
	s.kept, s.overruled = map[string]git.Commit{}, map[string]git.Commit{}
	var trees [3]git.Tree
	for i, commit := range []string{r.base, r.fork, r.tip} {
		if trees[i], err = r.repo.ReadTree(r.ctx, commit); err != nil {
			return s, err
		}
	}
	s.baseFiles, s.forkFiles, s.tipFiles = trees[0], trees[1], trees[2]
	if s.baseEntries, err = r.readRecord(s.baseFiles); err != nil {
		return s, fmt.Errorf("on %s, %w", r.next.Base, err)
	}
	s.tipEntries, _ = r.readRecord(s.tipFiles) // a damaged one approves nothing, and is written anew
	s.files, s.entries = maps.Clone(s.baseFiles), maps.Clone(s.baseEntries)
	changed, commits, err := r.othersChanges()
	if err != nil || commits == 0 {
		return s, err
	}
	s.tipPins = pinsOf(s.tipEntries)
	landed := 0
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		if s.tipFiles[name] == s.baseFiles[name] && s.tipFiles[name] != s.forkFiles[name] {
			landed++
		} else if err := r.keepChange(&s, draft, name, changed[name], repairing); err != nil {
			return s, err
		}
	}
	// After a squash or a rebase, the authors' branch has all that those commits did, and they may go.
	s.keepsTip = landed == 0 || landed < len(changed)
	for path, e := range s.tipEntries {
		_, isKept := s.kept[r.repo.Name(path)]
		_, recordChanged := changed[r.repo.Name(record.File(e.Region))]
		if isKept || recordChanged && e.Store != r.store && e.Time.After(s.baseEntries[path].Time) && s.files[r.repo.Name(path)] == s.tipFiles[r.repo.Name(path)] {
			s.entries[path] = e
		}
	}
	return s, nil
}

// othersChanges returns the last commit to each file among those on the agent's branch that this store did not make, and their number.
// Commits that the authors' branch has dropped are not among them, or the pull request would bring them back.
func (r *run) othersChanges() (changed map[string]git.Commit, count int, err error) {
	if r.tip == "" {
		return nil, 0, nil
	}
	commits, err := r.repo.CommitsOf(r.ctx, r.tip, r.base, r.last.BaseCommit)
	changed = map[string]git.Commit{}
	for _, c := range slices.Backward(commits) {
		if strings.Contains(c.Message, r.signature(c.Tree)) {
			continue
		}
		count++
		for _, name := range c.Names {
			changed[name] = c.Commit
		}
	}
	return changed, count, err
}

// keepChange carries what others made of one file on the agent's branch over to the start.
func (r *run) keepChange(s *start, draft *git.Draft, name string, by git.Commit, repairing bool) error {
	path, version := r.repo.SitePath(name), s.tipFiles[name]
	if version == s.forkFiles[name] || version == s.baseFiles[name] || strings.HasPrefix(path, "/"+record.Dir+"/") {
		return nil
	}
	isRegional, isApproved := r.isRegional(path), false
	if isRegional {
		hashes, err := r.hashesOf(version)
		if err != nil {
			return err
		}
		e, listed := s.tipEntries[path]
		isApproved = e.Live.IsOneOf(hashes) || overlap(s.tipPins[path], hashes) || version == git.Version{} && listed && e.Live == nil
	}
	if repairing && isRegional && !isApproved {
		return nil
	}
	if s.baseFiles[name] != s.forkFiles[name] {
		if isApproved { // a merge of it would be a text that nobody has seen
			return nil
		}
		merged, ok := r.repo.MergeText(r.ctx, git.Change{Name: name, Old: s.forkFiles[name], New: version}, s.baseFiles[name])
		if !ok {
			s.overruled[name] = by
			return nil
		}
		version = merged
	}
	if version != s.baseFiles[name] {
		s.kept[name], s.files[name], draft.Versions[name] = by, version, version
	}
	return nil
}

func (r *run) isRegional(path string) bool {
	return path != "" && r.settings.Classify(path).Region != ""
}

func (r *run) describeConflict(name string, by git.Commit) string {
	return fmt.Sprintf("%s changed %s on %s, in conflict with %s, whose version the branch now has; theirs is in commit %.12s, which stays in its history",
		by.Author, name, r.agent.Branch, r.next.Base, by.Hash)
}

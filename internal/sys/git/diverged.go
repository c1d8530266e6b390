package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// mergeCommits returns a commit that has both the checkout's own commits and the remote's.
// It changes no working file and no branch. If the remote has all that the
// checkout's commits did, as after a squash, that is the remote's own commit.
func (r *Repo) mergeCommits(ctx context.Context, m Move, isMergedElsewhere func(name string) bool) (string, error) {
	top := r.atTop()
	own, err := top.ownVersions(ctx, m, isMergedElsewhere)
	if err != nil || len(own) == 0 {
		return m.Theirs, err
	}
	tree, err := top.writeTree(ctx, m.Theirs, own)
	if err != nil {
		return "", err
	}
	return top.unattended(ctx, ownIdentity, "Merge "+m.Upstream+"\n", "commit-tree", "--no-gpg-sign", "-p", m.From, "-p", m.Theirs, tree)
}

// ownIdentity signs what a pull writes, since the account may have no name for git.
var ownIdentity = []string{"GIT_AUTHOR_NAME=signoff", "GIT_AUTHOR_EMAIL=signoff@localhost", "GIT_COMMITTER_NAME=signoff", "GIT_COMMITTER_EMAIL=signoff@localhost"}

// writeTree stores a commit's files, with other versions of some, and returns their tree.
func (r *Repo) writeTree(ctx context.Context, commit string, versions map[string]Version) (string, error) {
	if len(versions) == 0 {
		return commit, nil
	}
	scratch, err := os.MkdirTemp("", "signoff-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index")}
	if _, err := r.unattended(ctx, env, "", "read-tree", commit); err != nil {
		return "", err
	}
	if err := r.setIndex(ctx, env, versions); err != nil {
		return "", err
	}
	return r.unattended(ctx, env, "", "write-tree", "--missing-ok")
}

// ownVersions returns, by name, the versions in which the merge differs from the remote.
func (r *Repo) ownVersions(ctx context.Context, m Move, isMergedElsewhere func(name string) bool) (map[string]Version, error) {
	ours, err := r.Diff(ctx, m.Base, m.From, false)
	if err != nil {
		return nil, err
	}
	remote, err := r.Diff(ctx, m.Base, m.Theirs, false)
	if err != nil {
		return nil, err
	}
	theirs, own := map[string]Version{}, map[string]Version{}
	for _, c := range remote {
		theirs[c.Name] = c.New
	}
	for _, c := range ours {
		other, changed := theirs[c.Name]
		switch {
		case !changed:
			own[c.Name] = c.New
		case other == c.New, isMergedElsewhere(c.Name):
		default:
			merged, ok := r.mergeText(ctx, c, other)
			if !ok {
				return nil, fmt.Errorf(`a commit here and one on %s have both changed %s; copy your version aside, take theirs with "git restore --source %s -- FILE", commit that, and pull again`,
					m.Upstream, c.Name, m.Upstream)
			}
			if merged != other {
				own[c.Name] = merged
			}
		}
	}
	return own, nil
}

// MergeWorking returns the working file of a name with a change made to it, as it would be checked out.
// Where the two conflict, the change wins, and isWhole is false.
func (r *Repo) MergeWorking(ctx context.Context, name string, c Change) (data []byte, isWhole bool, err error) {
	top := r.atTop()
	id, err := top.unattended(ctx, nil, "", "-c", "core.safecrlf=false", "hash-object", "-w", "--", name)
	if err != nil {
		return nil, false, err
	}
	ours := Change{Old: c.Old, New: Version{c.Old.Mode, id}}
	merged, isWhole := top.mergeText(ctx, ours, c.New)
	if !isWhole {
		var ok bool
		if merged, ok = top.mergeText(ctx, ours, c.New, "--theirs"); !ok {
			return nil, false, fmt.Errorf("git cannot merge the uncommitted changes to %s; commit or undo them, and pull again", name)
		}
	}
	text, err := top.output(ctx, "cat-file", "--filters", "--path="+c.Name, merged.ID)
	return []byte(text), isWhole, err
}

// mergeText merges two edits of a file, and reports whether they went together with no conflict.
func (r *Repo) mergeText(ctx context.Context, ours Change, theirs Version, flags ...string) (Version, bool) {
	scratch, err := os.MkdirTemp("", "signoff-merge-")
	if err != nil {
		return Version{}, false
	}
	defer os.RemoveAll(scratch)
	var files []string
	for i, v := range []Version{ours.New, ours.Old, theirs} {
		files = append(files, filepath.Join(scratch, strconv.Itoa(i)))
		text, err := r.output(ctx, "cat-file", "blob", v.ID)
		if err != nil || !v.IsFile() || os.WriteFile(files[i], []byte(text), 0o600) != nil {
			return Version{}, false
		}
	}
	if _, err := r.output(ctx, slices.Concat([]string{"merge-file", "--quiet"}, flags, files)...); err != nil {
		return Version{}, false
	}
	id, err := r.unattended(ctx, nil, "", "hash-object", "-w", "--no-filters", files[0])
	if ours.New.Mode != ours.Old.Mode {
		return Version{ours.New.Mode, id}, err == nil
	}
	return Version{theirs.Mode, id}, err == nil
}

// setIndex gives files their versions in the index, and leaves the working files as they are.
func (r *Repo) setIndex(ctx context.Context, env []string, versions map[string]Version) error {
	if len(versions) == 0 {
		return nil
	}
	format, err := r.unattended(ctx, nil, "", "hash-object", "--stdin") // for the length of an id
	if err != nil {
		return err
	}
	var removed, set strings.Builder
	for name, v := range versions {
		if v == (Version{}) {
			fmt.Fprintf(&removed, "0 %s\t%s\x00", strings.Repeat("0", len(format)), name)
		} else {
			fmt.Fprintf(&set, "%s %s\t%s\x00", v.Mode, v.ID, name)
		}
	}
	_, err = r.unattended(ctx, env, removed.String()+set.String(), "update-index", "-z", "--index-info")
	return err
}

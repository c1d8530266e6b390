package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A Local is how a working file stands to a change that is to be made to it.
type Local int

// How a working file can stand.
const (
	Untouched Local = iota // it is as it was committed, or absent and never committed
	Done                   // it is as the change would leave it
	Deleted                // it was committed, and is gone
	Edited                 // it has other content, which is not committed
)

// CompareLocal says, by name, how the working files stand to changes from the checkout's commit.
// Git does the comparing, so line ends and filters count as they do for git.
func (r *Repo) CompareLocal(ctx context.Context, changes []Change) (map[string]Local, error) {
	top := r.atTop()
	status, err := top.output(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=no", "--ignore-submodules")
	if err != nil {
		return nil, err
	}
	dirty := map[string]bool{}
	for entry := range strings.SplitSeq(status, "\x00") {
		dirty[entry[min(3, len(entry)):]] = true
	}
	locals := map[string]Local{}
	var edited []Change
	var names strings.Builder
	for _, c := range changes {
		info, err := os.Lstat(filepath.Join(top.site, c.Name))
		isAbsent := err != nil || info.IsDir() // git itself checks a folder that is in a file's way
		switch {
		case c.Old.IsSubmodule(), c.New.IsSubmodule(), c.Old != Version{} && !dirty[c.Name], c.Old == Version{} && isAbsent:
		case isAbsent && c.New == Version{}:
			locals[c.Name] = Done
		case isAbsent:
			locals[c.Name] = Deleted
		case !info.Mode().IsRegular():
			locals[c.Name] = top.compareLink(ctx, c)
		default:
			edited = append(edited, c)
			fmt.Fprintf(&names, "\"%s\"\n", quoteName.Replace(c.Name))
		}
	}
	if len(edited) == 0 {
		return locals, nil
	}
	out, err := top.unattended(ctx, nil, names.String(), "hash-object", "--stdin-paths")
	ids := strings.Fields(out)
	if err != nil || len(ids) != len(edited) {
		return nil, fmt.Errorf("compare the working files: %w", err)
	}
	for i, c := range edited {
		switch ids[i] {
		case c.New.ID:
			locals[c.Name] = Done
		case c.Old.ID: // only the index differs
		default:
			locals[c.Name] = Edited
		}
	}
	return locals, nil
}

// quoteName escapes a name as git reads one between quotes.
var quoteName = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)

func (r *Repo) compareLink(ctx context.Context, c Change) Local {
	target, _ := os.Readlink(filepath.Join(r.site, c.Name))
	if id, err := r.unattended(ctx, nil, target, "hash-object", "--stdin"); err == nil && id == c.New.ID {
		return Done
	}
	return Edited
}

// RemoveIfCutShort removes a working file that holds only the start of what a change gives it, and reports whether it did.
func (r *Repo) RemoveIfCutShort(ctx context.Context, c Change) bool {
	top := r.atTop()
	file := filepath.Join(top.site, c.Name)
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || !c.New.IsFile() {
		return false
	}
	start, readErr := os.ReadFile(file)
	whole, err := top.unattended(ctx, nil, "", "cat-file", "--filters", "--path="+c.Name, c.New.ID)
	return readErr == nil && err == nil && strings.HasPrefix(whole, string(start)) && os.Remove(file) == nil
}

// Progress is how far a move has come.
type Progress int

// How far a move can have come.
const (
	Unmoved   Progress = iota // the branch is where the move starts, though its files may be anywhere between
	Moved                     // the branch has the move's last commit
	Abandoned                 // somebody has taken the branch elsewhere
)

// ProgressOf says how far a move has come. It fails while the checkout cannot be moved.
func (r *Repo) ProgressOf(ctx context.Context, m Move) (Progress, error) {
	state, err := r.SettledState(ctx)
	if err == nil {
		err = state.refusal()
	}
	if err == nil && state.Branch != m.Branch {
		err = fmt.Errorf("the checkout is on the branch %s; switch back to %s", state.Branch, m.Branch)
	}
	if err != nil {
		return Unmoved, err
	}
	head, err := r.unattended(ctx, nil, "", "rev-parse", "HEAD")
	if err != nil || head == m.From {
		return Unmoved, err
	}
	if common, _ := r.unattended(ctx, nil, "", "merge-base", head, m.To); common == m.To {
		return Moved, nil
	}
	return Abandoned, ctx.Err()
}

// ErrUnmoved matches a failure of [Repo.Advance] that has changed no working file.
var ErrUnmoved = errors.New("mend that, and pull again")

// Advance makes a move. Of the changes that it consists of, git makes all but those whose
// names are left, and refuses if that would lose an edit. With resume set, it finishes a move that was cut short.
func (r *Repo) Advance(ctx context.Context, m Move, changes []Change, left map[string]bool, resume bool) error {
	top := r.atTop()
	leftOld, leftNew, restOld := map[string]Version{}, map[string]Version{}, map[string]Version{}
	for _, c := range changes {
		if left[c.Name] {
			leftOld[c.Name], leftNew[c.Name] = c.Old, c.New
		} else if resume {
			restOld[c.Name] = c.Old
		}
	}
	target, err := top.writeTree(ctx, m.To, leftOld)
	if err == nil {
		err = top.setIndex(ctx, nil, restOld)
	}
	if err != nil {
		return fmt.Errorf("%w; %w", err, ErrUnmoved)
	}
	_, _ = top.unattended(ctx, nil, "", "update-index", "-q", "--ignore-submodules", "--refresh") // it fails for each file that is edited
	checkOut := []string{"read-tree", "-m", "-u", "--no-recurse-submodules", m.From, target}
	if _, err := top.unattended(ctx, nil, "", append(checkOut, "--dry-run")...); err != nil {
		return fmt.Errorf("%w; %w", err, ErrUnmoved)
	}
	if _, err := top.unattended(ctx, nil, "", checkOut...); err != nil {
		return err
	}
	if err := top.setIndex(ctx, nil, leftNew); err != nil {
		return err
	}
	_, err = top.unattended(ctx, ownIdentity, "", "update-ref", "-m", "signoff: pull "+m.Upstream, "refs/heads/"+m.Branch, m.To, m.From)
	return err
}

// UpdateSubmodule checks out the commit that the checkout names for a submodule. It
// reports false for one that is not checked out here, which it leaves so.
func (r *Repo) UpdateSubmodule(ctx context.Context, name string) (bool, error) {
	top := r.atTop()
	if !exists(filepath.Join(top.site, name), ".git") {
		return false, nil
	}
	ctx, stop := context.WithTimeout(ctx, remotePatience)
	defer stop()
	_, err := top.unattended(ctx, nil, "", "submodule", "--quiet", "update", "--checkout", "--recursive", "--", name)
	return true, err
}

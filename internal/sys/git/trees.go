package git

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/sys/disk"
)

// A Tree has the version of each file of a commit, by git's name for it.
type Tree map[string]Version

// ReadTree lists the files of a commit or a tree. For "" there are none.
func (r *Repo) ReadTree(ctx context.Context, id string) (Tree, error) {
	tree := Tree{}
	if id == "" {
		return tree, nil
	}
	out, err := r.output(ctx, "ls-tree", "-r", "-z", "--full-tree", id)
	for entry := range strings.SplitSeq(out, "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		if words := strings.Fields(about); len(words) == 3 {
			tree[name] = Version{words[0], words[2]}
		}
	}
	return tree, err
}

// Holds reports whether git stores exactly these bytes as the version.
func (v Version) Holds(content io.Reader, size int64) bool {
	sum := sha1.New()
	if len(v.ID) == 2*sha256.Size {
		sum = sha256.New()
	}
	fmt.Fprintf(sum, "blob %d\x00", size)
	_, err := io.Copy(sum, content)
	return err == nil && v.IsFile() && hex.EncodeToString(sum.Sum(nil)) == v.ID
}

// Resolve returns the id that a name such as HEAD stands for, or "" if there is none.
func (r *Repo) Resolve(ctx context.Context, name string) string {
	id, _ := r.unattended(ctx, nil, "", "rev-parse", "--quiet", "--verify", name)
	return id
}

// MergeBase returns the newest commit that two commits share, or "" if there is none.
func (r *Repo) MergeBase(ctx context.Context, a, b string) string {
	id, _ := r.unattended(ctx, nil, "", "merge-base", a, b)
	return id
}

// A Summary is a commit, with the names of the files that it changed. A merge has changed those that differ from all its parents'.
type Summary struct {
	Commit
	Tree, Message string
	Names         []string
}

// CommitsOf lists the commits that lead to tip and to none of the others, newest first. Others that are "", or unknown, do not count.
func (r *Repo) CommitsOf(ctx context.Context, tip string, others ...string) (commits []Summary, err error) {
	args := []string{
		"-c", "log.follow=false", "-c", "diff.relative=false", "log", "-z", "--name-only", "--no-renames", "-c", "--root", "--ignore-submodules=none",
		"--no-show-signature", "--no-color", "--encoding=UTF-8", "--format=%x00%H%n%T%n%aN%n%B", "--ignore-missing", tip,
	}
	for _, other := range others {
		if other != "" {
			args = append(args, "^"+other)
		}
	}
	out, err := r.atTop().output(ctx, append(args, "--")...)
	// Fields end in NUL: an empty one, a commit, and then its files.
	previous := "start"
	for field := range strings.SplitSeq(out, "\x00") {
		header, name := strings.SplitN(field, "\n", 4), strings.TrimPrefix(field, "\n")
		if previous == "" && len(header) == 4 {
			commits = append(commits, Summary{Commit: Commit{Hash: header[0], Author: header[2]}, Tree: header[1], Message: header[3]})
		} else if name != "" && len(commits) > 0 {
			last := &commits[len(commits)-1]
			last.Names = append(last.Names, name)
		}
		previous = field
	}
	return commits, err
}

// A Draft is a tree in the making, in a folder of its own. The checkout's files, index and refs stay as they are.
type Draft struct {
	repo *Repo
	dir  string
	// Versions are the files that differ from the commit at which the draft starts.
	Versions map[string]Version
	written  []string
}

// NewDraft returns a draft that works in dir, which must be empty and absolute.
func (r *Repo) NewDraft(dir string) *Draft {
	return &Draft{repo: r.atTop(), dir: dir, Versions: map[string]Version{}}
}

// MergeText merges two edits of a file, and reports whether they went together with no conflict.
func (r *Repo) MergeText(ctx context.Context, ours Change, theirs Version) (Version, bool) {
	return r.atTop().mergeText(ctx, ours, theirs)
}

// Write gives a file the bytes that it has in a checkout. It keeps the mode of the version that it replaces.
func (d *Draft) Write(name string, content disk.Content, was Version) error {
	file, mode := filepath.Join(d.dir, "files", filepath.FromSlash(name)), os.FileMode(0o644)
	if was.Mode == "100755" {
		mode = 0o755
	}
	d.written = append(d.written, name)
	return disk.WriteScratch(file, mode, content)
}

// WriteTree stores the draft on top of a commit's files, and returns the tree's id.
// Git converts the written files as it does those of a commit by hand: their line ends, or to Git LFS.
func (d *Draft) WriteTree(ctx context.Context, start string) (string, error) {
	files := filepath.Join(d.dir, "files")
	if err := os.MkdirAll(files, 0o755); err != nil {
		return "", err
	}
	env := []string{
		"GIT_DIR=" + d.repo.gitDir, "GIT_WORK_TREE=" + files, "GIT_INDEX_FILE=" + filepath.Join(d.dir, "index"),
	}
	plain := []string{"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.safecrlf=false"}
	scratch := &Repo{site: files, gitDir: d.repo.gitDir}
	if _, err := scratch.unattended(ctx, env, "", slices.Concat(plain, []string{"read-tree", start})...); err != nil {
		return "", err
	}
	if err := d.repo.setIndex(ctx, env[2:], d.Versions); err != nil {
		return "", err
	}
	if len(d.written) > 0 {
		names := strings.Join(d.written, "\x00") + "\x00"
		if _, err := scratch.unattended(ctx, env, names, slices.Concat(plain, []string{"update-index", "--add", "-z", "--stdin"})...); err != nil {
			return "", err
		}
	}
	return scratch.unattended(ctx, env, "", slices.Concat(plain, []string{"write-tree"})...)
}

// CommitTree stores a commit, and moves no branch. It is by the checkout's user
// and signed as their commits are or, if git knows of no user, by signoff.
func (r *Repo) CommitTree(ctx context.Context, tree, message string, parents ...string) (string, error) {
	var env []string
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		if _, err := r.unattended(ctx, nil, "", "-c", "user.useConfigOnly=true", "var", "GIT_"+role+"_IDENT"); err != nil {
			env = append(env, "GIT_"+role+"_NAME=signoff", "GIT_"+role+"_EMAIL=signoff@localhost")
		}
	}
	args := []string{"-c", "i18n.commitEncoding=UTF-8", "commit-tree", tree}
	if signs, _ := r.unattended(ctx, nil, "", "config", "--type=bool", "--get", "commit.gpgSign"); signs == "true" {
		args = append(args, "--gpg-sign")
	}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return r.unattended(ctx, env, message, args...)
}

package git

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A Change is what became of one file. Its names are git's, from the top of the checkout.
type Change struct {
	Name     string
	Renamed  string // the name before, if that was another
	Old, New Version
	Merged   []Version // what the other parents of a merge had
	Commit   Commit    // that made it, in a log
	IsRoot   bool      // the commit has no parent, or a shallow clone lacks it
}

// A Version is a file as git stores it. The zero one is no file.
type Version struct{ Mode, ID string }

// IsFile reports whether the version is a plain file, and neither a link nor a submodule.
func (v Version) IsFile() bool { return strings.HasPrefix(v.Mode, "100") }

// IsSubmodule reports whether the version is another repository's commit.
func (v Version) IsSubmodule() bool { return v.Mode == "160000" }

func newVersion(mode, id string) Version {
	if mode == "000000" {
		return Version{}
	}
	return Version{mode, id}
}

// findRenames is the option that pairs deleted files with added ones. The limit is on those that were also edited.
var findRenames = []string{"-M", "-l2000"}

// Diff lists the files that differ between two commits. A renamed file is one change if renames is set, and else two.
func (r *Repo) Diff(ctx context.Context, from, to string, renames bool) ([]Change, error) {
	args := []string{"diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--ignore-submodules=none"}
	if renames {
		args = append(args, findRenames...)
	}
	out, err := r.atTop().output(ctx, append(args, from, to)...)
	return parseChanges(out), err
}

// logChanges lists what commits did to some files and their neighbours, newest first.
// The options undo any configuration that changes the output.
func (r *Repo) logChanges(ctx context.Context, names []string, options ...string) ([]Change, error) {
	cmd := r.atTop().command(ctx, slices.Concat([]string{
		"-c", "log.follow=false", "-c", "diff.relative=false", "-c", "log.diffMerges=separate", "log", "-z", "--raw", "--no-abbrev", "--root",
		"--no-show-signature", "--no-color", "--encoding=UTF-8", "--format=%H%n%P%n%ct%n%aE%n%aN",
	}, options, []string{"--"}, pathspecs(names))...)
	cmd.Env = append(cmd.Env, noLazyFetch)
	out, err := cmd.Output()
	return parseChanges(string(out)), runError(ctx, cmd, err)
}

// noLazyFetch keeps a partial clone from asking its remote for each old file, one at a time.
const noLazyFetch = "GIT_NO_LAZY_FETCH=1"

// parseChanges takes fields that end in NUL: a commit, or a change and then its one or two names.
// A merge's change has a colon, a mode and an id for each parent.
func parseChanges(out string) (changes []Change) {
	var in Change
	for fields := strings.Split(out, "\x00"); len(fields) > 1; fields = fields[1:] {
		field := strings.TrimPrefix(fields[0], "\n")
		if header := strings.SplitN(field, "\n", 5); len(header) == 5 {
			seconds, _ := strconv.ParseInt(header[2], 10, 64)
			in = Change{Commit: Commit{Hash: header[0], Time: time.Unix(seconds, 0).UTC(), Email: header[3], Author: header[4]}, IsRoot: header[1] == ""}
			continue
		}
		rest := strings.TrimLeft(field, ":")
		parents, words := len(field)-len(rest), strings.Fields(rest)
		if parents == 0 || len(words) != 2*parents+3 {
			continue
		}
		c := in
		c.Old, c.New = newVersion(words[0], words[parents+1]), newVersion(words[parents], words[2*parents+1])
		for i := 1; i < parents; i++ {
			c.Merged = append(c.Merged, newVersion(words[i], words[parents+1+i]))
		}
		if parents == 1 && words[4][0] == 'R' && len(fields) > 2 {
			c.Renamed, fields = fields[1], fields[1:]
		}
		c.Name, fields = fields[1], fields[1:]
		changes = append(changes, c)
	}
	return changes
}

// Edits returns, by name, the changes that lead from one commit to a later one along
// the branch itself, oldest first. What a merge brought in is credited to the commit that made it.
func (r *Repo) Edits(ctx context.Context, from, to string, names []string) (map[string][]Change, error) {
	edits := map[string][]Change{}
	if len(names) == 0 {
		return edits, nil
	}
	line, err := r.logChanges(ctx, names, "--no-renames", "--first-parent", "-m", from+".."+to)
	if err != nil {
		return nil, err
	}
	made, err := r.logChanges(ctx, names, "--no-renames", "--no-merges", "--full-history", from+".."+to)
	isMade, onLine, byName := map[string]bool{}, map[string]bool{}, map[string][]Change{}
	for _, c := range line {
		onLine[c.Commit.Hash] = true
	}
	for _, c := range made {
		isMade[c.Commit.Hash] = true
		if !onLine[c.Commit.Hash] {
			byName[c.Name] = append(byName[c.Name], c)
		}
	}
	for _, c := range slices.Backward(line) {
		if !isMade[c.Commit.Hash] {
			c.Commit = creditMerge(c, byName[c.Name])
		}
		edits[c.Name] = append(edits[c.Name], c)
	}
	return edits, err
}

// creditMerge returns the merged commit that wrote the merge's version of a file or, failing that, the last to change it.
func creditMerge(merge Change, merged []Change) Commit {
	i := slices.IndexFunc(merged, func(c Change) bool { return c.New == merge.New })
	if i < 0 {
		i = slices.IndexFunc(merged, func(c Change) bool { return !c.Commit.Time.After(merge.Commit.Time) })
	}
	if i < 0 {
		return merge.Commit
	}
	return merged[i].Commit
}

// A Reader reads any number of stored files through one git process. It is safe for concurrent use.
type Reader struct {
	mu  sync.Mutex
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

// NewReader returns a reader, which must be closed. If local is set, it reads only what the clone has already.
func (r *Repo) NewReader(ctx context.Context, local bool) (*Reader, error) {
	cmd := r.command(ctx, "cat-file", "--batch")
	cmd.Env = append(cmd.Env, withoutQuestions...)
	if local {
		cmd.Env = append(cmd.Env, noLazyFetch)
	}
	leaveTerminal(cmd)
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, runError(ctx, cmd, err)
	}
	return &Reader{cmd: cmd, in: in, out: bufio.NewReader(out)}, nil
}

// Read returns the first bytes of a file, up to a limit. object is a version's id, or COMMIT:NAME.
// The error is fs.ErrNotExist if there is no such file.
func (r *Reader) Read(object string, limit int64) (data []byte, err error) {
	err = r.Stream(object, func(content io.Reader, size int64) error {
		data = make([]byte, min(size, limit))
		_, err := io.ReadFull(content, data)
		return err
	})
	return data, err
}

// Stream is [Reader.Read] for a file of any size. read may stop early, and must not call the reader.
func (r *Reader) Stream(object string, read func(content io.Reader, size int64) error) error {
	if object == "" || strings.ContainsAny(object, "\r\n") {
		return fs.ErrNotExist
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	_, _ = io.WriteString(r.in, object+"\n") // if git has gone, there is no answer either
	header, err := r.out.ReadString('\n')
	if err != nil {
		return fmt.Errorf("read %s from git: %w", object, err)
	}
	var id, kind string
	var size int64
	if n, _ := fmt.Sscan(header, &id, &kind, &size); n < 3 || strings.HasPrefix(header, object+" missing") {
		return fs.ErrNotExist
	}
	content := &io.LimitedReader{R: r.out, N: size}
	err = fs.ErrNotExist
	if kind == "blob" {
		err = read(content, size)
	}
	_, skipping := io.CopyN(io.Discard, r.out, content.N+1)
	return cmp.Or(skipping, err)
}

// Close ends the reader's process.
func (r *Reader) Close() {
	_ = r.in.Close()
	_ = r.cmd.Wait() // each read has had its own error
}

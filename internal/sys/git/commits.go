package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Commit is the last commit that changed a file.
type Commit struct {
	Hash   string // "" for a file that was never committed
	Author string // "" if a shallow clone ends at the commit, which then seems to have written every file
	Email  string
	Time   time.Time // when it was committed, which a rebase renews
	Dirty  bool      // the file on disk is not what was committed
}

// LastCommits returns the last commit of each of paths, which are from the
// site's root with a leading slash. It leaves out a path that git ignores or
// has never seen, and all of them if git is not installed. It runs git a few
// times, however many paths there are. What known has, unless that is nil, is not looked up again.
func (r *Repo) LastCommits(ctx context.Context, paths []string, known *History) (map[string]Commit, error) {
	commits := map[string]Commit{}
	if len(paths) == 0 {
		return commits, nil
	}
	// Git names files from the top of the checkout.
	wanted := make(map[string]string, len(paths))
	for _, p := range paths {
		wanted[r.prefix+strings.TrimPrefix(p, "/")] = p
	}
	specs := pathspecs(paths)
	status, err := r.output(ctx, append([]string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules", "--"}, specs...)...)
	if errors.Is(err, exec.ErrNotFound) {
		return commits, nil
	}
	if err != nil {
		return nil, err
	}
	for entry := range strings.SplitSeq(status, "\x00") {
		if len(entry) < 4 {
			continue
		}
		if p, ok := wanted[entry[3:]]; ok {
			if entry[0] == '?' && !commits[p].Dirty || entry[0] == 'A' && entry[1] != 'A' {
				delete(wanted, entry[3:]) // new, so not worth a walk through all history
			}
			commits[p] = Commit{Dirty: true}
		}
	}
	if len(wanted) == 0 {
		return commits, nil
	}
	if known != nil && known.isCurrent(ctx, r) {
		for name := range wanted {
			if commit, ok := known.last[name]; ok {
				noteCommit(name, commit, wanted, commits)
			}
		}
		specs = pathspecs(slices.Collect(maps.Values(wanted)))
	}
	if len(wanted) > 0 {
		if err := r.log(ctx, specs, wanted, commits); err != nil {
			return commits, err
		}
	}
	ends, err := r.shallowEnds(ctx)
	for p, c := range commits {
		if ends[c.Hash] {
			c.Author, c.Email = "", ""
			commits[p] = c
		}
	}
	return commits, err
}

// shallowEnds returns the commits whose parents the clone lacks.
func (r *Repo) shallowEnds(ctx context.Context) (map[string]bool, error) {
	name := filepath.Join(r.gitDir, "shallow")
	if exists(r.gitDir, "commondir") { // a worktree shares the file
		out, err := r.output(ctx, "rev-parse", "--path-format=absolute", "--git-path", "shallow")
		if err != nil {
			return nil, err
		}
		name = strings.TrimSpace(out)
	}
	list, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read where the shallow clone ends: %w", err)
	}
	ends := map[string]bool{}
	for hash := range strings.FieldsSeq(string(list)) {
		ends[hash] = true
	}
	return ends, nil
}

// These keep the command line short, and git quick: it tries every pathspec on every file.
// Folders have more than the files that are asked for in any case, so fewer of them lose little.
const (
	maxPathspecs = 64
	maxFolders   = 16
)

// pathspecs covers paths, by their folders if there are many.
func pathspecs(paths []string) []string {
	specs := make([]string, len(paths))
	for i, p := range paths {
		specs[i] = path.Join(".", path.Clean("/"+p))
	}
	for most := maxPathspecs; ; most = maxFolders {
		slices.Sort(specs)
		specs = slices.Compact(specs)
		if len(specs) <= most {
			return specs
		}
		depth := func(spec string) int { return strings.Count(spec, "/") }
		deepest := depth(slices.MaxFunc(specs, func(a, b string) int { return depth(a) - depth(b) }))
		for i := range specs {
			if depth(specs[i]) == deepest {
				specs[i] = path.Dir(specs[i])
			}
		}
	}
}

// log reads history, newest first, until nothing is wanted.
func (r *Repo) log(ctx context.Context, specs []string, wanted map[string]string, commits map[string]Commit) error {
	walking, stop := context.WithCancel(ctx)
	defer stop()
	// The options undo any configuration that changes the output. -c lists what
	// a merge itself changed, and --ignore-missing allows for no commit yet.
	cmd := r.command(walking, append([]string{
		"-c", "log.follow=false", "-c", "diff.relative=false", "log", "-z", "--name-only", "--no-renames", "-c", "--root",
		"--no-show-signature", "--no-color", "--encoding=UTF-8", "--format=%x00%H%n%ct%n%aE%n%aN", "--ignore-missing", "HEAD", "--",
	}, specs...)...)
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return runError(ctx, cmd, err)
	}
	readLog(out, wanted, commits)
	if len(wanted) > 0 {
		return runError(ctx, cmd, cmd.Wait())
	}
	stop()
	_ = cmd.Wait() // cut short on purpose
	return nil
}

// readLog takes fields that end in NUL: an empty one, a commit, then its files.
func readLog(out io.Reader, wanted map[string]string, commits map[string]Commit) {
	var commit Commit
	for in, previous := bufio.NewReader(out), "start"; len(wanted) > 0; {
		field, err := in.ReadString(0)
		if err != nil {
			return
		}
		field = strings.TrimSuffix(field, "\x00")
		if header := strings.SplitN(field, "\n", 4); previous == "" && len(header) == 4 {
			seconds, _ := strconv.ParseInt(header[1], 10, 64)
			commit = Commit{Hash: header[0], Time: time.Unix(seconds, 0).UTC(), Email: header[2], Author: header[3]}
		} else if name := strings.TrimPrefix(field, "\n"); wanted[name] != "" {
			noteCommit(name, commit, wanted, commits)
		}
		previous = field
	}
}

// noteCommit gives a wanted file its last commit.
func noteCommit(name string, commit Commit, wanted map[string]string, commits map[string]Commit) {
	commit.Dirty = commits[wanted[name]].Dirty
	commits[wanted[name]] = commit
	delete(wanted, name)
}

// An Origin is the commit that added a file, with those that came before it.
type Origin struct {
	Hash      string // "" for a file that was never committed, or whose history is cut off
	Ancestors map[string]bool
}

// OriginOf returns the origin of a path from the site's root.
func (r *Repo) OriginOf(ctx context.Context, path string) (Origin, error) {
	specs := pathspecs([]string{path})
	shallow, err := r.output(ctx, "rev-parse", "--is-shallow-repository")
	if err != nil || strings.TrimSpace(shallow) == "true" {
		return Origin{}, err
	}
	changes, err := r.output(ctx, "rev-list", "--reverse", "--ignore-missing", "HEAD", "--", specs[0])
	first, _, _ := strings.Cut(changes, "\n")
	if err != nil || first == "" {
		return Origin{}, err
	}
	earlier, err := r.output(ctx, "rev-list", first+"^@")
	origin := Origin{first, map[string]bool{}}
	for hash := range strings.FieldsSeq(earlier) {
		origin.Ancestors[hash] = true
	}
	return origin, err
}

package git

import (
	"context"
	"path"
	"strings"
)

// Ignored returns the site paths of what git ignores and does not track in some folders of the site.
// A folder that is ignored as a whole is named in place of its files.
func (r *Repo) Ignored(ctx context.Context, dirs []string) (map[string]bool, error) {
	args := []string{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", "--"}
	for _, dir := range dirs {
		args = append(args, path.Join(".", dir))
	}
	out, err := r.output(ctx, args...)
	ignored := map[string]bool{}
	for name := range strings.FieldsFuncSeq(out, func(r rune) bool { return r == 0 }) {
		ignored[path.Join("/", name)] = true
	}
	return ignored, err
}

// Package scaffold writes working starting points for a site's own workflows.
// It must not know how they are run.
package scaffold

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
)

//go:embed templates
var templates embed.FS

// Kinds lists what can be written.
func Kinds() []string { return []string{"model", "launcher", "step", "tool"} }

// plainName is safe in a file's name, in YAML and on a command line.
var plainName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)

// Write writes all the files of a kind or none, and returns their paths from
// the site's root. model is the one that a launcher starts.
func Write(root, kind, name, model string) (written []string, err error) {
	if !plainName.MatchString(name) {
		return nil, fmt.Errorf("%q cannot name a %s; start with a letter, and use letters, digits and dashes", name, kind)
	}
	folder := "models"
	if kind == "launcher" {
		folder = "launchers"
	}
	stem := path.Join(site.WorkflowsDir, folder, name)
	written = []string{stem + ".yaml"}
	if _, err := fs.Stat(templates, "templates/"+kind+".sh"); err == nil {
		written = []string{path.Join(site.WorkflowsDir, "steps", name+".sh"), stem + ".yaml"}
	}
	for _, taken := range append([]string{stem + ".yml", stem + ".xml"}, written...) {
		if _, err := os.Lstat(filepath.Join(root, taken)); err == nil {
			return nil, fmt.Errorf("%s is there already; choose another name", taken)
		}
	}
	title := strings.ToUpper(name[:1]) + strings.NewReplacer("-", " ", "_", " ").Replace(name[1:])
	fill := strings.NewReplacer("NAME", name, "TITLE", fmt.Sprintf("%q", title), "MODEL", fmt.Sprintf("%q", model))
	for i, file := range written {
		mode := fs.FileMode(0o666)
		if path.Ext(file) == ".sh" {
			mode = 0o777
		}
		src, err := templates.ReadFile("templates/" + kind + path.Ext(file))
		if err == nil {
			err = disk.WriteNew(filepath.Join(root, file), mode, disk.Bytes([]byte(fill.Replace(string(src)))))
		}
		if err != nil {
			for _, done := range written[:i] {
				_ = os.Remove(filepath.Join(root, done)) // the first fault is the one to tell
			}
			return nil, err
		}
	}
	return written, nil
}

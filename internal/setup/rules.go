package setup

import (
	"errors"
	"io/fs"

	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/docview"
)

// findRules reads the site's translation rules, if it has any.
func (r *reader) findRules(folder *disk.Folder) {
	for _, file := range r.Settings.RuleFiles() {
		if src, _, err := folder.Read(file, docview.MaxSize); !errors.Is(err, fs.ErrNotExist) {
			r.found[file[1:]], r.unreadable[file[1:]] = src, err
			return
		}
	}
}

// applyRules puts the rules that were found into the settings. Broken ones leave in force what was. A site that has
// never run is refused with them, since the usual rules would send a translator what these may keep from it.
func (r *reader) applyRules() error {
	use := func(name string, src []byte) error {
		settings, err := r.Settings.WithRules(name, src)
		if err == nil {
			r.Settings = settings
		}
		return err
	}
	for _, file := range r.Settings.RuleFiles() {
		name := file[1:]
		if _, found := r.found[name]; !found {
			continue
		}
		r.parse(name, r.unreadable[name], func(src []byte) error { return use(name, src) })
		if _, inForce := r.good[name]; inForce {
			return nil
		}
		if len(r.fallback) == 0 {
			return errors.New(r.Problems[len(r.Problems)-1])
		}
	}
	return use("", nil)
}

package translate

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/xliff"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/watcher"
)

// collected has the hash of each returned file that has been read, and of the name of each that is not XLIFF.
const collected store.Bucket = "translate.collected"

// Collect reads what is new in the XLIFF inboxes, and returns a line for each
// file or unit that it had to skip. Files stay where they are.
func (s *Service) Collect() (skipped []string) {
	var problems []string
	if err := s.listOlderSources(); err != nil {
		problems = append(problems, "read the memory's older wording: "+err.Error())
	}
	translators := s.Setup.Settings().Translators
	for _, name := range slices.Sorted(maps.Keys(translators)) {
		t := translators[name]
		if t.Type != site.XLIFF {
			continue
		}
		var others []watcher.File // links and the like; reading one gives the error to report
		listed, err := watcher.Tree{Root: disk.Resolve(s.Root, t.Inbox), Dirs: []string{"/"}, Other: func(p string) { others = append(others, watcher.File{Path: p}) }}.Walk()
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			problems = append(problems, err.Error())
		}
		for _, f := range slices.Concat(listed, others) {
			collect := s.collectFile
			if !xliff.IsName(f.Path) {
				collect = s.nameStrayFile
			}
			lines, err := collect(t, f.Path)
			skipped = append(skipped, lines...)
			if err != nil {
				problems = append(problems, err.Error())
			}
		}
	}
	s.problems.Store(&problems)
	return skipped
}

func (s *Service) isCollected(key store.Key) (done bool, err error) {
	err = s.DB.View(func(tx *store.Tx) error { done = collected.Get(tx, key) != nil; return nil })
	return done, err
}

// nameStrayFile says once that a file is not read, unless it is what a desktop or a download leaves behind.
func (s *Service) nameStrayFile(t site.Translator, file string) (skipped []string, err error) {
	base := strings.ToLower(path.Base(file))
	isLitter := strings.HasPrefix(base, ".") || strings.HasPrefix(base, "~") || strings.HasPrefix(base, "readme") ||
		slices.Contains([]string{".tmp", ".part", ".crdownload", ".db", ".ini"}, path.Ext(base))
	key := keyOf(store.Name(t.Name), file)
	if done, err := s.isCollected(key); isLitter || done || err != nil {
		return nil, err
	}
	line := t.Inbox + file + ": skipped, since it is not named as XLIFF; unpack or export it as .xlf"
	return []string{line}, s.DB.Update(func(tx *store.Tx) error {
		collected.Put(tx, key, nil)
		s.Notifier.Tell(tx, []string{site.Admins}, desk.Notice{Kind: desk.NoticeSkipped, Text: line})
		return nil
	})
}

// collectFile reads one returned file, unless the same bytes were read before.
func (s *Service) collectFile(t site.Translator, file string) (skipped []string, err error) {
	folder, err := disk.Open(disk.Resolve(s.Root, t.Inbox))
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	data, _, err := folder.Read(file, xliff.MaxSize)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", t.Inbox, err)
	}
	name, key := t.Inbox+file, store.Name(t.Name).Name(string(disk.Sum(data)))
	if done, err := s.isCollected(key); err != nil || done {
		return nil, err
	}
	files, err := xliff.Read(name, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	err = s.DB.Update(func(tx *store.Tx) error {
		collected.Put(tx, key, nil)
		d := delivery{Service: s, tx: tx, agency: t, name: name}
		if err := d.take(files); err != nil {
			return err
		}
		skipped = nil
		for _, page := range slices.Sorted(maps.Keys(d.skipped)) {
			for _, line := range d.skipped[page] {
				skipped = append(skipped, name+": "+line)
			}
			s.Notifier.Tell(tx, []string{site.Admins}, desk.Notice{Kind: desk.NoticeSkipped, Page: page, Text: name + ": " + strings.Join(d.skipped[page], "; ")})
		}
		s.Engine.PollAll(tx)
		return nil
	})
	return skipped, err
}

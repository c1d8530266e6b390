package translate

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/signoff/signoff/engine/queue"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/xliff"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/watcher"
)

const (
	// ordered has the answer key of each source that an agency has and has not returned.
	ordered store.Bucket = "translate.ordered"
	// collected has the hash of each returned file that has been read.
	collected store.Bucket = "translate.collected"
)

// diskWait is the wait after a folder or the store could not be written, which is no failure of any page.
const diskWait = 15 * time.Second

// export writes one file with all that the agency has not been sent yet. Its
// name comes from its content, so writing it again after a crash doubles nothing.
func (s *Service) export(jobs []job, owed charges) error {
	p := jobs[0].pair
	var files []xliff.File
	sent := map[string]bool{}
	err := s.DB.View(func(tx *store.Tx) error {
		for _, j := range jobs {
			file := xliff.File{Original: j.page.Path, Source: p.source, Target: p.target}
			for _, source := range j.missing {
				if sent[source] || ordered.Get(tx, p.answerKey(source)) != nil {
					continue
				}
				sent[source] = true
				unit := xliff.Unit{ID: strconv.Itoa(len(file.Units) + 1), Source: source, Note: j.needs[source].Note}
				if paragraph := j.needs[source].Paragraph; paragraph != "" {
					unit.Note = "One sentence of this paragraph: " + paragraph
				}
				if xml := p.suggestion(tx, source); xml != "" {
					unit.Note = strings.TrimSpace(unit.Note + " An existing page has: " + xml)
				}
				file.Units = append(file.Units, unit)
			}
			if len(file.Units) > 0 {
				files = append(files, file)
			}
		}
		return nil
	})
	if err != nil || len(files) == 0 {
		return err
	}
	var document bytes.Buffer
	if err := xliff.Write(&document, files); err != nil {
		return err
	}
	outbox, name := disk.Resolve(s.Root, p.translator.Outbox), fmt.Sprintf("%s-%.10s.xlf", p.target, disk.Sum(document.Bytes()))
	err = disk.Explain(os.MkdirAll(outbox, 0o755))
	if err == nil {
		err = disk.Write(filepath.Join(outbox, name), 0o666, disk.Bytes(document.Bytes()))
	}
	if err != nil {
		return queue.Hold(fmt.Errorf("write to the outbox of %s: %w; signoff keeps trying", p.translator.Name, err), diskWait)
	}
	if err := os.MkdirAll(disk.Resolve(s.Root, p.translator.Inbox), 0o755); err != nil {
		return queue.Hold(fmt.Errorf("make the inbox of %s: %w; signoff keeps trying", p.translator.Name, disk.Explain(err)), diskWait)
	}
	return s.updateOrHold(func(tx *store.Tx) error {
		for source := range sent {
			ordered.Put(tx, p.answerKey(source), nil)
		}
		owed.record(tx, p.translator.Name, slices.Collect(maps.Keys(sent)))
		return nil
	})
}

// Collect reads what is new in the XLIFF inboxes, and returns a line for each
// unit that it had to skip. Files stay where they are.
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
			if ext := strings.ToLower(filepath.Ext(f.Path)); ext != ".xlf" && ext != ".xliff" {
				continue
			}
			lines, err := s.collectFile(t, f.Path)
			skipped = append(skipped, lines...)
			if err != nil {
				problems = append(problems, err.Error())
			}
		}
	}
	s.problems.Store(&problems)
	return skipped
}

// collectFile reads one returned file, unless the same bytes were read before.
func (s *Service) collectFile(t site.Translator, path string) (skipped []string, err error) {
	folder, err := disk.Open(disk.Resolve(s.Root, t.Inbox))
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	data, _, err := folder.Read(path, xliff.MaxSize)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", t.Inbox, err)
	}
	name, key, done := t.Inbox+path, store.Name(t.Name).Name(string(disk.Sum(data))), false
	err = s.DB.View(func(tx *store.Tx) error { done = collected.Get(tx, key) != nil; return nil })
	if err != nil || done {
		return nil, err
	}
	files, err := xliff.Read(name, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	err = s.DB.Update(func(tx *store.Tx) error {
		collected.Put(tx, key, nil)
		taken := map[string]bool{}
		for _, file := range files {
			lines, err := s.storeUnits(tx, t, file, taken)
			if err != nil {
				return err
			}
			for _, line := range lines {
				skipped = append(skipped, name+": "+line)
			}
			if len(lines) > 0 {
				p, _ := ledger.PageAt(tx, "/"+strings.TrimPrefix(file.Original, "/"))
				s.Notifier.Tell(tx, []string{site.Admins}, desk.Notice{Kind: desk.NoticeSkipped, Page: p.Path, Text: name + ": " + strings.Join(lines, "; ")})
			}
		}
		s.Engine.PollAll(tx)
		return nil
	})
	return skipped, err
}

// storeUnits stores the units of a returned page that are still wanted, and returns a line
// for each other one. Units are recognised by their source, since tools renumber them.
func (s *Service) storeUnits(tx *store.Tx, t site.Translator, file xliff.File, taken map[string]bool) (skipped []string, err error) {
	p, _ := ledger.PageAt(tx, "/"+strings.TrimPrefix(file.Original, "/"))
	region, _ := s.Setup.Settings().Region(p.Region)
	if p.IsMaster() || region.Translator != t.Name {
		return []string{fmt.Sprintf("skipped %q, which is not a page that %s translates", file.Original, t.Name)}, nil
	}
	j, err := s.loadJob(tx, p.ID)
	if err != nil {
		return nil, err
	}
	pair := s.pairOf(p.Region, j.copy)
	base, _, _ := strings.Cut(strings.ToLower(pair.target), "-")
	if file.Target != "" && !strings.HasPrefix(strings.ToLower(file.Target), base) {
		return []string{fmt.Sprintf("skipped %s, which came back in %s and not %s", p.Path, file.Target, pair.target)}, nil
	}
	for _, unit := range file.Units {
		if unit.Target == "" {
			continue
		}
		if !slices.Contains(j.missing, unit.Source) { // a tool may change the kind of a space
			words := strings.Fields(unit.Source)
			if i := slices.IndexFunc(j.missing, func(sent string) bool { return slices.Equal(strings.Fields(sent), words) }); i >= 0 {
				unit.Source = j.missing[i]
			}
		}
		key := pair.answerKey(unit.Source)
		known, _ := s.lookUp(tx, pair, p.ID, unit.Source)
		_, pending := j.answers[unit.Source]
		wanted := slices.Contains(j.missing, unit.Source) || pending && taken[string(key)]
		if wanted || ordered.Get(tx, key) != nil { // an ordered one is paid for, and another page may want it
			taken[string(key)] = true
			ordered.Delete(tx, key)
			answers.Put(tx, key, []byte(unit.Target))
			answers.Put(tx, key.ID(uint64(p.ID)), []byte(unit.Target))
		}
		if !wanted && known.XML != unit.Target {
			skipped = append(skipped, fmt.Sprintf("skipped unit %s of %s as stale: the page no longer waits for %q", unit.ID, p.Path, ansi.Truncate(unit.Source, 60, "…")))
		}
	}
	return skipped, nil
}

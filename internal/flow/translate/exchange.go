package translate

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/text/language"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/tmx"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/plural"
)

// An importedWording is a translation from a TMX file.
type importedWording struct {
	XML  string `json:"xml"`
	File string `json:"file"`
}

// imported is keyed as the memory is, and is kept apart from it because nobody here has approved it.
const imported store.Table[importedWording] = "translate.imported"

// directions returns each source and target language whose memory serves a region, or any if region is "".
func directions(settings *site.Settings, region string, withVariants bool) (all [][2]string) {
	for _, r := range settings.Regions {
		if region != "" && r.Name != region {
			continue
		}
		sources, targets := []string{settings.Language}, []string{r.Language}
		if parents := settings.Ancestors(r.Name); len(parents) > 0 {
			parent, _ := settings.Region(parents[0])
			sources = append(sources, parent.Language)
		}
		if withVariants {
			targets = append(targets, settings.Variants(r)...)
		}
		for _, source := range sources {
			for _, target := range targets {
				if d := [2]string{language.Make(source).String(), language.Make(target).String()}; d[0] != d[1] {
					all = append(all, d)
				}
			}
		}
	}
	return lists.Distinct(all)
}

// Entries returns the memory that serves a region, or all of it, with the wording that a page would get.
func (s *Service) Entries(region string) (entries []tmx.Entry, err error) {
	if err := s.listOlderSources(); err != nil {
		return nil, err
	}
	current := s.Setup.Current()
	err = s.DB.View(func(tx *store.Tx) error {
		all := current.Memory.Sources()
		for _, xml := range sources.Scan(tx, nil) {
			all = append(all, string(xml))
		}
		all = lists.Distinct(all)
		for _, d := range directions(current.Settings, region, true) {
			p := pair{source: d[0], target: d[1], memoryPrefix: languagesKey(d[0], d[1])}
			for _, source := range all {
				// The memory folder does not say what language its sources are in.
				if answer, ok := s.remember(tx, p, source); ok && (site.SameLanguage(d[0], current.Settings.Language) || answer.By == approvedBefore || isImported(tx, p, source)) {
					entries = append(entries, tmx.Entry{SourceLanguage: d[0], Language: d[1], Source: source, Target: answer.XML, Origin: answer.By})
				}
			}
		}
		return nil
	})
	return entries, err
}

func isImported(tx *store.Tx, p pair, source string) bool {
	_, ok := imported.Get(tx, p.memoryKey(source))
	return ok
}

// How well a file's language stands for one of the site's.
const (
	unfit       = iota
	readsAlike  // en-GB for en
	sameCountry // fr-FR for fr, and zh-Hans for zh-CN
	sameTag
)

func fitness(theirs, ours string) int {
	a, _ := language.Make(theirs).Region()
	b, _ := language.Make(ours).Region()
	switch {
	case site.SameLanguage(theirs, ours):
		return sameTag
	case !site.ReadAlike(theirs, ours):
		return unfit
	case a == b:
		return sameCountry
	}
	return readsAlike
}

// maxNotes bounds the lines that name skipped units.
const maxNotes = 20

// An importer gathers a file's translations into the site's languages.
type importer struct {
	name       string
	directions [][2]string
	least      int // the fitness that a translation's language needs

	fitness map[[2]string]int
	entries []tmx.Entry
	unused  map[string]int // by the file's language
	result  desk.MemoryImport
}

// best returns the variant that stands best for a language, or -1.
func (im *importer) best(u tmx.Unit, ours string, least, except int) int {
	found := -1
	for i, v := range u.Variants {
		key := [2]string{v.Language, ours}
		fit, known := im.fitness[key]
		if !known {
			fit = fitness(v.Language, ours)
			im.fitness[key] = fit
		}
		if fit >= least && i != except {
			found, least = i, fit+1
		}
	}
	return found
}

func (im *importer) note(format string, args ...any) {
	if len(im.result.Notes) < maxNotes {
		im.result.Notes = append(im.result.Notes, fmt.Sprintf(format, args...))
	}
}

func (im *importer) add(u tmx.Unit) {
	used := map[int]bool{}
	for _, d := range im.directions {
		from := im.best(u, d[0], readsAlike, -1)
		to := im.best(u, d[1], im.least, from)
		if from < 0 {
			continue
		}
		if used[from] = true; to < 0 {
			continue
		}
		used[to] = true
		source, target, err := tmx.Pair(u.Variants[from], u.Variants[to])
		if err != nil {
			im.result.Skipped++
			im.note("%s:%d: skipped the unit for %s: %v", im.name, u.Line, d[1], err)
			continue
		}
		im.entries = append(im.entries, tmx.Entry{SourceLanguage: d[0], Language: d[1], Source: source, Target: target})
	}
	if len(used) == 0 {
		im.result.Skipped++
		im.note("%s:%d: skipped the unit: it has no text in the master's language", im.name, u.Line)
		return
	}
	for i, v := range u.Variants {
		if !used[i] {
			im.unused[v.Language]++
		}
	}
}

// Import adds a TMX file to the memory, for a region or for all. A file with a fault adds nothing.
func (s *Service) Import(name string, r io.Reader, region string) (desk.MemoryImport, error) {
	im := importer{
		name: name, directions: directions(s.Setup.Settings(), region, region == ""), least: sameCountry,
		fitness: map[[2]string]int{}, unused: map[string]int{}, result: desk.MemoryImport{Notes: []string{}},
	}
	remedy := "no region has that language; if one can use it, name that region"
	if region != "" {
		im.least, remedy = readsAlike, "it is not the language of "+region
	}
	if err := tmx.Read(name, r, im.add); err != nil {
		return desk.MemoryImport{}, err
	}
	for _, tag := range slices.Sorted(maps.Keys(im.unused)) {
		im.result.Skipped += im.unused[tag]
		im.note("%s: skipped %s into %.40s: %s", name, plural.Count(im.unused[tag], "translation"), tag, remedy)
	}
	for some := range slices.Chunk(im.entries, 2000) {
		counts := im.result
		err := s.DB.Update(func(tx *store.Tx) error {
			im.result = counts
			for _, e := range some {
				s.storeImported(tx, e, filepath.Base(name), &im.result)
			}
			return nil
		})
		if err != nil {
			return desk.MemoryImport{}, err
		}
	}
	return im.result, nil
}

func (s *Service) storeImported(tx *store.Tx, e tmx.Entry, file string, counts *desk.MemoryImport) {
	p := pair{source: e.SourceLanguage, target: e.Language, memoryPrefix: languagesKey(e.SourceLanguage, e.Language)}
	if before, _ := s.remember(tx, p, e.Source); before.XML == e.Target {
		counts.Unchanged++
		return
	}
	imported.Put(tx, p.memoryKey(e.Source), importedWording{e.Target, file})
	listSource(tx, e.Source)
	if now, _ := s.remember(tx, p, e.Source); now.XML == e.Target {
		counts.Added++
	} else {
		counts.Outranked++
	}
}

package weeks

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Regions that follow another whenever the site has it.
var (
	belgium     = region{"be", "fr-BE", "be1"}
	luxembourg  = region{"lu", "fr-LU", "be1"}
	swissGerman = region{"ch/de", "de-CH", "be1"}
)

// addFollowers gives some sites regions that follow others, and a picture only where all regions share it.
func (w *week) addFollowers() {
	s := w.shape
	s.parents, s.excluded = map[region]region{}, map[region]string{}
	if !w.chance(40) {
		return
	}
	followers := []region{belgium, luxembourg}
	if s.layout != suffix && w.chance(50) {
		followers = []region{swissGerman}
	}
	parent := s.regions[0]
	s.regions, s.sharesPictures = append(slices.Clone(s.regions[:2]), followers...), true
	for _, r := range followers {
		s.parents[r], parent = parent, r
	}
	w.site.Write("signoff.yaml", s.settings())
}

// parentOf returns the region that a region follows, and whether there is one.
func (s *shape) parentOf(r region) (region, bool) {
	parent, follows := s.parents[r]
	return parent, follows && s.has(parent)
}

// ties returns what the settings say of a region's parent and scope.
func (s *shape) ties(r region) (settings string) {
	if parent, follows := s.parentOf(r); follows {
		settings += ", from: " + parent.name
	}
	if page := s.excluded[r]; page != "" {
		settings += ", exclude: " + page
	}
	return settings
}

// changeParent makes a region follow an earlier one, or the master.
func (w *week) changeParent() {
	s := w.shape
	if !s.sharesPictures || len(s.regions) < 2 {
		return
	}
	i := 1 + w.random.IntN(len(s.regions)-1)
	r := s.regions[i]
	s.parents[r] = s.regions[w.random.IntN(i)]
	for above, follows := s.parents[r]; follows; above, follows = s.parents[above] {
		if above == r {
			delete(s.parents, r)
		}
	}
	if w.chance(35) {
		delete(s.parents, r)
	}
	w.saveTies()
}

func (w *week) changeScope() {
	w.shape.excluded[w.someRegion()] = pick(w.random, append([]string{""}, pageNames...))
	w.saveTies()
}

var localNote = regexp.MustCompile(`Local note \d+\.`)

// saveTies saves the settings, and notes any edit that a region's page then loses.
func (w *week) saveTies() {
	before := map[string]string{}
	for file := range w.books.copies {
		before[file] = w.site.Read(file)
	}
	w.logf("%s", w.shape.settings())
	w.saveRegions(w.shape.regions)
	for _, file := range slices.Sorted(maps.Keys(before)) {
		for _, note := range localNote.FindAllString(before[file], -1) {
			if w.books.typedIn[note] == file && !strings.Contains(w.site.Read(file), note) {
				w.books.lostEdit = file + ": " + note
			}
		}
	}
}

// serialNumber ends each sentence that the team writes, and no translation changes it.
var serialNumber = regexp.MustCompile(`\b\d+\.`)

// A sighting is a sentence that has been in one of a region's pages.
type sighting struct {
	region region
	serial string
}

// noteTyping records what a person writes into a file.
func (b *books) noteTyping(file, text string) {
	for _, note := range localNote.FindAllString(text, -1) {
		if b.typedIn[note] == "" {
			b.typedIn[note] = file
		}
	}
	for _, r := range []region{france, germany, brazil, brazilRenamed, mexico, belgium, luxembourg, swissGerman} {
		if slices.ContainsFunc(pageNames, func(page string) bool { return b.shape.copyPath(page, r) == file }) {
			for _, serial := range serialNumber.FindAllString(text, -1) {
				b.sightings[sighting{r, serial}] = true
			}
		}
	}
}

// noteApprovedSentences records what each region has approved or adopted. A later withdrawal does not undo that it once had.
func (b *books) noteApprovedSentences() {
	for _, v := range slices.AppendSeq(slices.Collect(maps.Keys(b.approvals)), maps.Keys(b.adopted)) {
		for _, serial := range serialNumber.FindAllString(b.texts[v.revision], -1) {
			b.onceApproved[sighting{b.copies[v.file].region, serial}] = true
		}
	}
}

// checkFollowers returns a breach if a sentence has reached a following region that its parent never approved.
func (b *books) checkFollowers() *breach {
	if b.lostEdit != "" {
		return &breach{rule: editLost, detail: b.lostEdit}
	}
	b.noteApprovedSentences()
	for _, r := range b.shape.regions {
		parent, follows := b.shape.parentOf(r)
		for _, page := range pageNames {
			file := b.shape.copyPath(page, r)
			for _, serial := range serialNumber.FindAllString(b.read(file), -1) {
				// A variant such as de-CH is also translated from the memory of its language.
				inMemory := slices.ContainsFunc(b.shape.regions, func(other region) bool {
					return strings.HasPrefix(r.language, other.language+"-") && !strings.HasPrefix(parent.language, other.language) && b.onceApproved[sighting{other, serial}]
				})
				if follows && !inMemory && !b.sightings[sighting{r, serial}] && !b.onceApproved[sighting{parent, serial}] {
					return &breach{rule: notFromParent, detail: file + " has " + serial + "\n" + b.read(file)}
				}
				b.sightings[sighting{r, serial}] = true
			}
		}
	}
	return nil
}

package weeks

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// sharedSentence is known in any language by its number.
const sharedSentence = "Returns are free for 36500 days."

var (
	sharedLine = regexp.MustCompile(`(?m)^.* 36500 .*$`)
	// sharedAsReplaced also fits it after a replacement of its number, which a fix makes again.
	sharedAsReplaced = regexp.MustCompile(`(?m)^.* (36500|mot\d+x) .*$`)
	ownWording       = regexp.MustCompile(`Retour gratuit 36500 jours, avis \d+\.`)
)

// workingCopies returns the text of each copy in the working tree.
func (w *week) workingCopies() map[string]string {
	texts := map[string]string{}
	for _, r := range w.shape.regions {
		for _, page := range pageNames {
			texts[w.shape.copyPath(page, r)] = w.site.Read(w.shape.copyPath(page, r))
		}
	}
	return texts
}

func (w *week) isCopyOf(r region, file string) bool {
	return slices.ContainsFunc(pageNames, func(page string) bool { return w.shape.copyPath(page, r) == file })
}

func (w *week) isFollower(file string) bool {
	return slices.ContainsFunc(w.shape.regions, func(r region) bool { return w.shape.parents[r] != region{} && w.isCopyOf(r, file) })
}

// correctSentence gives every master one sentence, and has somebody correct and approve it on one copy. The
// oracle sees to it that no other copy goes live by that, and this that only machine wording of that region changes.
func (w *week) correctSentence() {
	for _, page := range pageNames {
		file := w.shape.masterPath(page)
		text := w.site.Read(file)
		if text == "" {
			text = w.newMasterText()
		}
		if !strings.Contains(text, sharedSentence) {
			w.write(file, text+"\n"+sharedSentence+"\n")
		}
	}
	w.sync()
	r := w.someRegion()
	origin := w.shape.copyPath(w.somePage(), r)
	if !sharedLine.MatchString(w.site.Read(origin)) {
		return
	}
	w.write(origin, sharedLine.ReplaceAllString(w.site.Read(origin), fmt.Sprintf("Retour gratuit 36500 jours, avis %d.", w.next())))
	w.sync()
	before := w.workingCopies()
	w.books.noteOwnWording(origin, before[origin])
	w.decide(r.approver, true, "approve", origin, "--force")
	if w.chance(40) {
		w.run(pick(w.random, []string{r.approver, w.somebody()}), "spread", origin, "--yes")
	}
	for file, now := range w.workingCopies() {
		was := before[file]
		if !w.isCopyOf(r, file) && w.isFollower(file) { // it takes what its parent approves
			continue
		}
		mayChange := w.isCopyOf(r, file) && !w.books.hasOwnWording(file, was)
		if now != was && (!mayChange || !isMadeOf(now, was+before[origin])) {
			w.must(fmt.Errorf("a fix changed %s from\n%s\nto\n%s", file, was, now))
		}
	}
	w.books.noteWorkingTree()
}

// isMadeOf reports whether each sentence of a text, but for the shared one, is in another. An approval
// spreads all of a page's corrections, and a pasted copy brings more than one.
func isMadeOf(text, other string) bool {
	sentences := strings.FieldsFunc(sharedAsReplaced.ReplaceAllString(text, ""), func(r rune) bool { return r == '.' || r == '\n' })
	return !slices.ContainsFunc(sentences, func(s string) bool { return !strings.Contains(other, s) })
}

// A wordingIn is a sentence that a person typed in a file.
type wordingIn struct{ file, sentence string }

func (b *books) noteOwnWording(file, text string) {
	b.typed = append(b.typed, wordingIn{file, ownWording.FindString(text)})
}

// hasOwnWording reports whether a file has the sentence that was last typed in it.
func (b *books) hasOwnWording(file, text string) bool {
	for _, typed := range slices.Backward(b.typed) {
		if typed.file == file {
			return strings.Contains(text, typed.sentence)
		}
	}
	return false
}

// replaceWords has somebody replace a word across a region. Nothing else may change, in that region or another.
func (w *week) replaceWords() {
	w.sync()
	r, old := w.someRegion(), pick(w.random, []string{"36500", "note", "png", "autumn", fmt.Sprint(1 + w.random.IntN(w.serial+1))})
	replacement, before := fmt.Sprintf("mot%dx", w.next()), w.workingCopies()
	w.run(pick(w.random, []string{r.approver, r.approver, admin, w.somebody()}), "replace", old, replacement, "--region", r.name, "--yes")
	for file, now := range w.workingCopies() {
		was := before[file]
		isWord := old != "png" && old != "autumn" // which are in addresses and properties
		if now != was && (!isWord || !w.isCopyOf(r, file) || strings.ReplaceAll(strings.ToLower(now), replacement, old) != strings.ToLower(was)) {
			w.must(fmt.Errorf("replacing %s changed %s from\n%s\nto\n%s", old, file, was, now))
		}
	}
	w.books.noteWorkingTree()
}

package weeks

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

const notShown rule = "a page was approved with a group, and its difference from its last approval is not the one that was shown"

// addSentenceEverywhere adds one sentence to every master, and now and then something more to one page.
func (w *week) addSentenceEverywhere() {
	for round := 0; round < 2 && len(w.items()) > 0 && w.chance(90); round++ {
		w.approveEverything()
	}
	sentence := fmt.Sprintf(" Notice %d holds here.\n", w.next())
	for _, page := range pageNames {
		if text := w.site.Read(w.shape.masterPath(page)); text != "" {
			w.write(w.shape.masterPath(page), strings.TrimSuffix(text, "\n")+sentence)
		}
	}
	w.sync()
	w.perhapsInterfere()
	if w.chance(70) {
		w.approveGroup()
	}
}

// rewordEverywhere has a fix or a replacement reach approved pages, and somebody approve the result.
func (w *week) rewordEverywhere() {
	w.correctSentence()
	if w.chance(60) {
		w.approveEverything()
		w.replaceWords()
	}
	w.approveGroup()
}

// perhapsInterfere does what may take a page out of its group.
func (w *week) perhapsInterfere() {
	if w.chance(35) {
		pick(w.random, []func(){w.saveMaster, w.editCopy, w.changePicture, w.changeDate, w.rollBack, w.unpublishList, w.withdraw})()
	}
}

// approveGroup has somebody read one item, and approve all that have its change.
func (w *week) approveGroup() {
	shared := slices.DeleteFunc(slices.Clone(w.items()), func(it item) bool {
		return !slices.ContainsFunc(w.items(), func(other item) bool { return other.ID != it.ID && other.Change == it.Change })
	})
	if len(shared) == 0 {
		w.approve()
		return
	}
	read := pick(w.random, shared)
	person := w.someoneFor(read)
	w.logf("$ signoff show %s --as %s", read.ID, person)
	w.execute("show", read.ID, "--as", person)
	w.perhapsInterfere()

	w.books.noteWorkingTree()
	items, differences := w.items(), map[string][]string{}
	for _, it := range items {
		differences[it.ID] = w.books.differences(it)
	}
	for _, o := range w.decide(person, true, "approve", "--same", read.ID, "--force") {
		if o.Refusal != "" || o.ID == read.ID {
			continue
		}
		w.books.approvedUnread++
		if !slices.ContainsFunc(differences[o.ID], func(d string) bool { return slices.Contains(differences[read.ID], d) }) {
			w.books.noticed = &breach{rule: notShown, detail: fmt.Sprintf("item %s differs by %q, and item %s by %q", read.ID, differences[read.ID], o.ID, differences[o.ID])}
		}
	}
}

// differences returns the words and pictures that an item's page has gained and lost since the version
// that is live, and since each that was approved and has yet to go live.
func (b *books) differences(it item) (all []string) {
	now := b.workingVersion(it.file(), b.texts[it.Revision])
	var earlier []version
	for _, folder := range b.shape.agentFolders(b.copies[it.file()].region) {
		if text := b.read(folder + "/" + it.file()); text != "" {
			b.texts[revisionOf(text)] = text
			earlier = append(earlier, newVersion(it.file(), text, func(picture string) string { return b.read(folder + "/" + picture) }))
		}
	}
	for _, v := range slices.AppendSeq(slices.Collect(maps.Keys(b.approvals)), maps.Keys(b.adopted)) {
		if v.file == it.file() && v != now && (!b.everLive[v] || b.withdrawn[v]) { // one that was withdrawn may be approved again
			earlier = append(earlier, v)
		}
	}
	for _, was := range earlier {
		all = append(all, b.compare(was, now))
	}
	return all
}

func (b *books) compare(was, now version) string {
	gained := map[string]int{}
	for sign, v := range map[int]version{-1: was, 1: now} {
		text := strings.FieldsFunc(strings.ToLower(b.texts[v.revision]), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
		for _, word := range append(text, strings.Fields(v.pictures)...) {
			gained[word] += sign
		}
	}
	var words []string
	for word, n := range gained {
		if n != 0 {
			words = append(words, fmt.Sprintf("%+d %s", max(-1, min(n, 1)), word))
		}
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

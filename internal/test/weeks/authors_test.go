package weeks

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

const (
	campaign = "autumn"
	pastDate = "2001-02-03 09:00"
)

var futureDates = []string{"2090-02-03 09:00", "2095-06-07 09:00"}

var pictureLines = []string{"", "![Hero](/hero.png)\n\n", "![Hero](/hero.png)\n\n", "![Side](side.png)\n\n", "![Hero](/hero.png)\n\n![Side](side.png)\n\n"}

// somePage returns a page's name, most often that of a page which has a master.
func (w *week) somePage() string {
	written := slices.DeleteFunc(slices.Clone(pageNames), func(page string) bool { return w.site.Read(w.shape.masterPath(page)) == "" })
	if len(written) == 0 || w.chance(12) {
		return pick(w.random, pageNames)
	}
	return pick(w.random, written)
}

func (w *week) someRegion() region { return pick(w.random, w.shape.regions) }

func (w *week) someMaster() string { return w.shape.masterPath(w.somePage()) }

// someCopy returns a copy's path, now and then a region's own file or in a region that the site may have removed.
func (w *week) someCopy() string {
	if w.chance(8) {
		return w.shape.ownPath(pick(w.random, ownFiles), w.someRegion())
	}
	if w.chance(8) {
		return w.shape.copyPath(w.somePage(), pick(w.random, []region{france, brazil}))
	}
	return w.shape.copyPath(w.somePage(), w.someRegion())
}

func (w *week) newMasterText() string {
	text := fmt.Sprintf("---\ntitle: Offer %d\nlang: en\nauthor: %s\n---\n\n%sGood boots, batch %[1]d.\n", w.next(), author, pick(w.random, pictureLines))
	if w.shape.sharesPictures {
		text = strings.Replace(text, "![Side](side.png)\n\n", "", 1)
	}
	if w.chance(70) {
		text = withProperty(text, "campaignId", campaign)
	}
	return text
}

// changeMaster saves a change to some master, or a new master if that one is missing.
func (w *week) changeMaster(change func(text string) string) {
	file := w.someMaster()
	text := w.site.Read(file)
	if text == "" {
		text = w.newMasterText()
	}
	w.write(file, change(text))
	w.sync()
}

func (w *week) saveMaster() {
	w.changeMaster(func(text string) string { return text + fmt.Sprintf("\nNews %d.\n", w.next()) })
}

func (w *week) toggleDraft() {
	w.changeMaster(func(text string) string {
		if property(text, "draft") != "" {
			return withProperty(text, "draft", "")
		}
		return withProperty(text, "draft", "true")
	})
}

func (w *week) changeDate() {
	date := pick(w.random, append([]string{"", pastDate}, futureDates...))
	w.changeMaster(func(text string) string { return withProperty(text, "publishAt", date) })
}

func (w *week) moveMaster() {
	from, to := w.somePage(), pick(w.random, pageNames)
	w.move(w.shape.masterPath(from), w.shape.masterPath(to))
	w.sync()
}

func (w *week) deleteMaster() {
	w.remove(w.someMaster())
	w.sync()
}

func (w *week) editCopy() {
	file := w.someCopy()
	if text := w.site.Read(file); text != "" {
		w.write(file, text+fmt.Sprintf("\nLocal note %d.\n", w.next()))
		w.sync()
	}
}

func (w *week) deleteCopy() {
	w.remove(w.someCopy())
	w.sync()
}

// pasteCopy puts one region's copy, with its language, over another's.
func (w *week) pasteCopy() {
	page, order := w.somePage(), w.random.Perm(len(w.shape.regions))
	from, to := w.shape.regions[order[0]], w.shape.regions[order[len(order)-1]]
	if text := w.site.Read(w.shape.copyPath(page, from)); text != "" {
		w.write(w.shape.copyPath(page, to), text)
		w.sync()
	}
}

func besidePage(file string) string { return path.Join(path.Dir(file), "side.png") }

func (w *week) writePicture(file string) { w.write(file, fmt.Sprintf("picture %d", w.next())) }

func (w *week) changePicture() {
	besideCopy := besidePage(w.shape.copyPath(w.somePage(), w.someRegion()))
	file := pick(w.random, []string{"static/hero.png", "static/hero.png", besidePage(w.someMaster()), besideCopy})
	if w.site.Read(file) != "" && w.chance(25) {
		w.remove(file)
	} else {
		w.writePicture(file)
	}
	w.sync()
}

func (w *week) changeOwnFile() {
	file := w.shape.ownPath(pick(w.random, ownFiles), w.someRegion())
	if w.site.Read(file) != "" && w.chance(25) {
		w.remove(file)
	} else {
		w.write(file, fmt.Sprintf("%d\n", w.next()))
	}
	w.sync()
}

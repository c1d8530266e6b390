package weeks

import (
	"path/filepath"
	"slices"
	"strings"
)

// futureRegionPage is a master that the nested layout puts in the folder of a region that may be added.
const futureRegionPage = "mx/sale"

// setUp writes a site, and adopts it if it has translations already.
func (w *week) setUp() {
	if w.shape.legalStep {
		w.write("workflows/models/"+requiredModel+".yaml", modelWithLegalStep)
	}
	if w.shape.narrowLauncher {
		launchers, err := filepath.Glob(w.site.Path("workflows/launchers/*"))
		w.must(err)
		for _, launcher := range launchers {
			file := "workflows/launchers/" + filepath.Base(launcher)
			if text := w.site.Read(file); strings.Contains(text, "workflow: "+requiredModel) {
				w.write(file, text+"exclude: [\"/**/"+uncoveredPage+"*\"]\n")
			}
		}
	}
	for _, picture := range []string{"static/hero.png", besidePage(w.shape.masterPath("sale"))} {
		if w.chance(75) {
			w.writePicture(picture)
		}
	}
	if w.shape.layout == nested && w.chance(30) {
		w.write(w.shape.masterPath(futureRegionPage), "---\ntitle: Mexico\n---\n\nOur shops in Mexico.\n")
	}
	translated := w.chance(50)
	for _, page := range []string{"sale", uncoveredPage} {
		text := w.newMasterText()
		if !translated && w.chance(20) {
			text = withProperty(text, "publishAt", futureDates[0])
		}
		w.write(w.shape.masterPath(page), text)
		for _, r := range w.shape.regions {
			if translated {
				w.write(w.shape.copyPath(page, r), withProperty(strings.Replace(text, "Good boots", "Botas "+r.name, 1), "lang", r.language))
			}
		}
	}
	if translated {
		w.write(w.shape.ownPath(pick(w.random, ownFiles), w.someRegion()), "0\n")
		w.books.noteFirstAdoption()
		w.adopt()
	}
	w.openStore()
	w.sync()
}

func (w *week) adopt() { w.run(admin, "adopt") }

func (w *week) abort() {
	if it, found := w.someItem(); found {
		w.run(admin, "abort", it.Instance)
	}
}

// putLive runs a command by which an admin puts a file live now, whatever its date.
func (w *week) putLive(file string, args ...string) {
	if w.run(admin, append(args, file)...).Code == 0 {
		w.books.noteOverruledDate(file)
	}
}

func (w *week) rollBack() { w.putLive(w.someCopy(), "rollback") }

func (w *week) publishList() {
	if w.chance(25) {
		w.run(admin, "publish", "--yes", pick(w.random, []string{w.someMaster(), "static/hero.png", besidePage(w.someCopy())}))
		return
	}
	w.putLive(w.someCopy(), "publish", "--yes")
}

func (w *week) unpublishList() {
	w.run(admin, "unpublish", "--yes", pick(w.random, []string{w.someCopy(), w.someCopy(), w.someMaster()}))
}

// someAppointment returns a file that is to go live, or any copy if there is none.
func (w *week) someAppointment() string {
	var files []string
	for _, row := range rows[struct{ Page string }](w, w.execute("scheduled", "--json")) {
		files = append(files, strings.TrimPrefix(row.Page, "/"))
	}
	if len(files) == 0 {
		return w.someCopy()
	}
	slices.Sort(files)
	return pick(w.random, files)
}

func (w *week) moveAppointment() {
	if w.chance(20) {
		w.run(admin, "scheduled", "move", w.someAppointment(), "--to", futureDates[1])
		return
	}
	w.putLive(w.someAppointment(), "scheduled", "move", "--to", "now")
}

func (w *week) cancelAppointment() { w.run(admin, "scheduled", "cancel", w.someAppointment()) }

func (w *week) releaseCampaign() { w.run(admin, "release", campaign) }

func (w *week) repair() { w.run(admin, "verify", "--repair") }

func (w *week) rollOut() { w.run(admin, "rollout") }

func (w *week) saveRegions(regions []region) {
	w.shape.regions = regions
	w.logf("the regions in signoff.yaml are now %v", regions)
	w.site.Write("signoff.yaml", w.shape.settings())
	w.sync()
}

func (w *week) regionsWithout(r region) []region {
	return slices.DeleteFunc(slices.Clone(w.shape.regions), func(other region) bool { return other == r })
}

func (w *week) addRegion() {
	r := pick(w.random, []region{france, germany, brazil, mexico})
	if w.shape.has(r) || r == brazil && w.shape.has(brazilRenamed) {
		return
	}
	w.books.noteLiveMaster(w.shape.copyPath("sale", r))
	w.saveRegions(append(slices.Clone(w.shape.regions), r))
	if w.chance(60) {
		w.rollOut()
	}
}

func (w *week) removeRegion() {
	if len(w.shape.regions) > 1 {
		w.saveRegions(w.regionsWithout(w.someRegion()))
	}
}

// renameRegion gives Brazil its other name, with or without moving its files.
func (w *week) renameRegion() {
	from, to := brazil, brazilRenamed
	if w.shape.has(to) {
		from, to = to, from
	}
	if !w.shape.has(from) {
		return
	}
	if w.chance(60) {
		for _, page := range pageNames {
			w.move(w.shape.copyPath(page, from), w.shape.copyPath(page, to))
		}
	}
	w.saveRegions(append(w.regionsWithout(from), to))
}

package weeks

import "strings"

const storeFile = ".signoff/state.db"

// A backup is a copy of the store, kept away from the site.
type backup struct {
	bytes  string
	memory storeMemory
}

// backUp uses "signoff backup", or copies the file while signoff is stopped.
func (w *week) backUp() {
	if w.chance(50) {
		w.closeStore()
		w.logf("copy %s", storeFile)
		if bytes := w.site.Read(storeFile); bytes != "" {
			w.backup = &backup{bytes, w.books.remember()}
		}
		return
	}
	const file = "state-backup.db"
	if w.run(admin, "backup", w.site.Path(file)).Code == 0 {
		w.backup = &backup{w.site.Read(file), w.books.remember()}
		w.remove(file)
	}
}

// restore puts the last backup in the store's place, or makes the first.
func (w *week) restore() {
	if w.backup == nil {
		w.backUp()
		return
	}
	w.closeStore()
	w.logf("put the last backup at %s", storeFile)
	w.site.Write(storeFile, w.backup.bytes)
	w.books.goBackTo(w.backup.memory)
	w.startAgain()
	if w.chance(40) {
		w.repair()
	}
}

func (w *week) loseStore() {
	w.closeStore()
	w.remove(".signoff")
	if w.chance(50) {
		w.remove("published")
	}
	w.books.goBackTo(storeMemory{})
	w.startAgain()
}

// startAgain syncs, and adopts if the refusal says to.
func (w *week) startAgain() {
	if r := w.sync(); r.Code != 0 && strings.Contains(r.Err, "adopt") {
		w.adopt()
		w.sync()
	}
}

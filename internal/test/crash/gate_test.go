package crash

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// A stage says whether an agent may be among the files of a batch.
type stage bool

const (
	halfWay stage = true
	settled stage = false
)

func isCopy(name string) bool {
	return strings.HasPrefix(name, "/content/") && !strings.HasPrefix(name, "/content/en/")
}

// onlyApprovedIsLive checks each page that an agent has, and the shared files that it shows.
func (w *world) onlyApprovedIsLive(live fs.FS, at stage) error {
	for _, page := range files(live) {
		// A file that is being put in place holds approved bytes too, if not yet all of them.
		if !isCopy(page) || disk.IsAside(page) {
			continue
		}
		v := version{page, hash(read(live, page))}
		switch {
		case !w.allowed[v]:
			return fmt.Errorf("guarantees 1 and 2: nobody saw and approved what is live at %s:\n%s", page, read(live, page))
		case w.added[v] && !w.cleared[v]:
			return fmt.Errorf("guarantee 1: %s is live without its added review", page)
		}
		for _, name := range shared[path.Base(page)] {
			file := version{name, hash(read(live, name))}
			if !w.showing[showing{v, file}] && (at == settled || !w.wasApprovedWith(page, file)) {
				return fmt.Errorf("guarantee 1: %s is live with %s at %.8s, which it was not approved with", page, name, file.revision)
			}
		}
	}
	return nil
}

// wasApprovedWith reports whether any revision of a page was. A page and its files cannot be replaced in one step.
func (w *world) wasApprovedWith(page string, file version) bool {
	for s := range w.showing {
		if s.page.page == page && s.file == file {
			return true
		}
	}
	return false
}

// nothingWaitsInVain checks that an approved page is live, unless another that shows the picture is not yet approved with it.
func nothingWaitsInVain(s *sitetest.Site, pages []desk.Page) error {
	isHeld := slices.ContainsFunc(pages, func(p desk.Page) bool {
		return shared[path.Base(p.Page)] != nil && p.LiveRevision != "" && p.Status != desk.Live && p.Status != desk.Scheduled
	})
	for _, p := range pages {
		switch {
		case p.Status == desk.Scheduled && (!isHeld || shared[path.Base(p.Page)] == nil):
			return fmt.Errorf("guarantee 4: %s is approved, and waits for nobody: %s", p.Page, p.Detail)
		case p.Status == desk.InReview && p.Item == "":
			return fmt.Errorf("guarantee 6: %s is in review, and nobody is asked", p.Page)
		case p.Status == desk.Live && s.Read("published"+p.Page) != s.Read(p.Page):
			return fmt.Errorf("guarantee 4: %s is said to be live, and is not", p.Page)
		}
	}
	return nil
}

var number = regexp.MustCompile(`\d{4}`)

// followersHaveOnlyApproved checks that be's copies have nothing but their own edits and what fr has approved.
func (w *world) followersHaveOnlyApproved(s *sitetest.Site) error {
	for _, name := range masters {
		page := "/content/be/" + name
		known := w.parents[name] + strings.Join(w.typed[page], " ")
		for _, n := range number.FindAllString(s.Read(page), -1) {
			if !strings.Contains(known, n) {
				return fmt.Errorf("guarantee 1: %s has %s, which fr has not approved", page, n)
			}
		}
	}
	return nil
}

// attachmentsAreWhole reads the files beside the store itself, since the program would mend a lost one from a copy.
func attachmentsAreWhole(s *sitetest.Site) error {
	db, err := store.Open(s.Path(".signoff/state.db"))
	if err != nil {
		return err
	}
	err = db.View(func(tx *store.Tx) error {
		for key := range store.Bucket("attachments").Scan(tx, nil) {
			if sum := string(key); hash(s.Read(path.Join(".signoff/state.files", sum[:2], sum))) != sum {
				return fmt.Errorf("the store names the file %.8s, and does not have it whole", sum)
			}
		}
		return nil
	})
	return errors.Join(err, db.Close())
}

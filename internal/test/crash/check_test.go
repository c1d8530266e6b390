package crash

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// check looks at what a kill left, and then recovers a copy of it, so that the
// next process still meets the wreck.
func (w *world) check() error {
	if err := cmp.Or(sitetest.CheckStore(w.Dir), w.onlyApprovedIsLive(w.Site), oneInstanceEach(w.Site)); err != nil {
		return err
	}
	s := w.clone()
	defer os.RemoveAll(s.Dir)
	if r := s.Run("sync"); r.Code != 1 || strings.Count(r.Err, "\n") != 1 || !strings.HasPrefix(r.Err, broken[1:]+":") {
		return fmt.Errorf("guarantee 7: sync should fail for the broken page alone, and gave exit %d: %s", r.Code, r.Err)
	}
	return cmp.Or(w.onlyApprovedIsLive(s), itemsAreOfTheFiles(s), oneInstanceEach(s), w.decisionsStand(s), w.editsStand(s), w.diskIsTakenIn(s))
}

func (w *world) clone() *sitetest.Site {
	s := &sitetest.Site{TB: w.TB, Dir: w.TempDir()}
	for _, name := range files(w.Dir) {
		s.Write(name, w.Read(name))
	}
	return s
}

func files(dir string) (names []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			names = append(names, "/"+name)
		}
		return nil
	})
	return names
}

func hash(content string) string { return string(disk.Sum([]byte(content))) }

func (w *world) onlyApprovedIsLive(s *sitetest.Site) error {
	for _, page := range files(s.Path("published")) {
		// A file that is being put in place holds approved bytes too, if not yet all of them.
		if live := s.Read("published" + page); !disk.IsAside(page) && !w.allowed[version{page, hash(live)}] {
			return fmt.Errorf("guarantees 1 and 2: nobody saw and approved what is live at %s:\n%s", page, live)
		}
	}
	return nil
}

func itemsAreOfTheFiles(s *sitetest.Site) error {
	for _, it := range sitetest.JSON[[]desk.Item](s, "inbox", "--all") {
		if it.Revision != hash(s.Read(it.Page)) {
			return fmt.Errorf("guarantee 2: item %s is not of what %s holds", it.ID, it.Page)
		}
	}
	return nil
}

func oneInstanceEach(s *sitetest.Site) error {
	live := map[string]bool{}
	for _, in := range sitetest.JSON[[]desk.Instance](s, "instances") {
		if key := in.Model + in.Page; in.State != "COMPLETED" && in.State != "ABORTED" {
			if live[key] {
				return fmt.Errorf("guarantee 3: %s has two live instances", in.Page)
			}
			live[key] = true
		}
	}
	return nil
}

func (w *world) decisionsStand(s *sitetest.Site) error {
	history := sitetest.JSON[[]desk.Entry](s, "history")
	recorded, approved, rejections := map[promise]bool{}, map[string]string{}, 0
	for _, e := range history {
		recorded[promise{version{e.Page, e.Revision}, e.Event}] = true
		switch e.Event {
		case "approved":
			approved[e.Page] = e.Revision
		case "rejected":
			rejections++
		}
	}
	for _, p := range w.promised {
		if !recorded[p] {
			return fmt.Errorf("guarantee 4: %s was %s, and the history does not have it", p.page, p.event)
		}
	}
	for page, revision := range approved {
		if hash(s.Read("published"+page)) != revision {
			return fmt.Errorf("guarantee 4: the last approval of %s is not live", page)
		}
	}
	notices := slices.DeleteFunc(sitetest.JSON[[]desk.Notice](s, "notices"), func(n desk.Notice) bool { return n.Kind != desk.NoticeRejected })
	if len(notices) != rejections {
		return fmt.Errorf("guarantee 4: %d rejections, and %d notices of them", rejections, len(notices))
	}
	return nil
}

func (w *world) editsStand(s *sitetest.Site) error {
	for page, paragraphs := range w.typed {
		for _, words := range paragraphs {
			if content := s.Read(page); strings.Count(content, words) != 1 {
				return fmt.Errorf("guarantee 5: %s should have %q once:\n%s", page, words, content)
			}
		}
	}
	return nil
}

func (w *world) diskIsTakenIn(s *sitetest.Site) error {
	pages := sitetest.JSON[[]desk.Page](s, "pages")
	if want := 2*masters + 1; len(pages) != want {
		return fmt.Errorf("guarantee 6: %d pages, not %d", len(pages), want)
	}
	for _, p := range pages {
		content := s.Read(p.Page)
		switch {
		case p.Page == broken && p.Status == desk.Failed:
		case !slices.Contains([]desk.Status{desk.InReview, desk.Live, desk.Rejected}, p.Status):
			return fmt.Errorf("guarantee 6: %s is left %s: %s", p.Page, p.Status, p.Detail)
		case !strings.Contains(content, strconv.Itoa(w.stock[path.Base(p.Page)])+" ") || strings.Contains(content, "pairs left") || p.Revision != hash(content):
			return fmt.Errorf("guarantee 6: %s is not a translation of its master as it is:\n%s", p.Page, content)
		}
	}
	for _, name := range files(s.Dir) {
		if disk.IsAside(name) {
			return fmt.Errorf("guarantee 6: %s is left lying about", name)
		}
	}
	if r := s.Run("sync"); !strings.Contains(r.Out, "Nothing has changed") {
		return fmt.Errorf("guarantee 6: a second sync found more to do: %s", r.Out)
	}
	return nil
}

package crash

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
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
	s := w.clone()
	defer os.RemoveAll(filepath.Dir(s.Dir))
	live := os.DirFS(s.Path("published"))
	err := cmp.Or(sitetest.CheckStore(s.Dir), attachmentsAreWhole(s), w.onlyApprovedIsLive(live, halfWay), w.followersHaveOnlyApproved(s), oneInstanceEach(s))
	if err == nil && w.hasGit {
		err = w.onlyApprovedIsLive(agentsBranch(s), settled)
	}
	if err != nil {
		return fmt.Errorf("as the kill left it: %w", err)
	}
	if r := s.Run("sync"); r.Code != 1 || strings.Count(r.Err, "\n") != 1 || !strings.HasPrefix(r.Err, broken[1:]+":") {
		return fmt.Errorf("guarantee 7: sync should fail for the broken page alone, and gave exit %d: %s", r.Code, r.Err)
	}
	pages := slices.DeleteFunc(sitetest.JSON[[]desk.Page](s, "pages"), func(p desk.Page) bool { return p.Page == broken && p.Status == desk.Failed })
	items := sitetest.JSON[[]desk.Item](s, "inbox", "--all")
	return cmp.Or(w.onlyApprovedIsLive(live, settled), w.followersHaveOnlyApproved(s), w.branchIsLive(s), itemsAreOfTheFiles(s, items), oneInstanceEach(s),
		w.decisionsStand(s), nothingWaitsInVain(s, pages), w.commentsStand(s), w.editsStand(s), w.diskIsTakenIn(s, pages))
}

// clone copies the site, and the remote beside it.
func (w *world) clone() *sitetest.Site {
	from, to := filepath.Dir(w.Dir), w.TempDir()
	err := fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, name), 0o755)
		case !entry.Type().IsRegular():
			return nil
		}
		return os.WriteFile(filepath.Join(to, name), []byte(w.Read("../"+name)), 0o644)
	})
	if err != nil {
		w.Fatal(err)
	}
	return &sitetest.Site{TB: w.TB, Dir: filepath.Join(to, filepath.Base(w.Dir))}
}

func files(tree fs.FS) (names []string) {
	_ = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			names = append(names, "/"+name)
		}
		return nil
	})
	return names
}

func hash(content string) string { return string(disk.Sum([]byte(content))) }

// read returns "" for a file that is not there.
func read(tree fs.FS, name string) string {
	data, _ := fs.ReadFile(tree, name[1:])
	return string(data)
}

func itemsAreOfTheFiles(s *sitetest.Site, items []desk.Item) error {
	for _, it := range items {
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
		switch {
		case e.Event == "approved":
			approved[e.Page] = e.Revision
		case e.Event == "rejected" && e.Step == "Regional Review": // an added review gives its initiator an item instead
			rejections++
		}
	}
	for _, p := range w.promised {
		if !recorded[p] {
			return fmt.Errorf("guarantee 4: %s was %s, and the history does not have it", p.page, p.event)
		}
	}
	for page, revision := range approved {
		mayWait := shared[path.Base(page)] != nil || path.Base(page) == audited // see nothingWaitsInVain
		if !mayWait && hash(s.Read("published"+page)) != revision {
			return fmt.Errorf("guarantee 4: the last approval of %s is not live", page)
		}
	}
	notices := slices.DeleteFunc(sitetest.JSON[[]desk.Notice](s, "notices"), func(n desk.Notice) bool { return n.Kind != desk.NoticeRejected })
	if len(notices) != rejections {
		return fmt.Errorf("guarantee 4: %d rejections, and %d notices of them", rejections, len(notices))
	}
	return nil
}

func (w *world) commentsStand(s *sitetest.Site) error {
	count, asked := map[comment]int{}, map[string]bool{}
	for said, acknowledged := range w.comments {
		if !asked[said.page] {
			asked[said.page] = true
			for _, c := range sitetest.JSON[[]desk.Comment](s, "comments", said.page) {
				count[comment{said.page, c.Text}]++
			}
		}
		if count[said] > 1 || acknowledged && count[said] == 0 {
			return fmt.Errorf("guarantee 4: %s has the comment %q %d times", said.page, said.text, count[said])
		}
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

func (w *world) diskIsTakenIn(s *sitetest.Site, pages []desk.Page) error {
	if want := len(regions) * len(masters); len(pages) != want {
		return fmt.Errorf("guarantee 6: %d pages beside the broken one, not %d", len(pages), want)
	}
	status := map[string]desk.Status{}
	for _, p := range pages {
		status[p.Page] = p.Status
	}
	for _, p := range pages {
		content, name := s.Read(p.Page), path.Base(p.Page)
		parent := status["/content/fr/"+name]
		mayLag := p.Region == "be" && parent != desk.Live
		isCurrent := strings.Contains(content, strconv.Itoa(w.stock[name])) && strings.Contains(content, strconv.Itoa(w.voucher))
		switch {
		case mayLag && (p.Status == desk.AwaitsParent || p.Status == desk.Outdated):
		case !slices.Contains([]desk.Status{desk.InReview, desk.Scheduled, desk.Live, desk.Rejected}, p.Status):
			return fmt.Errorf("guarantee 6: %s is left %s: %s", p.Page, p.Status, p.Detail)
		case !isCurrent && !mayLag || strings.Contains(content, "pairs left") || p.Revision != hash(content):
			return fmt.Errorf("guarantee 6: %s is not a translation of its master as it is:\n%s", p.Page, content)
		}
	}
	for _, name := range files(os.DirFS(s.Dir)) {
		if disk.IsAside(name) {
			return fmt.Errorf("guarantee 6: %s is left lying about", name)
		}
	}
	if r := s.Run("sync"); !strings.Contains(r.Out, "Nothing has changed") {
		return fmt.Errorf("guarantee 6: a second sync found more to do: %s", r.Out)
	}
	return nil
}

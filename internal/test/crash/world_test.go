package crash

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

const settings = `language: en
generator: hugo
layout: {master: "content/en/{page}.{ext}", region: "content/{region}/{page}.{ext}"}
regions:
  fr: {approvers: fr1}
  de: {approvers: de1}
  be: {approvers: be1, language: fr-BE, from: fr}
groups: {admins: [ops], legal: [lex]}
translator: pseudo
translators: {pseudo: {type: pseudo}}
agents:
  live: {type: directory, path: published}
`

const (
	broken  = "/content/de/broken.md"
	picture = "/static/hero.png"
	snippet = "/snippets/terms.txt"
	// The copies of this master get added reviews.
	audited = "audited.md"
)

var (
	regions = []string{"fr", "de", "be"}
	masters = []string{"shows.md", "includes.md", audited, "plain.md"}
	// shared has the files that the copies of each master take live.
	shared  = map[string][]string{"shows.md": {picture}, "includes.md": {picture, snippet}}
	mention = map[string]string{picture: "\n![](/hero.png)\n", snippet: "\n{{< readfile file=\"snippets/terms.txt\" >}}\n"}
)

// A world is a site, and all that its people did and were told.
type world struct {
	*sitetest.Site
	rand    *rand.Rand
	program string // in place of the test's own binary
	hasGit  bool
	story   []string
	kills   int
	serial  int
	pace    map[string]time.Duration // how long each command takes, left alone

	stock    map[string]int      // the number in each master, which its copies must come to have
	voucher  int                 // the number that all masters have
	typed    map[string][]string // the paragraphs that people added to each copy
	allowed  map[version]bool    // somebody saw it as it was, and set out to approve it for its region
	showing  map[showing]bool    // and these were its shared files then
	parents  map[string]string   // by master, the numbers and notes that somebody set out to approve for fr
	added    map[version]bool    // it got an added review before any approval
	cleared  map[version]bool    // somebody set out to approve it in an added review
	comments map[comment]bool    // whether it was acknowledged
	promised []promise
	stale    map[desk.ItemID]bool
}

// A version is one revision of a page.
type version struct{ page, revision string }

// A showing is a version of a page with a version of a shared file.
type showing struct{ page, file version }

type comment struct{ page, text string }

// A promise is a decision that was acknowledged.
type promise struct {
	version
	event string
}

func newWorld(t *testing.T, seed uint64, hasGit bool) *world {
	w := &world{
		Site: &sitetest.Site{TB: t, Dir: t.TempDir() + "/site"}, rand: rand.New(rand.NewPCG(seed, 0)), hasGit: hasGit, serial: 1000,
		pace: map[string]time.Duration{}, stock: map[string]int{}, typed: map[string][]string{}, allowed: map[version]bool{},
		showing: map[showing]bool{}, parents: map[string]string{}, added: map[version]bool{}, cleared: map[version]bool{},
		comments: map[comment]bool{}, stale: map[desk.ItemID]bool{},
	}
	w.Write("signoff.yaml", settings)
	w.Must("init")
	w.saveShared(picture)
	w.saveShared(snippet)
	if hasGit {
		w.addGitAgent()
	}
	w.Must("sync")
	w.Write(broken, "---\ntitle: [\n---\n")
	w.voucher = w.nextNumber()
	for _, name := range masters {
		w.stock[name] = w.nextNumber()
		w.saveMaster(name)
	}
	return w
}

func (w *world) tell(format string, args ...any) {
	w.story = append(w.story, fmt.Sprintf(format, args...))
}

// nextNumber returns four digits that no text has had.
func (w *world) nextNumber() int {
	w.serial++
	return w.serial
}

func (w *world) saveMaster(name string) {
	text := fmt.Sprintf("---\ntitle: Boots\ncampaignId: autumn\n---\n\nWe have %d pairs left.\n\nCome with voucher %d today.\n", w.stock[name], w.voucher)
	for _, file := range shared[name] {
		text += mention[file]
	}
	w.Write("content/en/"+name, text)
	w.tell("master %s has %d and %d", name, w.stock[name], w.voucher)
}

func (w *world) saveShared(file string) {
	text := fmt.Sprintf("Edition %d.\n", w.nextNumber())
	if file == picture {
		text = strings.Repeat("\x00"+text, 10_000) // which takes a moment to copy
	}
	w.Write(file, text)
	w.tell("%s is now %.8s", file, hash(text))
}

// edit has somebody save a master, a copy or a shared file. The first two put items out of date.
func (w *world) edit(items []desk.Item) {
	name := masters[w.rand.IntN(len(masters))]
	page := path.Join("/content", []string{"en", "en", "fr", "de", "be"}[w.rand.IntN(5)], name)
	outdated := []string{page}
	switch content := w.Read(page); {
	case !w.hasGit && w.rand.IntN(5) == 0: // on a branch, shared files are the authors'
		w.saveShared([]string{picture, picture, snippet}[w.rand.IntN(3)])
		return
	case strings.Contains(page, "/en/"):
		w.stock[name] = w.nextNumber()
		w.saveMaster(name)
		if w.hasGit && w.rand.IntN(3) == 0 {
			w.pushMasters()
		}
		outdated = []string{"/content/fr/" + name, "/content/de/" + name}
	case content == "":
		return
	default:
		words := fmt.Sprintf("Local note number %d.", w.nextNumber())
		w.typed[page] = append(w.typed[page], words)
		w.Write(page, content+"\n"+words+"\n")
		w.tell("%s gets %q", page, words)
	}
	for _, it := range items {
		w.stale[it.ID] = w.stale[it.ID] || slices.Contains(outdated, it.Page)
	}
}

func (w *world) items() []desk.Item { return sitetest.JSON[[]desk.Item](w.Site, "inbox", "--all") }

// survive plays until so many processes have been killed at work, and checks the site after each.
func (w *world) survive(kills int, hits map[string]int) error {
	for w.kills < kills {
		what, killed, err := w.play()
		if err == nil && killed {
			w.kills++
			hits[what]++
			err = w.check()
		}
		if err != nil {
			return err
		}
	}
	return w.approveAll()
}

// play has people edit, and runs one command that may be killed.
func (w *world) play() (what string, killed bool, err error) {
	items := w.items()
	for range w.rand.IntN(3) {
		w.edit(items)
	}
	w.rand.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	unapproved := slices.IndexFunc(items, func(it desk.Item) bool {
		return path.Base(it.Page) == audited && !w.stale[it.ID] && !w.allowed[version{it.Page, it.Revision}]
	})
	some := items[:min(len(items), 1+w.rand.IntN(5))]
	switch n := w.rand.IntN(20); {
	case n < 5 || len(items) == 0:
		killed, _ = w.run("sync")
		return "sync", killed, nil
	case n < 11:
		return "approve", w.decide(some, "approved", "approve", "--force"), nil
	case n < 12:
		return "reject", w.decide(some[:1], "rejected", "reject", "--reason", "no"), nil
	case n < 14 && unapproved >= 0:
		return "added review", w.addReview(items[unapproved]), nil
	case n == 14:
		said := w.newComment(some[0].Page)
		killed, out := w.run("comment", said.page, said.text)
		w.comments[said] = out != ""
		return "comment", killed, nil
	case n < 16:
		killed, err = w.approveGroup()
		return "group", killed, err
	}
	return "serve", w.serve(some), nil
}

func (w *world) newComment(page string) comment {
	said := comment{page, fmt.Sprintf("Question %d?", w.nextNumber())}
	w.comments[said] = false
	return said
}

func (w *world) addReview(it desk.Item) (killed bool) {
	killed, out := w.run("start", "parallel-approval", it.Page, "--set", "reviewers=lex")
	if out != "" {
		w.added[version{it.Page, it.Revision}] = true
	}
	return killed
}

func (w *world) intend(it desk.Item, event string) {
	v, name := version{it.Page, it.Revision}, path.Base(it.Page)
	switch {
	case event != "approved" || w.stale[it.ID]:
	case it.Assignee == "lex":
		w.cleared[v] = true
	default:
		w.allowed[v] = true
		for _, file := range shared[name] {
			w.showing[showing{v, version{file, hash(w.Read(file))}}] = true
		}
		if it.Region == "fr" { // whose file a kill may have left unwritten
			w.parents[name] += fmt.Sprintln(w.stock[name], w.voucher, w.typed[it.Page])
		}
	}
}

func (w *world) decide(items []desk.Item, event string, args ...string) (killed bool) {
	for _, it := range items {
		args = append(args, string(it.ID))
	}
	return w.runDecision(items, event, args...)
}

// runDecision runs a command that decides the items, and notes what it acknowledges.
func (w *world) runDecision(items []desk.Item, event string, args ...string) (killed bool) {
	for _, it := range items {
		w.intend(it, event)
	}
	killed, out := w.run(args...)
	for _, it := range items {
		if strings.Contains(out, event+" "+it.Page) {
			w.promised = append(w.promised, promise{version{it.Page, it.Revision}, event})
		}
	}
	return killed
}

// changeAll makes one change to every master, and has it taken in.
func (w *world) changeAll() {
	w.voucher = w.nextNumber()
	for _, name := range masters {
		w.saveMaster(name)
	}
	w.Run("sync") // which fails for the broken page
}

// approveGroup approves the first item, with all that have its change.
func (w *world) approveGroup() (killed bool, err error) {
	if err := w.approveAll(); err != nil {
		return false, err
	}
	w.changeAll()
	items := w.items()
	first := items[0]
	group := slices.DeleteFunc(items, func(it desk.Item) bool { return it.Change != first.Change })
	if len(group) < len(masters) {
		return false, fmt.Errorf("%d items have the change to every master:\n%s", len(group), w.Must("inbox", "--all"))
	}
	return w.runDecision(group, "approved", "approve", "--same", "--force", string(first.ID)), nil
}

// approveAll has every page approved, with no kill. Whatever earlier kills have left, all must then be live as it is on disk.
func (w *world) approveAll() error {
	w.changeAll() // so that a rejected page is asked about again
	for range 4 { // a parent, its follower, and an added review of each
		args := []string{"approve", "--force"}
		for _, it := range w.items() {
			w.intend(it, "approved")
			args = append(args, string(it.ID))
		}
		if len(args) == 2 {
			break
		}
		r := w.Run(args...)
		w.tell("%s: %s%s", args, r.Out, r.Err)
	}
	names := []string{picture, snippet}
	for _, region := range regions {
		for _, name := range masters {
			names = append(names, path.Join("/content", region, name))
		}
	}
	for _, name := range names {
		if live := w.Read("published" + name); live == "" || live != w.Read(name) {
			return fmt.Errorf("guarantee 4: everything is approved, and %s is not live:\n%s", name, w.Must("pages"))
		}
	}
	return w.onlyApprovedIsLive(os.DirFS(w.Path("published")), settled)
}

package built

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"image"
	"image/png"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

var seed = flag.Uint64("seed", 1, "chooses the order in which pages are approved")

func TestWhatIsLiveBuildsIntoTheRightSite(t *testing.T) {
	for _, b := range builders {
		t.Run(b.name, func(t *testing.T) {
			t.Parallel()
			s := newTrial(t, b)
			s.adopt()
			s.addGerman()
			s.approveOneByOne()
			s.checkGerman()
		})
	}
}

// A trial takes one site through signoff.
type trial struct {
	workshop
	site  *sitetest.Site
	files map[string][]byte // of its archive
	built website           // from the last export
}

func newTrial(t *testing.T, b builder) *trial {
	testenv.Program(t, "git")
	archive, err := txtar.ParseFile(filepath.Join("testdata", b.name+".txtar"))
	must(t, err)
	files := map[string][]byte{}
	for _, f := range archive.Files {
		files[f.Name] = f.Data
		if path.Ext(f.Name) == ".png" {
			files[f.Name] = drawPicture(t, f.Name)
		}
	}
	w := newWorkshop(t, b, files["package.json"])
	s := &trial{workshop: w, site: &sitetest.Site{TB: t, Dir: filepath.Join(w.dir, "site")}, files: files}
	for name, data := range files {
		if !strings.HasPrefix(name, "german/") {
			s.site.Write(name, string(data))
		}
	}
	run(t, s.site.Dir, "git", "init", "--quiet", "--initial-branch", "main")
	s.commit(".")
	return s
}

// drawPicture returns a picture that differs from any with another name.
func drawPicture(t *testing.T, name string) []byte {
	sum := sha256.Sum256([]byte(name))
	var file bytes.Buffer
	must(t, png.Encode(&file, &image.Gray{Pix: sum[:], Stride: 8, Rect: image.Rect(0, 0, 8, 4)}))
	return file.Bytes()
}

func (s *trial) commit(paths ...string) {
	run(s.T, s.site.Dir, "git", append([]string{"add", "--"}, paths...)...)
	run(s.T, s.site.Dir, "git", "-c", "user.name=Maya", "-c", "user.email=maya@example.com", "commit", "--quiet", "--message", "Write")
}

// buildExport builds what is live, in which every link must lead somewhere.
func (s *trial) buildExport(when string) website {
	s.Helper()
	s.Log(when)
	export := filepath.Join(s.dir, "export")
	s.site.Must("export", export)
	built := s.build(export)
	s.report("dead links "+when, built.deadLinks())
	return built
}

func (s *trial) report(what string, faults []string) {
	s.Helper()
	if len(faults) > 0 {
		s.Fatalf("%s:\n%s", what, strings.Join(faults, "\n"))
	}
}

// isStable is false for what a bundler names by the paths of its sources.
func (s *trial) isStable(name string) bool {
	return !s.node || !slices.Contains([]string{".js", ".css", ".map"}, path.Ext(name))
}

// adopt takes the site as init proposes it, naming only the people and the translator.
func (s *trial) adopt() {
	before := s.build(s.site.Dir)
	s.report("dead links in the site as it was written", before.deadLinks())
	s.site.Must("init")
	self, err := os.Executable()
	must(s.T, err)
	settings := regexp.MustCompile(`admins: \[`).ReplaceAllString(s.site.Read("signoff.yaml"), "${0}ops, ")
	settings = regexp.MustCompile(`(?m)^translators?:.*\n(?: .*\n)*`).ReplaceAllString(settings, "")
	s.site.Write("signoff.yaml", settings+fmt.Sprintf("translator: mirror\ntranslators: {mirror: {type: command, command: [%q, %s]}}\n", self, asTranslator))
	s.Log(s.site.Must("adopt"))

	s.built = s.buildExport("after adoption")
	s.report("the export's build lacks", s.built.changesSince(before, s.isStable))
	s.report("the export's build adds", before.changesSince(s.built, s.isStable))
	for name, data := range before.files {
		if !s.node && !bytes.Equal(data, s.built.files[name]) {
			s.Fatalf("%s was\n%s\nand is\n%s", name, data, s.built.files[name])
		}
	}
	s.checkVerifyAgrees()
}

// checkVerifyAgrees fails if signoff finds a dead link in a site that has none.
func (s *trial) checkVerifyAgrees() {
	s.Helper()
	if out := s.site.Must("verify"); strings.Contains(out, "nowhere") {
		s.Fatal(out)
	}
}

func (s *trial) addGerman() {
	var configs []string
	for name, data := range s.files {
		if config, ok := strings.CutPrefix(name, "german/"); ok {
			s.site.Write(config, string(data))
			configs = append(configs, config)
		}
	}
	s.commit(configs...)
	s.site.Replace("signoff.yaml", "\nregions:\n", "\nregions:\n  de: {approvers: greta}\n")
	s.site.Must("rollout", "--region", "de")
	s.built = s.buildExport("before any approval")
}

func isGerman(name string) bool { return strings.HasPrefix(name, "/de/") }

// approveOneByOne approves any page that nothing blocks, until none is left.
func (s *trial) approveOneByOne() {
	order := rand.New(rand.NewPCG(*seed, 0))
	for {
		items := sitetest.JSON[[]desk.Item](s.site, "inbox", "--as", "greta")
		open := slices.DeleteFunc(slices.Clone(items), func(it desk.Item) bool {
			return slices.ContainsFunc(it.Checks, func(c desk.Check) bool { return c.Level == desk.Block })
		})
		if len(items) == 0 {
			return
		} else if len(open) == 0 {
			s.Fatalf("every page that is left is blocked: %+v", items)
		}
		slices.SortFunc(open, func(a, b desk.Item) int { return strings.Compare(a.Page, b.Page) })
		next := open[order.IntN(len(open))]
		for _, c := range next.Checks {
			// Words spelt backwards may fairly trip the checks of wording, and one master repeats a key.
			if !slices.Contains([]string{"language", "length", "unit", "weekday", "qualifier", "negation", "condition"}, c.Check) && !strings.Contains(c.Message, "given twice") {
				s.Errorf("%s:%d: %s: %s", next.Page, c.Line, c.Check, c.Message)
			}
		}
		s.Log(s.site.Must("approve", string(next.ID), "--as", "greta"))
		built := s.buildExport("after approving " + next.Page)
		s.report("changes to other pages", built.changesSince(s.built, func(name string) bool { return s.isStable(name) && !isGerman(name) }))
		for name := range s.built.pages {
			if _, kept := built.pages[name]; !kept {
				s.Fatalf("%s is gone", name)
			}
		}
		s.built = built
	}
}

// english matches a word that the sites have in every phrase of prose.
var english = regexp.MustCompile(`(?i)\b(the|and|our|your)\b`)

// checkGerman holds the finished German site to the French one, which has every page.
func (s *trial) checkGerman() {
	for _, p := range sitetest.JSON[[]desk.Page](s.site, "pages", "--region", "de") {
		if p.Status != desk.Live && !strings.Contains(p.Detail, "2099") {
			s.Errorf("%s is %s: %s", p.Page, p.Status, p.Detail)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.built.pages)) {
		rest, isFrench := strings.CutPrefix(name, "/fr/")
		german, built := s.built.pages["/de/"+rest]
		switch french := s.built.pages[name]; {
		case !isFrench:
		case !built:
			s.Errorf("there is no /de/%s", rest)
		case english.MatchString(german.prose):
			s.Errorf("/de/%s is still in English: %s", rest, german.prose)
		case german.code != french.code || len(german.links) != len(french.links):
			s.Errorf("/de/%s has other code or links than the French page:\n%+v\n%+v", rest, german, french)
		}
	}
	for name, data := range s.built.files {
		if bytes.Contains(data, []byte("Secret plans")) || isGerman(name) && strings.Contains(name, "plans") {
			s.Errorf("%s has the draft", name)
		}
	}
	s.checkVerifyAgrees()
}

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

func aemFile(t *testing.T, path ...string) string {
	t.Helper()
	src, err := os.ReadFile(testenv.Corpus(t, append([]string{"aem"}, path...)...))
	if err != nil {
		t.Fatal(err)
	}
	return string(src)
}

func aemFiles(t *testing.T, pattern string) []string {
	t.Helper()
	files, err := filepath.Glob(testenv.Corpus(t, "aem", pattern))
	if err != nil || len(files) == 0 {
		t.Fatalf("no files match %s: %v", pattern, err)
	}
	return files
}

func TestTheArticlesFilesRunUnchanged(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		model    string
		starters bool
		problem  string
	}{
		"alone":                   {model: "regional-campaign-approval.xml"},
		"under its export's name": {model: "model.xml"},
		"beside the starters":     {model: "model.xml", starters: true},
		"beside its YAML twin":    {model: "regional-campaign-approval.xml", starters: true, problem: "has the same name"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := sitetest.New(t, strings.ReplaceAll(sitetest.Settings, "content/", "content/mysite/"))
			if !c.starters {
				if err := os.RemoveAll(s.Path("workflows")); err != nil {
					t.Fatal(err)
				}
			}
			s.Write("workflows/models/"+c.model, aemFile(t, "reference", "model.xml"))
			s.Write("workflows/launchers/launcher.xml", aemFile(t, "reference", "launcher.xml"))
			s.Write("content/mysite/en/campaigns/week4/sale.md", wfPage)
			if r := s.Run("check"); (r.Code == 0) != (c.problem == "") || !strings.Contains(r.Err, c.problem) || strings.Count(r.Err, "\n") > 1 {
				t.Errorf("check: %+v", r)
			}
			s.Run("sync")
			if items := sitetest.JSON[[]desk.Item](s, "inbox", "--all"); len(items) != 2 {
				t.Fatalf("want an item for each region: %+v", items)
			}
			fr, de := "content/mysite/fr/campaigns/week4/sale.md", "content/mysite/de/campaigns/week4/sale.md"
			s.Must("approve", fr, "--as", "fr1")
			s.Must("reject", de, "--as", "de1", "--reason", "too plain")
			if s.Read("published/"+fr) != s.Read(fr) || s.Read("published/"+de) != "" {
				t.Error("what is live is not what was approved")
			}
			if notices := s.Must("notices", "--as", "maya"); !strings.Contains(notices, "too plain") {
				t.Errorf("the author's notices:\n%s", notices)
			}
		})
	}
}

func TestAdobesRequestForActivationPublishes(t *testing.T) {
	t.Parallel()
	for _, form := range []string{"models-runtime", "models-design"} {
		s := wfSite(t, "", map[string]string{"activate.xml": aemFile(t, form, "mig11-request_for_activation.xml")})
		for page, verb := range map[string]string{wfMaster: "complete", wfCopy: "approve"} {
			s.Must("start", "activate", page, "--as", "maya")
			s.Must(verb, page)
			if s.Read("published/"+page) != s.Read(page) {
				t.Errorf("%s: %s is not live", form, page)
			}
		}
	}
}

func TestWKNDRunsAllThreeRoutes(t *testing.T) {
	t.Parallel()
	for _, form := range []string{"models-runtime", "models-design"} {
		s := wfSite(t, "bindings: {SetPageApprovalProcess: noop, Activate Page: publish}\n",
			map[string]string{"wknd.xml": aemFile(t, form, "wkndfork-wknd-page-approval.xml")})
		ended := func(status string, live bool) {
			t.Helper()
			in := wfNewest(s, "wknd")
			if in.State != "COMPLETED" || in.Metadata["approvalStatus"] != status || (s.Read("published/"+wfCopy) != "") != live {
				t.Fatalf("%s: want it %s: %+v", form, status, in)
			}
		}
		s.Must("start", "wknd", wfCopy, "--as", "maya")
		s.Must("complete", wfCopy)
		s.Must("reject", wfCopy, "--reason", "no")
		ended("rejected", false)

		s.Must("start", "wknd", wfCopy, "--as", "maya")
		s.Must("complete", wfCopy)
		routes := sitetest.JSON[[]desk.Item](s, "inbox", "--all")[0].Routes
		s.Must("complete", wfCopy, "--route", routes[2], "--comment", "shorter")
		s.Must("complete", wfCopy) // the author is notified
		s.Must("complete", wfCopy) // and asks again
		s.Must("approve", wfCopy)
		ended("approved", true)
	}
}

func TestEveryAEMFileIsCheckedAndDrawn(t *testing.T) {
	t.Parallel()
	none := &sitetest.Site{TB: t, Dir: t.TempDir()}
	for _, file := range aemFiles(t, "models-*/*.xml") {
		none.Must("check", file)
		none.Must("model", file)
	}
	for _, file := range aemFiles(t, "launchers/*.xml") {
		none.Must("check", file)
	}
}

// Each model is started on a copy that nobody has approved, and on one that is
// rejected. People reject where they can, and otherwise only the latter goes on.
func TestNoAEMModelPublishesWithoutAnApproval(t *testing.T) {
	t.Parallel()
	for _, step := range []string{"noop", "publish"} {
		t.Run(step, func(t *testing.T) {
			t.Parallel()
			s := wfSite(t, "", nil)
			s.Must("start", "parallel-approval", "content/de/sale.md", "--set", "reviewers=lead")
			s.Must("reject", "content/de/sale.md", "--as", "lead", "--reason", "no")
			s.Must("abort", wfNewest(s, "parallel-approval").ID)
			for _, file := range aemFiles(t, "models-runtime/*.xml") {
				s.Write("signoff.yaml", sitetest.Settings)
				s.Write("workflows/models/m.xml", aemFile(t, "models-runtime", filepath.Base(file)))
				s.Write("signoff.yaml", sitetest.Settings+aemBindings(s, step))
				for _, page := range []string{wfCopy, "content/de/sale.md"} {
					if r := s.Run("start", "m", page, "--as", "maya"); r.Out == "" {
						t.Errorf("%s: %s", file, r.Err)
						continue
					}
					aemDrive(s, page != wfCopy)
					s.Run("abort", wfNewest(s, "m").ID)
					if s.Read("published/"+page) != "" {
						t.Fatalf("%s published %s", file, page)
					}
				}
			}
		})
	}
}

// aemBindings binds all that the model m lacks to a step, or to noop where that is no step.
func aemBindings(s *sitetest.Site, step string) string {
	m := sitetest.JSON[desk.Model](s, "model", "m")
	bindings := "bindings:\n  Unused: noop\n"
	for _, name := range m.Unbound {
		to := "noop"
		if slices.ContainsFunc(m.Nodes, func(n desk.Node) bool { return n.Type == "process" && strings.Contains(n.Detail, name) }) {
			to = step
		}
		bindings += fmt.Sprintf("  %q: %s\n", name, to)
	}
	return bindings
}

func aemDrive(s *sitetest.Site, agree bool) {
	const patience = 6 // some models loop for ever
	for range patience {
		items := sitetest.JSON[[]desk.Item](s, "inbox", "--all")
		i := slices.IndexFunc(items, func(it desk.Item) bool { return it.Kind == desk.ReviewItem && (agree || len(it.Rejects) > 0) })
		if i < 0 {
			return
		}
		route := items[i].Routes[0]
		if !agree {
			route = items[i].Rejects[0]
		} else if items[i].Accepts != "" {
			route = items[i].Accepts
		}
		s.Run("complete", string(items[i].ID), "--route", route, "--comment", "because")
	}
}

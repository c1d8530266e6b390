package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
)

// initAsOps takes what init proposes, with ops as an admin and a translator.
func (s story) initAsOps(translator string) {
	s.Helper()
	s.Must("init")
	s.Replace("signoff.yaml", "admins: [", "admins: [ops, ")
	s.Write("signoff.yaml", s.Read("signoff.yaml")+translator)
}

func TestEveryLayoutAndFormatFromInitToApproval(t *testing.T) {
	t.Parallel()
	const markdown = "---\ntitle: %s\n---\n\n%s\n\n%s\n"
	for name, c := range map[string]struct{ master, copy, form string }{
		"folders":           {"content/en/*.md", "content/fr/*.md", markdown},
		"suffix on copies":  {"content/*.md", "content/*.fr.md", markdown},
		"suffix on all":     {"content/*.en.md", "content/*.fr.md", "+++\ntitle = \"%s\"\n+++\n\n%s\n\n%s\n"},
		"nested":            {"docs/*.md", "docs/fr/*.md", "\ufeff# %s\r\n\r\n%s\r\n\r\n%s\r\n"},
		"nested at the top": {"*.md", "fr/*.md", markdown},
		"docusaurus":        {"website/docs/*.mdx", "website/i18n/fr/docusaurus-plugin-content-docs/current/*.md", "# %s\n\n%s\n\n:::note\n\n%s\n\n:::\n"},
		"html":              {"site/en/*.html", "site/fr/*.html", "<h1>%s</h1>\n<p>%s</p>\n<p>%s</p>\n"},
		"json":              {"locales/en/*.json", "locales/fr/*.json", `{"title": "%s", "summary": "%s", "body": "%s", "sku": "A1"}`},
		"yaml":              {"data/en/*.yaml", "data/fr/*.yaml", "title: %s # short\nsummary: '%s'\nbody: \"%s\"\nzip: \"01234\"\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := bareStory(t)
			at := func(pattern, page string) string { return "/" + strings.Replace(pattern, "*", page, 1) }
			french := fmt.Sprintf(c.form, "Soldes 2026", "Économisez 30% sur 120 manteaux.", "Retours sous 14 jours.")
			for _, page := range []string{"sale", "shop/coats"} {
				s.Write(at(c.master, page), fmt.Sprintf(c.form, "Sale 2026", "Save 30% on 120 coats.", "Returns within 14 days."))
				s.Write(at(c.copy, page), french)
			}
			s.initAsOps("translator: pseudo\n")
			s.Must("adopt")
			sale := at(c.copy, "sale")
			s.wantStatus(sale, desk.Live)
			s.wantLive(sale, french)

			s.Replace(at(c.master, "sale"), "Returns within 14 days.", "Returns within 28 days.")
			s.Write(at(c.master, "shop/new"), fmt.Sprintf(c.form, "New", "Hats.", "Gloves."))
			s.Must("sync")
			before, after, _ := strings.Cut(french, "Retours sous 14 jours.")
			if got := s.Read(sale); !strings.HasPrefix(got, before+"(pseudo) ") || !strings.HasSuffix(got, after) || !strings.Contains(got, "28") {
				t.Errorf("the copy became:\n%s", got)
			}
			items := s.items()
			if len(items) != 2 {
				t.Fatalf("items: %+v", items)
			}
			for _, it := range items {
				s.Must("approve", it.Page)
				s.wantLive(it.Page, s.Read(it.Page))
			}
			s.wantLive(at(c.master, "sale"), s.Read(at(c.master, "sale")))
			if out := s.Must("sync"); out != "Nothing has changed.\n" {
				t.Errorf("what signoff wrote was taken for pages: %s", out)
			}
		})
	}
}

func TestInitInAnEmptyFolder(t *testing.T) {
	t.Parallel()
	s := bareStory(t)
	if out := s.Must("init"); !strings.Contains(out, "once it names a region") {
		t.Errorf("init said:\n%s", out)
	}
	s.Replace("signoff.yaml", "# fr: {approvers: anne}", "fr: {approvers: anne}")
	s.Must("sync")
	s.Write(saleMaster, saleText)
	s.Must("sync")
	s.item(saleFrench)
}

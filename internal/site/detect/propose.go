// Package detect guesses the settings of a site that has none, from its files.
// It changes nothing on disk.
package detect

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/plural"
)

// Proposal is settings for a tree that has none.
type Proposal struct {
	Settings []byte   // a commented signoff.yaml, which parses
	Found    []string // what the tree holds, in words
	// Warnings are guesses to check and consequences to know of. What is merely
	// unset is in the parsed settings' own Warnings.
	Warnings []string
}

// Propose works out settings from the tree at root, and changes nothing in it.
// admin becomes the first admin, and branch is the git branch that is checked out, or "".
func Propose(root string, admin, branch string) (Proposal, error) {
	v, err := surveyTree(root, false)
	if err != nil {
		return Proposal{}, fmt.Errorf("look for pages: %w", err)
	}
	if full, _ := filepath.Abs(root); len(v.nodeFiles) > 0 && strings.Contains(filepath.ToSlash(full), "/jcr_root/") {
		return Proposal{}, errors.New("this folder is inside jcr_root, so AEM's paths would not fit its pages; run init in jcr_root, or in a folder above it")
	}
	return v.propose(admin, branch)
}

// IsBlank reports whether a site's settings are still as [Propose] gave them for a tree with no pages, and to which admin.
func IsBlank(root string) (admin string, isBlank bool) {
	src, _ := site.Source(root) // settings that cannot be read are not blank
	s, err := site.Parse(src)
	if err != nil || len(s.Regions) > 0 {
		return "", false
	}
	if admins := s.Members([]string{site.Admins}); len(admins) > 0 {
		admin = admins[0]
	}
	blank, err := (&survey{root: root}).propose(admin, "")
	return admin, err == nil && bytes.Equal(blank.Settings, src)
}

func (v *survey) propose(admin, branch string) (Proposal, error) {
	root := v.root
	var admins []string
	if admin != "" {
		admins = []string{admin}
	}
	g, others := v.chooseGuess()
	if n := v.findNodeSite(); n != nil && n.outweighs(v, g) {
		return v.proposeNodes(n, draft{root: root, Admins: admins, Branch: branch})
	}
	if g.kind == "" && len(v.skipped) > 0 {
		// With no sources anywhere, public/en and public/fr are the site itself.
		if whole, err := surveyTree(root, true); err == nil {
			if found, rest := whole.bestGuess(); found.kind == byFolder {
				v, g, others = whole, found, rest
			}
		}
	}
	d := draft{root: root, guess: g, Admins: admins, Language: v.masterLanguage(g), NotLanguages: slices.Compact(slices.Sorted(slices.Values(g.notLanguages)))}
	_, s, err := d.render()
	if err != nil {
		return Proposal{}, err
	}
	if s.Project.Fault != nil { // it says where the pages are
		return Proposal{}, s.Project.Fault
	}
	pages := v.locate(s)
	d.Generator = s.Generator.Name
	d.Assets = v.assets(g, s.Project, pages)
	d.Ignore = v.ignore(g, s, pages, d.Assets)
	d.AllKeys = allStrings(pages.masters)
	var following, total int
	d.Links, following, total = v.links(pages)
	if s.Generator != generator.Unknown && (s.Project.Links == "" || total == 0) {
		d.Links, following = generatorLinks(s), 0
	}
	d.Existing = len(pages.masters)+len(pages.copies) > 0
	if d.Existing {
		d.Branch = branch
	}
	d.addScopes(s, pages)
	d.addStrings(v, s, pages)
	src, s, err := d.render()
	if err != nil {
		return Proposal{}, err
	}

	// What lies outside the generator's project is not the site's.
	others = slices.DeleteFunc(others, func(other *guess) bool { return !strings.HasPrefix(other.dir, s.Project.Dir) || v.isCovered(other, s) })
	p := Proposal{Settings: src, Found: d.found(v.locate(s)), Warnings: d.listWarnings(others)}
	if s.Project.File != "" {
		p.Found = slices.Insert(p.Found, 0, fmt.Sprintf("a site that %s builds, by %s", d.Generator, s.Project.File[1:]))
	}
	if following > 0 {
		p.Found = append(p.Found, fmt.Sprintf("translations that link within their own language (%d of %d links sampled), so new ones will too", following, total))
	}
	return p, nil
}

const unknownLanguage = `nothing says what language the master is in, so it is taken to be English; correct "language" if it is not`

// masterLanguage sets and returns g.language. If nothing names it, it is English, with a warning.
func (v *survey) masterLanguage(g *guess) string {
	if g.language == "" {
		masters := slices.DeleteFunc(slices.Clone(v.pagesUnder(g.dir)), func(name string) bool {
			folder, _, _ := strings.Cut(name[len(g.dir):], "/")
			return g.Regions[folder] != "" || g.Regions[suffixOf(name)] != ""
		})
		g.language = cmp.Or(v.configuredLanguage(g.dir), v.declaredLanguage(masters))
	}
	if g.language == "" {
		g.language = "en"
		g.warnings = append(g.warnings, unknownLanguage)
	}
	return g.language
}

func (d draft) found(pages located) []string {
	if !d.Existing {
		return []string{"no pages yet; the master's go in " + describeFolder(d.dir)}
	}
	var dirs []string
	for _, sec := range d.Layout {
		before, _, _ := strings.Cut(sec.Master, "{page}")
		dirs = append(dirs, describeFolder(folderOf("/"+before)))
	}
	found := []string{fmt.Sprintf("%s in %s, in %s", plural.Count(len(pages.masters), "master page"), d.Language, strings.Join(dirs, " and "))}
	regions := lists.Map(sortedKeys(d.Regions), func(name string) string { return fmt.Sprintf("%s (%d)", name, len(pages.copies[name])) })
	if regions == nil {
		found = append(found, "no translations; they will go in "+d.Layout[0].Region)
	} else {
		found = append(found, d.kind+": "+d.Layout[0].Region, plural.Count(len(regions), "region")+", with their pages: "+strings.Join(regions, ", "))
	}
	found = append(found, d.foundStrings()...)
	if d.AllKeys {
		found = append(found, "catalogues of messages, so every value will be translated")
	}
	if d.Assets != nil {
		found = append(found, "assets in "+strings.Join(d.Assets, ", "))
	}
	if d.Ignore != nil {
		found = append(found, "files that are not pages, to be ignored: "+strings.Join(d.Ignore, ", "))
	}
	return found
}

func (d draft) listWarnings(others []*guess) []string {
	const mostOthers = 3
	warnings := slices.Clone(d.warnings)
	if d.NotLanguages != nil {
		warnings = append(warnings, fmt.Sprintf(`not taken for translations, as their pages do not match the master's: %s; move any that is from "not_languages" to "regions"`, strings.Join(d.NotLanguages, ", ")))
	}
	others = slices.DeleteFunc(others, func(g *guess) bool {
		return len(g.Regions) == 0 || d.kind == docusaurus && strings.Contains(g.Layout[0].Region, "i18n/{region}/")
	})
	for _, g := range others[:min(len(others), mostOthers)] {
		warnings = append(warnings, fmt.Sprintf(`there are also translations in %s, which are left alone; to take them too, add them to "layout"`, g.Layout[0].Region))
	}
	if d.Existing {
		warnings = append(warnings, "once signoff runs, the working tree holds text that nobody has reviewed; build the site from \"signoff export DIR\"")
	}
	return warnings
}

func describeFolder(dir string) string { return cmp.Or(dir[1:], "the top folder") }

// draft is a proposal before it is written out. Its exported names are those
// that draft.yaml.tmpl uses.
type draft struct {
	*guess
	root         string
	Generator    string
	Language     string
	NotLanguages []string // sorted
	Admins       []string
	Existing     bool // the tree has pages
	Branch       string
	Links        string
	Assets       []string
	Ignore       []string
	Strings      []section // for the site's own strings; they follow Layout
	AllKeys      bool
	// By region.
	Include, Exclude map[string][]string
	From, Approvers  map[string]string
}

// ApproversOf returns the group that reviews for a region.
func (d draft) ApproversOf(region string) string {
	return cmp.Or(d.Approvers[region], "approvers-"+region)
}

// Groups returns the regions' groups, without those that every site has.
func (d draft) Groups() []string {
	return slices.DeleteFunc(lists.Distinct(lists.Map(sortedKeys(d.Regions), d.ApproversOf)), func(group string) bool {
		return group == site.DefaultApprovers || group == site.Admins
	})
}

//go:embed draft.yaml.tmpl
var draftText string

func parseDraftTemplate() *template.Template {
	return template.Must(template.New(site.File).Funcs(template.FuncMap{
		"value": func(s string) string { return quote(s, bareValue) },
		"list": func(items []string) string {
			quoted := lists.Map(items, func(item string) string { return quote(item, bareItem) })
			return "[" + strings.Join(quoted, ", ") + "]"
		},
	}).Parse(draftText))
}

var (
	bareValue = lazy.Regexp(`^[\w/][\w/.{}-]*$`)
	bareItem  = lazy.Regexp(`^[\w/][\w/.-]*$`)
)

func quote(s string, bare lazy.Pattern) string {
	if bare().MatchString(s) && !strings.EqualFold(s, "null") {
		return s
	}
	return strconv.Quote(s)
}

// render returns the draft as a settings file, and that file parsed.
func (d draft) render() ([]byte, *site.Settings, error) {
	var b bytes.Buffer
	if err := parseDraftTemplate().Execute(&b, d); err != nil {
		return nil, nil, err
	}
	s, err := site.ParseKept(d.root, b.Bytes(), nil)
	if err != nil {
		return nil, nil, fmt.Errorf("propose settings for the pages in %s: write %s by hand, as these would not load: %w", describeFolder(d.dir), site.File, err)
	}
	return b.Bytes(), s, nil
}

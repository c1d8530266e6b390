package vault

import (
	"errors"
	"html"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lazy"
)

const experienceFragments = "/content/experience-fragments"

// richAddress matches an address in rich text.
var richAddress = lazy.Regexp(`(?i)\s(?:href|src|data-path)\s*=\s*["']\s*(/content/[^"']*)`)

// A nodeMention is a place where a node file names another node.
type nodeMention struct {
	text     string
	line     int
	template bool
}

// nodeMentions returns what a node file needs and links to. AEM's notes on where a page
// came from, such as cq:master, are no references; nor is what AEM itself ships in /libs.
func nodeMentions(root *docview.Node) (found []nodeMention) {
	for _, n := range root.All() {
		for _, p := range n.Properties {
			isTemplate := p.Name == "cq:template" || p.Name == "cq:model"
			isAuthored := !strings.Contains(p.Name, ":") || p.Name == "cq:redirectTarget" || p.Name == "jcr:description"
			for _, value := range p.Items {
				switch {
				case isTemplate && strings.HasPrefix(value, "/") && !strings.HasPrefix(value, "/libs/"):
					found = append(found, nodeMention{value, p.Line, true})
				case !isAuthored:
				case strings.HasPrefix(value, "/content/"):
					found = append(found, nodeMention{text: value, line: p.Line})
				default:
					for _, m := range richAddress().FindAllStringSubmatch(value, -1) {
						found = append(found, nodeMention{text: html.UnescapeString(m[1]), line: p.Line})
					}
				}
			}
		}
	}
	return found
}

// followNodes returns the files that a node file refers to.
func (w *walk) followNodes(file string, src []byte) (files []string) {
	doc, err := docview.Parse(src)
	if fault, ok := errors.AsType[*docview.Error](err); ok {
		w.broken = append(w.broken, Broken{Page: file, Line: fault.Line, Cause: fault.Message})
		return nil
	}
	for _, m := range nodeMentions(doc.Root) {
		target := w.findNode(file, m.text)
		switch {
		case target == "":
			w.broken = append(w.broken, Broken{Page: file, Line: m.line, Target: m.text})
		case m.template:
			files = slices.Concat(files, w.Below(path.Dir(target)), w.localFragments(file, target))
		default:
			files = append(files, target)
		}
	}
	// A variation cannot be edited without its experience fragment.
	if parent := path.Dir(path.Dir(file)) + nodeFile; doc.Root.Find(contentNode).Text("cq:xfVariantType") != "" && w.has(parent) {
		files = append(files, parent)
	}
	return files
}

// findNode returns the file of the node that an address names, or "". The tree that names it is tried first.
func (t Tree) findNode(from, address string) string {
	spellings := []string{address}
	plain, _, _ := strings.Cut(strings.ReplaceAll(address, "#", "?"), "?")
	if unescaped, err := url.PathUnescape(plain); err == nil {
		spellings = append(spellings, unescaped, site.PageNode(unescaped))
	}
	// What follows a name's last dots may only choose how it is rendered, as in a.jpg.thumb.png.
	for last := spellings[len(spellings)-1]; path.Ext(last) != ""; {
		last = strings.TrimSuffix(last, path.Ext(last))
		spellings = append(spellings, last)
	}
	root, _ := t.Mount.rootOf(from)
	for _, node := range spellings {
		node = path.Clean(node)
		for _, name := range []string{root + escapePath(node), t.Mount.treePath(node)} {
			for _, file := range []string{name + nodeFile, name, name + site.Original} {
				if t.has(file) {
					return file
				}
			}
		}
	}
	return ""
}

// localFragments returns the experience fragments that AEM shows on a page in place of those
// that its template names: the ones whose path has the page's own country and language.
func (w *walk) localFragments(file, template string) (files []string) {
	const maxDepth = 3                                   // as in region/country/language
	names := strings.Split(site.NodePath(file), "/")[1:] // content, the site, and then the language's root
	for _, fragment := range w.fragmentsOf(template) {
		parts := strings.Split(strings.TrimPrefix(fragment, experienceFragments+"/"), "/")
		for own := 1; own <= min(maxDepth, len(names)-2); own++ {
			for theirs := 1; theirs <= min(maxDepth, len(parts)-2); theirs++ {
				local := path.Join(slices.Concat([]string{experienceFragments, parts[0]}, names[2:2+own], parts[1+theirs:])...)
				if target := w.findNode(file, local); target != "" {
					files = append(files, target)
				}
			}
		}
	}
	return files
}

// fragmentsOf returns the experience fragments in a template's structure.
func (w *walk) fragmentsOf(template string) []string {
	fragments, known := w.fragments[template]
	if known {
		return fragments
	}
	src, _ := w.Read(path.Dir(template) + "/structure" + nodeFile) // any fault is reported when its turn comes
	if doc, err := docview.Parse(src); err == nil {
		for _, m := range nodeMentions(doc.Root) {
			if strings.HasPrefix(m.text, experienceFragments+"/") {
				fragments = append(fragments, m.text)
			}
		}
	}
	w.fragments[template] = fragments
	return fragments
}

package vault

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/exchange/aem"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lazy"
)

// original is where AEM keeps an asset's own bytes, below its name.
const original = "/" + contentNode + "/renditions/original"

// subpackage matches where AEM looks for the packages within a package.
var subpackage = lazy.Regexp(`^(?:/etc/packages|/apps/.*/install(?:\.[^/]*)?)/.*\.zip$`)

// A placement is a step that has not yet been compared with the site.
type placement struct {
	Step
	mode    Mode   // "" outside the filters
	node    string // what filters call the file
	bare    bool
	secures bool // it describes users or rights
	fault   error
	kind    aem.FileKind
	model   []byte // the source, if it is one
}

// place maps AEM's repository to a site. A placement has either a target or an action.
func place(p *Package, site Site) ([]placement, error) {
	places := make([]placement, len(p.Files))
	for i, f := range p.Files {
		var err error
		if places[i], err = inspect(f, p.filters); err != nil {
			return nil, err
		}
	}
	hasContent := map[string]bool{} // a page may have its jcr:content in a file of its own
	for _, at := range places {
		if at.Node && !at.bare && path.Base(at.node) == contentNode {
			hasContent[path.Dir(at.node)] = true
		}
	}
	bringsPage := func(at placement) bool { return at.Page && at.mode != "" }
	asTree := site.Mount.roots != nil || slices.ContainsFunc(places, bringsPage) && site.IsEmpty()
	needed := map[string]bool{} // the nodes above what is installed
	for i := range places {
		at := &places[i]
		if at.bare && hasContent[at.node] {
			at.bare = false
		}
		at.locate(site.Mount, asTree)
		if asTree && at.Target != "" && at.kind == aem.Unknown {
			for node := range ancestors(at.node) {
				needed[node] = true
			}
		}
	}
	for i := range places {
		if at := &places[i]; at.mode == "" && IsNodeFile(at.File.Path) && needed[at.node] && at.node != "/" {
			at.Ancestor = true
			at.locate(site.Mount, asTree)
		}
	}
	placeWorkflows(places)
	return places, nil
}

// inspect finds what a file stands for, and the mode in which the filters take it.
func inspect(f File, filters filterSet) (at placement, err error) {
	at.File, at.node = f, f.Path
	var src []byte
	if path.Ext(f.Path) == ".xml" && !strings.HasPrefix(f.Path, workflows) {
		if src, err = f.Source().head(nodeBytes); err != nil {
			return at, err
		}
		at.kind = aem.Kind(src)
		at.Node = IsNodeFile(f.Path) || isDocumentView(src)
	}
	if at.kind == aem.Model {
		at.model = src
	}
	if filters[f.Path] != nil { // it was packed as a plain file
		at.Node = at.Node && IsNodeFile(f.Path)
		at.mode, err = filters.mode(f.Path)
		return at, err
	}
	at.node = nodeOf(f.Path)
	if (at.Node || at.kind != aem.Unknown) && !IsNodeFile(f.Path) {
		at.node = strings.TrimSuffix(at.node, ".xml")
	}
	if at.mode, err = filters.mode(at.node); err != nil || !at.Node {
		return at, err
	}
	doc, fault := docview.Parse(src)
	if fault != nil {
		at.fault = fmt.Errorf("%s:%w", entryName(f.Path), fault)
		if at.mode == "" {
			at.mode, err = filters.mode(path.Join(at.node, contentNode))
		}
		return at, err
	}
	g := graft{filters: filters}
	at.mode, at.bare = g.firstMode(at.node, doc.Root), isBare(doc.Root)
	if doc.Root.IsPlaceholder() {
		at.mode = g.mode(at.node)
	}
	at.Page = at.kind == aem.Unknown && isPage(doc.Root) && !at.bare
	at.secures = strings.HasPrefix(doc.Root.PrimaryType(), "rep:")
	return at, g.err
}

// locate gives a file its target, or the reason why it has none.
func (at *placement) locate(m Mount, asTree bool) {
	owner, _, _ := strings.Cut(at.node, "/"+contentNode)
	name, packed := "/"+strings.TrimSuffix(strings.TrimPrefix(path.Base(owner), "/"), ".xml")+".xml", at.File.Path
	at.Action = ""
	switch {
	case at.mode == "" && !at.Ancestor:
		at.Action = Outside
	case at.kind == aem.Model && !at.Ancestor:
		at.Target, at.Node = workflows+"models"+name, false
	case at.kind == aem.Launcher && !at.Ancestor:
		at.Target, at.Node = workflows+"launchers"+name, false
	case subpackage().MatchString(packed):
		at.Action = Subpackage
	case at.secures, asTree && (strings.HasPrefix(packed, "/home/users/") || strings.HasPrefix(packed, "/home/groups/")):
		at.Action = Security
	case asTree && at.fault != nil:
		at.Action, at.Fault = Unreadable, at.fault.Error()
	case asTree:
		at.Target = m.plainPath(packed)
	case at.Page:
		at.Action = NoLayout
	case strings.HasSuffix(packed, original):
		at.Target = strings.TrimSuffix(packed, original)
	case at.Node, strings.Contains(packed, "/"+contentNode+"/"):
		at.Action = Skipped
	default:
		at.Target = packed
	}
}

// placeWorkflows keeps one form of each model, and moves the models' scripts beside them.
func placeWorkflows(places []placement) {
	var models [][]byte
	isRuntime := func(at placement) bool { return bytes.Contains(at.model, []byte(`"cq:WorkflowModel"`)) }
	hasRuntime := map[string]bool{}
	for _, at := range places {
		if at.model != nil && at.mode != "" {
			models = append(models, at.model)
			hasRuntime[at.Target] = hasRuntime[at.Target] || isRuntime(at)
		}
	}
	for i, at := range places {
		switch {
		case at.Target == "":
		case at.model != nil && !isRuntime(at) && hasRuntime[at.Target]:
			places[i].Target, places[i].Action = "", SecondForm
		case isScript(at.File.Path, models):
			places[i].Target = workflows + "scripts" + at.File.Path
		}
	}
}

func isDocumentView(src []byte) bool {
	d := xml.NewDecoder(bytes.NewReader(src))
	for {
		token, err := d.Token()
		if e, ok := token.(xml.StartElement); ok || err != nil {
			return e.Name.Local == "root" && (e.Name.Space == "jcr" || e.Name.Space == "http://www.jcp.org/jcr/1.0")
		}
	}
}

func isScript(p string, models [][]byte) bool {
	switch ext := path.Ext(p); {
	case strings.HasPrefix(p, workflows):
		return false
	case ext != ".js":
		return ext == ".ecma"
	}
	return strings.Contains(p, "/workflow/scripts/") ||
		slices.ContainsFunc(models, func(model []byte) bool { return bytes.Contains(model, []byte(`"`+p+`"`)) })
}

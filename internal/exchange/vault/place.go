package vault

import (
	"bytes"
	"encoding/xml"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/exchange/aem"
)

const (
	workflows = "/workflows/"
	// original is where AEM keeps an asset's own bytes, below its name.
	original = "/jcr:content/renditions/original"
)

// A placement is where a file of a package belongs in a site.
type placement struct {
	mode    Mode   // "" outside the filters
	target  string // "" if nowhere
	model   []byte // the source, if it is one
	runtime bool   // the model is in the form that AEM runs
}

// place maps AEM's repository to a site. What came from a site stays where it was.
func place(files []File, filters filterSet) ([]placement, error) {
	places := make([]placement, len(files))
	var models [][]byte
	hasRuntime := map[string]bool{}
	for i, f := range files {
		at, err := placeOne(f, filters)
		if err != nil {
			return nil, err
		}
		places[i] = at
		if at.model != nil && at.mode != "" {
			models = append(models, at.model)
			hasRuntime[at.target] = hasRuntime[at.target] || at.runtime
		}
	}
	for i, at := range places {
		if at.model != nil && !at.runtime && hasRuntime[at.target] {
			places[i].target = ""
		} else if at.target == files[i].Path && isScript(at.target, models) {
			places[i].target = workflows + "scripts" + at.target
		}
	}
	return places, nil
}

func placeOne(f File, filters filterSet) (at placement, err error) {
	var src []byte
	if path.Ext(f.Path) == ".xml" && !strings.HasPrefix(f.Path, workflows) && f.Size <= maxMeta {
		if src, err = f.Read(); err != nil {
			return at, err
		}
	}
	// A file of XML may stand for a node, which is what filters name.
	node := path.Clean(strings.TrimSuffix(strings.TrimSuffix(f.Path, ".content.xml"), ".xml"))
	kind, isNode := aem.Kind(src), path.Base(f.Path) == ".content.xml" || isDocumentView(src)
	filtered := f.Path
	if (isNode || kind != aem.Unknown) && filters[f.Path] == nil {
		filtered = node
	}
	if at.mode, err = filters.mode(filtered); err != nil {
		return at, err
	}
	owner, _, _ := strings.Cut(node, "/jcr:content")
	name := "/" + strings.TrimPrefix(path.Base(owner), "/") + ".xml"
	switch {
	case kind == aem.Model:
		at.target, at.model = workflows+"models"+name, src
		at.runtime = bytes.Contains(src, []byte(`"cq:WorkflowModel"`))
	case kind == aem.Launcher:
		at.target = workflows + "launchers" + name
	case isNode:
	case strings.HasSuffix(f.Path, original):
		at.target = strings.TrimSuffix(f.Path, original)
	case !strings.Contains(f.Path, "/jcr:content/"):
		at.target = f.Path
	}
	return at, nil
}

func isDocumentView(src []byte) bool {
	d := xml.NewDecoder(bytes.NewReader(src))
	for {
		token, err := d.RawToken()
		if e, ok := token.(xml.StartElement); ok || err != nil {
			return e.Name == xml.Name{Space: "jcr", Local: "root"}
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

// Package vaulttest is a model of how FileVault imports a package into a repository, written
// from its documentation and its importer's source. It must share no code with package vault.
package vaulttest

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"regexp"
	"strings"
)

// A Repository has the properties of each node, by its path. A file's bytes are its "data".
type Repository map[string]map[string]string

// Type returns a node's primary type, or "" if there is no such node.
func (r Repository) Type(node string) string { return r[node]["primaryType"] }

// Clone returns a repository that shares nothing with r.
func (r Repository) Clone() Repository {
	clone := Repository{}
	for node, properties := range r {
		clone[node] = maps.Clone(properties)
	}
	return clone
}

type filter struct {
	Root  string `xml:"root,attr"`
	Mode  string `xml:"mode,attr"`
	Rules []struct {
		XMLName xml.Name
		Pattern string `xml:"pattern,attr"`
	} `xml:",any"`
}

// Within reports whether a node is top, or lies below it.
func Within(node, top string) bool {
	return node == top || strings.HasPrefix(node, strings.TrimSuffix(top, "/")+"/")
}

// modeOf returns "" unless some filter contains a node, and then the mode of the first that covers it.
func modeOf(filters []filter, node string) string {
	mode, contained := "", false
	for _, f := range filters {
		if !Within(node, f.Root) {
			continue
		}
		mode = cmp.Or(mode, f.Mode, "replace")
		in := len(f.Rules) == 0 || f.Rules[0].XMLName.Local == "exclude"
		for _, r := range f.Rules {
			if regexp.MustCompile("^(?:" + r.Pattern + ")$").MatchString(node) {
				in = r.XMLName.Local == "include"
			}
		}
		contained = contained || in
	}
	if !contained {
		return ""
	}
	return mode
}

// Import installs a package. As in FileVault, a node that the package has and the
// repository has not is made even where no filter covers it.
func (r Repository) Import(zipped []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
	if err != nil {
		return err
	}
	var file struct {
		Filters []filter `xml:"filter"`
	}
	src, err := fs.ReadFile(archive, "META-INF/vault/filter.xml")
	if err = cmp.Or(err, xml.Unmarshal(src, &file)); err != nil {
		return err
	}
	packed, err := Load(archive)
	if err != nil {
		return err
	}
	for node := range r {
		if _, isPacked := packed[node]; !isPacked && modeOf(file.Filters, node) == "replace" {
			maps.DeleteFunc(r, func(other string, _ map[string]string) bool { return Within(other, node) })
		}
	}
	for node, properties := range packed {
		switch mode := modeOf(file.Filters, node); {
		case len(properties) == 0: // it only gives the order
		case r[node] == nil, mode == "replace":
			r[node] = properties
		case mode == "update" && properties["primaryType"] != folderType:
			maps.Copy(r[node], properties)
		}
	}
	return nil
}

const folderType = "nt:folder"

// Load returns the nodes below a tree's jcr_root. One that only gives the order has no properties.
func Load(tree fs.FS) (Repository, error) {
	nodes := Repository{}
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		rel, inRoot := strings.CutPrefix(name, "jcr_root/")
		if err != nil || !inRoot {
			return err
		}
		node := "/"
		for part := range strings.SplitSeq(strings.TrimSuffix(rel, ".content.xml"), "/") {
			node = path.Join(node, nodeName(part))
		}
		if entry.IsDir() {
			if len(nodes[node]) == 0 {
				nodes[node] = map[string]string{"primaryType": folderType}
			}
			return nil
		}
		data, err := fs.ReadFile(tree, name)
		if err != nil || entry.Name() != ".content.xml" {
			nodes[node] = map[string]string{"primaryType": "nt:file", "data": string(data)}
			return err
		}
		var root element
		if err := xml.Unmarshal(data, &root); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		root.addTo(nodes, node)
		return nil
	})
	return nodes, err
}

var prefixed = regexp.MustCompile(`^_([^_]+)_`)

func nodeName(file string) string {
	name := strings.TrimSuffix(file, ".dir")
	if strings.HasPrefix(name, "__") {
		name = name[1:]
	} else {
		name = prefixed.ReplaceAllString(name, "$1:")
	}
	plain, err := url.PathUnescape(name)
	if err != nil {
		return name
	}
	return plain
}

type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Children   []element  `xml:",any"`
}

func (e element) addTo(nodes Repository, node string) {
	properties := map[string]string{}
	for _, a := range e.Attributes {
		if a.Name.Space != "xmlns" {
			properties[a.Name.Local] = a.Value
		}
	}
	if len(properties) > 0 || nodes[node] == nil {
		nodes[node] = properties
	}
	for _, child := range e.Children {
		name := child.XMLName.Local
		if strings.HasSuffix(child.XMLName.Space, "/jcr/1.0") {
			name = "jcr:" + name
		}
		child.addTo(nodes, path.Join(node, name))
	}
}

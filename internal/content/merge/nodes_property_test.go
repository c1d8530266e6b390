package merge

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/msm"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/docview"
)

// A nodeEditor makes random edits. Each text that it writes has a word that no other has.
type nodeEditor struct {
	*rand.Rand
	words int
	last  string
}

func (e *nodeEditor) word() string {
	e.words++
	e.last = fmt.Sprintf("q%c%c%cq", 'a'+e.words%26, 'a'+e.words/26%26, 'a'+e.words/676)
	return e.last
}

func (e *nodeEditor) text() string {
	return []string{"Plain %s", "[%s] in brackets", "{x} %s, with a comma", `Salt & "%s" \ pepper`, "Ça va, %s ? 日本"}[e.IntN(5)]
}

func (e *nodeEditor) edit(root *docview.Node) {
	e.last = ""
	var components, containers []string
	for path, n := range root.All() {
		if n.Text(msm.ResourceType) == "shop/container" {
			containers = append(containers, path)
		}
		if msm.IsComponent(n) && !msm.IsGhost(n) && path != "jcr:content/root" {
			components = append(components, path)
		}
	}
	parent := containers[e.IntN(len(containers))]
	at, kind := e.IntN(len(root.Find(parent).Children)+1), e.IntN(9)
	if kind < 2 || components == nil {
		name := []string{"title", "2024", "box", fmt.Sprint("title_", 1000000+e.words)}[e.IntN(4)]
		if root.Find(parent).Find(name) == nil {
			addComponent(parent+"/"+name, at, []string{"title", "container"}[e.IntN(2)], fmt.Sprintf(e.text(), e.word()))(root)
		}
		return
	}
	path := components[e.IntN(len(components))]
	n := root.Find(path)
	switch {
	case kind == 2:
		removeNode(path)(root)
	case kind == 3:
		if !strings.HasPrefix(parent+"/", path+"/") && (parentPath(path) == parent || root.Find(parent).Find(n.Name) == nil) {
			moveNode(path, parent, max(0, at-1))(root)
		}
	case kind == 4:
		n.Set("delay", docview.Typed("Long", fmt.Sprint(e.IntN(3))))
	case n.Text("text") == "":
		n.Set("jcr:title", docview.String(fmt.Sprintf(e.text(), e.word())))
	default:
		paragraphs := strings.SplitAfter(n.Text("text"), "</p>")
		k := e.IntN(len(paragraphs))
		n.Set("text", docview.String(strings.Join(slices.Replace(paragraphs, k, min(k+e.IntN(2), len(paragraphs)), "<p>Say "+e.word()+" &amp; <b>more</b></p>"), "")))
	}
}

// checkWellFormed reads a page with no code of ours.
func checkWellFormed(t tester, p *page.Page) {
	for decoder := xml.NewDecoder(bytes.NewReader(p.Source)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return
		}
		start, _ := token.(xml.StartElement)
		if err != nil || slices.ContainsFunc(append(start.Attr, xml.Attr{Name: start.Name}), func(a xml.Attr) bool {
			return a.Name.Space != "" && a.Name.Space != "xmlns" && !strings.HasPrefix(a.Name.Space, "http")
		}) {
			t.Fatalf("malformed, or a prefix is not declared (%v):\n%s", err, p.Source)
		}
	}
}

func forSeeds(t *testing.T, test func(t *testing.T, n *nodeCase, e *nodeEditor)) {
	for seed := range uint64(24) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			test(t, newNodeCase(t, seed%2 == 0), &nodeEditor{Rand: rand.New(rand.NewPCG(seed, 17))})
		})
	}
}

func TestNodesUneditedCopyIsAsANewOne(t *testing.T) {
	forSeeds(t, func(t *testing.T, n *nodeCase, e *nodeEditor) {
		for range 5 {
			n.roll(e.edit, e.edit, e.edit)
			n.wantFlags()
			fresh := &nodeCase{tester: t, target: n.target}
			fresh.take(New(n.Master, n.target))
			if checkWellFormed(t, n.Page); !DiffersInBookkeeping(n.Page, fresh.Page) {
				t.Fatalf("rolled out step by step:\n%s\nafresh:\n%s", n.Page.Source, fresh.Page.Source)
			}
		}
	})
}

func TestNodesLoseNoEdit(t *testing.T) {
	forSeeds(t, func(t *testing.T, n *nodeCase, e *nodeEditor) {
		var own []string
		for range 5 {
			for range 2 {
				n.save(e.edit)
				own = append(own, e.last)
			}
			own = slices.DeleteFunc(own, func(word string) bool { return !bytes.Contains(n.Page.Source, []byte(word)) })
			before := n.Page
			n.roll(e.edit, e.edit)
			checkWellFormed(t, n.Page)
			for _, word := range own {
				if word != "" && bytes.Count(n.Page.Source, []byte(word)) != 1 {
					t.Fatalf("%s is lost or doubled. Before:\n%s\nafter:\n%s", word, before.Source, n.Page.Source)
				}
			}
			if arrived := strings.Contains(strings.ToLower(string(n.Page.Source)), e.last); !arrived && len(Flags(n.Copy)) == 0 {
				t.Fatalf("the master's %s neither arrived nor is flagged:\n%s\nBefore:\n%s\nafter:\n%s", e.last, n.Master.Source, before.Source, n.Page.Source)
			}
			once := n.Page
			n.roll(setProperty("jcr:content/jcr:lastModifiedBy", e.word()))
			if !bytes.Equal(once.Source, n.Page.Source) {
				t.Fatalf("the same content changed the copy again. Before:\n%s\nafter:\n%s", once.Source, n.Page.Source)
			}
			if n.target.Sync.Live {
				checkAEMWouldKeep(t, n, own)
			}
			n.Copy = Accepted(n.Copy)
		}
	})
}

// checkAEMWouldKeep finds each of the copy's own words in a cancelled property, or in a node that is not inherited.
func checkAEMWouldKeep(t *testing.T, n *nodeCase, words []string) {
	for path, node := range n.Page.Nodes().Root.All() {
		for _, p := range node.Properties {
			isOwn := slices.ContainsFunc(words, func(word string) bool { return word != "" && strings.Contains(p.Text(), word) })
			if isOwn && msm.IsInherited(node) && !msm.IsCancelled(node) && !slices.Contains(msm.CancelledProperties(node), p.Name) {
				t.Fatalf("%s/%s is not marked:\n%s", path, p.Name, n.Page.Source)
			}
		}
	}
}

func BenchmarkNodesRollALongPage(b *testing.B) {
	n := newNodeCase(b, true)
	var edits []func(*docview.Node)
	for i := range 2000 {
		edits = append(edits, addComponent(fmt.Sprint(inRoot, "title_", i), i, "title", fmt.Sprint("Offer number ", i)))
	}
	n.roll(edits...)
	for b.Loop() {
		n.roll(replaceIn(inRoot+"note/jcr:title", "last", "last long"))
	}
}

package merge

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/msm"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/docview"
)

const (
	shopMaster = `<?xml version="1.0" encoding="UTF-8"?>
<jcr:root xmlns:jcr="http://www.jcp.org/jcr/1.0" xmlns:sling="http://sling.apache.org/jcr/sling/1.0"
    jcr:primaryType="cq:Page">
    <jcr:content
        jcr:language="en"
        jcr:lastModified="{Date}2026-01-05T10:00:00.000Z"
        jcr:mixinTypes="[mix:versionable]"
        jcr:primaryType="cq:PageContent"
        jcr:title="Summer sale"
        jcr:uuid="the-masters"
        sling:resourceType="shop/page">
        <root
            jcr:primaryType="nt:unstructured"
            sling:resourceType="shop/container">
            <intro
                jcr:primaryType="nt:unstructured"
                sling:resourceType="shop/text"
                text="&lt;p>Boots cost less.&lt;/p>&lt;p>See &lt;a href=&quot;/content/shop/en/boots.html&quot;>all boots&lt;/a>.&lt;/p>"
                textIsRich="true"/>
            <teaser
                jcr:primaryType="nt:unstructured"
                jcr:title="Rain coats"
                sling:resourceType="shop/teaser"
                fileReference="/content/dam/shop/en/coat.jpg"
                layout="wide">
                <action
                    jcr:primaryType="nt:unstructured"
                    link="/content/shop/en/coats"
                    text="Shop now"/>
            </teaser>
            <note
                jcr:primaryType="nt:unstructured"
                jcr:title="While stocks last"
                sling:resourceType="shop/title"/>
        </root>
    </jcr:content>
    <boots/>
</jcr:root>
`
	inRoot = "jcr:content/root/"
)

func shopTarget(live bool) Target {
	return Target{
		Name: "us/.content.xml", Language: "en-US", Sync: msm.Sync{Live: live, Source: "/content/shop/en", IsRoot: true},
		Relocate: func(_ string, p page.Pointer) page.Pointer {
			if rest, ok := strings.CutPrefix(p.Path, "/content/shop/en"); ok {
				p.Path = "/content/shop/us" + rest
			}
			return p
		},
	}
}

// A nodeCase is the life of an AEM copy: a live one in its master's words, or a translation into capitals.
type nodeCase struct {
	tester
	Copy
	target Target
}

func newNodeCase(t tester, live bool) *nodeCase {
	t.Helper()
	n := &nodeCase{tester: t, target: shopTarget(live)}
	n.take(New(parse(t, "en/.content.xml", shopMaster), n.target))
	n.Copy = Accepted(n.Copy)
	return n
}

// take makes c the copy as a rollout would: worded, and then marked.
func (n *nodeCase) take(c Copy, err error) {
	n.Helper()
	if err != nil {
		n.Fatalf("%v", err)
	}
	if n.target.Sync.Live {
		c = Inherit(c, n.target, "the master")
	} else {
		c = shout(c, n.target)
	}
	if c, err = MarkEdits(n.Page, c, n.target); err != nil || c.Lineage.Outdated || c.Lineage.Unaligned {
		n.Fatalf("the copy no longer follows (%v):\n%s", err, c.Page.Source)
	}
	n.Copy = stored(n, c)
}

func (n *nodeCase) changed(p *page.Page, edits []func(*docview.Node)) *page.Page {
	doc := p.Nodes().Clone()
	for _, edit := range edits {
		edit(doc.Root)
	}
	return parse(n, p.Name, string(doc.Bytes()))
}

func (n *nodeCase) roll(edits ...func(*docview.Node)) {
	n.Helper()
	next, _, err := Roll(n.Copy, n.changed(n.Master, edits), n.target)
	n.take(next, err)
}

func (n *nodeCase) save(edits ...func(*docview.Node)) {
	n.Helper()
	n.take(Saved(n.changed(n.Page, edits), "us1", []Copy{n.Copy}), nil)
	if Resumes(n.Copy, n.target) {
		n.roll()
	}
}

// want takes pairs of a property's path from the page's root, and its items.
func (n *nodeCase) want(pairs ...string) {
	n.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		path, name := splitPath(pair[0])
		if got := strings.Join(n.Page.Nodes().Root.Find(path).Values(name), ","); got != pair[1] {
			n.Fatalf("%s is %q, want %q:\n%s", pair[0], got, pair[1], n.Page.Source)
		}
	}
}

func (n *nodeCase) wantChildren(path, want string) {
	n.Helper()
	if got := strings.Join(childNames(n.Page.Nodes().Root.Find(path)), " "); got != want {
		n.Fatalf("%s has %q, want %q:\n%s", path, got, want, n.Page.Source)
	}
}

func (n *nodeCase) wantFlags(patterns ...string) {
	n.Helper()
	flags := Flags(n.Copy)
	if !slices.EqualFunc(flags, patterns, func(f Flag, pattern string) bool { return regexp.MustCompile(pattern).MatchString(f.Message) }) {
		n.Fatalf("the flags are %v, want %q:\n%s", flags, patterns, n.Page.Source)
	}
}

func setProperty(key, text string) func(*docview.Node) {
	return func(root *docview.Node) {
		path, name := splitPath(key)
		root.Find(path).Set(name, docview.String(text))
	}
}

func replaceIn(key, old, text string) func(*docview.Node) {
	return func(root *docview.Node) {
		path, name := splitPath(key)
		setProperty(key, strings.Replace(root.Find(path).Text(name), old, text, 1))(root)
	}
}

func addComponent(path string, at int, kind, title string) func(*docview.Node) {
	return func(root *docview.Node) {
		parent, name := splitPath(path)
		n := &docview.Node{Name: name}
		n.Set("sling:resourceType", docview.String("shop/"+kind))
		if title != "" {
			n.Set("jcr:title", docview.String(title))
		}
		root.Find(parent).Children = slices.Insert(root.Find(parent).Children, at, n)
	}
}

func removeNode(path string) func(*docview.Node) {
	return func(root *docview.Node) {
		parent, name := splitPath(path)
		root.Find(parent).Children = slices.DeleteFunc(root.Find(parent).Children, func(n *docview.Node) bool { return n.Name == name })
	}
}

func moveNode(path, parent string, at int) func(*docview.Node) {
	return func(root *docview.Node) {
		n := root.Find(path)
		removeNode(path)(root)
		root.Find(parent).Children = slices.Insert(root.Find(parent).Children, at, n)
	}
}

func onNodeAt(path string, change func(*docview.Node)) func(*docview.Node) {
	return func(root *docview.Node) { change(root.Find(path)) }
}

func cancelAt(path string, deep bool) func(*docview.Node) {
	return onNodeAt(path, func(n *docview.Node) { msm.Cancel(n, deep) })
}

const cancelledList = "cq:propertyInheritanceCancelled"

func TestNodesNewCopies(t *testing.T) {
	n := newNodeCase(t, true)
	n.want("jcr:content/jcr:uuid", "", "jcr:content/jcr:lastModified", "", "jcr:content/jcr:language", "en_US", "jcr:content/"+cancelledList, "jcr:language",
		"jcr:content/jcr:mixinTypes", "cq:LiveRelationship,cq:LiveSync,cq:PropertyLiveSyncCancelled", "jcr:content/cq:LiveSyncConfig/cq:master", "/content/shop/en",
		inRoot+"teaser/action/jcr:mixinTypes", "cq:LiveRelationship", inRoot+"teaser/action/link", "/content/shop/us/coats", "boots/jcr:mixinTypes", "",
		inRoot+"teaser/fileReference", "/content/dam/shop/en/coat.jpg",
		inRoot+"intro/text", `<p>Boots cost less.</p><p>See <a href="/content/shop/us/boots.html">all boots</a>.</p>`)
	n.wantFlags()
	if !strings.Contains(string(n.Page.Source), `xmlns:cq="http://www.day.com/jcr/cq/1.0"`) {
		t.Errorf("cq is not declared:\n%s", n.Page.Source)
	}
	n = newNodeCase(t, false)
	n.want(inRoot+"note/jcr:title", "WHILE STOCKS LAST")
	if strings.Contains(string(n.Page.Source), "cq:Live") {
		t.Errorf("a language master is tied to its source:\n%s", n.Page.Source)
	}
}

func TestNodesOneChangeLeavesEveryOtherByte(t *testing.T) {
	n := newNodeCase(t, true)
	odd := "\ufeff" + strings.NewReplacer("\n", "\r\n", `layout="wide"`, `layout = 'wide' jcr:uuid="own"`, "<note", "<!-- ours --><note").Replace(string(n.Page.Source))
	n.Copy = Align(n.Master, parse(t, n.Page.Name, odd), n.target)
	n.roll(setProperty(inRoot+"teaser/jcr:title", "Warm coats"), setProperty("jcr:content/jcr:uuid", "new"), setProperty("jcr:content/jcr:language", "en_GB"))
	if want := strings.Replace(odd, "Rain coats", "Warm coats", 1); string(n.Page.Source) != want {
		t.Errorf("got\n%s\nwant\n%s", n.Page.Source, want)
	}
}

func TestNodesFollowStructure(t *testing.T) {
	n := newNodeCase(t, false)
	n.save(addComponent(inRoot+"own", 1, "title", "Only here"), setProperty(inRoot+"teaser/action/text", "Have a look"))
	n.roll(addComponent(inRoot+"box", 0, "container", ""), moveNode(inRoot+"teaser", inRoot+"box", 0), moveNode(inRoot+"note", inRoot, 0))
	n.wantChildren(inRoot, "note box intro own")
	n.roll(setProperty(inRoot+"box/teaser/layout", "narrow"), removeNode(inRoot+"note"), removeNode("boots"), addComponent(inRoot+"own", 0, "title", "Everywhere"))
	n.wantChildren(inRoot, "own box intro own_msm_moved")
	n.wantChildren("", "jcr:content")
	n.want(inRoot+"box/teaser/action/text", "Have a look", inRoot+"box/teaser/layout", "narrow", inRoot+"own/jcr:title", "EVERYWHERE", inRoot+"own_msm_moved/jcr:title", "Only here")
	n.wantFlags()
}

func TestNodesKeepWhatTheMasterDrops(t *testing.T) {
	n := newNodeCase(t, true)
	n.save(setProperty(inRoot+"teaser/jcr:title", "Slickers"))
	n.roll(removeNode(inRoot + "teaser"))
	n.want(inRoot+"teaser/jcr:title", "Slickers", inRoot+"teaser/action/link", "/content/shop/us/coats", inRoot+"teaser/jcr:mixinTypes", "")
	n.wantFlags("us1 edited.*removed", "older master.*Shop now")
	n.take(TakeProposal(n.Copy, Flags(n.Copy)[0].Segment, "us1"))
	n.wantChildren(inRoot, "intro note")
	n.wantFlags()
}

func TestNodesMergeRichTextByParagraph(t *testing.T) {
	const text = inRoot + "intro/text"
	n := newNodeCase(t, false)
	n.save(replaceIn(text, "</p>", "</p><p>Tax is extra.</p>"))
	n.roll(replaceIn(text, "boots.html", "shoes.html"), replaceIn(text, ".</p><p>", ".</p><ul><li>Red</li><li>Green</li></ul><p>"))
	got := n.Page.Nodes().Root.Find(inRoot + "intro").Text("text")
	for _, part := range []string{"<p>BOOTS COST LESS.</p><", "><p>Tax is extra.</p><", "><ul><li>RED</li><li>GREEN</li></ul><", `"/content/shop/us/shoes.html">ALL BOOTS`} {
		if !strings.Contains(got, part) {
			t.Errorf("%q lacks %q", got, part)
		}
	}
	n.wantFlags()

	n = newNodeCase(t, false)
	n.save(replaceIn(text, "COST LESS", "are cheap"))
	n.roll(replaceIn(text, "<p>Boots cost less.</p>", ""))
	n.wantFlags("us1 edited.*removed")
	n.take(TakeProposal(n.Copy, Flags(n.Copy)[0].Segment, "us1"))
	n.want(text, `<p>SEE <a href="/content/shop/us/boots.html">ALL BOOTS</a>.</p>`)
}

func TestNodesHonourCancelledInheritance(t *testing.T) {
	const title, action, note = inRoot + "teaser/jcr:title", inRoot + "teaser/action/text", inRoot + "note/jcr:title"
	property := func(on bool) func(*docview.Node) {
		return onNodeAt(inRoot+"teaser", func(n *docview.Node) { msm.SetPropertyCancelled(n, "jcr:title", on) })
	}
	for name, c := range map[string]struct {
		cancel, resume              func(*docview.Node)
		title, layout, action, note string
	}{
		"property":  {property(true), property(false), "Rain coats", "narrow", "Buy", "Hurry"},
		"component": {cancelAt(inRoot+"teaser", false), onNodeAt(inRoot+"teaser", msm.Resume), "Rain coats", "wide", "Buy", "Hurry"},
		"children":  {cancelAt(inRoot+"teaser", true), onNodeAt(inRoot+"teaser", msm.Resume), "Rain coats", "wide", "Shop now", "Hurry"},
		"page":      {cancelAt("jcr:content", false), onNodeAt("jcr:content", msm.Resume), "Rain coats", "wide", "Shop now", "While stocks last"},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNodeCase(t, true)
			n.save(c.cancel)
			n.roll(setProperty(title, "Warm coats"), setProperty(inRoot+"teaser/layout", "narrow"), setProperty(action, "Buy"), setProperty(note, "Hurry"),
				addComponent(inRoot+"teaser/badge", 0, "title", "New"))
			n.want(title, c.title, inRoot+"teaser/layout", c.layout, action, c.action, note, c.note)
			n.wantFlags()
			n.Copy = Accepted(n.Copy)
			n.save(c.resume)
			n.want(title, "Warm coats", inRoot+"teaser/layout", "narrow", action, "Buy", note, "Hurry", inRoot+"teaser/badge/jcr:title", "New", inRoot+"teaser/jcr:mixinTypes", "cq:LiveRelationship")
			n.wantFlags()
		})
	}
}

func TestNodesEditUnderAnAuthorsMarkIsLeftAlone(t *testing.T) {
	n := newNodeCase(t, true)
	n.save(cancelAt(inRoot+"note", false), setProperty(inRoot+"note/jcr:title", "Until Friday"))
	n.roll(setProperty(inRoot+"note/jcr:title", "Hurry"))
	n.want(inRoot+"note/jcr:title", "Until Friday", inRoot+"note/"+cancelledList, "")
	n.wantFlags()
	n.save(onNodeAt(inRoot+"note", msm.Resume))
	n.want(inRoot+"note/jcr:title", "Hurry")
	if previous, _ := n.Previous(len(n.Page.Segments) - 1); previous.Plain() != "Until Friday" {
		t.Errorf("the previous wording is %q", previous.Plain())
	}
}

func TestNodesMarkLocalEdits(t *testing.T) {
	n := newNodeCase(t, true)
	pasted := onNodeAt(inRoot+"own", func(n *docview.Node) { msm.SetInherited(n, true) })
	n.save(setProperty(inRoot+"teaser/layout", "tall"), removeNode(inRoot+"note"), removeNode(inRoot+"teaser/action"), moveNode(inRoot+"teaser", inRoot, 0),
		addComponent(inRoot+"own", 0, "title", "Only here"), pasted)
	n.take(Retype(n.Copy, 0, "Summer bargains", "us1"))
	n.want("jcr:content/"+cancelledList, "jcr:language,jcr:title", inRoot+"teaser/"+cancelledList, "layout", inRoot+"teaser/cq:isCancelledForChildren", "true",
		inRoot+"note/sling:resourceType", "wcm/msm/components/ghost", inRoot+"jcr:mixinTypes", "cq:LiveRelationship,cq:LiveSyncCancelled", inRoot+"own/jcr:mixinTypes", "")

	// These marks are for AEM: the rest still follows here, and a clash is shown.
	n.roll(setProperty("jcr:content/jcr:title", "Winter sale"), setProperty(inRoot+"teaser/jcr:title", "Warm coats"), removeNode(inRoot+"note"))
	n.want("jcr:content/jcr:title", "Summer bargains", inRoot+"teaser/jcr:title", "Warm coats")
	n.wantChildren(inRoot, "own teaser intro")
	n.wantFlags("us1 edited.*Winter sale")
	n.take(TakeProposal(n.Copy, 0, "us1"))
	n.want("jcr:content/jcr:title", "Winter sale", "jcr:content/"+cancelledList, "jcr:language")
}

func TestNodesSaveFromAnEditorThatMissedTheMarks(t *testing.T) {
	const title = inRoot + "note/jcr:title"
	unmark := onNodeAt(inRoot+"note", func(n *docview.Node) { msm.SetPropertyCancelled(n, "jcr:title", false) })
	n := newNodeCase(t, true)
	n.save(setProperty(title, "Until Friday"))
	n.save(unmark, setProperty(inRoot+"teaser/layout", "tall"))
	n.want(title, "Until Friday", inRoot+"note/"+cancelledList, "jcr:title")

	n.save(unmark)
	n.want(title, "Until Friday", inRoot+"note/"+cancelledList, "")
	n.roll(setProperty(title, "Hurry"))
	n.want(title, "Hurry")
	n.wantFlags()
}

func TestNodesRolledOutByAEMToo(t *testing.T) {
	n := newNodeCase(t, true)
	edits := []func(*docview.Node){setProperty(inRoot+"note/jcr:title", "Hurry"), addComponent(inRoot+"more", 3, "title", "More")}
	n.save(edits...)
	n.roll(edits...)
	n.wantChildren(inRoot, "intro teaser note more")
	n.want(inRoot+"note/jcr:mixinTypes", "cq:LiveRelationship", inRoot+"more/jcr:mixinTypes", "cq:LiveRelationship")
	n.wantFlags()
}

func TestNodesCommitCrossesARollout(t *testing.T) {
	n := newNodeCase(t, true)
	base := n.Page
	n.roll(setProperty(inRoot+"teaser/jcr:title", "Warm coats"), addComponent(inRoot+"more", 3, "title", "More"))
	next, _ := Committed(n.Copy, Commit{By: "us1", Base: base, Page: n.changed(base, []func(*docview.Node){setProperty(inRoot+"note/jcr:title", "Until Friday")})})
	n.take(next, nil)
	n.want(inRoot+"teaser/jcr:title", "Warm coats", inRoot+"more/jcr:mixinTypes", "cq:LiveRelationship", inRoot+"note/jcr:title", "Until Friday", inRoot+"note/"+cancelledList, "jcr:title")
	n.wantFlags()
}

func TestARolloutLeavesExcludedNodesAlone(t *testing.T) {
	n := newNodeCase(t, true)
	n.target.Excluded = []string{inRoot + "teaser", inRoot + "banner", inRoot + "note"}
	n.roll(setProperty(inRoot+"teaser/jcr:title", "Umbrellas"), setProperty(inRoot+"teaser/action/text", "Buy"), setProperty("jcr:content/jcr:title", "Autumn sale"),
		addComponent(inRoot+"banner", 0, "title", "Only here"), removeNode(inRoot+"note"))
	n.want(inRoot+"teaser/jcr:title", "Rain coats", inRoot+"teaser/action/text", "Shop now", "jcr:content/jcr:title", "Autumn sale")
	n.wantChildren("jcr:content/root", "intro teaser note")
	n.wantFlags()
	n.roll(setProperty(inRoot+"banner/jcr:title", "Still only here"))
	n.wantChildren("jcr:content/root", "intro teaser note")
	n.wantFlags()
}

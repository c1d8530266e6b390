package page

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/test/testenv"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lists"
)

const nodeFile = "content/shop/en/sale/.content.xml"

func nodePage(content string) string {
	return `<?xml version="1.0" encoding="UTF-8"?>
<jcr:root xmlns:jcr="http://www.jcp.org/jcr/1.0" jcr:primaryType="cq:Page">
<jcr:content ` + content + "</jcr:content>\n</jcr:root>\n"
}

var saleNodes = nodePage(`cq:lastModified="{Date}2030-01-01T09:00:00.000Z" cq:tags="[shop:sale,shop:summer]" cq:template="/conf/shop/sale"
	jcr:language="en" jcr:title="Sale" onTime="{Date}2030-06-01T09:00:00.000+02:00" campaignId="summer">
<hero sling:resourceType="shop/components/teaser" fileReference="/content/dam/shop/hat.jpg" jcr:description="&lt;p>Hats &amp;amp; caps&lt;/p>" jcr:title='Tom &amp; "Jo"' textIsRich="true">
	<actions><item0 link="/content/shop/en/hats" text="\[Go]"/></actions>
</hero>
<copy sling:resourceType="shop/components/text" textIsRich="true"
	text="&lt;h2>Now&lt;/h2>&#xd;&#xa;&lt;p>See &lt;a href=&quot;/content/shop/en/hats.html?a=1&amp;amp;b&quot;>C:\\hats&lt;/a>,&amp;nbsp;today.&lt;/p>&lt;p>&lt;img src=&quot;/content/dam/a.png&quot;>&lt;/p>&lt;ol>&lt;li>One&lt;/li>&lt;/ol>">
	<cq:annotations><note text="Is this right?"/></cq:annotations>
</copy>
<team sling:resourceType="shop/components/byline" occupations="[Maker\, mender,,Seller]" price="{Double}4.5"/>
<facts sling:resourceType="shop/components/contentfragment" fragmentPath="/content/dam/shop/facts" text="Flat copy of the facts"/>
<footer fragmentVariationPath="/content/experience-fragments/shop/en/footer/master"/>
`)

func describeSegments(p *Page) string {
	return strings.Join(lists.Map(p.Segments, func(s Segment) string {
		return fmt.Sprint(strings.TrimPrefix(s.Key, "jcr:content/"), " ", s.Kind, " ", s.Text.XML())
	}), "\n")
}

func TestNodesAreReadAsPeopleSaveThem(t *testing.T) {
	otherPrefix := strings.NewReplacer("xmlns:jcr", "xmlns:j", "jcr:", "j:").Replace(saleNodes)
	for _, src := range []string{saleNodes, bom + strings.ReplaceAll(saleNodes, "\n", "\r\n"), otherPrefix} {
		p := parse(t, nodeFile, src)
		checkLayout(t, p)
		equal(t, describeSegments(p), `jcr:title field Sale
hero/jcr:description paragraph Hats &amp; caps
hero/jcr:title field Tom &amp; "Jo"
hero/actions/item0/text field [Go]
copy/text heading Now
copy/text paragraph See <g id="1">C:\hats</g>,`+"\u00a0"+`today.
copy/text item One
team/occupations[0] field Maker, mender
team/occupations[2] field Seller`)
		equal(t, strings.Join(lists.Map(p.References(), func(r Reference) string { return string(r.Kind) + " " + r.URL }), "\n"), `template /conf/shop/sale
asset /content/dam/shop/hat.jpg
link /content/shop/en/hats
link /content/shop/en/hats.html?a=1&b
asset /content/dam/a.png
fragment /content/dam/shop/facts
fragment /content/experience-fragments/shop/en/footer/master`)
		equal(t, fmt.Sprintln(p.Title(), p.Language(), p.Campaign(), p.PublishAt(), p.List("cq:tags")), "Sale en summer 2030-06-01T09:00:00.000+02:00 [shop:sale shop:summer]\n")
		reword(t, p, hostile)

		toCanada := strings.NewReplacer("/shop/en/hats", "/shop/ca/hats")
		equal(t, string(p.Localised("fr-CA", toCanada.Replace)), strings.Replace(toCanada.Replace(src), `="en"`, `="fr_CA"`, 1))
	}
}

func TestOnlyPagesAndFragmentsHaveText(t *testing.T) {
	const fragment = `<jcr:root jcr:primaryType="dam:Asset"><jcr:content jcr:title="Tour" contentFragment="{Boolean}true"><data>
<master activity="Cycling" days="{Long}3" firstName="Ann" regions="[apac]" slug="a-tour" story="Ride &lt;b>far&lt;/b>" story_x0040_ContentType="text/html"/>
<short name="short" story="Ride" story_x0040_ContentType="text/plain"/></data></jcr:content></jcr:root>`
	p := parse(t, nodeFile, fragment)
	equal(t, describeSegments(p), "jcr:title field Tour\ndata/master/activity field Cycling\ndata/master/story paragraph Ride <g id=\"1\">far</g>\ndata/short/story field Ride")
	equal(t, fmt.Sprintf("%s %v %s", p.NodeKind(), p.Regions(), p.Get("data/master/days")), "content fragment [] 3")
	for _, other := range []string{strings.Replace(fragment, "}true", "}false", 1), strings.Replace(saleNodes, "cq:Page", "sling:Folder", 1)} {
		p := parse(t, nodeFile, other)
		equal(t, fmt.Sprint(p.NodeKind(), len(p.Segments)), "other0")
	}
	equal(t, Supported("sitemap.xml") || Supported("a/content.xml"), false)
}

func TestTextOfUnknownComponents(t *testing.T) {
	for want, attributes := range map[bool][]string{
		true: {
			`ctaLabel="more"`, `badge="New"`, `legal="Terms and conditions apply."`, `duration="6 days"`, `tourType="Day Trip"`, `benefits="[Free delivery,Easy returns]"`,
			`content="&lt;p>Hello&lt;/p>"`, `slogan="{String}Just go"`, `intro="夏のセール"`, `name="Ann Lee"`, `jcr:title="faq"`, `errorMessage="Try again"`,
		},
		false: {
			`theme="Dark"`, `variant="primary"`, `titleType="h2"`, `showTitle="true"`, `alignText="left"`, `cssClass="Hero banner wide"`, `fontFamily="Open Sans"`,
			`id="Intro"`, `title="/content/shop/en"`, `label="https://example.com/a"`, `text="{Long}5"`, `date="2030-01-01"`, `currency="USD"`, `crop="0,19,127,738"`,
			`config="\{&quot;a&quot;: &quot;Some words here&quot;}"`, `networks="[facebook,pinterest]"`, `promoCode="Summer"`, `html="&lt;div>Some script&lt;/div>"`,
			`jcr:createdBy="Ann Lee"`, `sling:resourceType="a/form/text" name="Email"`, `contact="ann@example.com"`, `image="hat.png"`,
		},
	} {
		for _, a := range attributes {
			if p := parse(t, nodeFile, nodePage("><c "+a+"/>")); len(p.Segments) > 0 != want {
				t.Errorf("%s is text: %t", a, !want)
			}
		}
	}
	master := parse(t, nodeFile, nodePage(`><c badge="New"/>`))
	equal(t, len(parse(t, nodeFile, nodePage(`><c badge="neu"/>`)).CutLike(master).Segments), 1)
}

func TestAnyTextComesBackFromANode(t *testing.T) {
	texts := []string{"[a] b", "{a b}", "{Long}5", "a, b]", `"a" 'b'`, `\a \u0041 \0 \`, "a & b &amp; < c", "a\nb\tc", "a\x01b", "😀 a"}
	p := parse(t, nodeFile, nodePage(`jcr:title="A" text="Bare" textIsRich="true"><c title='B' occupations="[One,Two]" text="&lt;p>C&lt;/p>"/>`))
	for i, s := range p.Segments {
		for _, text := range texts {
			next, err := p.Retype(i, text)
			if err != nil || next.Raw(i) != text || between(next) != between(p) {
				t.Fatalf("%q in %s: %v", text, s.Key, err)
			}
			want := fill(t, s.Text, markupEscaper.Replace(text))
			next, failed := p.Replace(map[int]Text{i: want})
			node, name, item := SplitKey(s.Key)
			got := next.Nodes().Root.Find(node).Values(name)[max(item, 0)]
			if s.Kind != Field {
				got = next.Segments[i].Text.Plain()
			}
			if failed != nil || got != want.Plain() {
				t.Errorf("%q in %s comes back as %q: %v", text, s.Key, got, failed)
			}
		}
	}
}

func TestEditsOfANodePage(t *testing.T) {
	p := parse(t, nodeFile, saleNodes)
	retype := func(raw, typed string) (*Page, error) {
		return p.RetypeBlock(p.blocks[slices.IndexFunc(p.blocks, func(b Block) bool { return b.Segment < 0 && p.RawBlock(b) == raw })].Start, typed)
	}
	for _, c := range [][4]string{
		{"/content/dam/shop/hat.jpg", "/content/dam/a&b.jpg", "shop/hat.jpg", "a&amp;b.jpg"},
		{"shop:sale\nshop:summer", "a,b\nc", "shop:sale,shop:summer", `a\,b,c`},
		{"4.5", "5", "}4.5", "}5"},
		{"4.5", "", ` price="{Double}4.5"`, ""},
		{`<img src="/content/dam/a.png">`, `<img src="b.png">`, "/content/dam/a.png", "b.png"},
	} {
		next, err := retype(c[0], c[1])
		if err != nil {
			t.Fatal(err)
		}
		equal(t, string(next.Source), strings.Replace(saleNodes, c[2], c[3], 1))
	}
	_, err := retype("4.5", "4,50")
	equal(t, fmt.Sprint(err), `"4,50" is not of the type Double; write a number such as 49.90`)

	next, err := p.AddParagraph(4, `A "b" <c>`)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, next.Segments[5].Text.Plain(), `A "b" <c>`)
	amended, _ := p.Amend(map[int]Text{5: fill(t, p.Segments[5].Text, strings.Replace(p.Segments[5].Text.XML(), "See", "Try", 1))})
	equal(t, string(amended.Source), strings.Replace(saleNodes, "See", "Try", 1))
}

func TestTranslationRules(t *testing.T) {
	src := nodePage(`jcr:title="Title" lang2="en"><a sling:resourceType="shop/components/image" alt="Alt" text="A" video="/media/clip"><image alt="Inner"/></a>
<b draft="{Boolean}true" text="B"><c text="C" count="{Long}1"/></b>`)
	const text = `<property name="text"/>`
	for rules, want := range map[string]string{
		`<node path="/content">` + text + `<property name="count"/></node>`:                                                              "A B C",
		`<node path="/content/shop/e">` + text + `</node>`:                                                                               "",
		`<node path="/content">` + text + `</node><node path="/content/shop/en/"><property name="text" translate="False"/></node>`:       "",
		`<node path="/content/shop/en"><property name="text" translate="false"/></node><node path="/content">` + text + `</node>`:        "A B C",
		`<node path="/content">` + text + `<node pathContains="/b/"><property name="text" translate="false"/></node></node>`:             "A",
		`<node path="/content"><node resourceType="/apps/shop/components/image"><property name="alt"/></node></node>`:                    "Alt",
		`<node path="/content"><node resourceType="core/wcm/components/image/v2/image"><property name="image/alt"/></node></node>`:       "Inner",
		`<node path="/content"><filter><node containsProperty="draft" propertyValue="true"/></filter>` + text + `</node>`:                "A",
		`<node path="/content"><filter><node containsProperty="draft" propertyValue="true" isDeep="false"/></filter>` + text + `</node>`: "A C",
		`<node path="/content/shop/en"><property name="jcr:title" inherit="false"/></node>`:                                              "",
		`<node path="/content/shop/en/sale"><property name="jcr:title" inherit="false"/></node>`:                                         "Title",
	} {
		p := parseWithRules(t, src, rules)
		if got := strings.Join(lists.Map(p.Segments, func(s Segment) string { return s.Text.Plain() }), " "); got != want {
			t.Errorf("%s translates %q, want %q", rules, got, want)
		}
	}
	p := parseWithRules(t, src, `<node path="/"><property name="lang2" updateDestinationLanguage="true"/></node>
<assetNode resourceType="shop/components/image" assetReferenceAttribute="video"/>`)
	equal(t, string(p.Localised("de", nil)), strings.Replace(src, `"en"`, `"de"`, 1))
	equal(t, p.References()[0].URL, "/media/clip")

	keyed, _ := Parse(nodeFile, []byte(src), Options{Keys: []string{"-text", "+lang2"}})
	equal(t, strings.Join(lists.Map(keyed.Segments, func(s Segment) string { return s.Text.Plain() }), " "), "Title en Alt Inner")
}

func parseWithRules(t *testing.T, src, rules string) *Page {
	t.Helper()
	parsed, err := ParseRules("rules.xml", []byte("<nodelist>"+rules+"</nodelist>"))
	if err != nil {
		t.Fatal(err)
	}
	p, err := Parse(nodeFile, []byte(src), Options{Languages: []string{"en"}, Rules: parsed, Node: docview.NodePath(nodeFile)})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestBadRulesAndNodesAreNamed(t *testing.T) {
	for rules, want := range map[string]string{
		`<node path="/a">`:                 "malformed XML",
		`<node/>`:                          "<node> applies to nothing",
		`<node path="content"/>`:           `the path "content" is not absolute`,
		`<property name="a"/>`:             "<property> is in no node",
		`<node path="/"><propery/></node>`: "<propery> is no rule",
		`<node path="/"><property name="a" translate="no"/></node>`:   `translate is "no"`,
		`<node path="/"><property name="a" translat="false"/></node>`: `<property> has the unknown attribute "translat"`,
		`<node path="/"><filter><node/></filter></node>`:              "a filter holds only",
		strings.Repeat(`<node path="/"/>`, maxRules+1):                "the file has more than 5000 rules",
	} {
		if _, err := ParseRules("rules.xml", []byte("<nodelist>\n"+rules+"</nodelist>")); !strings.HasPrefix(fmt.Sprint(err), "rules.xml:2: "+want) {
			t.Errorf("%.70s: %v", rules, err)
		}
	}
	for content, want := range map[string]string{
		`a="{Dat}1">`: ":3: a has the unknown value type",
		">\n<<<<<<< ours\n<a/>\n=======\n>>>>>>> theirs\n":    ":4: the page has git conflict markers",
		`text="` + strings.Repeat("&lt;ul>", 200) + `">`:      ":3: this is nested more than 100 deep",
		`title="[` + strings.Repeat("a,", maxPieces) + `a]">`: ":3: the page has more than 200000",
	} {
		if _, err := Parse(nodeFile, []byte(nodePage(content)), Options{}); !strings.HasPrefix(fmt.Sprint(err), nodeFile+want) {
			t.Errorf("%.70s: %v", content, err)
		}
	}
}

func TestWKNDRebuildsAndSurvivesTranslation(t *testing.T) {
	kinds := map[NodeKind]int{}
	err := filepath.WalkDir(testenv.Corpus(t, "aem", "wknd", "jcr_root", "content"), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != docview.FileName {
			return err
		}
		src, err := os.ReadFile(name)
		p := parse(t, filepath.ToSlash(name), string(src))
		kinds[p.NodeKind()]++
		checkLayout(t, p)
		if same := reword(t, p, func(s string) string { return s }); !bytes.Equal(same.Source, src) || !bytes.Equal(p.Nodes().Bytes(), src) {
			t.Errorf("%s changed", name)
		}
		reword(t, p.CutLike(p), hostile)
		return err
	})
	if err != nil || kinds[PageNode] != 177 || kinds[FragmentNode] != 30 {
		t.Fatalf("read %v: %v", kinds, err)
	}
}

func FuzzNodes(f *testing.F) {
	f.Add(saleNodes, "[a, \\b", `<nodelist><node path="/"><filter><node containsProperty="a"/></filter><property name="item0/text"/></node></nodelist>`)
	f.Add(nodePage(`text="[&lt;table>&lt;td>a\, b,c]" textIsRich="true">`), "<b>a", "")
	f.Fuzz(func(t *testing.T, src, typed, rules string) {
		parsed, _ := ParseRules("rules.xml", []byte(rules))
		p, err := read(nodeFile, []byte(src), Options{Rules: parsed})
		if err != nil {
			return
		}
		checkLayout(t, p)
		for i := range p.Segments {
			if next, err := p.Retype(i, typed); err == nil && between(next) != between(p) {
				t.Fatalf("%q in segment %d changed the rest:\n%s", typed, i, next.Source)
			}
		}
	})
}

func BenchmarkNodes(b *testing.B) {
	for _, count := range []int{1000, 10000} {
		var content strings.Builder
		for i := range count {
			fmt.Fprintf(&content, "\n<c%d sling:resourceType=\"shop/text\" badge=\"New\" text=\"&lt;p>Some &lt;b>words&lt;/b>, and more.&lt;/p>\"/>", i)
		}
		src := nodePage(">" + content.String())
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.SetBytes(int64(len(src)))
			for b.Loop() {
				parse(b, nodeFile, src)
			}
		})
	}
}

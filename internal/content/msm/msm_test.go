package msm

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/text/docview"
)

const home = `<jcr:root xmlns:j="http://www.jcp.org/jcr/1.0" jcr:primaryType="cq:Page">
  <jcr:content jcr:mixinTypes="[cq:LiveSync]" jcr:title="Home" cq:lastModifiedBy="ana">
    <a/><b/>
    <cq:LiveSyncConfig cq:master="/content/en" cq:excludedPaths="[legal,shop/old]" cq:isDeep="{Boolean}true"/>
  </jcr:content>
</jcr:root>`

func homeWith(t *testing.T, old, text string) *docview.Node {
	t.Helper()
	doc, err := docview.Parse([]byte(strings.Replace(home, old, text, 1)))
	if err != nil || !strings.Contains(home, old) {
		t.Fatal(old, err)
	}
	return doc.Root
}

func TestOnlyBookkeepingAndSpellingLeaveTheState(t *testing.T) {
	for _, c := range []struct {
		old, text string
		isSame    bool
	}{
		{`"ana"`, `"bo" jcr:uuid="1"`, true},
		{"cq:LiveSync]", "mix:versionable,cq:LiveSync]", true},
		{`jcr:title="Home"`, "\r\n j:title='{String}H&#111;me'", true},
		{`"Home"`, `"[Home]"`, false},
		{"<a/><b/>", "<b/><a/>", false},
		{"<a/><b/>", "<a><b/></a>", false},
		{"cq:LiveSync]", "cq:LiveSync,cq:LiveSyncCancelled]", false},
		{"/content/en", "/content/fr", false},
	} {
		was, now := homeWith(t, "", ""), homeWith(t, c.old, c.text)
		if (StateOf(was) == StateOf(now)) != c.isSame {
			t.Errorf("with %s, the state is the same: %t", c.text, !c.isSame)
		}
		if Conform(was, now); StateOf(was) != StateOf(now) || was.Find(Content).Text("cq:lastModifiedBy") != "ana" {
			t.Errorf("with %s, the page does not conform, or has lost its bookkeeping", c.text)
		}
	}
}

func TestReach(t *testing.T) {
	deep, shallow := ReachOf(homeWith(t, "", "")), ReachOf(homeWith(t, "}true", "}false"))
	for below, want := range map[string]bool{"legal": true, "legal/terms": true, "legality": false, "shop": false, "shop/old": true} {
		if deep.Stops(below) != want || !shallow.Stops(below) {
			t.Errorf("%s is stopped: %t, and in a live copy of one page: %t", below, deep.Stops(below), shallow.Stops(below))
		}
	}
}

func TestExcludedPartsBelongToTheirOwnPage(t *testing.T) {
	reach := Reach{Excluded: []string{"legal", "jcr:content/a", "/shop/jcr:content/root/b", "shop/old/jcr:content"}}
	for below, want := range map[string]string{"": "jcr:content/a", "shop": "jcr:content/root/b", "shop/old": "jcr:content", "legal": "", "sh": ""} {
		if got := strings.Join(reach.ExcludedParts(below), " "); got != want {
			t.Errorf("in %q: %q, want %q", below, got, want)
		}
	}
}

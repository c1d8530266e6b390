package merge

import (
	"fmt"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/content/page"
)

const recutMaster = `---
title: Sale
badge: Sale
pitch: Warm boots
---
<Hero slogan="Sale" kind="Rain" />

See <Tip more="the boots" /> here.

{{< viz >}}
a = 1
{{< /viz >}}

The end.
`

var wider = page.Options{Keys: []string{"+badge", "+pitch"}, Components: map[string]generator.Component{
	"hero": {Translate: []string{"slogan", "kind"}}, "tip": {Translate: []string{"more"}}, "viz": {Body: generator.Prose},
}}

func reread(t *testing.T, c Copy, opts page.Options) Copy {
	t.Helper()
	master, _ := page.Parse(c.Master.Name, c.Master.Source, opts)
	p, _ := page.Parse(c.Page.Name, c.Page.Source, opts)
	return Restore(master, p, c.Lineage)
}

func describeOrigins(c Copy) string {
	var all []string
	for _, o := range c.Lineage.Segments {
		all = append(all, fmt.Sprint(o.Wording, ":", o.From))
	}
	return strings.Join(all, " ")
}

func TestALineageCarriesOverToOtherSettings(t *testing.T) {
	c, err := New(parse(t, "page.md", recutMaster), Target{})
	if err != nil {
		t.Fatal(err)
	}
	c = shout(c, Target{})
	byHand := strings.NewReplacer("Warm boots", "Bottes", "Rain", "Pluie").Replace(string(c.Page.Source))
	c = Saved(parse(t, "page.md", byHand), "anne", []Copy{c})

	if same := reread(t, c, page.Options{}); same.Recut {
		t.Error("nothing has changed, and yet there is text to translate")
	}
	c = reread(t, c, wider)
	if got, want := describeOrigins(c), "machine:0 pending:1 person:2 pending:3 person:4 pending:5 pending:6 machine:7"; got != want || !c.Recut {
		t.Fatalf("got %s (%v), want %s", got, c.Recut, want)
	}
	c = stored(t, shout(c, Target{}))
	if want := "---\ntitle: SALE\nbadge: SALE\npitch: Bottes\n---\n<Hero slogan=\"SALE\" kind=\"Pluie\" />\n\nSEE <Tip more=\"THE BOOTS\" /> HERE."; !strings.HasPrefix(string(c.Page.Source), want) || c.Recut || Flags(c) != nil {
		t.Fatalf("got %v in\n%s", Flags(c), c.Page.Source)
	}

	c, _ = Untranslate(reread(t, c, page.Options{Components: map[string]generator.Component{"viz": {Body: generator.Code}}}), Target{})
	for _, want := range []string{"title: SALE\nbadge: Sale\npitch: Bottes\n", `slogan="Sale" kind="Pluie"`, "\na = 1\n", "THE END."} {
		if !strings.Contains(string(c.Page.Source), want) || Flags(c) != nil {
			t.Errorf("got %v, and no %q in\n%s", Flags(c), want, c.Page.Source)
		}
	}
}

func TestAnAdoptedNameIsNotSentForTranslation(t *testing.T) {
	const src = "---\ntitle: %s\n---\n<Hero slogan=\"Made for the rain\" kind=\"Yarn\" />\n"
	c := Align(parse(t, "page.md", fmt.Sprintf(src, "Sale")), parse(t, "page.md", fmt.Sprintf(src, "Soldes")), Target{})
	if got, want := describeOrigins(reread(t, c, wider)), "adopted:0 pending:1 adopted:2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

package detect

import (
	"slices"
	"testing"

	"github.com/signoff/signoff/internal/site"
)

func TestALanguageWithFewPagesKeepsToThem(t *testing.T) {
	root := plant(t, `content/{en,fr}/{a,b,c,d,e,f,g,h,i,j}.md content/{en,fr,da}/{404,news,[id]}.md content/{en,fr,da}/shop/{x,y}.md content/{en,fr}/news/z.md`)
	proposal, err := Propose(root, "ops", "")
	if err != nil {
		t.Fatal(err)
	}
	s, err := site.Parse(proposal.Settings)
	if err != nil {
		t.Fatal(err)
	}
	fr, _ := s.Region("fr")
	da, _ := s.Region("da")
	if want := []string{"404", `\[id\]`, "news.*", "shop/**"}; fr.Include != nil || !slices.Equal(da.Include, want) {
		t.Errorf("fr includes %q and da %q, want all and %q", fr.Include, da.Include, want)
	}
	for name, want := range map[string]bool{"404": true, "[id]": true, "news": true, "shop/new": true, "news/z": false, "i": false} {
		if got := s.Takes(da, "/content/en/"+name+".md"); got != want {
			t.Errorf("da takes %s: %t", name, got)
		}
	}
}

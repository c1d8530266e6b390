package page

import (
	"fmt"
	"strings"
	"testing"
)

// campaignPage is a page of about 2 kB, or that many times its body.
func campaignPage(times int) []byte {
	const section = "## Boots for every weather\n\nSave **30%** on [all our boots](/boots/) until Sunday, in store and online.\n" +
		"Each pair is made by hand, and comes with free repairs for as long as you wear it.\n\n" +
		"- Free delivery over €50\n- Returns within 30 days\n\n| Size | Price |\n|---|---|\n| Small | €49 |\n\n"
	return []byte("---\ntitle: Summer sale\ndescription: Boots and coats for less\nlang: en\ncampaignId: summer\n---\n" + strings.Repeat(section, 7*times))
}

func BenchmarkParse(b *testing.B) {
	for _, times := range []int{1, 10, 100} {
		src := campaignPage(times)
		b.Run(fmt.Sprintf("%dkB", 2*times), func(b *testing.B) {
			b.SetBytes(int64(len(src)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Parse("a.md", src, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkReplace writes a translation of every segment.
func BenchmarkReplace(b *testing.B) {
	for _, times := range []int{1, 10, 100} {
		p := parse(b, "a.md", string(campaignPage(times)))
		texts := map[int]Text{}
		for i, s := range p.Segments {
			texts[i] = translate(b, s.Text, func(s string) string { return s + "é" })
		}
		b.Run(fmt.Sprintf("%dkB", 2*times), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, failed := p.Replace(texts); failed != nil {
					b.Fatal(failed)
				}
			}
		})
	}
}

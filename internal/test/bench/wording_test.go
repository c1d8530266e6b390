package bench

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/test/sitetest"
)

// BenchmarkFix times the approval of one corrected page in a region of 2,000, of which some have its sentence.
func BenchmarkFix(b *testing.B) {
	const pages, origin = 2000, "content/fr/p0.md"
	for _, sharing := range []int{1, 100, 1000} {
		b.Run(fmt.Sprint(sharing), func(b *testing.B) {
			s := sitetest.New(b, sitetest.Settings+"limits: {reviews: 0, characters: 0}\n")
			for i := range pages {
				text := fmt.Sprintf("---\ntitle: Offer %d\nregions: [fr]\n---\n\n", i) + strings.Repeat(fmt.Sprintf("These boots are of batch n%d. They last.\n\n", i), 10)
				if i < sharing {
					text += "Returns are free for 36500 days.\n"
				}
				s.Write(fmt.Sprintf("content/en/p%d.md", i), text)
			}
			s.Must("sync")
			for n := 0; b.Loop(); n++ {
				b.StopTimer()
				corrected := "Les retours sont " + strings.Repeat("très ", n) + "gratuits pendant 36500 jours."
				s.Write(origin, regexp.MustCompile(`(?m)^.* 36500 .*$`).ReplaceAllString(s.Read(origin), corrected))
				s.Must("sync")
				b.StartTimer()
				s.Must("approve", origin, "--force")
				if last := s.Read(fmt.Sprintf("content/fr/p%d.md", sharing-1)); !strings.Contains(last, corrected) {
					b.Fatalf("the last page has %s", last)
				}
			}
		})
	}
}

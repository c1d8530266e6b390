//go:build linux

package bench

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// BenchmarkPictures reports the real binary's peak resident memory, with pages that show
// so many pictures in two regions. It needs free disk space of six times the pictures' size.
func BenchmarkPictures(b *testing.B) {
	binary := build(b)
	for _, c := range []struct {
		name                 string
		pages, perPage, each int
	}{
		{"320MB/photos", 40, 4, 2e6},
		{"320MB/icons", 200, 16, 100e3},
		{"320MB/films", 2, 1, 160e6},
		{"320MB/unshown", 0, 3200, 100e3},
		{"3200MB/photos", 400, 4, 2e6},
		{"32000icons", 2000, 16, 200},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				s := sitetest.New(b, sitetest.Settings+fmt.Sprintln("publish_master:", c.pages == 0))
				addPictures(b, s, c.pages, c.perPage, c.each)
				measure := func(args ...string) []byte {
					out, process := runBinary(b, binary, s.Dir, args...)
					b.ReportMetric(float64(process.SysUsage().(*syscall.Rusage).Maxrss)*1024/1e6, args[0]+"-MB")
					return out
				}
				measure("sync")
				var items []desk.Item
				if err := json.Unmarshal(measure("inbox", "--all", "--json"), &items); err != nil || len(items) != 2*c.pages {
					b.Fatalf("%d items: %v", len(items), err)
				}
				approve := []string{"approve"}
				for _, it := range items {
					approve = append(approve, string(it.ID))
				}
				if len(items) > 0 {
					measure(approve...)
				}
				var live desk.Verification
				if err := json.Unmarshal(measure("verify", "--json"), &live); err != nil || live.Files < max(c.pages, 1)*c.perPage {
					b.Fatalf("%d files are live: %v", live.Files, err)
				}
				measure("backup", filepath.Join(b.TempDir(), "backup.db"))
			}
		})
	}
}

// addPictures gives each page pictures of noise. With no pages, there is one set that nothing shows.
func addPictures(b *testing.B, s *sitetest.Site, pages, perPage, size int) {
	noise := rand.NewChaCha8([32]byte{})
	for page := range max(pages, 1) {
		var text strings.Builder
		fmt.Fprintf(&text, "# Gallery %d\n", page)
		for n := range perPage {
			name := fmt.Sprintf("gallery%d/picture%d.jpg", page, n)
			fmt.Fprintf(&text, "\n![](%s)\n", name)
			if err := disk.WriteScratch(s.Path("content/en/"+name), 0o644, disk.Copy(io.LimitReader(noise, int64(size)))); err != nil {
				b.Fatal(err)
			}
		}
		if pages > 0 {
			s.Write(fmt.Sprintf("content/en/gallery%d.md", page), text.String())
		}
	}
}

//go:build linux && !race

package faults

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/signoff/signoff/internal/test/sitetest"
)

var damageSeeds = flag.Int("damage-seeds", 2, "how many times to try each kind of damage to the store")

// An image is a store's file, and where its pages in use begin.
type image struct {
	*rand.Rand
	data  []byte
	pages map[string][]int // by bbolt's name for their kind
}

func (s shop) image() image {
	s.Helper()
	db, err := bolt.Open(s.Path(storeFile), 0, &bolt.Options{ReadOnly: true, PreLoadFreelist: true})
	s.check(err)
	defer db.Close()
	im := image{data: []byte(s.Read(storeFile)), pages: map[string][]int{}}
	s.check(db.View(func(tx *bolt.Tx) error {
		for id := 2; ; id++ {
			p, err := tx.Page(id)
			if p == nil {
				im.data = im.data[:tx.Size()]
				return err
			}
			im.pages[p.Type] = append(im.pages[p.Type], id*os.Getpagesize())
			if p.Type != "free" {
				id += p.OverflowCount
			}
		}
	}))
	return im
}

func (im image) page(kinds ...string) []byte {
	starts := im.pages[kinds[im.IntN(len(kinds))]]
	return im.data[starts[im.IntN(len(starts))]:][:os.Getpagesize()]
}

// element returns one of the 16-byte rows in a page's table.
func (im image) element(page []byte) []byte {
	return page[16+16*im.IntN(max(int(native.Uint16(page[10:])), 1)):][:16]
}

// inRecord returns some bytes of a leaf that fit a pattern.
func (im image) inRecord(pattern string) []byte {
	for fits := regexp.MustCompile(pattern); ; {
		if found := fits.FindAllSubmatch(im.page("leaf"), -1); found != nil {
			return found[im.IntN(len(found))][1]
		}
	}
}

var native = binary.NativeEndian

func swap(a, b []byte) {
	was := slices.Clone(a)
	copy(a, b)
	copy(b, was)
}

// ruins are damage that no command may get past.
var ruins = map[string]func(*image){
	"truncated":     func(im *image) { im.data = im.data[:im.IntN(len(im.data))] },
	"zeroed page":   func(im *image) { clear(im.page("leaf", "branch", "freelist")) },
	"flipped head":  func(im *image) { im.page("leaf", "branch", "freelist")[im.IntN(10)] ^= 1 << im.IntN(8) },
	"swapped pages": func(im *image) { swap(im.page("leaf"), im.page("branch", "freelist")) },
	"cycle":         func(im *image) { page := im.page("branch"); copy(im.element(page)[8:], page[:8]) },
	"huge overflow": func(im *image) { native.PutUint32(im.page("leaf", "branch", "freelist")[12:], 1<<31+im.Uint32N(1<<31)) },
	"huge count":    func(im *image) { native.PutUint16(im.page("leaf", "branch")[10:], 0xFFF0) },
	"huge key":      func(im *image) { native.PutUint32(im.element(im.page("leaf"))[8:], 1<<30) },
	"huge value":    func(im *image) { native.PutUint32(im.element(im.page("leaf"))[12:], 1<<30) },
	"huge free list": func(im *image) {
		page := im.page("freelist")
		native.PutUint16(page[10:], 0xFFFF)
		native.PutUint64(page[16:], 1<<(30+im.IntN(10)))
	},
	"free page in use": func(im *image) { copy(im.page("freelist")[16:], im.page("leaf")[:8]) },
}

// blemishes are damage that a command may never meet, or cannot know from what was written.
var blemishes = map[string]func(*image){
	"flipped bits": func(im *image) {
		for range 4 {
			page := im.page("leaf")
			page[im.IntN(len(bytes.TrimRight(page, "\x00")))] ^= 1 << im.IntN(8)
		}
	},
	"swapped contents": func(im *image) { swap(im.page("leaf")[8:], im.page("leaf", "branch")[8:]) }, // each keeps its id
	"flipped key":      func(im *image) { im.inRecord(`(?s)(.)\{"id":`)[0] ^= 1 << im.IntN(8) },
	"other numbers": func(im *image) {
		for range 12 {
			im.inRecord(`":\d*(\d)[,}]`)[0] = byte('1' + im.IntN(9))
		}
	},
	"other names": func(im *image) {
		for range 12 {
			im.inRecord(`"([a-z])\w*":`)[0] = 'q'
		}
	},
	"other words": func(im *image) {
		for range 12 {
			im.inRecord(`":"([a-z/])`)[0] = 'q'
		}
	},
	"no JSON": func(im *image) { im.inRecord(`\{"id"(:)`)[0] = '!' },
}

// newBusyShop has work open at every stage, and enough of it for the store to have branches.
func newBusyShop(t *testing.T) shop {
	s := newShop(t)
	for n := range 6 {
		s.master(fmt.Sprint("boots", n))
	}
	s.Write("content/en/coats.md", "# Coats\n\n![A coat](coat.png) See [the sale](sale.md).\n")
	s.Write("content/en/coat.png", "a coat")
	s.Must("sync")
	s.Must("approve", "content/fr/boots0.md", "content/fr/coats.md")
	s.Must("comment", "content/de/boots1.md", "Check the price.")
	s.Replace("content/en/boots0.md", "30%", "40%")
	s.Must("sync")
	s.Replace("content/en/sale.md", "30%", "50%")
	return s
}

// survives runs a command under a cap, which must end as a command does.
func (s shop) survives(command string) (said string, code int) {
	s.Helper()
	cmd := s.underCap(strings.Fields(command)...)
	var messages strings.Builder
	cmd.Stderr = &messages
	s.check(cmd.Start())
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait()
	said, code = messages.String(), cmd.ProcessState.ExitCode()
	if code != 0 && (code != 1 || said == "") || strings.Contains(said, "goroutine ") {
		s.Fatalf("signoff %s: %v\n%.2500s", command, cmd.ProcessState, said)
	}
	return said, code
}

func eachDamage(t *testing.T, kinds map[string]func(*image), try func(s shop, kind, damaged string)) {
	t.Parallel()
	start := newBusyShop(t)
	good := start.image()
	for kind, damage := range kinds {
		for seed := range *damageSeeds {
			t.Run(fmt.Sprint(kind, "/", seed), func(t *testing.T) {
				t.Parallel()
				im := image{rand.New(rand.NewPCG(uint64(seed), 18)), slices.Clone(good.data), good.pages}
				damage(&im)
				try(start.clone(t), kind, string(im.data))
			})
		}
	}
}

func TestDamagedPagesAreRefusedUntouched(t *testing.T) {
	eachDamage(t, ruins, func(s shop, _, ruined string) {
		s.Write(storeFile, ruined)
		for _, command := range []string{"sync", "serve"} {
			if said, code := s.survives(command); code != 1 || !hasAll(said, damaged) || s.Read(storeFile) != ruined {
				s.Errorf("%s: exit %d: %s", command, code, said)
			}
		}
	})
}

func TestPagesDamagedUnderServe(t *testing.T) {
	t.Parallel()
	s := newBusyShop(t)
	v := s.serve()
	s.Must("sync")
	for kind, damage := range ruins {
		if kind == "truncated" { // for which there is no place to write
			continue
		}
		s.Run("status") // so that it is at rest; the watcher may still report the last damage
		copied := shop{&sitetest.Site{TB: t, Dir: t.TempDir()}}
		copied.Write(storeFile, s.Read(storeFile))
		good := copied.image()
		im := image{rand.New(rand.NewPCG(1, 18)), slices.Clone(good.data), good.pages}
		damage(&im)
		t.Log(kind)
		s.overwrite(im.data)
		s.refuses("approve "+german, damaged...)
		s.refuses("backup "+filepath.Join(t.TempDir(), "state.db"), damaged...)
		s.overwrite(good.data)
	}
	s.Must("approve", german)
	v.stop()
	s.sound(german)
}

// overwrite changes the store in place.
func (s shop) overwrite(data []byte) {
	f, err := os.OpenFile(s.Path(storeFile), os.O_WRONLY, 0)
	s.check(err)
	defer f.Close()
	_, err = f.Write(data)
	s.check(err)
}

func TestDamagedRecordsNeverCrashACommand(t *testing.T) {
	eachDamage(t, blemishes, func(s shop, kind, blemished string) {
		s.Write(storeFile, blemished)
		for _, command := range []string{
			"backup " + filepath.Join(s.TempDir(), "state.db"), "inbox --all", "show content/fr/boots0.md", "history", "pages", "sync",
			"approve " + german + " content/fr/boots0.md content/de/coats.md", "rollback content/fr/boots0.md", "verify --repair", "status", "purge --older-than 0s",
		} {
			said, _ := s.survives(command)
			if strings.Contains(said, "internal error") {
				s.Logf("%s: %s", command, said)
			}
			if hasAll(said, []string{"open ", "state.db"}) { // no other gets further
				return
			}
			if kind == "no JSON" && strings.HasPrefix(command, "backup") && said == "" && s.isUnreadable() {
				s.Error("a record that is no JSON was backed up")
			}
		}
	})
}

// isUnreadable reports whether the damage is in a record, and not in the unused rest of a page.
func (s shop) isUnreadable() (found bool) {
	db, err := bolt.Open(s.Path(storeFile), 0, &bolt.Options{ReadOnly: true})
	s.check(err)
	defer db.Close()
	s.check(db.View(func(tx *bolt.Tx) error {
		return tx.ForEach(func(_ []byte, b *bolt.Bucket) error {
			return b.ForEach(func(_, value []byte) error {
				found = found || bytes.Contains(value, []byte(`{"id"!`))
				return nil
			})
		})
	}))
	return found
}

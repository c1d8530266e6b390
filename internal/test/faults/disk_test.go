//go:build linux

package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// A drive is a small file system in the place of one of a site's folders.
type drive struct {
	shop
	dir string
}

func (s shop) mount(folder string) drive {
	s.Helper()
	d, kept := drive{s, s.Path(folder)}, s.TempDir()
	s.check(os.MkdirAll(d.dir, 0o755))
	s.check(os.CopyFS(kept, os.DirFS(d.dir)))
	if err := syscall.Mount("tmpfs", d.dir, "tmpfs", 0, "size=4m"); err != nil {
		s.Skip(err)
	}
	s.Cleanup(func() { s.check(syscall.Unmount(d.dir, syscall.MNT_DETACH)) })
	s.check(os.CopyFS(d.dir, os.DirFS(kept)))
	return d
}

// leave resizes the drive so that it has so many free blocks.
func (d drive) leave(blocks uint64) {
	d.Helper()
	var now syscall.Statfs_t
	d.check(syscall.Statfs(d.dir, &now))
	d.check(syscall.Mount("", d.dir, "", syscall.MS_REMOUNT, fmt.Sprint("nr_blocks=", max(1, now.Blocks-now.Bfree+blocks))))
}

func (d drive) fill() { d.leave(0) }
func (d drive) free() { d.leave(1000) }

var noRoom = []string{"no space left on device", "free some space"}

func TestADiskThatFillsAtAnyPoint(t *testing.T) {
	if !isolated(t) {
		return
	}
	start, acknowledged, refused := newShop(t), 0, 0
	for blocks := range uint64(24) {
		t.Run(fmt.Sprint(blocks), func(t *testing.T) {
			s := start.clone(t)
			d := s.mount(".")
			s.master("boots")
			s.Must("purge") // so that the store has no room of its own
			d.leave(blocks)
			approval, sync := s.Run("approve", german), s.Run("sync")
			for _, r := range []string{approval.Err, sync.Err} {
				if r != "" && !hasAll(r, noRoom) {
					t.Errorf("it said: %s", r)
				}
			}
			d.free()
			if strings.Contains(approval.Out, "approved") {
				acknowledged++
			} else {
				refused++
				s.Must("approve", german) // so a refusal recorded nothing
			}
			s.sound(french, german)
			s.Must("approve", "content/fr/boots.md", "content/de/boots.md")
		})
	}
	if acknowledged == 0 || refused == 0 {
		t.Errorf("%d acknowledged and %d refused; the range misses one", acknowledged, refused)
	}
}

func TestAFullStoreDiskUnderServe(t *testing.T) {
	if !isolated(t) {
		return
	}
	s := newShop(t)
	d := s.mount(".signoff")
	v := s.serve()
	d.fill()
	s.Write("content/en/boots.md", strings.Repeat("Boots for every weather. ", 10_000)) // more than the store's free pages hold
	v.logs(append(noRoom, "msg=problem")...)
	s.refuses("status", noRoom...)
	s.refuses("backup "+filepath.Join(t.TempDir(), "state.db"), noRoom...)
	d.free()
	v.logs("msg=mended")
	v.assigns("boots")
	s.Must("approve", german)
	s.sound(french, german)
}

func TestAFullLiveDiskKeepsTheApproval(t *testing.T) {
	if !isolated(t) {
		return
	}
	s := newShop(t)
	d := s.mount("published")
	v := s.serve()
	d.fill()
	if r := s.Run("approve", german); r.Code != 0 || !hasAll(r.Err, append(noRoom, "the approval stands", german)) {
		t.Fatalf("%+v", r)
	}
	d.free()
	v.logs("msg=published", german)
	s.sound(french, german)
}

func TestContentThatCannotBeWritten(t *testing.T) {
	if !isolated(t) {
		return
	}
	for cause, remedy := range map[string]string{"no space left on device": "free some space", "read-only file system": "let this account write"} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			d := s.mount("content/fr")
			d.fill()
			if strings.HasPrefix(cause, "read-only") {
				s.check(syscall.Mount("", d.dir, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
			}
			s.master("boots")
			s.refuses("sync", "content/fr/boots.md", cause, remedy)
			s.Must("approve", "content/de/boots.md")
			v := s.serve()
			s.master("coats")
			v.logs("level=WARN", "content/fr/coats.md", cause, remedy)
			d.free()
			sitetest.Await(t, s.Serve().Desk(desk.Caller{Person: "ops"}), "the copies", func(desk.Overview) bool {
				return s.Read("content/fr/boots.md") != "" && s.Read("content/fr/coats.md") != ""
			})
			s.Must("approve", "content/fr/boots.md")
			s.sound(french, "content/de/boots.md", "content/fr/boots.md")
		})
	}
}

func TestAReadOnlyStore(t *testing.T) {
	if !isolated(t) {
		return
	}
	s := newShop(t)
	d := s.mount(".signoff")
	s.check(syscall.Mount("", d.dir, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	for _, command := range []string{"sync", "serve", "approve " + german} {
		s.refuses(command, storeFile, "read-only file system", "let this account write")
	}
	d.free()
	s.sound(french)
}

func TestADeletedLiveFolderIsFilledAgain(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	approved := s.Read(french)
	s.Replace(french, "30%", "90%")
	s.check(os.RemoveAll(s.Path("published")))
	s.refuses("verify", "verify --repair")
	if out := s.Must("sync"); !strings.Contains(out, "putting back 1 live file") || s.Read("published/"+french) != approved {
		t.Fatalf("sync said %q, and published:\n%s", out, s.Read("published/"+french))
	}
	v := s.serve()
	s.check(os.RemoveAll(s.Path("published")))
	v.logs("msg=repaired", "published was gone")
	if got := s.Read("published/" + french); got != approved {
		t.Errorf("published:\n%s", got)
	}
	s.sound()
}

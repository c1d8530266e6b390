//go:build linux

package faults

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
)

var damaged = []string{"damaged", "backup"}

func garbage(seed, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed)}).Read(data)
	return data
}

func TestARuinedStoreIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	good := s.Read(storeFile)
	for _, ruin := range []string{"", good[:100], good[:3*os.Getpagesize()], string(make([]byte, len(good))), string(garbage(0, len(good)))} {
		s.Write(storeFile, ruin)
		for _, command := range []string{"sync", "serve", "inbox", "approve " + german} {
			s.refuses(command, append(damaged, storeFile)...)
		}
		if s.Read(storeFile) != ruin {
			t.Fatal("the damaged store was written to")
		}
	}
	s.Write(storeFile, good)
	s.sound(french)
}

func TestDamageToAnyPageOfTheStore(t *testing.T) {
	t.Parallel()
	start := newShop(t)
	start.master("boots")
	good, size := []byte(start.Read(storeFile)), os.Getpagesize()
	const header = 16 // bbolt checks it, and nothing that follows
	for kind, damage := range map[string]func(n int, page []byte){
		"zeros":                    func(_ int, page []byte) { clear(page) },
		"garbage":                  func(n int, page []byte) { copy(page, garbage(n, size)) },
		"zeros after the header":   func(_ int, page []byte) { clear(page[header:]) },
		"garbage after the header": func(n int, page []byte) { copy(page[header:], garbage(n, size)) },
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			found := 0
			for n := range len(bytes.TrimRight(good, "\x00"))/size + 1 {
				t.Run(fmt.Sprint(n), func(t *testing.T) {
					s, image := start.clone(t), bytes.Clone(good)
					damage(n, image[n*size:][:size])
					s.Write(storeFile, string(image))
					for _, command := range []string{"approve " + german, "sync", "history", "pages", "verify"} {
						r := s.Run(strings.Fields(command)...)
						if r.Code != 0 {
							found++
						}
						switch {
						case r.Code == 0 || hasAll(r.Err, damaged):
						case !strings.HasSuffix(kind, "after the header") || strings.Contains(r.Err, "goroutine"):
							t.Fatalf("%s: %+v", command, r)
						default: // records only seem to be absent, until something reads them all
							s.refuses("backup "+filepath.Join(t.TempDir(), "state.db"), damaged...)
						}
					}
					for _, page := range []string{french, german} {
						if live := s.Read("published/" + page); live != start.Read(page) && (live != "" || page == french) {
							t.Errorf("%s is live as %q", page, live)
						}
					}
				})
			}
			if found == 0 {
				t.Error("no damage was found")
			}
		})
	}
}

func TestAStoreRuinedUnderServe(t *testing.T) {
	t.Parallel()
	start := newShop(t)
	good := start.Read(storeFile)
	for kind, ruin := range map[string]string{"emptied": "", "zeroed": string(make([]byte, len(good))), "garbage": string(garbage(0, len(good)))} {
		t.Run(kind, func(t *testing.T) {
			s := start.clone(t)
			v := s.serve()
			s.Must("sync") // so that it is at rest
			s.Write(storeFile, ruin)
			s.refuses("approve "+german, damaged...)
			s.master("boots")
			v.logs(damaged...)
			v.stop()
			s.Write(storeFile, good)
			s.Must("approve", german)
			s.sound(french, german)
		})
	}
}

func TestAStoreFromANewerReleaseIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	good, newer := s.Read(storeFile), ledger.Schema()
	newer.Migrations = append(newer.Migrations, func(*store.Tx) error { return nil })
	db, err := store.Open(s.Path(storeFile), newer)
	s.check(err)
	s.check(db.Close())
	before := s.Read(storeFile)
	s.master("boots")
	for _, command := range []string{"sync", "serve", "pages", "adopt", "purge", "approve " + german} {
		s.refuses(command, storeFile, "install a newer release")
	}
	if s.Read(storeFile) != before || s.Read("content/fr/boots.md") != "" {
		t.Error("something was written")
	}
	s.Write(storeFile, good)
	s.sound(french)
}

func TestADeletedStoreIsAdoptedFromWhatIsLive(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.check(os.RemoveAll(s.Path(".signoff")))
	s.refuses("sync", "signoff adopt")
	s.refuses("serve", "signoff adopt")
	s.Must("adopt")
	s.sound()
	if s.Read("published/"+french) != s.Read(french) || s.Read("published/"+german) != "" {
		t.Fatalf("what is live has changed:\n%s", s.Must("pages"))
	}
	s.Must("adopt", "--review")
	s.Must("approve", german)
	s.sound(german)
}

func TestServePutsBackWhatIsDeletedOfItsFolder(t *testing.T) {
	t.Parallel()
	for _, gone := range []string{".signoff", ".signoff/socket", storeFile} {
		t.Run(gone, func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			v := s.serve()
			s.check(os.RemoveAll(s.Path(gone)))
			if gone == storeFile { // the socket still answers, and would refuse meanwhile
				v.logs("msg=repaired", "put back whole")
			}
			s.Must("approve", german)
			v.logs("msg=published", german)
			if told := strings.Contains(s.Must("notices"), "was deleted"); told == (gone == ".signoff/socket") {
				t.Errorf("notices: %s", s.Must("notices"))
			}
			s.check(os.RemoveAll(s.Path(gone)))
			if code := v.stop(); code != 0 || s.Read(".signoff/.gitignore") == "" {
				t.Errorf("exit %d: %q", code, v.unread)
			}
			s.sound(french, german)
		})
	}
}

// A backup that is restored under a running site must not swallow the decisions that follow.
func TestAStoreReplacedUnderServeAcknowledgesNothing(t *testing.T) {
	t.Parallel()
	for _, how := range []string{"mv", "cp"} {
		t.Run(how, func(t *testing.T) {
			s := newShop(t)
			backup := s.Read(storeFile)
			s.master("boots")
			s.Must("sync")
			v := s.serve()
			s.Must("sync") // so that it commits nothing meanwhile
			if how == "mv" {
				s.Write("backup", backup)
				s.check(os.Rename(s.Path("backup"), s.Path(storeFile)))
			} else {
				f, err := os.OpenFile(s.Path(storeFile), os.O_WRONLY, 0)
				s.check(err)
				_, err = f.WriteString(backup)
				s.check(errors.Join(err, f.Close()))
			}
			// A server that reads a copy half made stops, and the command then opens the store itself.
			r := s.Run("approve", german)
			if code := v.stop(); r.Code != 0 {
				s.Must("approve", german)
			} else if code == 0 {
				t.Error("the server acknowledged a decision")
			}
			if how == "mv" && !hasAll(r.Err, []string{"put in its place", "start it again"}) {
				t.Errorf("%+v", r)
			}
			s.sound(french, german)
		})
	}
}

func TestServeTellsOfAStoreThatRefusesOnlyItsQueue(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	v := s.serve()
	s.Write("published/content/de", "in the way")
	s.Must("approve", german) // which leaves a retry
	s.Write("backup", s.Read(storeFile))
	s.check(os.Rename(s.Path("backup"), s.Path(storeFile)))
	v.logs("msg=problem", "put in its place")
	v.stop()
	s.remove("published/content/de")
	s.sound(french, german)
}

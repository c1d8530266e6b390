//go:build linux && !race

package faults

import (
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

const (
	picture     = "content/en/coat.png"
	frenchCoats = "content/fr/coats.md"
	livePicture = "published/content/fr/coat.png"
	storedFiles = ".signoff/state.files"
)

func (s shop) coats(content string) {
	s.Write("content/en/coats.md", "# Coats\n\n![A coat](coat.png)\n")
	s.Write(picture, content)
}

func storedCopy(content string) string {
	hash := string(disk.Sum([]byte(content)))
	return filepath.Join(storedFiles, hash[:2], hash)
}

func (s shop) shows(content string) {
	s.Helper()
	if got := s.Read(livePicture); got != content {
		s.Fatalf("the live picture has %d bytes, and not %d: %.20q", len(got), len(content), got)
	}
}

// Each command has less memory than the file is large.
func TestAFilmNeverPassesThroughMemory(t *testing.T) {
	t.Parallel()
	const size, film, own = 160 << 20, "content/en/film.mp4", "content/fr/own.mp4"
	s, backup, out := newShop(t), filepath.Join(t.TempDir(), "backup.db"), filepath.Join(t.TempDir(), "out")
	s.Write("content/en/film.md", "# Film\n\n![The film](film.mp4)\n")
	for _, name := range []string{film, own} {
		s.Write(name, "a film")
		s.check(os.Truncate(s.Path(name), size))
	}
	run := func(commands ...string) {
		for _, command := range commands {
			cmd := s.underCap(strings.Fields(command)...)
			cmd.Args[2] = strings.Replace(cmd.Args[2], "524288", "204800", 1) // of which the runtime takes about half
			var said strings.Builder
			cmd.Stderr = &said
			if err := cmd.Run(); err != nil {
				t.Fatalf("%s: %v\n%.1500s", command, err, &said)
			}
		}
	}
	hash, err := disk.SumOf(func(w io.Writer) error { return copyFile(w, s.Path(film)) })
	s.check(err)
	run("sync --dry-run", "sync", "show content/fr/film.md --html", "show "+own, "approve content/fr/film.md content/de/film.md "+german+" "+own, "verify --tree --json")
	run("package build films "+film, "delete --yes "+own, "restore --yes "+own, "backup "+backup)
	s.check(os.RemoveAll(s.Path("published/content/fr")))
	s.check(os.RemoveAll(s.Path(storedFiles)))
	s.check(os.Rename(backup, s.Path(storeFile)))
	s.Write(film, "another film")
	run("verify --repair", "export "+out, "show "+own+" --revision "+string(hash[:12]), "purge")
	s.remove(own)
	run("package install films")
	for _, name := range []string{s.Path("published/content/fr/film.mp4"), filepath.Join(out, "content/fr/film.mp4"), s.Path(film)} {
		if got, err := disk.SumOf(func(w io.Writer) error { return copyFile(w, name) }); got != hash {
			t.Errorf("%s is another file: %v", name, err)
		}
	}
}

func copyFile(w io.Writer, name string) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	return disk.Copy(f)(w)
}

func TestABackupAloneHasEveryVersionOfAPicture(t *testing.T) {
	t.Parallel()
	s, backup := newShop(t), filepath.Join(t.TempDir(), "backup.db")
	for _, version := range []string{"first", "second"} {
		s.coats(version)
		s.Must("sync")
		s.Must("approve", frenchCoats)
	}
	s.Must("backup", backup)
	s.check(os.RemoveAll(s.Path(".signoff")))
	s.check(os.RemoveAll(s.Path("published")))
	data, err := os.ReadFile(backup)
	s.check(err)
	s.Write(storeFile, string(data))
	s.sound(french)
	s.shows("second")
	s.Must("purge", "--older-than", "0s")
	s.Must("rollback", frenchCoats)
	s.shows("first")
}

func TestALostStoredPicture(t *testing.T) {
	t.Parallel()
	s, backup := newShop(t), filepath.Join(t.TempDir(), "backup.db")
	s.coats("first")
	s.Must("sync")
	s.Write(storedCopy("first"), "worst")
	s.Must("approve", frenchCoats) // which mends it from the working file
	s.shows("first")

	s.coats("second")
	s.Must("sync")
	s.remove(storedCopy("first"))
	s.Must("backup", backup) // which mends it from the live one
	s.Must("approve", frenchCoats)
	s.remove(storedCopy("first"))
	lost := []string{"coat.png", "lost or damaged", "put that version back"}
	if r := s.Run("backup", backup); r.Code != 0 || !hasAll(r.Err, append(lost, "lacks 1 stored file", backup+".earlier")) {
		t.Errorf("%+v", r)
	}
	if r := s.Run("rollback", frenchCoats); !hasAll(r.Out+r.Err, lost) {
		t.Errorf("%+v", r)
	}
	s.shows("second")
	s.Write(picture, "first")
	s.Must("sync")
	sitetest.Await(t, s.Serve().Desk(desk.Caller{Person: "ops"}), "the rollback", func(desk.Overview) bool { return s.Read(livePicture) == "first" })
}

func TestPicturesOutlastKills(t *testing.T) {
	t.Parallel()
	s, backup, rng := newShop(t), filepath.Join(t.TempDir(), "backup.db"), rand.New(rand.NewPCG(1, 18))
	var took time.Duration // by the last whole run, so that the kills fall within one
	killThenRun := func(args ...string) {
		cmd := s.Command(args...)
		s.check(cmd.Start())
		kill := time.AfterFunc(time.Duration(rng.Float64()*float64(took)), func() { _ = cmd.Process.Kill() })
		_ = cmd.Wait()
		kill.Stop()
		began := time.Now()
		_ = s.Command(args...).Run() // which finds nothing to do if the kill came late
		took = max(took*3/4, time.Since(began))
	}
	for round := range 6 {
		content := string(garbage(round, 4<<20))
		s.coats(content)
		killThenRun("sync")
		killThenRun("approve", frenchCoats)
		s.Must("sync")
		s.shows(content)
		if r := s.Run("backup", backup); r.Code != 0 || r.Err != "" {
			t.Fatalf("%+v", r)
		}
		s.check(os.RemoveAll(s.Path(storedFiles)))
		s.check(os.Rename(backup, s.Path(storeFile)))
		killThenRun("purge")
		s.sound(french)
	}
}

func TestPurgeRemovesOnlyPicturesThatNoRecordNames(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.coats("first")
	s.Must("sync", "--dry-run")
	s.Must("why", picture)
	if s.Read(storedCopy("first")) != "" {
		t.Error("a dry run kept the picture")
	}
	s.Must("sync")
	s.coats("second")
	s.Must("sync")
	s.Write(storedCopy("left by a kill"), "left by a kill")
	s.Must("purge", "--older-than", "0s")
	if s.Read(storedCopy("left by a kill")) != "" || s.Read(storedCopy("first")) != "first" {
		t.Error("the wrong files are left")
	}
}

func TestAPictureThatTheStoresDiskHasNoRoomFor(t *testing.T) {
	if !isolated(t) {
		return
	}
	s, large := newShop(t), strings.Repeat("a coat ", 300_000)
	d := s.mount(".signoff")
	d.leave(200)
	s.coats(large)
	s.refuses("sync", append(noRoom, "coat.png")...)
	s.Must("approve", german) // so nothing of it takes up the room
	d.free()
	s.Must("sync")
	s.Must("approve", frenchCoats)
	s.shows(large)
	s.sound(french, german)
}

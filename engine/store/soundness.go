package store

import (
	"fmt"
	"os"
	"sync"
	"time"
)

// A soundness says whether bbolt may be let at a file. The structure is checked before
// the first transaction, and again once anybody else has written to the file, or after a day.
type soundness struct {
	mu         sync.Mutex
	committing bool
	known      stamp // the file as it was checked, or as the last commit left it
	checked    time.Time
	fault      error
}

type stamp struct{ size, changed int64 }

const (
	trustedFor = 24 * time.Hour
	settleTime = 50 * time.Millisecond
)

func stampOf(f *os.File) stamp {
	info, err := f.Stat()
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

// ensureSound returns the file's damage, as far as it has to be looked for.
func (f *file) ensureSound() error {
	s := &f.sound
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.committing {
		return s.fault
	}
	if now := stampOf(f.handle); now != s.known || time.Since(s.checked).Abs() > trustedFor {
		if s.known != now && s.known != (stamp{}) && time.Since(time.Unix(0, now.changed)).Abs() < settleTime {
			now.size = -1 // whoever is writing may do so again within one tick of the file's clock
		}
		s.known, s.checked, s.fault = now, time.Now(), checkStructure(f.handle)
	}
	return s.fault
}

// distrust has the next transaction check the structure.
func (f *file) distrust() {
	f.sound.mu.Lock()
	defer f.sound.mu.Unlock()
	f.sound.checked = time.Time{}
}

// ownWrite runs a commit, whose change to the file is no cause for a check.
func (f *file) ownWrite(commit func() error) error {
	s := &f.sound
	s.mu.Lock()
	s.committing = true
	if stampOf(f.handle) != s.known { // somebody has written during the transaction
		s.checked = time.Time{}
	}
	s.mu.Unlock()
	err := commit()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.committing, s.known = false, stampOf(f.handle)
	return err
}

// The check of a large store would slow every command down. So one that is closed
// sound leaves a note for the next opening, which removes it: after a crash there is none.
const (
	noteSuffix = ".checked"
	noteFormat = "%d %d %d\n"
	largeStore = 32 << 20
)

func (f *file) leaveNote(path string) {
	s := &f.sound
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fault == nil && s.known.size > largeStore && stampOf(f.handle) == s.known {
		_ = os.WriteFile(path+noteSuffix, fmt.Appendf(nil, noteFormat, s.known.size, s.known.changed, s.checked.Unix()), fileMode) // else it is checked again
	}
}

// takeNote must come before the first transaction.
func (f *file) takeNote(path string) {
	note, err := os.ReadFile(path + noteSuffix)
	if err != nil || os.Remove(path+noteSuffix) != nil {
		return
	}
	var known stamp
	var checked int64
	if _, err := fmt.Sscanf(string(note), noteFormat, &known.size, &known.changed, &checked); err == nil {
		f.sound.known, f.sound.checked = known, time.Unix(checked, 0)
	}
}

package store

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	bolterrors "go.etcd.io/bbolt/errors"
)

// ErrDamaged matches the error for a file that is cut short or overwritten.
var ErrDamaged = errors.New("the store is damaged")

func damaged(cause string) error {
	return fmt.Errorf("%w (%s); stop the program, move the file away and put a backup in its place", ErrDamaged, cause)
}

var (
	errEmptyKey  = damaged("a key in it is empty")
	errBadRecord = damaged("a record cannot be read")
)

// guard runs fn and returns its panic as an error. bbolt panics on a page that
// it cannot read, and a mapped page beyond the file's end is a memory fault.
func guard(fn func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		p := recover()
		if _, fault := p.(interface{ Addr() uintptr }); fault {
			err = damaged("a part of it is missing")
		} else if p != nil {
			err = Panicked(p)
		}
	}()
	return fn()
}

// Panicked describes a panic that its caller has recovered, in one line.
// Code that reads the store trusts its records, so a damaged one may be the cause.
func Panicked(p any) error {
	var callers [16]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])])
	origin, more := frames.Next()
	for more && strings.HasPrefix(origin.Function, "runtime.") {
		origin, more = frames.Next()
	}
	if strings.HasPrefix(origin.Function, "go.etcd.io/bbolt") {
		return damaged("a part of it cannot be read")
	}
	return fmt.Errorf("internal error in %s, line %d: %v; if the store is damaged, put a backup in its place, and else report this", path.Base(origin.Function), origin.Line, p)
}

// explain adds the remedy to a write that failed for lack of room or rights. It goes by
// the text, since bbolt does not wrap the error of growing the file.
func explain(err error) error {
	for _, full := range noRoom {
		if strings.Contains(err.Error(), full.Error()) {
			return fmt.Errorf("%w; free some space on its disk and try again", full)
		}
	}
	if errors.Is(err, bolterrors.ErrKeyRequired) { // in a commit, that is a key which the file had
		return errEmptyKey
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err // it may name a draft of the file
	}
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
		return fmt.Errorf("%w; let this account write the file and its folder", err)
	}
	return err
}

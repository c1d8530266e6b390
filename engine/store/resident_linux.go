package store

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// mostMapped is how many bytes of mapped files, the program's own among them, may stay resident during a run of commits.
const mostMapped = 64 << 20

// releasePages hands the pages that have been read back to the system, which keeps them in its cache. Or a long
// command would seem to hold as much memory as the store is large. Only the writer may call it, as a commit moves the mapping.
func (f *file) releasePages() {
	if time.Since(f.released) < 20*time.Millisecond {
		return
	}
	f.released = time.Now()
	size := stampOf(f.handle).size
	if size < mostMapped/2 {
		return
	}
	var virtual, resident, mapped int64
	usage, _ := os.ReadFile("/proc/self/statm") // without it, they stay
	if _, err := fmt.Sscan(string(usage), &virtual, &resident, &mapped); err != nil || mapped*int64(os.Getpagesize()) < mostMapped {
		return
	}
	if b, err := f.begin(false); err == nil { // whose size is within the mapping
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, f.Info().Data, uintptr(b.Size()), unix.MADV_DONTNEED)
		_ = b.Rollback() // fails only on a transaction that has ended
	}
}

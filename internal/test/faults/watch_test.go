//go:build linux

package faults

import (
	"os"
	"syscall"
	"testing"
)

func TestAnOverflowingEventQueueLosesNoSave(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	v := s.serve()
	s.check(v.cmd.Process.Signal(syscall.SIGSTOP))
	alternating := []string{s.Path(french), s.Path(german)} // since the kernel folds repeats
	for i := range 40_000 {                                 // it keeps 16,384
		s.check(os.Chmod(alternating[i%2], 0o644))
	}
	s.master("shoes/boots")
	s.check(v.cmd.Process.Signal(syscall.SIGCONT))
	v.assigns("shoes/boots")
	s.master("shoes/sandals")
	v.assigns("shoes/sandals")
	s.sound(french)
}

func TestTheLimitsOnWatches(t *testing.T) {
	if !isolated(t) {
		return
	}
	for limit, remedy := range map[string]string{"max_inotify_watches": "fs.inotify.max_user_watches", "max_inotify_instances": "fs.inotify.max_user_instances"} {
		t.Run(limit, func(t *testing.T) {
			set := func(value string) { // for this namespace alone
				if err := os.WriteFile("/proc/sys/user/"+limit, []byte(value), 0); err != nil {
					t.Skip(err)
				}
			}
			s := newShop(t)
			set("0")
			v := s.serve()
			v.logs("msg=problem", remedy, "found by scanning")
			s.refuses("status", remedy)
			s.master("boots")
			v.assigns("boots")
			set("1000")
			v.logs("msg=mended", remedy)
			s.sound(french)
		})
	}
}

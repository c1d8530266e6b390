package local

import (
	"testing"
	"time"
)

func TestAPresenceLapses(t *testing.T) {
	var ps presences
	now := time.Now()
	ps.set(screen{"luc", "dead"}, visit{page: 1, editing: true, ends: now.Add(time.Second)}, now)
	ps.set(screen{"luc", "alive"}, visit{page: 1, ends: now.Add(time.Minute)}, now)
	if !ps.at(1, now)["luc"] {
		t.Error("luc is not editing")
	}
	if editing, there := ps.at(1, now.Add(time.Second))["luc"]; editing || !there {
		t.Errorf("after one screen has died, editing is %t and there is %t", editing, there)
	}
	if left := ps.at(1, now.Add(time.Minute)); len(left) > 0 {
		t.Errorf("still there: %v", left)
	}
}

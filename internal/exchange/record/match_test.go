package record

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/sys/disk"
)

func TestAStreamHasTheHashesOfItsWholeText(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		text := strings.Repeat("x", 4090+rng.IntN(8)) // so that a line's end meets the buffer's
		for range rng.IntN(8) {
			text += []string{"\r", "\n", "\r\n", "y"}[rng.IntN(4)]
		}
		if got, err := HashesOf(strings.NewReader(text)); err != nil || !slices.Equal(got, Spellings([]byte(text))) {
			t.Fatalf("%d bytes that end in %q: %v", len(text), text[4090:], err)
		}
		binary := text + "\x00" + text
		if got, err := HashesOf(strings.NewReader(binary)); err != nil || !slices.Equal(got, []disk.Hash{disk.Sum([]byte(binary))}) {
			t.Fatalf("with a zero after %q: %v", text[4090:], err)
		}
	}
}

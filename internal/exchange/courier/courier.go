// Package courier carries one message to a mail server or a webhook. It knows
// nothing of the store or the queue: whom to tell, and when to try again, is
// the caller's to decide.
//
// An error is worth another attempt unless it is a *Refused. That includes a
// fault in the set-up, such as a wrong password, so that what is waiting goes
// out once it is mended.
package courier

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/text/termsafe"
)

// Refused is a message that will never be taken, however often it is sent.
type Refused struct{ Err error }

func (r *Refused) Error() string { return r.Err.Error() }
func (r *Refused) Unwrap() error { return r.Err }

// Down is a mail server that would take no message at all just now.
type Down struct{ Err error }

func (d *Down) Error() string { return d.Err.Error() }
func (d *Down) Unwrap() error { return d.Err }

// Busy is a server's request to wait before the next attempt.
type Busy struct {
	Err  error
	Wait time.Duration
}

func (b *Busy) Error() string { return b.Err.Error() }
func (b *Busy) Unwrap() error { return b.Err }

func secret(variable string) (string, error) {
	// A value that was read from a file often keeps its line break.
	value := strings.TrimRight(os.Getenv(variable), "\r\n")
	if value == "" {
		return "", fmt.Errorf("%s is not set; set it where signoff runs", variable)
	}
	return value, nil
}

// safeID returns id if it can stand in a header and a signature, else its hash.
func safeID(id string) string {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	if len(id) <= 64 && strings.Trim(id, safe) == "" {
		return id
	}
	sum := sha256.Sum256([]byte(id))
	return hex.EncodeToString(sum[:16])
}

// oneLine returns text as a printable line of at most limit characters.
func oneLine(text string, limit int) string {
	runes := []rune(termsafe.Line(strings.Join(strings.Fields(text), " ")))
	if len(runes) > limit {
		runes = append(runes[:limit-1], '…')
	}
	return string(runes)
}

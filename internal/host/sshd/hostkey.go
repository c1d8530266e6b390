package sshd

import (
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	gossh "golang.org/x/crypto/ssh"

	"github.com/signoff/signoff/internal/sys/disk"
)

// loadHostKey makes the key if there is none. It never replaces a file that it
// cannot read: with a new key, every client would report an attack.
func loadHostKey(file string) (gossh.Signer, error) {
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		text, err = newHostKey(file)
		if err != nil {
			return nil, fmt.Errorf("make the SSH host key: %w", err)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("read the SSH host key: %w", err)
	}
	key, err := gossh.ParsePrivateKey(text)
	if err != nil {
		return nil, fmt.Errorf("read the SSH host key %s: %w; restore it, or remove it and tell everyone the new fingerprint", file, err)
	}
	return key, nil
}

func newHostKey(file string) ([]byte, error) {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	block, err := gossh.MarshalPrivateKey(key, "signoff")
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return nil, err
	}
	text := pem.EncodeToMemory(block)
	return text, disk.WriteNew(file, 0o600, disk.Bytes(text))
}

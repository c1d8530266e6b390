package site

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

// SSH is how the inbox is served to other machines.
type SSH struct {
	Address        string // "host" or "host:port", as people reach it; may be ""
	MaxConnections int
	IdleTimeout    time.Duration
}

type sshFile struct {
	Address        string
	MaxConnections int               `yaml:"max_connections"`
	IdleTimeout    yamlfile.Duration `yaml:"idle_timeout"`
}

var defaultSSH = sshFile{MaxConnections: 100, IdleTimeout: yamlfile.Duration(30 * time.Minute)}

// Command returns what a person types to open their inbox, or "" if there is
// no Address.
func (s SSH) Command() string {
	switch host, port, ok := hostAndPort(s.Address); {
	case !ok:
		return ""
	case port == 0 || port == 22:
		return "ssh " + host
	default:
		return fmt.Sprintf("ssh -p %d %s", port, host)
	}
}

func servedFile(root string) string { return filepath.Join(root, StateDir, "ssh_address") }

// NoteServed records where the inbox of the site at root is served, for whichever process writes the mail.
func NoteServed(root, address string) error {
	return disk.Write(servedFile(root), 0o644, disk.Bytes([]byte(address)))
}

// Served returns s with, if it has no Address, the one that was last served.
func (s SSH) Served(root string) SSH {
	if s.Address == "" {
		noted, _ := os.ReadFile(servedFile(root)) // absent if it never was
		s.Address = string(noted)
	}
	return s
}

// KeyOwner returns the person who has a public key, given in wire format.
func (s *Settings) KeyOwner(key []byte) (person string, ok bool) {
	person, ok = s.keyOwners[string(key)]
	return person, ok
}

func (p *parser) ssh() {
	p.s.SSH = SSH{p.SSH.Address, p.SSH.MaxConnections, time.Duration(p.SSH.IdleTimeout)}
	switch s := p.s.SSH; {
	case s.Address != "" && s.Command() == "":
		p.refuse(at("ssh", "address"), `"address" must be what people connect to, as in "address: signoff.example.com:2222"`)
	case s.MaxConnections < 1:
		p.refuse(at("ssh", "max_connections"), `"max_connections" must be 1 or more`)
	case s.IdleTimeout == 0:
		p.refuse(at("ssh", "idle_timeout"), `"idle_timeout" leaves nobody any time; write one such as 30m`)
	}
}

// sshKeys reads a person's keys. Its errors quote no value, as one may be a private key.
func (p *parser) sshKeys(handle string) {
	for i, entry := range p.People[handle].SSHKeys {
		where := at("people", handle, "ssh_keys", strconv.Itoa(i))
		if strings.Contains(entry, "PRIVATE KEY") {
			p.refuse(where, "this is a private key; remove it, make a new one, and paste the line from its .pub file")
		}
		for line := range strings.Lines(entry) {
			line = strings.TrimSpace(line)
			switch {
			case line == "" || line[0] == '#':
			case strings.HasSuffix(line, "…") || strings.HasSuffix(line, "..."): // left from an example; it lets nobody in
				p.s.placeholderKeys = append(p.s.placeholderKeys, handle)
			default:
				p.sshKey(handle, line, where)
			}
		}
	}
}

func (p *parser) sshKey(handle, line string, where []string) {
	key, comment, options, _, err := ssh.ParseAuthorizedKey([]byte(line))
	if err != nil {
		p.refuse(where, `this is not a public key; paste the whole line from a .pub file, as in "ssh-ed25519 AAAA…"`)
		return
	}
	_, isCertificate := key.(*ssh.Certificate)
	switch owner, taken := p.s.KeyOwner(key.Marshal()); {
	case len(options) > 0:
		p.refuse(where, "options before a key would not be enforced; start the line at %q", key.Type())
	case isCertificate:
		p.refuse(where, "this is a certificate; paste the line from the key's own .pub file")
	case strings.Contains(comment, " AAAA"):
		p.refuse(where, "two keys have run together; write them as a list")
	case taken && owner != handle:
		p.refuse(where, "%s has the same key as %s, and a key says who is connecting; give each their own", handle, owner)
	}
	p.s.keyOwners[string(key.Marshal())] = handle
}

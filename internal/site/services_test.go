package site

import (
	"crypto/ed25519"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"
)

func publicKey(t *testing.T, seed byte) (line string, wire []byte) {
	t.Helper()
	key, err := ssh.NewPublicKey(ed25519.NewKeyFromSeed(append(make([]byte, 31), seed)).Public())
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key))), key.Marshal()
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestAFullSite(t *testing.T) {
	key, wire := publicKey(t, 1)
	s := parse(t, `language: en
layout:
  master: content/mysite/en/{page}.{ext}
  region: content/mysite/{region}/{page}.{ext}
regions:
  fr: {approvers: approvers-fr}
  ca: {language: fr-CA, approvers: [ca1, ca2], translator: agency}
groups:
  approvers-fr: [fr1, fr2]
  marketing-approvers-default: [lead]
  admins: [ops]
people:
  fr1: {name: Camille, email: fr1@example.com, ssh_keys: ["`+key+`"]}
translator: machine
translators:
  machine: {type: command, command: [apertium, -u, -f, html-noent, eng-spa]}
  agency: {type: xliff, outbox: xliff/out, inbox: xliff/in}
agents:
  live: {type: directory, path: published}
publish_master: true
branch: main
limits: {reviews: 500, characters: 200000}
mail: {host: localhost, port: 25, from: signoff@example.com, tls: none}
runner: {workers: 4, retries: 5, retry_delay: 2s, step_timeout: 10m}
bindings:
  com.example.PushToCdnProcess: {command: [./push.sh]}
  com.example.AuditProcess: noop
`)
	equal(t, s.Bindings, map[string]Binding{"com.example.PushToCdnProcess": {Command: []string{"./push.sh"}}, "com.example.AuditProcess": {Step: "noop"}})
	equal(t, s.Mail, &Mail{Host: "localhost", Port: 25, From: "signoff@example.com", TLS: NoTLS, Interval: 5 * time.Minute, Gather: 30 * time.Second})
	equal(t, s.SSH, SSH{MaxConnections: 100, IdleTimeout: 30 * time.Minute})
	equal(t, s.Zone("fr"), time.UTC)
	if owner, _ := s.KeyOwner(wire); owner != "fr1" {
		t.Errorf("the key is %q's", owner)
	}
}

func TestServices(t *testing.T) {
	s := parse(t, minimal+`url: https://example.com/shop/
mail: {host: "smtp.example.com:465", from: Signoff <signoff@example.com>, user: robot, password_env: PASSWORD, gather: 0}
ssh: {address: "signoff.example.com:2222"}
runner: {max_cpu: 75%, max_memory: 80}
groups: {auditors: [audit], audit: ida}
webhooks:
  ci: {url: "https://example.com/hook", secret_env: KEY}
  chat: {url_env: CHAT, format: Text, events: Rejected}
`)
	equal(t, s.URL, "https://example.com/shop")
	equal(t, fmt.Sprintf("%s %d %s %s", s.Mail.Host, s.Mail.Port, s.Mail.TLS, s.Mail.Gather), "smtp.example.com 465 tls 0s")
	equal(t, s.SSH.Command(), "ssh -p 2222 signoff.example.com")
	equal(t, []int{s.Runner.MaxCPU, s.Runner.MaxMemory}, []int{75, 80})
	equal(t, []bool{s.IsAuditor("ida"), s.IsAuditor("anne")}, []bool{true, false})
	equal(t, s.Webhooks, []Webhook{
		{Name: "ci", URL: "https://example.com/hook", SecretEnv: "KEY", Format: JSON, Events: allEvents},
		{Name: "chat", URLEnv: "CHAT", Format: Text, Events: []string{EventRejected}},
	})
	equal(t, parse(t, minimal+"mail:\n").Mail, nil)
}

func TestAgentsFor(t *testing.T) {
	s := parse(t, minimal+`  zh:
agents:
  all: {type: directory, path: www, after: [./sync.sh]}
  china: {type: command, command: [./cn.sh], regions: ZH}
  source: {type: directory, path: source, regions: [], master: true}
  copies: {type: directory, path: copies, master: false}
`)
	for region, want := range map[string][]string{"": {"all", "source"}, "fr": {"all", "copies"}, "zh": {"all", "china", "copies"}} {
		var got []string
		for _, a := range s.AgentsFor(region) {
			got = append(got, a.Name)
		}
		equal(t, got, want)
	}
}

func TestZonesAndHolds(t *testing.T) {
	s := parse(t, minimal+"  ja: {time_zone: asia/tokyo}\ntime_zone: Europe/Paris\nhold_campaigns: true\ncampaigns: {Flash: {hold: false}}")
	equal(t, fmt.Sprint(s.Zone(""), s.Zone("fr"), s.Zone("ja"), s.Zone("gone")), "Europe/Paris Europe/Paris Asia/Tokyo Europe/Paris")
	equal(t, []bool{s.Holds("summer"), s.Holds("flash"), s.Holds("")}, []bool{true, false, false})
	s = parse(t, minimal+"campaigns: {2026: {hold: true}}")
	equal(t, []bool{s.Holds("2026"), s.Holds("summer")}, []bool{true, false})
}

// In Paris, 02:00 to 03:00 is skipped on 29 March 2026 and repeated on 25 October.
func TestScheduleNext(t *testing.T) {
	const layout = "2006-01-02 15:04"
	for timing, times := range map[string][]string{
		"cron: 30 2 * * *":                      {"2026-03-28 00:00", "2026-03-28 01:30", "2026-03-29 01:30", "2026-03-30 00:30"},
		"cron: 30 2 * 10 *":                     {"2026-10-24 12:00", "2026-10-25 00:30", "2026-10-26 01:30"},
		"cron: '@hourly'":                       {"2026-10-24 23:30", "2026-10-25 00:00", "2026-10-25 01:00", "2026-10-25 02:00"},
		"cron: 0 9 * * 6-7":                     {"2026-08-28 00:00", "2026-08-29 07:00", "2026-08-30 07:00", "2026-09-05 07:00"},
		"cron: '@daily', time_zone: Asia/Tokyo": {"2026-08-28 00:00", "2026-08-28 15:00", "2026-08-29 15:00"},
		"at: 2026-08-28 09:00:00":               {"2026-08-01 00:00", "2026-08-28 07:00", "0001-01-01 00:00"},
	} {
		s := parse(t, minimal+"time_zone: Europe/Paris\nschedules: {s: {model: m, page: content/a.md, set: {n: 1}, "+timing+"}}").Schedules[0]
		equal(t, fmt.Sprint(s.Page, s.Set), "/content/a.mdmap[n:1]")
		for i, want := range times[1:] {
			after, _ := time.Parse(layout, times[i])
			if got := s.Next(after).UTC().Format(layout); got != want {
				t.Errorf("%s, after %s: got %s, want %s", timing, times[i], got, want)
			}
		}
	}
}

func TestKeysMayBePastedAsABlock(t *testing.T) {
	first, _ := publicKey(t, 1)
	second, wire := publicKey(t, 2)
	s := parse(t, minimal+"people:\n  anne:\n    ssh_keys: |\n      # laptop\n      "+first+" anne@laptop\n\n      "+second+"\n")
	owner, _ := s.KeyOwner(wire)
	equal(t, owner, "anne")
}

func TestBadServices(t *testing.T) {
	key, _ := publicKey(t, 1)
	const mail = "mail: {host: smtp.example.com, from: a@example.com, "
	for _, c := range [][2]string{
		{"people: {a: {ssh_keys: " + key[:40] + "}}", "this is not a public key"},
		{"people: {a: {ssh_keys: " + key + " x}, b: {ssh_keys: " + key + " y}}", "b has the same key as a"},
		{"people: {a: {ssh_keys: no-pty " + key + "}}", "options before a key"},
		{"people: {a: {ssh_keys: " + key + " " + key + "}}", "two keys have run together"},
		{"people: {a: {ssh_keys: '-----BEGIN OPENSSH PRIVATE KEY----- hidden'}}", "this is a private key"},
		{"ssh: {address: ':2222'}", `"address" must be what people connect to`},
		{"ssh: {address: '-oProxyCommand=x'}", `"address" must be what people connect to`},
		{"ssh: {max_connections: 0}", `"max_connections" must be 1`},
		{"mail: {from: a@example.com}", `"host" must name`},
		{"mail: {host: localhost}", `"from" must be`},
		{mail + "password: hidden}", `unknown key "password"`},
		{mail + "user: a}", "a login needs both"},
		{mail + "user: a, password_env: P, tls: none}", "unencrypted"},
		{mail + "tls: ssl}", `unknown TLS mode "ssl"`},
		{"webhooks: {a: {}}", `exactly one of "url" and "url_env"`},
		{"webhooks: {a: {url_env: 'https://example.com/hidden'}}", `"url_env" must be the name`},
		{"webhooks: {a: {url_env: A, secret_env: whsec_hidden}}", `"secret_env" must be the name`},
		{"webhooks: {a: {url: 'https://a:hidden@example.com'}}", "holds a login"},
		{"webhooks: {a: {url_env: A, events: [aproved]}}", `did you mean "approved"?`},
		{"agents: {a: {type: command}}", "has no command"},
		{"agents: {a: {type: command, command: [x], path: y}}", `has no "path"`},
		{"agents: {a: {type: directory, path: y, command: [x]}}", `call it "after"`},
		{"agents: {a: {type: directory, path: y, regions: [fr, en]}}", `write "master: true"`},
		{"agents: {a: {type: directory, path: y, regions: []}}", "takes no pages"},
		{"  de:\nagents: {a: {type: directory, path: y, regions: fr}}", "no agent takes region de"},
		{"publish_master: true\nagents: {a: {type: directory, path: y, regions: fr}}", "no agent takes the master"},
		{"bindings: {a: }", "bound to nothing"},
		{"bindings: {a: {step: noop, command: [x]}}", "both a step and a command"},
		{"runner: {max_cpu: 0.75}", "a percentage from 1 to 100"},
		{"time_zone: CET", "does not say which time zone"},
		{"campaigns: {a: }", "sets nothing"},
		{"url: example.com", "starts with https://"},
		{"schedules: {a: {cron: '@daily'}}", "has no model"},
		{"schedules: {a: {model: m}}", `exactly one of "cron" and "at"`},
		{"schedules: {a: {model: m, cron: 0 0 9 * * *}}", "expected exactly 5 fields"},
		{"schedules: {a: {model: m, cron: 0 9 30 2 *}}", "never comes"},
		{"schedules: {a: {model: m, cron: TZ=UTC}}", `put that in "time_zone"`},
		{"schedules: {a: {model: m, at: 03/04/2026}}", "3 April or 4 March"},
		{"schedules: {a: {model: m, cron: '@daily', page: ../x.md}}", "outside the site"},
	} {
		_, err := Parse([]byte(minimal + c[0]))
		if err == nil || !strings.HasPrefix(err.Error(), File+":7: ") || !strings.Contains(err.Error(), c[1]) || strings.Contains(err.Error(), "hidden") {
			t.Errorf("%s:\n got %v\nwant %s", c[0], err, c[1])
		}
	}
}

func TestAPlaceholderKeyIsOnlyAWarning(t *testing.T) {
	s := parse(t, minimal+`people: {anne: {name: …, ssh_keys: ["ssh-ed25519 AAAA…"]}}`)
	if got := strings.Join(s.Warnings(), "\n"); !strings.Contains(got, "a key of anne is cut short") || len(s.keyOwners) > 0 {
		t.Errorf("warnings %q, with %d keys", got, len(s.keyOwners))
	}
}

package sshd

import (
	"bytes"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	gossh "golang.org/x/crypto/ssh"
)

const leaveAltScreen = "\x1b[?1049l"

func TestTheKeyIsTheIdentityWhateverTheLogin(t *testing.T) {
	tm := newTeam(t, everyone, defaultLimits)
	c := tm.inbox("anne")
	c.press("a")
	tm.log.await(t, "anne decided")
	c.press("q")
	c.ends(0, leaveAltScreen)
}

func TestAKeyThatIsOnlyOfferedIsNotTheIdentity(t *testing.T) {
	tm := newTeam(t, everyone, defaultLimits)
	tm.must(os.WriteFile(filepath.Join(tm.dir, "offer.pub"), gossh.MarshalAuthorizedKey(tm.keys["ben"].PublicKey()), 0o600))
	c := tm.open(tm.ssh("offer.pub", "-i", filepath.Join(tm.dir, "anne"), "-v"))
	c.shows("Server accepts key: " + filepath.Join(tm.dir, "offer.pub"))
	c.shows("Page for anne")
	tm.open(tm.ssh("offer.pub")).ends(255, "Permission denied (publickey)")
}

func TestAnUnknownKeyFailsAtAuthentication(t *testing.T) {
	tm := newTeam(t, everyone, defaultLimits)
	tm.open(tm.ssh("stranger")).ends(255, "Permission denied (publickey)")
	tm.log.await(t, gossh.FingerprintSHA256(tm.keys["stranger"].PublicKey()))
}

func TestThereIsNothingButTheInbox(t *testing.T) {
	tm := newTeam(t, everyone, defaultLimits)
	for want, args := range map[string][]string{
		errNoTerminal.Error():           {"-T"},
		errCommand.Error():              {"-tt", "echo hello"},
		"subsystem request failed":      {"-s", "sftp"},
		"stdio forwarding failed":       {"-W", tm.address},
		"remote port forwarding failed": {"-o", "ExitOnForwardFailure=yes", "-R", "0:" + tm.address},
	} {
		if out, err := tm.ssh("anne", args...).CombinedOutput(); err == nil || !bytes.Contains(out, []byte(want)) {
			t.Errorf("%v: got %q, %v; want %q", args, out, err, want)
		}
	}
}

func TestRemovingAKeyEndsOnlyItsConnections(t *testing.T) {
	tm := newTeam(t, everyone, defaultLimits)
	first, second, ben := tm.inbox("anne"), tm.inbox("anne"), tm.inbox("ben")
	tm.set("people: {ben: {ssh_keys: $ben}}")
	first.ends(1, leaveAltScreen)
	second.ends(1, errKeyGone.Error())
	tm.open(tm.ssh("anne")).ends(255, "Permission denied")
	ben.press("a")
	tm.log.await(t, "ben decided")
	tm.set("people: {anne: {ssh_keys: $ben}}")
	ben.ends(1, errKeyGone.Error())
}

func TestConnectionsAreLimited(t *testing.T) {
	tm := newTeam(t, everyone+"ssh: {max_connections: 1}", defaultLimits)
	anne := tm.inbox("anne")
	tm.open(tm.ssh("ben")).ends(1, errFull.Error())
	anne.press("q")
	anne.ends(0, leaveAltScreen)
	tm.inbox("ben")
}

func TestAnIdleInboxIsClosed(t *testing.T) {
	tm := newTeam(t, everyone+"ssh: {idle_timeout: 100ms}", defaultLimits)
	tm.open(tm.ssh("anne")).ends(1, errIdle.Error())
}

func (tm *team) silentConnection() net.Conn {
	conn, err := net.Dial("tcp", tm.address)
	tm.must(err)
	tm.Cleanup(func() { _ = conn.Close() })
	tm.must(conn.SetDeadline(time.Now().Add(patience)))
	return conn
}

func TestAHandshakeHasATimeLimit(t *testing.T) {
	brief := defaultLimits
	brief.handshake = 50 * time.Millisecond
	tm := newTeam(t, everyone, brief)
	_, err := io.ReadAll(tm.silentConnection())
	tm.must(err)
}

func TestSilentConnectionsKeepNobodyOut(t *testing.T) {
	narrow := defaultLimits
	narrow.maxWaiting = 2
	tm := newTeam(t, everyone+"ssh: {max_connections: 1}", narrow)
	oldest := tm.silentConnection()
	tm.silentConnection()
	tm.inbox("anne")
	_, err := io.ReadAll(oldest)
	tm.must(err)
}

func TestColoursAndSizeFollowEachClient(t *testing.T) {
	tm := newTeam(t, everyone, defaultLimits)
	anne, ben := tm.inbox("anne"), tm.inbox("ben", "-o", "SetEnv=NO_COLOR=1")
	tm.must(pty.Setsize(anne.pty, &pty.Winsize{Cols: 200, Rows: 30}))
	wide := strings.Repeat(" ", 100)
	anne.shows(wide)
	anne.shows("38;5;")
	if ben.screen.has("38;5;") || ben.screen.has(wide) {
		t.Error("ben has anne's colours or size")
	}
}

func TestStoppingTellsPeopleAndKeepsTheirDecisions(t *testing.T) {
	tm := newTeam(t, everyone, defaultLimits)
	tm.silentConnection()
	c := tm.inbox("anne")
	c.press("a")
	c.shows("undo")
	tm.must(tm.stop())
	if !tm.log.has("anne confirmed") {
		t.Error("Serve returned before the held decision took effect")
	}
	c.ends(1, errStopping.Error())
}

func TestADroppedConnectionKeepsItsDecisions(t *testing.T) {
	tm := newTeam(t, everyone, defaultLimits)
	cmd := tm.ssh("anne")
	c := tm.open(cmd)
	c.shows("Page for anne")
	c.press("a")
	c.shows("undo")
	tm.must(cmd.Process.Kill())
	tm.log.await(t, "anne confirmed")
}

func TestTheHostKeyIsPrivateAndLasts(t *testing.T) {
	file := filepath.Join(t.TempDir(), "state", "host_key")
	first, err := loadHostKey(file)
	if err != nil {
		t.Fatal(err)
	}
	if again, err := loadHostKey(file); err != nil || !bytes.Equal(first.PublicKey().Marshal(), again.PublicKey().Marshal()) {
		t.Errorf("the key changed: %v", err)
	}
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("%v, %v", info, err)
	}
	if err := os.Truncate(file, 20); err != nil {
		t.Fatal(err)
	}
	if _, err := loadHostKey(file); err == nil || !strings.Contains(err.Error(), "restore it") {
		t.Errorf("a damaged key: %v", err)
	}
}

func TestTimesAreShownInTheApproversZone(t *testing.T) {
	s := parse(t, `time_zone: Europe/London
regions:
  ja: {approvers: [mori, lead], time_zone: Asia/Tokyo}
  fr: {approvers: lead, time_zone: Europe/Paris}`)
	for person, want := range map[string]string{"mori": "Asia/Tokyo", "lead": "Europe/London", "ops": "Europe/London"} {
		if got := homeZone(s, person).String(); got != want {
			t.Errorf("%s: got %s, want %s", person, got, want)
		}
	}
}

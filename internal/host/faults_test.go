//go:build unix

package host

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup/starter"
)

// A fault is what a stand-in does with one request.
type fault string

const (
	none      fault = "none"
	limited   fault = "429"
	later     fault = "later" // 429 with Retry-After
	broken    fault = "500"
	down      fault = "503"
	cutOff    fault = "cut"
	junk      fault = "junk"
	dropped   fault = "drop"
	refusal   fault = "refusal"
	numberOne       = "Coat number 1."
)

// A standIn is DeepL and a chat server on loopback. It translates "Coat".
type standIn struct {
	sync.Mutex
	choose  func(texts []string) fault
	batches [][]string
}

func (s *standIn) set(choose func([]string) fault) {
	s.Lock()
	defer s.Unlock()
	s.choose = choose
}

func (s *standIn) sent() [][]string {
	s.Lock()
	defer s.Unlock()
	return slices.Clone(s.batches)
}

func always(f fault) func([]string) fault { return func([]string) fault { return f } }

func (s *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.Lock()
	defer s.Unlock()
	w.Header().Set("Connection", "close") // an open connection would stop the test's clock
	var request struct {
		Text     []string
		Messages []struct{ Content string }
	}
	_ = json.NewDecoder(r.Body).Decode(&request)
	isChat, texts, content := len(request.Messages) > 0, request.Text, ""
	var translations []string
	for _, text := range texts {
		translations = append(translations, fmt.Sprintf(`{"text": %q}`, text))
	}
	if isChat {
		content = request.Messages[1].Content
		texts = strings.Split(strings.Trim(content, "{}\n"), "\n")
	}
	if strings.Contains(content, `"translation"`) {
		content = verdictsOn(texts)
	}
	s.batches = append(s.batches, texts)
	const chatReply = `{"choices": [{"finish_reason": %q, "message": {"content": %q, "refusal": %q}}]}`
	reply := `{"translations": [` + strings.Join(translations, ",") + `]}`
	if isChat {
		reply = fmt.Sprintf(chatReply, "eos", content, "")
	}
	switch f := s.choose(texts); {
	case f == later:
		w.Header().Set("Retry-After", "90")
		w.WriteHeader(http.StatusTooManyRequests)
		return
	case f == limited, f == broken, f == down:
		w.WriteHeader(map[fault]int{limited: 429, broken: 500, down: 503}[f])
		return
	case f == dropped:
		panic(http.ErrAbortHandler)
	case f == refusal:
		reply = fmt.Sprintf(chatReply, "stop", "", "Not that.")
	case f == cutOff && isChat:
		reply = fmt.Sprintf(chatReply, "length", content[:len(content)/2], "")
	case f == cutOff:
		reply = reply[:len(reply)/2]
	case f == junk && isChat:
		reply = fmt.Sprintf(chatReply, "stop", "Glad to help!", "")
	case f == junk:
		reply = "<html>Welcome</html>"
	}
	_, _ = io.WriteString(w, strings.ReplaceAll(reply, "Coat", "Manteau"))
}

// flakyCommand takes the fault of each run from the next line of its language's plan.
const flakyCommand = `echo >> runs-$SIGNOFF_TARGET
case $(sed -n "$(wc -l < runs-$SIGNOFF_TARGET)p" plan-$SIGNOFF_TARGET) in
429|later|500|503) echo 'try later' >&2; exit 1;;
cut) sed '$d';;
junk) printf '\377\n';;
drop) kill -9 $$;;
*) sed s/Coat/Manteau/;;
esac
`

var shopRegions = []string{"fr", "de", "es"}

// A shop is a whole site on a test's own clock. It has no socket, which would stop that clock.
type shop struct {
	*testing.T
	root    string
	service *standIn
	owner   *owner
	desk    desk.Desk
	pages   int
}

// inShop runs a test on a site with the settings, in which URL stands for the stand-in's address.
func inShop(t *testing.T, settings string, test func(*shop)) {
	t.Helper()
	s := &shop{root: t.TempDir(), service: &standIn{choose: always(none)}}
	server := httptest.NewServer(s.service)
	defer server.Close()
	t.Setenv("STAND_IN_KEY", "secret")
	synctest.Test(t, func(t *testing.T) {
		s.T = t
		time.Sleep(time.Until(time.Date(2090, 1, 1, 0, 0, 0, 0, time.UTC))) // the files are older than now
		s.write("signoff.yaml", "language: en\nlayout: {master: 'en/{page}.{ext}', region: '{region}/{page}.{ext}'}\n"+
			"regions: {fr: {approvers: fr1}, de: {approvers: de1}, es: {approvers: es1}}\ngroups: {admins: [ops], marketing-approvers-default: [ops]}\n"+strings.ReplaceAll(settings, "URL", server.URL))
		s.write("flaky.sh", flakyCommand)
		_, err := starter.Write(s.root)
		s.check(err)
		s.start()
		defer s.stop()
		test(s)
	})
}

func (s *shop) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *shop) write(name, content string) {
	name = filepath.Join(s.root, name)
	s.check(errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)))
}

func (s *shop) start() {
	db, held, err := openStore(s.root)
	s.check(err)
	s.owner = &owner{Site: assemble(s.root, db), claim: held}
	_, err = s.owner.Setup.Reload()
	s.check(errors.Join(err, s.owner.Recorder.Open(), s.owner.prepareToRun(Options{})))
	s.desk = s.owner.Desk(desk.Caller{Person: "ops"})
}

func (s *shop) stop() {
	s.owner.Queue.Close()
	s.check(s.owner.DB.Close())
	s.owner.claim.release()
}

// add saves some more masters, each with a number of paragraphs, and takes them in.
func (s *shop) add(pages, paragraphs int) {
	for range pages {
		var text strings.Builder
		for i := range paragraphs {
			fmt.Fprintf(&text, "Coat number %d.\n\n", s.pages*100+i)
		}
		s.write(fmt.Sprintf("en/p%d.md", s.pages), text.String())
		s.pages++
	}
	_, err := s.desk.Sync(s.Context(), desk.SyncRequest{OnlyTake: true, Force: true})
	s.check(err)
}

// serve works as a running signoff does, for a time.
func (s *shop) serve(d time.Duration) {
	ctx, cancel := context.WithTimeout(s.Context(), d)
	defer cancel()
	if err := s.owner.Queue.Run(ctx); !errors.Is(err, context.DeadlineExceeded) {
		s.Fatal(err)
	}
}

func (s *shop) causes() (causes []string) {
	s.check(s.owner.DB.View(func(tx *store.Tx) error {
		for held := range s.owner.Queue.Holds(tx) {
			causes = append(causes, held.Cause)
		}
		return nil
	}))
	slices.Sort(causes)
	return slices.Compact(causes)
}

func (s *shop) items() (reviews, failures []desk.Item) {
	s.check(s.owner.DB.View(func(tx *store.Tx) error {
		for i := range s.pages * len(shopRegions) {
			p, _ := ledger.PageAt(tx, fmt.Sprintf("/%s/p%d.md", shopRegions[i/s.pages], i%s.pages))
			for c := range ledger.OpenCards(tx, p.ID) {
				if c.Item.Kind == desk.FailureItem {
					failures = append(failures, c.Item)
				} else {
					reviews = append(reviews, c.Item)
				}
			}
		}
		return nil
	}))
	return reviews, failures
}

// wantAllInReview also wants every copy translated, and no cause left.
func (s *shop) wantAllInReview() {
	s.Helper()
	if reviews, failures := s.items(); len(reviews) != s.pages*len(shopRegions) || len(failures) > 0 || len(s.causes()) > 0 {
		s.Fatalf("%d reviews; failures %+v; causes %q", len(reviews), failures, s.causes())
	}
	for _, region := range shopRegions {
		for i := range s.pages {
			master, _ := os.ReadFile(filepath.Join(s.root, fmt.Sprintf("en/p%d.md", i)))
			got, _ := os.ReadFile(filepath.Join(s.root, fmt.Sprintf("%s/p%d.md", region, i)))
			if string(got) != strings.ReplaceAll(string(master), "Coat", "Manteau") {
				s.Fatalf("%s/p%d.md is %q", region, i, got)
			}
		}
	}
}

var machines = map[string]string{
	"deepl":   "translator: m\ntranslators: {m: {type: deepl, url: 'URL', key_env: STAND_IN_KEY}}\n",
	"chat":    "translator: m\ntranslators: {m: {type: openai, url: 'URL'}}\n",
	"command": "translator: m\ntranslators: {m: {type: command, command: [sh, flaky.sh]}}\n",
}

// playFaults rolls out pages in rounds, with restarts, while a share of the requests fail. It returns how many there were.
func playFaults(t *testing.T, settings string, seed uint64, share float64) (requests int) {
	random := rand.New(rand.NewPCG(seed, 16))
	draw := func([]string) fault {
		if random.Float64() >= share {
			return none
		}
		return []fault{limited, later, broken, down, cutOff, cutOff, junk, junk, dropped, dropped}[random.IntN(10)]
	}
	inShop(t, settings, func(s *shop) {
		for _, region := range shopRegions {
			plan := ""
			for range 100 {
				plan += string(draw(nil)) + "\n"
			}
			s.write("plan-"+region, plan)
		}
		s.service.set(draw)
		for _, paragraphs := range []int{1, 4, 30, 2} {
			s.add(2, paragraphs)
			s.serve(5 * time.Second)
			s.stop()
			s.start()
			s.serve(2 * time.Hour)
		}
		s.wantAllInReview()
		requests = len(s.service.sent())
		for _, region := range shopRegions {
			runs, _ := os.ReadFile(filepath.Join(s.root, "runs-"+region))
			requests += len(runs)
		}
	})
	return requests
}

func TestRandomFaultsCostAtMostThreeTimesTheRequests(t *testing.T) {
	seeds := uint64(4)
	if testing.Short() {
		seeds = 1
	}
	for name, settings := range machines {
		t.Run(name, func(t *testing.T) {
			faultless := playFaults(t, settings, 0, 0)
			for seed := range seeds {
				got := playFaults(t, settings, seed, 0.3)
				t.Logf("seed %d: %d requests, and %d with no faults", seed, got, faultless)
				if got > 3*faultless {
					t.Error("that is over three times as many")
				}
			}
		})
	}
}

func TestAnOutageHoldsTheWholeTranslatorUntilItPasses(t *testing.T) {
	for _, f := range []fault{limited, later, down} {
		inShop(t, machines["deepl"], func(s *shop) {
			s.service.set(always(f))
			s.add(4, 30)
			s.serve(30 * time.Minute)
			s.stop()
			s.start()
			s.serve(30 * time.Minute)
			sent := s.service.sent()
			_, failures := s.items()
			isSplit := func(batch []string) bool { return len(batch) < 30 }
			if causes := s.causes(); len(causes) != 1 || len(failures) > 0 || len(sent) > 22 || slices.ContainsFunc(sent, isSplit) {
				s.Errorf("%s: %d requests in an hour; failures %+v; causes %q", f, len(sent), failures, causes)
			}
			s.service.set(always(none))
			s.serve(6 * time.Minute)
			s.wantAllInReview()
		})
	}
}

func TestARestartWithTheKeyEndsItsHold(t *testing.T) {
	inShop(t, machines["deepl"], func(s *shop) {
		s.check(os.Unsetenv("STAND_IN_KEY"))
		s.add(1, 2)
		s.serve(time.Minute)
		if causes := s.causes(); len(causes) != 1 || !strings.Contains(causes[0], "STAND_IN_KEY is not set") {
			s.Fatalf("causes %q", causes)
		}
		s.stop()
		s.check(os.Setenv("STAND_IN_KEY", "secret"))
		s.start()
		s.serve(time.Second)
		s.wantAllInReview()
	})
}

func TestABrokenServiceIsNotPaidAgainAndAgain(t *testing.T) {
	for _, f := range []fault{cutOff, junk, dropped, refusal} {
		inShop(t, machines["chat"], func(s *shop) {
			s.service.set(always(f))
			s.add(3, 8)
			s.serve(3 * time.Hour)
			paid := strings.Count(fmt.Sprint(s.service.sent()), "Coat")
			if causes := s.causes(); len(causes) != 1 || paid > 2*8*len(shopRegions) {
				s.Errorf("%s: %d texts were sent; causes %q", f, paid, causes)
			}
			s.service.set(always(none))
			s.serve(16 * time.Minute)
			s.wantAllInReview()
		})
	}
}

func TestATextThatAlwaysFailsStopsOnlyItsPage(t *testing.T) {
	for _, f := range []fault{refusal, cutOff, dropped, broken} {
		inShop(t, machines["chat"], func(s *shop) {
			s.service.set(func(texts []string) fault {
				if strings.Contains(fmt.Sprint(texts), numberOne) {
					return f
				}
				return none
			})
			s.add(3, 4)
			s.serve(3 * time.Hour)
			if reviews, failures := s.items(); len(reviews) != 6 || len(failures) != 3 || !strings.Contains(failures[0].Note, numberOne) {
				s.Errorf("%s: %d reviews; failures %+v", f, len(reviews), failures)
			}
		})
	}
}

func TestALanguageThatACommandLacksHoldsNoOther(t *testing.T) {
	inShop(t, machines["command"], func(s *shop) {
		s.write("plan-de", strings.Repeat("500\n", 100))
		for range 2 {
			s.add(1, 2)
			s.serve(time.Minute)
		}
		if reviews, failures := s.items(); len(reviews) != 4 || len(failures) > 0 || len(s.causes()) != 1 {
			s.Errorf("%d reviews; failures %+v; causes %q", len(reviews), failures, s.causes())
		}
	})
}

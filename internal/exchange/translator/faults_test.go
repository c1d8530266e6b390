package translator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
)

// answering is a chat server with one reply, in which %s is the right answer as a JSON string.
func answering(calls *int, status int, reply string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		*calls++
		var body chatRequest
		_ = json.NewDecoder(r.Body).Decode(&body)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, strings.ReplaceAll(reply, "%s", string(encode(strings.ReplaceAll(body.Messages[1].Content, "boots", "bottes")))))
	})
}

func TestGoodAnswersAsServersShapeThem(t *testing.T) {
	for _, choice := range []string{
		`"finish_reason": "eos", "message": {"content": %s}`,
		`"finish_reason": "end_turn", "message": {"content": %s, "refusal": null}`,
		`"finish_reason": "STOP", "message": {"content": %s, "refusal": ""}`,
		`"finish_reason": "eos_token", "message": {"content": [%s]}`,
		`"finish_reason": null, "message": {"content": {"type": "text", "text": %s}}`,
		`"message": {"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "{\"1\": \"no\"}"}]}, {"type": "text", "text": "Here: "}, {"type": "text", "text": %s}]}`,
	} {
		calls := 0
		expect(t, serve(t, smallModel, answering(&calls, 200, `{"error": null, "choices": [{`+choice+`}]}`)), french("boots", "b"), "bottes", "b")
		if calls != 1 {
			t.Errorf("%s took %d calls", choice, calls)
		}
	}
}

func TestAFaultOfTheServiceBlamesNoText(t *testing.T) {
	for _, c := range []struct {
		status      int
		reply, want string
		calls       int
	}{
		{400, `[{"error": {"code": 400, "message": "API key not valid. Please pass a valid API key.", "status": "INVALID_ARGUMENT"}}]`, "refused the key in TEST_KEY", 1},
		{400, `{"error": "Incorrect API key provided"}`, "refused the key in TEST_KEY", 1},
		{400, `{"error": {"message": "Your credit balance is too low"}}`, "is spent", 1},
		{429, `{"message": "Too many tokens, please wait"}`, "answered 429", 1},
		{200, `{"error": {"code": 429, "message": "Slow down"}}`, "answered 429: Slow down", 1},
		{200, `<html>Log in to the network</html>`, "JSON expected", 1},
		{200, `{"choices": [{"finish_reason": "error", "message": {"content": %s}}]}`, "broke off", 1},
		{400, `{"message": "Not in your country"}`, "Not in your country", 3},
		{200, `{"choices": [{"finish_reason": "stop", "message": {"content": null, "refusal": "I cannot."}}]}`, "refused: I cannot", 3},
		{200, `{"choices": [{"message": {"content": [{"type": "refusal", "refusal": "I cannot."}]}}]}`, "refused: I cannot", 3},
		{200, `{"choices": [{"finish_reason": "content_filter", "message": {"content": %s}}]}`, "withheld", 3},
		{200, `{"choices": [{"finish_reason": "model_length", "message": {"content": %s}}]}`, "cut off", 3},
	} {
		calls := 0
		got, err := serve(t, smallModel, answering(&calls, c.status, c.reply)).Translate(t.Context(), french(many(100, "boots")...))
		isService := errors.As(err, new(*Held)) || errors.As(err, new(*Outage))
		if !isService || !strings.Contains(err.Error(), c.want) || calls != c.calls || strings.Join(got, "") != "" {
			t.Errorf("%s: %d calls: %v", c.reply, calls, err)
		}
	}
}

// poisoned is a backend that fails on each batch with a text that says so, and counts the texts that it is sent.
type poisoned struct {
	fault error
	sent  int
}

func (*poisoned) limits() limits { return limits{texts: 40, bytes: 6000} }

func (p *poisoned) translate(_ context.Context, r Request) ([]string, error) {
	p.sent += len(r.Texts)
	if slices.Contains(r.Texts, "poison") {
		return nil, p.fault
	}
	return r.Texts, nil
}

// eager is a Pacer that never waits.
type eager struct{ doubts int }

func (e *eager) IsInDoubt() bool { return e.doubts >= doubtIfPaid }

func (e *eager) Call(ctx context.Context, call func(context.Context) error) error {
	err := call(ctx)
	if err == nil {
		e.doubts = 0
	} else if errors.As(err, new(*Outage)) {
		e.doubts++
	}
	return err
}

func TestOneBadTextIsFoundAtAFewTimesThePrice(t *testing.T) {
	cause := errors.New("no")
	for fault, most := range map[error]float64{textFault{cause, declined}: 3.5, textFault{cause, cutOff}: 3.5, textFault{cause, garbled}: 4.5, brokenAnswer(cause): 6.5} {
		for at := range 40 {
			service, r := &poisoned{fault: fault}, french(many(40, "boots")...)
			r.Texts[at], r.Pacer = "poison", &eager{}
			got, err := batcher{service}.Translate(t.Context(), r)
			want := slices.Clone(r.Texts)
			want[at] = ""
			if refused, _ := errors.AsType[Refused](err); len(refused) != 1 || err.Error() != `translate "poison": no` || !slices.Equal(got, want) || float64(service.sent) > most*40 {
				t.Fatalf("%#v at %d: sent %d texts: %v", fault, at, service.sent, err)
			}
		}
	}
}

// glossaryDeepL adds DeepL's glossaries to the fake.
type glossaryDeepL struct {
	fakeDeepL
	room, made int
	kept       []deepLGlossary
}

func (f *glossaryDeepL) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	id, isGlossaries := strings.CutPrefix(r.URL.Path, "/v3/glossaries")
	switch {
	case !isGlossaries:
		data, _ := io.ReadAll(r.Body)
		var body deepLRequest
		_ = json.Unmarshal(data, &body)
		if body.GlossaryID != "" && !slices.ContainsFunc(f.kept, func(g deepLGlossary) bool { return g.ID == body.GlossaryID }) {
			w.WriteHeader(404)
			return
		}
		r.Body = io.NopCloser(strings.NewReader(string(data)))
		f.fakeDeepL.ServeHTTP(w, r)
	case r.Method == http.MethodGet:
		_, _ = w.Write(encode(map[string][]deepLGlossary{"glossaries": f.kept}))
	case r.Method == http.MethodDelete:
		f.kept = slices.DeleteFunc(f.kept, func(g deepLGlossary) bool { return "/"+g.ID == id })
		w.WriteHeader(204)
	case len(f.kept) >= f.room:
		w.WriteHeader(456)
	default:
		f.made++
		g := deepLGlossary{ID: fmt.Sprint("g", f.made)}
		_ = json.NewDecoder(r.Body).Decode(&g)
		f.kept = append(f.kept, g)
		w.WriteHeader(201)
		_, _ = w.Write(encode(g))
	}
}

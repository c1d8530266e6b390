package translator

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/site"
)

// fakeChat is a strict chat completions server, and translates "boots".
type fakeChat struct {
	window, output int // bytes; 0 for no limit
	spent          bool
	dress          func(answer string) any // the content, given the right answer
	systems        []string
}

func (f *fakeChat) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	refuse := func(status int, code string) {
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"error": {"message": "Refused.", "type": "error", "param": null, "code": %q}}`, code)
	}
	var body chatRequest
	dec := json.NewDecoder(r.Body)
	dec.DisallowUnknownFields()
	switch {
	case r.Header.Get("Authorization") != "Bearer "+testKey:
		refuse(401, "invalid_api_key")
	case r.URL.Path != "/v1/chat/completions":
		refuse(404, "unknown_url")
	case dec.Decode(&body) != nil || len(body.Messages) != 2:
		refuse(400, "invalid_request")
	case body.Model != "small":
		refuse(404, "model_not_found")
	case f.spent:
		refuse(429, "insufficient_quota")
	case f.window > 0 && len(body.Messages[0].Content)+len(body.Messages[1].Content) > f.window:
		refuse(400, "context_length_exceeded")
	default:
		f.systems = append(f.systems, body.Messages[0].Content)
		answer, finish := strings.ReplaceAll(body.Messages[1].Content, "boots", "bottes"), "stop"
		var content any = answer
		if f.output > 0 && len(answer) > f.output {
			finish = "length" // though the content looks whole
		} else if f.dress != nil {
			content = f.dress(answer)
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{
			map[string]any{"finish_reason": finish, "message": map[string]any{"role": "assistant", "content": content}},
		}})
	}
}

var smallModel = site.Translator{Type: site.OpenAI, URL: "/v1", Model: "small", Instructions: "Say vous."}

func TestChatIsBriefedAndEscapesOnce(t *testing.T) {
	fake := &fakeChat{}
	r := french(boots, `An <g id="1">Apple</g> in the cart`)
	r.Context = "Winter page"
	expect(t, serve(t, smallModel, fake), r, "Tom &amp; Jo's bottes &lt; 5 kg", r.Texts[1])
	for _, want := range []string{"English (en) into French (fr)", `["Apple"]`, `{"Cart":"panier"}`, "Say vous.", "Winter page"} {
		if !strings.Contains(fake.systems[0], want) {
			t.Errorf("no %q in:\n%s", want, fake.systems[0])
		}
	}
}

func TestChatAnswersAsModelsDressThem(t *testing.T) {
	for _, format := range []string{"```json\n%s\n```", "Here {it} is:\n%s\nEnjoy {it}!", `<think>{"1": "no"}</think>%s`, `{"translations": %s}`} {
		fake := &fakeChat{dress: func(answer string) any { return fmt.Sprintf(format, answer) }}
		expect(t, serve(t, smallModel, fake), french("boots", "b"), "bottes", "b")
	}
}

func TestACutOffAnswerIsNeverKept(t *testing.T) {
	tr := serve(t, smallModel, &fakeChat{output: 80})
	expect(t, tr, french(many(50, "boots")...), many(50, "bottes")...)

	got, err := tr.Translate(t.Context(), french("boots", strings.Repeat("long ", 20), "b"))
	if err == nil || !strings.Contains(err.Error(), `cut off ("length")`) || !slices.Equal(got, []string{"bottes", "", "b"}) {
		t.Errorf("%q, %v", got, err)
	}
}

func TestAnAnswerThatDropsATextIsNotTrusted(t *testing.T) {
	fake := &fakeChat{dress: func(answer string) any {
		if strings.Contains(answer, `"2"`) {
			return `{"1": "both at once"}`
		}
		return answer
	}}
	expect(t, serve(t, smallModel, fake), french("boots", "b"), "bottes", "b")
}

func TestAUselessModelIsNotPaidForEveryText(t *testing.T) {
	fake := &fakeChat{dress: func(string) any { return nil }}
	got, err := serve(t, smallModel, fake).Translate(t.Context(), french(many(400, "boots")...))
	if err == nil || strings.Join(got, "") != "" || len(fake.systems) > 12 {
		t.Errorf("%d calls: %v", len(fake.systems), err)
	}
}

func TestThePageIsDroppedWhenItLeavesNoRoom(t *testing.T) {
	r := french("boots", "b")
	r.Context = strings.Repeat("page ", 1000)
	expect(t, serve(t, smallModel, &fakeChat{window: 2000}), r, "bottes", "b")
}

func TestChatHolds(t *testing.T) {
	unknown := smallModel
	unknown.Model = "huge"
	for want, tr := range map[string]Translator{
		"is spent":        serve(t, smallModel, &fakeChat{spent: true}),
		`no model "huge"`: serve(t, unknown, &fakeChat{}),
	} {
		_, err := tr.Translate(t.Context(), french("one"))
		if _, held := errors.AsType[*Held](err); !held || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

package engine

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/text/yamlfile"
)

type yamlStep struct {
	ID      string               `yaml:"id"`
	Title   string               `yaml:"title"`
	Stage   string               `yaml:"stage"`
	Next    string               `yaml:"next"`
	With    yamlValues           `yaml:"with"`
	Timeout yamlTimeout          `yaml:"timeout"`
	Routes  map[string]yamlRoute `yaml:"routes"`
	Limit   int                  `yaml:"limit"`

	Run        string            `yaml:"run"`
	Command    []string          `yaml:"command"`
	Script     string            `yaml:"script"`
	Retries    *int              `yaml:"retries"`
	RetryDelay yamlfile.Duration `yaml:"retry_delay"`
	Interval   yamlfile.Duration `yaml:"interval"`
	Until      string            `yaml:"until"`
	Signal     string            `yaml:"signal"`

	Assign yamlAssign  `yaml:"assign"`
	Form   []yamlField `yaml:"form"`
	Actor  string      `yaml:"actor"`

	Split    []yamlBranch  `yaml:"split"`
	Parallel yamlfile.List `yaml:"parallel"`
	Join     string        `yaml:"join"`
	Goto     string        `yaml:"goto"`
	When     string        `yaml:"when"`

	Workflow string   `yaml:"workflow"`
	Each     string   `yaml:"each"`
	As       string   `yaml:"as"`
	Wait     yamlWait `yaml:"wait"`
}

// A stepKind is told by its key, and takes some others beside id, title and stage.
type stepKind struct {
	key     string
	node    NodeType
	takes   string
	compile func(stepCompiler, *Node) error
}

const processKeys = "next with retries retry_delay interval until limit signal timeout"

var stepKinds = []stepKind{
	{"run", ProcessNode, processKeys + " command", stepCompiler.process},
	{"command", ProcessNode, processKeys, stepCompiler.process},
	{"script", ProcessNode, processKeys, stepCompiler.process},
	{"assign", HumanNode, "next with routes form actor timeout", stepCompiler.human},
	{"split", OrSplitNode, "", stepCompiler.split},
	{"parallel", AndSplitNode, "", stepCompiler.parallel},
	{"join", OrJoinNode, "next", stepCompiler.linkRoutes},
	{"goto", GotoNode, "next when limit", stepCompiler.jump},
	{"workflow", ChildNode, "next with each as routes timeout", stepCompiler.linkRoutes},
	{"wait", WaitNode, "next timeout", stepCompiler.linkRoutes},
}

// A stepCompiler adds one step of a YAML file to its model.
type stepCompiler struct {
	yamlStep
	m    *Model
	doc  *yamlfile.Doc
	path []string
	next string // its next, or else the step below it
}

func (c stepCompiler) at(keys ...string) []string { return append(c.path[:2:2], keys...) }

func (c stepCompiler) link(t Transition, keys ...string) {
	t.From, t.Line = c.ID, c.doc.Line(c.at(keys...)...)
	c.m.Transitions = append(c.m.Transitions, t)
}

func (c stepCompiler) compile() error {
	kind, err := c.kind()
	if err != nil {
		return err
	}
	n := Node{
		ID: c.ID, Type: kind.node, Title: c.Title, Stage: c.Stage, Args: c.With.metadata(), Limit: c.Limit,
		Child: Child{c.Workflow, c.Each, c.As},
		Wait:  Wait{time.Duration(c.Wait.For), c.Wait.Until, cmp.Or(c.Wait.Signal, c.Signal)},
		Line:  c.doc.Line(c.path...),
	}
	if err := cmp.Or(kind.compile(c, &n), c.timeout(&n)); err != nil {
		return err
	}
	c.m.Nodes = append(c.m.Nodes, n)
	return nil
}

// kind also finds the keys that do not go together, or have no value.
func (c stepCompiler) kind() (kind stepKind, err error) {
	keys := c.doc.Keys(c.path...)
	i := slices.IndexFunc(stepKinds, func(k stepKind) bool { return slices.Contains(keys, k.key) })
	switch {
	case c.ID == "":
		return kind, c.doc.Errorf(c.path, "the step has no id; give it one")
	case c.ID == startID || c.ID == endID:
		return kind, c.doc.Errorf(c.at("id"), "every model has a %q already; give the step another id", c.ID)
	case i < 0:
		return kind, c.doc.Errorf(c.path, "step %q does nothing; give it run, command, script, assign, split, parallel, join, goto, workflow or wait", c.ID)
	case c.Next != "" && len(c.Routes) > 0:
		return kind, c.doc.Errorf(c.at("next"), "step %q already says where it leads; remove next", c.ID)
	}
	kind = stepKinds[i]
	takes := strings.Fields("id title stage " + kind.key + " " + kind.takes)
	for _, key := range keys {
		if !slices.Contains(takes, key) {
			return kind, c.doc.Errorf(c.at(key), "step %q has %s, so it cannot have %s; remove that, or make it a step of its own", c.ID, kind.key, key)
		}
	}
	for key, rule := range map[string]string{"when": c.When, "until": c.Until} {
		if slices.Contains(keys, key) && rule == "" {
			return kind, c.doc.Errorf(c.at(key), "%s is empty; write a rule, in quotes if it starts with !", key)
		}
	}
	return kind, nil
}

func (c stepCompiler) process(n *Node) error {
	n.Run, n.Command, n.Script, n.Repeat = c.Run, c.Command, c.Script, c.Until != ""
	n.Retries, n.RetryDelay, n.Interval = c.Retries, time.Duration(c.RetryDelay), time.Duration(c.Interval)
	switch {
	case c.Limit != 0 && !n.Repeat:
		return c.doc.Errorf(c.at("limit"), "limit counts the runs of a step with until; to limit attempts after an error, write retries")
	case len(c.Command) > 0:
		n.Run = cmp.Or(n.Run, "command")
	case c.Script != "":
		n.Run = "script"
	}
	c.link(Transition{To: c.next, Rule: c.Until}, "next")
	return nil
}

func (c stepCompiler) human(n *Node) error {
	a := c.Assign
	n.Assign = Assignment{To: a.To, From: a.From, Chooser: a.Chooser, Else: a.Else}
	n.Form, n.ActorKey = fields(c.Form), c.Actor
	needs := []string{"any", string(NeedAll), string(NeedInTurn), string(NeedEach)}
	need := strings.NewReplacer(" ", "-", "_", "-").Replace(strings.ToLower(a.Need))
	switch count, err := strconv.Atoi(need); {
	case err == nil:
		n.Assign.Need, n.Assign.Count = NeedSome, count
	case need == "" || need == needs[0]:
	case slices.Contains(needs, need):
		n.Assign.Need = Need(need)
	default:
		return c.doc.Errorf(c.at("assign", "need"), "need cannot be %q; write any, all, in-turn, each or a number", a.Need)
	}
	return c.linkRoutes(n)
}

// linkRoutes links a step's routes or, if it has none, its next.
func (c stepCompiler) linkRoutes(n *Node) error {
	if len(c.Routes) == 0 {
		c.link(Transition{To: c.next}, "next")
	}
	for _, key := range c.doc.Keys(c.at("routes")...) {
		route, name := c.Routes[key], strings.ToLower(key)
		if n.Type == ChildNode && (route.When != "" || route.Rejects != nil || route.Means != "" || name != RouteDone && name != RouteReject) {
			return c.doc.Errorf(c.at("routes", key), "a workflow's routes are done and reject, and nobody picks them; write routes: {done: STEP, reject: STEP}")
		}
		c.link(Transition{To: route.To, Route: name, Rule: route.When}, "routes", key)
		if err := c.stateMeaning(n, key, route); err != nil {
			return err
		}
		if len(route.Set) > 0 {
			if n.Sets == nil {
				n.Sets = map[string]Metadata{}
			}
			n.Sets[name] = route.Set.metadata()
		}
	}
	return nil
}

// stateMeaning records what a route says of its own meaning.
func (c stepCompiler) stateMeaning(n *Node, key string, route yamlRoute) error {
	name, means := strings.ToLower(key), Meaning(strings.ToLower(route.Means))
	switch {
	case means == "" && route.Rejects == nil:
	case means == "" && *route.Rejects:
		n.Rejects = append(n.Rejects, name)
	case means == "":
		n.NotRejects = append(n.NotRejects, name)
	case means != Approves && means != Rejects && means != Passes:
		return c.doc.Errorf(c.at("routes", key, "means"), "means cannot be %q; write approves, rejects or passes", route.Means)
	case route.Rejects != nil && *route.Rejects != (means == Rejects):
		return c.doc.Errorf(c.at("routes", key), "means and rejects of the route %q disagree; remove rejects", key)
	case n.Meanings == nil:
		n.Meanings = map[string]Meaning{name: means}
	default:
		n.Meanings[name] = means
	}
	return nil
}

func (c stepCompiler) split(*Node) error {
	for i, branch := range c.Split {
		where := []string{"split", strconv.Itoa(i)}
		if branch.When == "" && slices.ContainsFunc(c.Split[:i], func(b yamlBranch) bool { return b.When == "" }) {
			return c.doc.Errorf(c.at(where...), "step %q has two branches with no when, and only one can be the default; to run both, write parallel", c.ID)
		}
		if branch.When == "" && c.doc.Has(c.at("split", where[1], "when")...) {
			return c.doc.Errorf(c.at(where...), "when is empty; write a rule, in quotes if it starts with !")
		}
		c.link(Transition{To: branch.To, Rule: branch.When, Default: branch.When == ""}, where...)
	}
	return nil
}

func (c stepCompiler) parallel(n *Node) error {
	n.Join = endID // unless a join names it
	for i, branch := range c.Parallel {
		c.link(Transition{To: branch}, "parallel", strconv.Itoa(i))
	}
	return nil
}

func (c stepCompiler) jump(*Node) error {
	if c.When == "" && c.Limit == 0 {
		return c.doc.Errorf(c.at("goto"), "step %q would always jump; give it when or limit, or write next on the step before", c.ID)
	}
	c.link(Transition{To: c.Goto, Rule: c.When}, "goto")
	c.link(Transition{To: c.next, Default: true}, "next")
	return nil
}

func (c stepCompiler) timeout(n *Node) error {
	t := c.Timeout
	n.Timeout = Timeout{time.Duration(t.After), TimeoutAction(strings.ToLower(t.Then)), t.To, strings.ToLower(t.Route), time.Duration(t.Remind)}
	actions := []string{string(Escalate), string(Remind), string(Advance), string(GiveUp)}
	switch then := n.Timeout.Then; {
	case (then != "" || t.After > 0) && !slices.Contains(actions, string(then)):
		return c.doc.Errorf(c.at("timeout", "then"), "the timeout's then cannot be %q; %s", t.Then, yamlfile.Suggest(t.Then, actions))
	case len(t.To) > 0 && then != Escalate || t.Route != "" && then != Advance:
		return c.doc.Errorf(c.at("timeout"), "a timeout's to goes with escalate, and its route with advance; remove the one that does not fit")
	}
	return nil
}

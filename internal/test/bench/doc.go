// Package bench measures the whole program against its targets. It holds
// nothing but benchmarks, which .ci/bench runs beside the peers.
package bench

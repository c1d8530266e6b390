// Package crash kills the program at random moments, and checks the guarantees
// on what it leaves. It holds nothing but tests:
//
//	go test ./internal/test/crash -kills 1000 -seed 7 -v
package crash

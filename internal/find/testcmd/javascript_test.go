package testcmd

import (
	"fmt"
	"testing"
)

func TestAScriptIsUsedOnlyWhereTheRunnerAloneWouldLackItsSettings(t *testing.T) {
	const jest, vitest = "npm test --silent -- --watchAll=false", "npm test --silent -- --run"
	for script, want := range map[string]string{
		"react-scripts test": jest, "NODE_OPTIONS=--experimental-vm-modules jest": jest, "jest --config test/jest.js": jest, "vitest -c unit.ts": vitest,
		"jest": "", "vitest run": "", "tsc && jest -i": "", "jest -i && eslint .": "", "jest --watch": "", "jest src": "", "": "",
	} {
		if got, _ := testScript(fmt.Appendf(nil, `{"scripts": {"test": %q}}`, script)); got != want {
			t.Errorf("%q gives %q, want %q", script, got, want)
		}
	}
}

package main

import (
	"encoding/json"
	"slices"

	"pith/bench/peers"
	"pith/bench/rig"
)

const sembleScript = `
import json, sys
from semble import SembleIndex
index = SembleIndex.from_path(sys.argv[1], model_path=sys.argv[2])
print(json.dumps([[hit.chunk.file_path for hit in index.search(query, top_k=10)] for query in sys.argv[3:]]))
`

func sembleRanks(r *rig.Rig, set labelledSet, model string) (ranked [][]string) {
	args := []string{"-c", sembleScript, set.root, model}
	for _, query := range set.queries {
		args = append(args, query.text)
	}
	cmd := r.Command(r.Scratch, peers.SemblePython(), args...)
	cmd.Env = append(slices.Clone(cmd.Env), "HOME="+r.Scratch, "HF_HUB_OFFLINE=1", "HF_HUB_DISABLE_TELEMETRY=1")
	rig.Must(json.Unmarshal([]byte(rig.Run(cmd).Output), &ranked))
	return ranked
}

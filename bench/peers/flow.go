package peers

import (
	"fmt"
	"regexp"
	"time"

	"pith/bench/fetch"
	"pith/bench/rig"
)

// Flow times the first answer to a question about a flow in Django, with no index, beside codegraph.
func Flow(r *rig.Rig, _ []string) error {
	const question = "How does WSGIHandler.__call__ reach URLResolver.resolve?"
	hops := []string{"get_response", "_get_response", "resolve_request"}
	tree := fetch.Release("pypi", "Django", "5.2")
	fmt.Printf("\n%s of Django 5.2: %s\n", rig.Megabytes(rig.DiskSize(tree)), question)
	rig.Header("Tool", "First answer from cold", "Functions on the way that it names", "Peak memory")
	for _, p := range []peer{pith, codegraph} {
		t := newTrial(r, p, tree, 10*time.Minute)
		start := time.Now()
		reply := p.start(t).ask(question)
		elapsed, named := time.Since(start), 0
		for _, hop := range hops {
			if regexp.MustCompile(`\b` + hop + `\b`).MatchString(reply) {
				named++
			}
		}
		rig.Row(p.name, elapsed, fmt.Sprintf("%d of %d", named, len(hops)), rig.Megabytes(t.end()))
		t.remove()
	}
	return nil
}

package words

import (
	"slices"
	"strings"
)

// abbreviations holds groups of spellings that programmers use for one word.
const abbreviations = "address addr|application app|argument arg|asynchronous async|attribute attr|authentication auth authn" +
	"|authorization auth authz|buffer buf|calculate calc|callback cb|certificate cert|channel chan|character char|command cmd" +
	"|compare cmp|configuration config cfg conf|connection conn|context ctx|convert conv|database db|declaration decl" +
	"|delete del|destination dest dst|dictionary dict|directory dir folder|document doc|element elem|environment env" +
	"|error err|exception exc|execute exec|expression expr|extension ext|format fmt|function func fn|generate gen" +
	"|identifier id ident|image img|implementation impl|index idx|information info|initialize init|integer int" +
	"|iterator iter|length len|library lib|manager mgr|maximum max|memory mem|message msg|minimum min|number num" +
	"|object obj|operation op|option opt|package pkg|parameter param|password passwd pwd|pointer ptr|position pos" +
	"|previous prev|process proc|property prop|reference ref|regex regexp|repository repo|request req|response resp res" +
	"|schedule sched|source src|specification spec|statement stmt|statistics stats|string str|synchronize sync" +
	"|template tmpl|temporary temp tmp|transaction tx txn|utility util|value val|variable var|websocket ws"

// OtherSpellings gives a word's abbreviations, or what it abbreviates, and its
// spelling on the other side of the Atlantic.
func OtherSpellings(word string) (others []string) {
	stem := Stem(word)
	for group := range strings.SplitSeq(abbreviations, "|") {
		if !strings.Contains(group, stem) {
			continue
		}
		if spellings := strings.Fields(group); slices.ContainsFunc(spellings, func(s string) bool { return Stem(s) == stem }) {
			others = append(others, spellings...)
		}
	}
	const shortestBritish = 7
	if len(stem) >= shortestBritish && strings.HasSuffix(stem, "is") {
		others = append(others, strings.TrimSuffix(stem, "is")+"ize")
	}
	return others
}

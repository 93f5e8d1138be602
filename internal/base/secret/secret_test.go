package secret

import (
	"strings"
	"testing"
)

const (
	varied         = "q7W8e9R0t1Y2u3I4o5P6aSdFgHjKlZxCvBnMm1N2b3V4c5X6z7"
	header         = "-----BEGIN RSA PRIVATE" + " KEY-----"
	mentionsHeader = "if line == '" + header + "':\n    return wrap('" + header + "\\n' + base64EncodedPrivateKey)\nprint(done)\n"
)

func TestInFile(t *testing.T) {
	key := header + "\n" + varied + "\n-----END RSA PRIVATE KEY-----\n"
	for _, c := range []struct {
		file, text string
		want       bool
	}{
		{"deploy", key, true},
		{"deploy.py", key, true},
		{"deploy", strings.ReplaceAll(key, "\n", "\r\n"), true},
		{"old.txt", strings.Replace(key, "\n", "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A\n\n", 1), true},
		{"me.asc", "-----BEGIN PGP PRIVATE" + " KEY BLOCK-----\nVersion: 2\n\n" + varied + "\n", true},
		{"account.json", `{"private_key": "` + strings.ReplaceAll(key, "\n", `\n`) + `"}`, true},
		{"values.yaml", "tls:\n  key: |\n    " + strings.ReplaceAll(key, "\n", "\n    "), true},
		{"keys.txt", "# made today\nAGE-SECRET-KEY-1" + strings.ToUpper(varied+varied[:8]) + "\n", true},
		{"production", "# live\nPORT=80\nexport STRIPE_KEY=\"" + varied + "\"\n", true},
		{"staging", "DATABASE_URL=postgres://app:a81kd72h90@db/shop\n", true},
		{"local", "DATABASE_URL=postgres://postgres:postgres@db/shop\n", false},
		{"config/secrets.yml", "production:\n  secret_key_base: a81kd72h90x\n", true},
		{"config/secrets.yml", "production:\n  secret_key_base: <%= ENV['SECRET_KEY_BASE'] %>\n", false},
		{"live.tfvars", `db_password = "a81kd72h90x"`, true},
		{"live.tfvars", `region = "eu-west-1"`, false},
		{"production.sample", "STRIPE_KEY=" + varied, false},
		{"defaults", "PORT=80\nDB_PASSWORD=\n", false},
		{"settings.py", "SECRET_KEY=" + varied, false},
		{"tls_test.go", "package tls\n\nconst key = `" + key + "`\n", false},
		{"README.md", "Like this:\n\n" + key, false},
		{"notes.txt", mentionsHeader, false},
		{"rules.yaml", "- " + header + "\n- -----BEGIN EC PRIVATE" + " KEY-----\n", false},
		{"form.yaml", "key: |\n  " + header + "\n  ...\n", false},
		{"server.crt", "-----BEGIN CERTIFICATE-----\n" + varied + "\n", false},
	} {
		if got := InFile(c.file, []byte(c.text)); got != c.want {
			t.Errorf("%s: got %t for\n%s", c.file, got, c.text)
		}
	}
}

func TestEveryServiceRuleCanBeUsed(t *testing.T) {
	for _, rule := range serviceRules() {
		if rule.pattern().NumSubexp() < rule.SecretGroup || len(rule.Keywords) == 0 || strings.ToLower(rule.Keywords[0]) != rule.Keywords[0] {
			t.Errorf("%+v", rule)
		}
	}
	if len(serviceRules()) < 200 {
		t.Errorf("read only %d rules", len(serviceRules()))
	}
}

func BenchmarkMask(b *testing.B) {
	for name, piece := range map[string]string{
		"source": "\tif token := lexer.next(); token.kind == keyword {\n", "hashes": "sha512-" + varied + "\n",
		"names": "a_key=", "headers": header, "commands": "curl mysql ", "urls": "a://b:", "quotes": `token:"`, "tags": "token>a",
	} {
		text := strings.Repeat(piece, 1<<18/len(piece))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Mask(text)
			}
		})
	}
}

func TestMask(t *testing.T) {
	t.Setenv("PITH_BITBUCKET_TOKEN", "from-the-environment")
	filler := strings.Repeat("A1", 8)
	// The secret is the part between « and ».
	for _, example := range []string{
		"echo «from-the-environment»",
		"use «ghp_" + filler + filler + "» here",
		"id «AKIA" + filler + "»",
		"git clone https://me:«p@ss»@example.com/repo",
		`curl -H "Authorization: Bearer «abc»" example.com`,
		"curl -s -u me:«hunter2» example.com",
		"mysql -u root -p«hunter2» shop",
		"deploy --api-key «abc» --verbose",
		"<server><password>«two words»</password></server>",
		"Server=db;User Id=sa;Pwd=«hunter2»;",
		"post to https://hooks.slack.com/services/«T0/B0/" + filler + "» daily",
		"DB_PASSWORD=«hunter2» make test",
		`export API_TOKEN="«two words»"`,
		`{"client_secret": "«abc»", "user": "me"}`,
		`{\"password\":\"«abc»\"}`,
		`+	password := "«abc»"`,
		"SECRET_KEY_BASE=«abc» rails s",
		"OPENAI_KEY=«q7w8e9r0t1y2» make",
		"DB_PASSWORD_PROD: «q7w8e9r0t1y2»",
		"open https://example.com/?sort_key=a,b,token=«abc»",
		"-password = '«abc»'",
		"mail with «SG." + varied[:22] + "." + varied[:43] + "» today",
		"use «dop_v1_" + strings.Repeat("0a1b2c3d4e5f6789", 4) + "»",
		`datadog = "«` + strings.ToLower(varied[:40]) + `»"`,
		`{"k": "-----BEGIN PRIVATE` + ` KEY-----«\n` + varied + `\n»-----END PRIVATE KEY-----\n"}`,
		"password: «hunter2»\nuser: me",
		"-----BEGIN RSA PRIVATE" + " KEY-----\n«MIIE»\n-----END RSA PRIVATE KEY-----",
	} {
		before, rest, _ := strings.Cut(example, "«")
		secret, after, _ := strings.Cut(rest, "»")
		if got, want := Mask(before+secret+after), before+Masked+after; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestMaskLeavesOrdinaryText(t *testing.T) {
	for _, text := range []string{
		"token = lexer.next()", "max_tokens=400", "password: string", "TOKEN=$TOKEN make", `if token == "" {`,
		"--- PASS: TestToken (0.00s)", "http://localhost:8080/a@b", "git commit -m 'rotate the token daily'",
		"primary_key=True", `sort_key = "created_at_2"`, "TOKEN_URL=a1b2c3d4e5f6", "PUBLIC_KEY=a1b2c3d4e5f6", "commit 0a1b2c3d4e5f67890a1b2c3d4e5f67890a1b2c3d",
		mentionsHeader, "docker login --password-stdin", "<password>${env.PASS}</password>", "cd ..; pwd=$(pwd)", "go test ./task-runner-with-a-very-long-name",
	} {
		if got := Mask(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func FuzzMaskKeepsLines(f *testing.F) {
	f.Add("token=abc\npassword: 'x'\n-----BEGIN PRIVATE" + " KEY-----\nabc\n")
	f.Fuzz(func(t *testing.T, text string) {
		if got := Mask(text); strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Errorf("%q became %q", text, got)
		}
	})
}

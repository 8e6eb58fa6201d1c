package address

import "strings"

// unwrap returns the targets that a known redirector or mail gateway names.
func unwrap(a Address) []string {
	switch {
	case a.Google():
		return unwrapGoogle(a)
	case a.Under("translate.goog"):
		name := strings.Split(strings.TrimSuffix(a.Host, ".translate.goog"), "--")
		for i := range name {
			name[i] = strings.ReplaceAll(name[i], "-", ".")
		}
		return []string{"//" + strings.Join(name, "-") + a.Path + "?" + a.Query}
	case a.Under("cdn.ampproject.org") && len(a.Path) > len("/c/"):
		return ampPage(a.Path[len("/c/"):], a.Query)
	case a.Under("urldefense.com", "urldefense.us", "urldefense.proofpoint.com"):
		return unwrapProofpoint(a)
	case a.Under("protect.checkpoint.com", "url.avanan.click"):
		target, _ := between(a.Rest, "/___", "___.")
		return []string{target}
	case a.Under("secure-web.cisco.com"):
		return []string{Unescape(a.Path[strings.LastIndexByte(a.Path, '/')+1:])}
	case a.Under("protection.sophos.com"):
		return decoded(a.Parameters("u"), "")
	case a.Under("bing.com") && a.Path == "/ck/a":
		return decoded(a.Parameters("u"), "a1")
	}
	for _, r := range redirectors {
		if a.Under(r.domain) && strings.HasPrefix(a.Path, r.path) {
			return a.Parameters(r.parameter)
		}
	}
	return nil
}

// redirectors have their target in one parameter.
var redirectors = [...]struct{ domain, path, parameter string }{
	{"safelinks.protection.outlook.com", "/", "url"},
	{"safelinks.protection.office365.us", "/", "url"},
	{"linkprotect.cudasvc.com", "/url", "a"},
	{"trendmicro.com", "/wis/clicktime/", "url"},
	{"clicktime.symantec.com", "/", "u"},
	{"protect2.fireeye.com", "/", "u"},
	{"l.facebook.com", "/", "u"},
	{"lm.facebook.com", "/", "u"},
	{"l.instagram.com", "/", "u"},
	{"youtube.com", "/redirect", "q"},
	{"linkedin.com", "/redir/redirect", "url"},
	{"duckduckgo.com", "/l/", "uddg"},
}

// Google reports whether the site is one of those of Google's search. Strangers
// hold the name under many other suffixes.
func (s Server) Google() bool {
	const suffixes = " com ad ae at be bg by ca ch cl cn cz de dk dz ee es fi fr ge gr hr hu ie is it jo kz li lk lt lu lv md me mk" +
		" nl no pl pt ro rs ru se si sk tn co.cr co.id co.il co.in co.jp co.ke co.kr co.ma co.nz co.th co.uk co.ve co.za" +
		" com.ar com.au com.bd com.bo com.br com.co com.cy com.do com.ec com.eg com.gh com.gt com.hk com.mt com.mx com.my" +
		" com.ng com.pe com.ph com.pk com.pr com.py com.sa com.sg com.tr com.tw com.ua com.uy com.vn "
	label, suffix := s.Name()
	return label == "google" && strings.Contains(suffixes, " "+suffix+" ")
}

func unwrapGoogle(a Address) []string {
	if page, ok := strings.CutPrefix(a.Path, "/amp/"); ok {
		return ampPage(Unescape(page), a.Query)
	}
	if a.Path == "/url" {
		return a.Parameters("q", "url")
	}
	return nil
}

func ampPage(page, query string) []string {
	return []string{"//" + strings.TrimPrefix(page, "s/") + "?" + query}
}

func decoded(values []string, prefix string) []string {
	for i, value := range values {
		values[i] = fromBase64(strings.TrimPrefix(value, prefix))
	}
	return values
}

// between returns what stands between the first opening and the last closing
// mark, and what follows that.
func between(text, opening, closing string) (inner, after string) {
	_, inner, _ = strings.Cut(text, opening)
	if end := strings.LastIndex(inner, closing); end >= 0 {
		return inner[:end], inner[end+len(closing):]
	}
	return inner, ""
}

func unwrapProofpoint(a Address) []string {
	if strings.HasPrefix(a.Path, "/v3/") {
		target, after := between(a.Rest, "/v3/__", "__;")
		return []string{restoreStars(target, []rune(fromBase64(after)))}
	}
	targets := a.Parameters("u")
	if strings.HasPrefix(a.Path, "/v2/") {
		for i, target := range targets {
			targets[i] = Unescape(strings.ReplaceAll(strings.ReplaceAll(target, "-", "%"), "_", "/"))
		}
	}
	return targets
}

// restoreStars puts back the characters that Proofpoint moves to the end of a
// link. A star stands for one of them, **A for two, **B for three, and so on.
func restoreStars(target string, moved []rune) string {
	var restored strings.Builder
	for {
		before, after, found := strings.Cut(target, "*")
		restored.WriteString(before)
		if !found {
			return restored.String()
		}
		count := 1
		if len(after) > 1 && after[0] == '*' {
			count, after = 2+strings.IndexByte(base64Digits[:62]+"-_", after[1]), after[2:]
		}
		count = min(count, len(moved))
		restored.WriteString(string(moved[:count]))
		target, moved = after, moved[count:]
	}
}

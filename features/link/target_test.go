package link

import (
	"slices"
	"testing"

	"pdfverdict/features/address"
)

func covers(rules *Rules, key Key, url string) bool {
	return slices.ContainsFunc(rules.Targets([]Link{{URL: url}}), func(t Target) bool { return slices.Contains(t.Keys, key) })
}

func TestWhatAKeyCovers(t *testing.T) {
	host := func(name string) Key { return HostKey(address.ParseHost(name)) }
	url := func(text string) Key { return URLKey(address.Parse(text)) }
	for _, c := range []struct {
		key     Key
		yes, no []string
	}{
		{
			host("evil.example"),
			[]string{"https://EVIL.example./a", "www.evil.example", `\\evil.example\share`, "https://www.google.com/url?q=http://evil.example", "https://evil.example/?url=https://a.test"},
			[]string{"https://notevil.example", "https://evil.example.test", "https://evil.example@a.test"},
		},
		{host("203.0.113.7"), []string{"http://0xcb007107:81/a"}, []string{"http://203.0.113.70"}},
		{host("[2001:db8::1]"), []string{"http://[2001:DB8:0::1]/"}, []string{"http://[2001:db8::2]/"}},
		{host("github.io"), []string{"https://github.io"}, []string{"https://anyone.github.io"}},
		{SuffixKey(address.ParseHost("github.io")), []string{"https://anyone.github.io"}, []string{"https://github.com"}},
		{
			url("http://a.test/Pay/now/#bob@b.test"),
			[]string{"https://A.test:443/Pay/now", "a.test/%50ay/x/../now/?id=1#alice"},
			[]string{"https://a.test", "https://a.test/Pay", "https://a.test/pay/now", "https://a.test/Pay/now/more", "https://b.a.test/Pay/now"},
		},
		{url("https://a.test"), []string{"https://a.test/", "https://a.test?a"}, []string{"https://a.test/page"}},
		{url("https://a.test/get?id=1"), []string{"https://a.test/get?id=1&to=bob", "https://a.test/get?id=%31#x"}, []string{"https://a.test/get", "https://a.test/get?id=12"}},
		{url("https://a.test/#/form/7"), []string{"https://a.test/#/form/7"}, []string{"https://a.test/", "https://a.test/#/form/8"}},
		{url("https://a.test/kit/*"), []string{"https://a.test/kit", "https://a.test/kit/a/b?c"}, []string{"https://a.test/kitchen", "https://a.test/"}},
		{url("https://a.test/*"), []string{"https://a.test", "https://a.test/a"}, []string{"https://b.test/"}},
	} {
		for _, link := range slices.Concat(c.yes, c.no) {
			if want := slices.Contains(c.yes, link); covers(nil, c.key, link) != want {
				t.Errorf("the entry for %s covers %s: want %v", c.yes[0], link, want)
			}
		}
	}
}

func TestTrustOverrulesAListExceptWhereAnyonePublishes(t *testing.T) {
	rules := NewRules(nil, []string{"partner.example", "google.com"}, nil)
	for url, want := range map[string]bool{"https://www.partner.example/a": false, "https://docs.google.com/forms/a": true} {
		to := address.Parse(url)
		if covers(rules, URLKey(to), url) != want || covers(rules, HostKey(to.Server), url) {
			t.Errorf("%s: want its URL listed: %v, and its host never", url, want)
		}
	}
}

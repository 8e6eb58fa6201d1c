package skeleton

import "testing"

func TestWordsThatLookAlikeHaveOneSkeleton(t *testing.T) {
	for plain, twins := range map[string][]string{
		"paypal":    {"PayPal", "PAYPA1", "PаyPaI", "Ｐａｙｐａｌ", "𝐏𝐚𝐲𝐏𝐚𝐥", "Pay\u200bPal", "Pay\u00adpál"},
		"norton":    {"Ν0RТΟN"},
		"verified":  {"veriﬁed"},
		"schliesst": {"schließt"},
	} {
		want := string(Append(nil, plain))
		for _, twin := range twins {
			if got := string(Append(nil, twin)); got != want {
				t.Errorf("%q gives %q, and %q gives %q", twin, got, plain, want)
			}
		}
	}
	if string(Append(nil, "paypal")) == string(Append(nil, "paypay")) {
		t.Error("different words share a skeleton")
	}
}

package link

import (
	"slices"
	"strings"

	"pdfverdict/features/address"
)

func schemeSignal(t address.Address) signal {
	switch t.Scheme {
	case "javascript":
		return scriptSignal(t.Rest)
	case "data":
		return dataSignal(t.Rest)
	case "file", "smb":
		return shareSignal(t)
	case "vbscript", "ms-msdt", "search", "search-ms", "ms-officecmd", "ms-appinstaller", "ms-cxh", "ms-cxh-full",
		"mhtml", "its", "ms-its", "hcp", "jar", "shell":
		return signal{&activeScheme, "calls the " + t.Scheme + " handler"}
	case "ms-word", "ms-excel", "ms-powerpoint", "ms-visio", "ms-access":
		return signal{&oddScheme, "opens a remote file in Office"}
	case "mailto", "news", "nntp", "snews", "telnet":
		// Windows has run the program at the end of such a path.
		if strings.Contains(t.Path, "../../") {
			return signal{&activeScheme, "passes a file path to the " + t.Scheme + " handler"}
		}
	}
	return signal{}
}

// scriptSignal bears with the buttons that a printed web page keeps.
func scriptSignal(code string) signal {
	code = strings.ToLower(strings.Join(strings.Fields(address.Unescape(code)), ""))
	switch strings.TrimRight(code, ";") {
	case "", "void(0)", "void0", "void()", "print()", "window.print()", "window.close()", "history.back()", "history.go(-1)":
		return signal{}
	}
	acts := []string{
		"eval(", "atob(", "unescape(", "fromcharcode", "function(", "constructor", "import(", "fetch(", "xmlhttprequest",
		"document.write", "document.cookie", "innerhtml", "<script", "location=", "location.href=", "location.replace",
		"location.assign", "alert(", "app.launchurl", "][",
	}
	if slices.ContainsFunc(acts, func(act string) bool { return strings.Contains(code, act) }) {
		return signal{&activeScheme, "runs a script"}
	}
	return signal{&oddScheme, "is a javascript: URL"}
}

func dataSignal(rest string) signal {
	kind, _, isData := strings.Cut(strings.ToLower(rest), ",")
	kind, _, _ = strings.Cut(strings.TrimSpace(kind), ";")
	switch {
	case !isData: // a label, as in "Data: 12 May"
		return signal{}
	case strings.Contains(kind, "ml"), strings.Contains(kind, "script"), strings.HasPrefix(kind, "application/"):
		return signal{&activeScheme, "carries a web page or a file in itself"}
	}
	return signal{&oddScheme, "is a data: URL"}
}

func shareSignal(t address.Address) signal {
	switch {
	case !t.OnInternet():
		return signal{}
	case t.User != "" || strings.HasPrefix(strings.ToLower(t.Path), "/davwwwroot"):
		return signal{&activeScheme, "opens a WebDAV share on the internet"}
	}
	return signal{&oddScheme, "opens a file share on the internet"}
}

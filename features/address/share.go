package address

import "strings"

// findShare completes a path or a file URL that leads to a file server.
func (a *Address) findShare() {
	location := slashed(a.Rest)
	if a.Scheme != "" {
		location = slashed(Unescape(a.Rest))
	}
	location, a.share = shareIn(a.Scheme, location)
	if !a.share {
		return
	}
	if a.Scheme == "" {
		a.Scheme, a.Guessed = "file", true
	}
	server, path, _ := strings.Cut(location, "/")
	if at := strings.LastIndexByte(server, '@'); at >= 0 && a.Scheme == "smb" {
		server = server[at+1:]
	}
	// Windows reads host@SSL and host@8080 as WebDAV.
	server, a.User, _ = strings.Cut(server, "@")
	a.Server = ParseHost(withoutPort(server))
	a.Path, _, _ = strings.Cut("/"+path, "?")
	if a.Fragment != "" {
		a.Path = strings.TrimSuffix(a.Path, "#"+a.Fragment)
	}
}

// shareIn returns a location from the name of its server on, if it has one.
func shareIn(scheme, location string) (fromServer string, found bool) {
	if scheme == "file" && hasPrefixFold(location, "//localhost/") {
		location = "//" + location[len("//localhost"):] // means the same as no host
	}
	rest := strings.TrimLeft(location, "/")
	slashes := len(location) - len(rest)
	first, after, hasFolder := strings.Cut(rest, "/")
	switch {
	case scheme == "smb":
		return rest, true
	case slashes == 0, isDrive(first):
		return "", false
	case first == "??", slashes > 1 && (first == "?" || first == "."):
		return shareInDevice(after)
	case scheme == "file":
		return rest, slashes == 2 || slashes > 3
	case slashes == 1:
		// PDF's own notation for \\server\share is /server/share. Only a full host
		// name tells that from a folder such as /Users.
		server, _, _ := strings.Cut(first, "@")
		s := ParseHost(server)
		return rest, hasFolder && (s.IP.IsValid() && !s.Disguised || s.Registrable() && !isFileEnding(s.topLevel()))
	}
	return rest, rest != ""
}

// shareInDevice reads what follows \\?\ or \??\. Windows has several names for
// the network there, so all but a drive counts as a share.
func shareInDevice(path string) (fromServer string, found bool) {
	device, rest, _ := strings.Cut(path, "/")
	if strings.EqualFold(device, "UNC") {
		return rest, true
	}
	return path, !isDrive(device) || strings.Contains(rest, "..")
}

func isDrive(name string) bool {
	return len(name) == 2 && isLetter(name[0]) && (name[1] == ':' || name[1] == '|')
}

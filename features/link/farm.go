package link

import (
	"fmt"
	"strings"

	"pdfverdict/features/address"
)

// Search-engine spam is a few pages of filler and a block of links to its
// siblings, which sit in the upload folders of site builders and of sites that
// were broken into.
const (
	farmPages    = 10 // the longest document that counts as short
	farmFiles    = 10 // PDFs in upload folders that make a farm,
	farmSites    = 5  // if they are on this many sites
	scatterSites = 15 // sites with a PDF that make a farm in any folder
	crowdSites   = 25 // sites with any page that earn a note
)

// A census counts a document's web links.
type census struct {
	links, files, uploads int
	sites, fileSites      map[string]bool
	example               Link
}

func takeCensus(links []candidate) census {
	n := census{sites: map[string]bool{}, fileSites: map[string]bool{}}
	for _, c := range links {
		if !c.to.Web() || c.Printed {
			continue
		}
		n.links++
		if Institutional(c.to.Server) {
			continue
		}
		n.sites[tenant(c.to.Server)] = true
		n.example = c.Link
		if path := strings.ToLower(c.to.Path); strings.HasSuffix(path, ".pdf") {
			n.files++
			n.fileSites[tenant(c.to.Server)+shop(path)] = true
			if inUploadFolder(path) || throwaway(c.to.Server) {
				n.uploads++
			}
		}
	}
	return n
}

func farmSignal(links []candidate, pages int) (signal, Link) {
	if pages > farmPages || len(links) < farmSites {
		return signal{}, Link{}
	}
	n := takeCensus(links)
	mostly := func(count int) bool { return 4*count >= 3*n.links }
	sites := len(n.fileSites)
	files := fmt.Sprintf("is among %d to PDFs on %d sites", n.files, sites)
	switch {
	case mostly(n.uploads) && n.uploads >= farmFiles && sites >= farmSites,
		mostly(sites) && sites >= scatterSites:
		return signal{&farm, files}, n.example
	case 2*n.files > n.links && sites >= farmSites:
		return signal{&manyFiles, files}, n.example
	case mostly(len(n.sites)) && len(n.sites) >= crowdSites:
		return signal{&manyFiles, fmt.Sprintf("is among %d to %d sites", n.links, len(n.sites))}, n.example
	}
	return signal{}, Link{}
}

// inUploadFolder leaves out WordPress's media folder, where half of the web
// keeps its honest PDFs.
func inUploadFolder(path string) bool {
	if strings.Contains(path, "/wp-content/uploads/") {
		return false
	}
	for folder := range strings.SplitSeq(path, "/") {
		switch folder {
		case "upload", "uploads", "uploadfile", "uploadfiles", "userfiles", "ckfinder", "file-upload", "ugd":
			return true
		}
	}
	return shop(path) != ""
}

// shop returns the customer's folder in a path on Shopify's shared host.
func shop(path string) string {
	if !strings.HasPrefix(path, "/s/files/") {
		return ""
	}
	return path[:strings.LastIndexByte(path, '/')]
}

// tenant names whoever controls a host.
func tenant(p address.Server) string {
	if throwaway(p) || p.Under("filesusr.com") {
		return p.Host
	}
	return p.Site
}

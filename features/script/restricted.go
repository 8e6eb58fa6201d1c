package script

import "strings"

// Functions off the allow-list are not recognised anyway. These lists say how
// bad each is, and keep a script from getting the viewer's function
// recognised by defining one of the same name.

func guardedRole(name string) role {
	switch name {
	case "setTimeOut", "setInterval", "setAction", "addScript", "setPageAction":
		return scriptSetter
	case "launchURL", "getURL", "gotoURL", "submitForm":
		return addressFunction
	case "mailDoc", "mailForm", "mailMsg", "mailGetAddrs":
		return mailFunction
	case "saveAs", "exportAsFDF", "exportAsXFDF", "exportAsText", "exportXFAData", "exportData",
		"importAnFDF", "importAnXFDF", "importTextData", "importXFAData", "importData", "importIcon",
		"importDataObject", "buttonImportIcon", "browseForFileToSubmit", "browseForDoc", "openDoc":
		return fileFunction
	case "removeField", "deletePages", "movePage", "flattenPages", "removeDataObject", "getDataObject",
		"setPageRotations", "signatureSign":
		return editFunction
	case "exportDataObject", "openDataObject":
		return attachmentFunction
	case "execMenuItem":
		return menuFunction
	case "getAnnots":
		return annotationFunction
	}
	return unknownName
}

func forbiddenRole(name string) role {
	switch name {
	case "eval", "Function", "constructor", "setTimeout", "execScript":
		return evalFunction
	case "collectEmailInfo", "newPlayer", "customDictionaryOpen", "printSeps", "printSepsWithParams":
		return exploitFunction
	case "getIcon", "addAnnot", "getAnnots3D", "getAnnot3D",
		"getAnnotsRichMedia", "getAnnotRichMedia", "openPlayer", "getSound", "importSound", "addIcon", "removeIcon",
		"trustedFunction", "trustPropagatorFunction", "beginPriv", "endPriv", "activeDocs", "newDoc", "newFDF", "openFDF",
		"newCollection", "addMenuItem", "addSubMenu", "addToolButton", "removeToolButton", "hideMenuItem",
		"hideToolbarButton", "createChild", "insertChild", "addLink", "getLinks", "removeLinks", "addWeblinks",
		"removeWeblinks", "removeScript", "addRequirement", "addRecipientListCryptFilter", "addThumbnails",
		"addWatermarkFromText", "createTemplate", "removeTemplate", "newPage", "setPageBoxes", "setPageLabels",
		"setPageTransitions", "setPageTabOrder", "setOCGOrder", "colorConvertPage", "preflight",
		"embedOutputIntent", "applyRedactions", "getLegalWarnings", "encryptUsingPolicy", "encryptForRecipients",
		"certifyInvisibleSign", "timestampSign", "createDataObject", "getDataObjectContents", "setDataObjectContents",
		"streamFromString", "stringFromStream", "streamDecode", "iconStreamFromIcon", "applyXSL", "addStateModel",
		"__defineGetter__", "__defineSetter__", "__lookupGetter__", "__lookupSetter__", "__noSuchMethod__",
		"defineProperty", "defineProperties", "getOwnPropertyDescriptor", "getOwnPropertyNames", "getPrototypeOf",
		"setPrototypeOf", "Proxy", "WebAssembly", "ActiveXObject", "XMLHttpRequest", "DynamicAnnotStore":
		return riskyFunction
	case "readFileIntoStream", "getPath", "extractPages", "insertPages", "replacePages", "addWatermarkFromFile",
		"embedDocAsDataObject", "loadPolicyFile", "uriPutData", "uriEnumerateFiles", "uriDeleteFile":
		return silentFileFunction
	case "ArrayBuffer", "SharedArrayBuffer", "DataView", "Int8Array", "Uint8Array", "Uint8ClampedArray", "Int16Array",
		"Uint16Array", "Int32Array", "Uint32Array", "Float32Array", "Float64Array":
		return rawBuffer
	}
	// Acrobat's undocumented review functions run with privileges.
	for _, prefix := range [...]string{"ANSend", "ANVerify", "ANShare", "ANTrust", "ANAuthenticate", "CBShared", "CBBBR"} {
		if strings.HasPrefix(name, prefix) {
			return riskyFunction
		}
	}
	return unknownName
}

package script

// The allow-list. A function belongs here if it neither runs text, nor touches
// files or the network, nor is known mainly for exploits.

func languageRole(name string) role {
	switch name {
	case "Number", "Boolean", "parseInt", "parseFloat", "isNaN", "isFinite", "isInteger", "isArray",
		"abs", "ceil", "floor", "round", "trunc", "sign", "min", "max", "pow", "sqrt", "exp", "log", "log10", "random",
		"sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "log2", "cbrt", "hypot",
		"indexOf", "lastIndexOf", "search", "test", "includes", "startsWith", "endsWith", "charCodeAt", "localeCompare",
		"hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable",
		"now", "UTC", "getTime", "getYear", "getFullYear", "getMonth", "getDate", "getDay", "getHours", "getMinutes",
		"getSeconds", "getMilliseconds", "getTimezoneOffset", "getUTCFullYear", "getUTCMonth", "getUTCDate",
		"getUTCDay", "getUTCHours", "getUTCMinutes", "getUTCSeconds", "getUTCMilliseconds",
		"setTime", "setYear", "setFullYear", "setMonth", "setDate", "setHours", "setMinutes", "setSeconds",
		"setMilliseconds", "setUTCFullYear", "setUTCMonth", "setUTCDate", "setUTCHours", "setUTCMinutes", "setUTCSeconds":
		return numberMethod
	case "String", "Date", "RegExp", "Error", "TypeError", "RangeError",
		"charAt", "substr", "substring", "join", "replace", "replaceAll", "compile",
		"trim", "trimLeft", "trimRight", "trimStart", "trimEnd", "padStart", "padEnd", "repeat", "normalize",
		"toUpperCase", "toLowerCase", "toLocaleUpperCase", "toLocaleLowerCase", "toFixed", "toPrecision", "toExponential",
		"toDateString", "toTimeString", "toISOString", "toUTCString", "toGMTString", "toLocaleDateString",
		"toLocaleTimeString", "toSource", "escape", "encodeURI", "encodeURIComponent", "stringify":
		return textMethod
	case "Object", "split", "match", "exec", "keys":
		return objectMaker
	case "unescape", "decodeURI", "decodeURIComponent", "fromCharCode", "fromCodePoint":
		return decoder
	case "parse":
		return contentMethod
	case "Array", "push", "pop", "shift", "unshift", "slice", "splice", "concat", "reverse", "sort", "fill",
		"map", "forEach", "filter", "some", "every", "reduce", "reduceRight", "find", "findIndex":
		return arrayMethod
	case "toString", "toLocaleString", "valueOf", "toJSON":
		return implicitMethod
	case "call", "apply", "bind":
		return forwarder
	}
	return unknownName
}

func acrobatRole(name string) role {
	switch name {
	case "AFNumber_Format", "AFNumber_Keystroke", "AFPercent_Format", "AFPercent_Keystroke",
		"AFDate_Format", "AFDate_FormatEx", "AFDate_Keystroke", "AFDate_KeystrokeEx",
		"AFTime_Format", "AFTime_FormatEx", "AFTime_Keystroke", "AFTime_KeystrokeEx",
		"AFSpecial_Format", "AFSpecial_Keystroke", "AFSpecial_KeystrokeEx", "AFSignature_Format",
		"AFSimple", "AFSimple_Calculate", "AFSimpleInit", "AFRange_Validate", "AFMakeNumber", "AFExactMatch",
		"AFGetMonthIndex", "AFMatchMonth", "isNumber", "isAlphabetic", "isAlphaNumeric",
		"AFDateHorizon", "AFParseDateYCount", "AFSignatureLock", "isReservedMaskChar", "maskSatisfied",
		"alert", "beep", "goBack", "goForward", "clearTimeOut", "clearInterval", "findComponent",
		"println", "show", "hide", "clear", "equal",
		"print", "calculateNow", "resetForm", "closeDoc", "gotoNamedDest", "scroll", "bringToFront", "getPageRotation", "syncAnnotScan",
		"getPageNumWords", "selectPageNthWord", "setFocus", "isBoxChecked", "isDefaultChecked", "checkThisBox", "defaultIsChecked",
		"setItems", "clearItems", "insertItemAt", "deleteItemAt", "setExportValues",
		"buttonSetCaption", "buttonSetIcon", "setLock", "signatureValidate", "setPersistent",
		"load", "enable", "visible", "focus", "end", "insertEntryInList", "removeAllEntriesFromList":
		return numberMethod
	case "printf", "printd", "printx", "scand", "convert", "crackURL", "spansToXML", "xmlToSpans",
		"AFMergeChange", "AFParseDate", "AFParseDateEx", "AFParseTime", "AFExtractNums", "AFMakeArrayFromList",
		"AFExtractRegExp", "AFParseDateOrder", "AFParseDateWithPDF", "AFDateFromYMD", "AFGetMonthString",
		"AFStringReplace", "AFBuildRegExps", "response", "popUpMenu", "popUpMenuEx", "execDialog", "getPageBox",
		"Matrix2D", "fromRotated", "invert", "transform":
		return textMethod
	case "getNthFieldName", "getItemAt", "buttonGetCaption", "getPageLabel", "getPageNthWord", "store", "getAnnot", "exportAsXFDFStr":
		return contentMethod
	case "getField", "addField", "getArray", "getLock", "buttonGetIcon", "signatureInfo", "getPrintParams",
		"getOCGs", "getOCGOrder", "getTemplate", "getNthTemplate", "spawn", "spawnPageFromTemplate", "getPageNthWordQuads":
		return formMethod
	}
	return unknownName
}

func xfaRole(name string) role {
	switch name {
	case "messageBox", "resetData", "pageUp", "pageDown", "openList", "recalculate", "remerge", "relayout",
		"relayoutPageArea", "execEvent", "execCalculate", "execInitialize", "execValidate",
		"page", "pageCount", "pageSpan", "absPage", "absPageCount", "absPageSpan", "absPageInBatch",
		"absPageCountInBatch", "documentInBatch", "documentCountInBatch", "sheet", "sheetCount", "sheetInBatch", "sheetCountInBatch", "h", "w", "x", "y",
		"addItem", "deleteItem", "getItemState", "setItemState", "isPropertySpecified", "setAttribute", "setElement",
		"removeInstance", "moveInstance", "setInstances", "append", "insert", "remove", "loadXML",
		"message", "trace", "traceEnabled", "reset", "isRecordGroup", "gotoRecord", "restore":
		return numberMethod
	case "boundItem", "getDisplayItem", "getSaveItem", "getAttribute", "saveXML", "saveFilteredXML", "currentDateTime":
		return contentMethod
	case "resolveNode", "resolveNodes", "item", "namedItem", "getElement", "createNode", "assignNode", "clone",
		"addInstance", "insertInstance", "pageContent", "getFocus", "selectedMember", "getInvalidObjects",
		"formNodes", "record", "getDelta", "getDeltas", "enumerate":
		return formMethod
	}
	return unknownName
}

// propertyRole lists the properties that are known not to be functions. Others
// may be read too, since XFA makes a property of every field's name.
func propertyRole(name string) role {
	switch name {
	case "length", "index", "count", "numFields", "numItems", "numPages", "pageNum", "instanceIndex", "selectedIndex",
		"selStart", "selEnd", "mouseX", "mouseY":
		return numberProperty
	case "type", "display", "presence", "access", "mandatory", "readonly", "required", "hidden", "className",
		"fillColor", "strokeColor", "textColor", "borderColor", "fontColor", "textFont", "textSize", "relevant":
		return textProperty
	case "value", "valueAsString", "rawValue", "formattedValue", "editValue", "defaultValue", "richValue",
		"change", "changeEx", "newText", "prevText", "fullText", "name", "userName", "targetName", "somExpression",
		"exportValues", "info", "metadata", "title", "subject", "author", "keywords", "creator", "producer",
		"contents", "documentFileName", "path", "URL", "baseURL":
		return contentProperty
	case "target", "source", "doc", "globalThis":
		return documentObject
	case "app", "Collab", "Net", "SOAP", "ADBC", "security", "spell", "tts", "Reflect", "XMLData":
		return viewerObject
	case "event":
		return eventObject
	case "prototype":
		return prototype
	case "arguments", "callee", "caller", "__proto__", "__parent__", "script":
		return introspection
	}
	return unknownName
}

// IsHarmlessMenuItem reports whether a viewer's menu item only changes the view, or,
// after a click, opens a dialog about the document.
func IsHarmlessMenuItem(item string, automatic bool) bool {
	return isViewMenuItem(item) || isFileMenuItem(item) && !automatic
}

func isViewMenuItem(item string) bool {
	switch item {
	case "Print", "PageSetup", "Close", "FirstPage", "PrevPage", "NextPage", "LastPage", "GoToPage", "GoBack", "GoForward",
		"GoBackDoc", "GoForwardDoc", "FindAgain", "RotateCW", "RotateCCW", "ShowHideArticles", "ShowHideOptCont", "ShowHideMenuBar",
		"FitPage", "FitWidth", "FitHeight", "FitVisible", "ActualSize", "ZoomTo", "ZoomViewIn", "ZoomViewOut",
		"FullScreen", "FullScreenMode", "SinglePage", "OneColumn", "TwoPages", "TwoColumns", "Find", "FindSearch",
		"ShowHideBookmarks", "ShowHideThumbnails", "ShowHideFileAttachment", "ShowHideSignatures", "ShowHideToolbars":
		return true
	}
	return false
}

func isFileMenuItem(item string) bool {
	switch item {
	case "Save", "SaveAs", "Quit", "AcroSendMail:SendMail", "AddFileAttachment", "GeneralInfo", "Spelling:Check Spelling":
		return true
	}
	return false
}

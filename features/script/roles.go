package script

// A role is what a name means to the viewer, on whatever object it is found.
type role uint8

const (
	unknownName role = iota

	numberProperty
	textProperty
	contentProperty // text that the file's author can put elsewhere in the file
	documentObject
	viewerObject
	eventObject
	prototype
	introspection

	// The allow-list.
	numberMethod
	textMethod
	decoder
	contentMethod
	formMethod
	objectMaker
	arrayMethod
	implicitMethod // called by the engine when it converts an object

	forwarder

	// Recognised depending on their arguments and trigger.
	scriptSetter
	addressFunction
	mailFunction
	fileFunction
	editFunction
	attachmentFunction
	menuFunction
	annotationFunction

	// Never recognised.
	evalFunction
	exploitFunction
	riskyFunction
	silentFileFunction
	rawBuffer
)

func roleOf(name string) role {
	for _, list := range [...]func(string) role{languageRole, acrobatRole, xfaRole, propertyRole, guardedRole, forbiddenRole} {
		if r := list(name); r != unknownName {
			return r
		}
	}
	return unknownName
}

func (r role) isCallable() bool { return r >= numberMethod }

func (r role) isMethod() bool { return numberMethod <= r && r <= implicitMethod }

// traits describes the name when it is read as a value.
func (r role) traits() traits {
	switch {
	case r == numberProperty:
		return 0
	case r == contentProperty:
		return text | returned | staged
	case r == documentObject:
		return text | host | document
	case r == viewerObject:
		return text | host | viewer
	case r == eventObject:
		return text | field
	case r == prototype:
		return text | inherited | builtIn
	case r == forwarder:
		return text | host | anything
	case r == evalFunction:
		return text | host | evaluator
	case r.isMethod():
		return text | builtIn | function | escaped | borrowed
	case r.isCallable():
		return text | host | guarded
	}
	return text | returned
}

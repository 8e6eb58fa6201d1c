// Package mime finds the PDFs in a message: in every part, whatever its name
// or type, and inside forwarded messages, archives and Outlook's wrappers.
//
// Start with Walker. go-message reads headers, parameters and multiparts
// (part.go), and message.go walks what it yields. Clients forgive faults at
// which it stops, each in their own way. So all that it refuses or leaves over
// is searched by content: for encoded parts (leftover.go), and, like any text
// or unknown file, for PDFs and containers that lie in it raw or in base64
// (sweep.go). file.go decides what a file is, member.go and search.go unpack
// the members of containers, whose formats are in the sub-packages, and loss.go
// says what it means when that fails.
//
// # What counts as a PDF
//
// A file is a PDF if it starts with %PDF-; if it has objects and a trailer, with
// junk before its header or with no header; or if it is named or typed as a PDF
// and has any object. Text that mentions %PDF-, or source code that quotes a PDF,
// is none. Where clients disagree, as on a boundary, on two encodings for one part
// or on an equals sign inside base64, each different PDF that results is reported.
//
// # How far members are searched
//
// An archive's members are searched to their end. Of pictures, sound, video and
// the XML pages of Office files only the first 8 KiB are, unless the name promises
// a PDF or a container: no program offers a PDF from further inside. If a container
// ends early, what is there decides. A cut 7z or RAR archive has lost its list of
// members, so it counts as read only if the message is cut off too.
//
// # Limits
//
// Budget bounds memory. It is charged for unpacked PDFs, the containers around
// them and the dictionaries in use. Decoding the message's own base64 is free, a
// container without PDFs gives its share back, and tar archives, compressed files
// and ordinary members are searched as streams, which take no share.
//
// Limits.Unpacked bounds time. It counts all that comes out of archives, and 2 KiB
// for each member. Guessing passwords has allowances of its own (passwords.go).
// Sizes and counts in headers are checked before memory is allocated for them.
package mime

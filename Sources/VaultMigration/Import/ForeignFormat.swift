import VaultText

/// A kind of file that people try, and that has no reader. Naming it lets the refusal say what to do instead.
package enum ForeignFormat: String, Sendable {
    case zip = "a ZIP archive, such as a spreadsheet or a .1pux"
    case database = "a program's own database"
    case xml = "XML or HTML"
    case onePasswordInterchange = "a 1PIF file"
    case keyFile = "one key or certificate"
    case otpAddresses = "a list of otpauth:// addresses"

    private static let starts: [(start: String, format: ForeignFormat)] = [
        ("PK\u{3}\u{4}", .zip), ("SQLite format 3", .database), ("PWS3", .database), ("kych", .database),
        ("GnomeKeyring", .database), ("KWALLET", .database), ("<?xml", .xml), ("<!DOCTYPE", .xml), ("<html", .xml),
        ("<KeePassFile", .xml), ("-----BEGIN ", .keyFile), ("otpauth://", .otpAddresses),
    ]

    /// For a file that no reader took.
    init?(of bytes: Bytes) {
        let text = bytes.drop(while: \.isASCIISpace)
        if let row = Self.starts.first(where: { text.starts(with: $0.start.utf8) }) {
            self = row.format
        } else if bytes.holds("\n***5642bee8-a5ff-11dc-8314-0800200c9a66***") {
            self = .onePasswordInterchange
        } else {
            return nil
        }
    }
}

/// What one argument picks. Every command that takes a NAME or a PREFIX/ reads it here.
package enum EntrySelector: Equatable, Sendable {
    /// An entry's name or, where a command takes one, a reference to a field. Only a vault can tell them apart.
    case name(String)
    /// Everything below the prefix, which is in NFC and ends in `/`.
    case folder(String)
    /// Every entry outside a folder.
    case topLevel

    /// Whether this is a folder, or the top level, with `name` in it.
    package func picksFolder(of name: EntryName) -> Bool {
        switch self {
        case .name: false
        case .folder(let prefix): name.part(after: prefix) != nil
        case .topLevel: !name.text.utf8.contains(.slash)
        }
    }

    package init(_ text: String) throws(VaultError) {
        if text.utf8.last != .slash {
            self = .name(text)
        } else if text.utf8.count == 1 {
            self = .topLevel
        } else {
            self = .folder(try EntryName(String(decoding: text.utf8.dropLast(), as: UTF8.self)).text + "/")
        }
    }
}
